package configfinder

import (
	"bytes"
	"slices"
	"sync"

	"sightglass/internal/config/history"
)

// unbridge gives the entry its own bytes back if the history has them, and else its own value.
func (f *Finder) unbridge(e *editor) {
	s := e.server
	log, err := f.store().Load(s.File.Client.ID, s.File.Path, s.File.Project)
	for i := 0; err == nil && i < len(log.Versions); i++ {
		v := log.Versions[len(log.Versions)-1-i]
		if !v.Holds(s.historyKey()) {
			continue
		}
		file, err := f.rememberedVersion(s.File, v)
		if err != nil || file.server(s) == nil || file.server(s).Wrapped || file.server(s).url == "" {
			continue
		}
		was := file.server(s)
		bridged := was.bridged(was.value, s.proxy, s.options, !slices.Contains(s.flags, was.url), s.carried())
		if !bridged.Equal(s.value) {
			break
		}
		// A TOML table may be written in several places, so the edit is reversed as a whole.
		if old, now, ok := was.changedBy(func(e *editor) { e.match(nil, bridged) }); ok && bytes.Count(e.text, now) == 1 {
			trial := *e
			if trial.text = bytes.Replace(e.text, now, old, 1); trial.get(nil).Equal(was.value) {
				e.text = trial.text
				return
			}
		}
		e.become(was)
		return
	}
	e.match(nil, s.plain.value)
}

// rememberedVersion is version for a caller that asks once for each entry of a file.
func (f *Finder) rememberedVersion(of *File, v history.Version) (*File, error) {
	type key struct {
		of   *File
		copy string
	}
	return remembered(f, key{of, f.store().Path(v)}, func() func() (*File, error) {
		return sync.OnceValues(func() (*File, error) { return f.version(of, v) })
	})()
}

// changedBy returns the bytes of a TOML or YAML file that a change to the entry replaces, and what it puts there.
func (s *Server) changedBy(change func(*editor)) (old, now []byte, ok bool) {
	if s.File.doc == nil {
		return nil, nil, false
	}
	if edited, ok := s.editExcerpt(change); ok {
		old, now = differing(s.File.text[edited.Start:edited.End], edited.lines)
		return old, now, true
	}
	after, err := s.editIn(s.File.text, change)
	old, now = differing(s.File.text, after)
	return old, now, err == nil
}

// differing returns what is left of two texts without the start and the end that they share.
func differing(a, b []byte) (inA, inB []byte) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}
