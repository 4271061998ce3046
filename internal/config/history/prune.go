package history

import "slices"

// The bounds on one config's history. The versions that it needs are kept even beyond them.
const (
	MaxVersions = 50
	MaxBytes    = 64 << 20
)

// prune drops the oldest versions that are not needed, until the log is within bounds.
func (l *Log) prune(versions int, bytes int64) {
	needed, size := l.needed(), int64(0)
	for _, v := range l.Versions {
		size += v.Size
	}
	for i := 0; i < len(l.Versions) && (len(l.Versions) > versions || size > bytes); {
		if needed[l.Versions[i].ID] {
			i++
			continue
		}
		size -= l.Versions[i].Size
		l.drop(i)
	}
}

// needed returns the ids of the latest version and of the one before it, of the last that
// holds each server, of those from which a loss or an overwritten edit is put right, and of
// the newest batch of edits to undo, which must not be undone in part.
func (l *Log) needed() map[string]bool {
	needed, held := map[string]bool{}, map[Key]bool{}
	for i, v := range slices.Backward(l.Versions) {
		needed[v.ID] = i >= len(l.Versions)-2
		for _, e := range v.Entries {
			needed[v.ID], held[e.Key] = needed[v.ID] || !held[e.Key], true
		}
	}
	batch := ""
	for _, v := range slices.Backward(l.Versions) {
		if v.Undo != nil && (batch == "" || batch == v.Undo.Batch) {
			batch, needed[v.ID], needed[v.Before] = v.Undo.Batch, true, true
		}
	}
	for _, loss := range l.Vanished {
		needed[loss.Version] = true
	}
	// Any version that has the entry as the edit left it will do, so an old edit pins no old copy.
	for i, c := range l.Edited {
		for _, v := range l.Versions {
			if v.Entry(c.Key).Sum == c.After {
				l.Edited[i].Version = v.ID
			}
		}
		needed[l.Edited[i].Version] = true
	}
	return needed
}
