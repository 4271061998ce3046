// Package retention decides which recorded sessions to delete, and deletes them.
package retention

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/record"
	"sightglass/internal/sessions/library"
)

// Limits say what to prune. A zero field sets no limit.
type Limits struct {
	MaxAge  time.Duration
	MaxSize int64
	// Servers confines the other limits to the sessions of these. With no other, all their sessions go.
	Servers []string

	ownNames bool // only files that still have the name that a proxy gave them
}

// FromSettings returns the limits in the settings file, or an error if it leaves them in doubt.
func FromSettings(path string) (Limits, error) {
	s, err := settings.Load(path)
	if err == nil && s.Retention.Doubt != nil {
		err = fmt.Errorf("%s: %w", path, s.Retention.Doubt)
	}
	if err != nil {
		return Limits{}, fmt.Errorf("nothing is pruned until this is fixed: %w", err)
	}
	return Limits{MaxAge: s.Retention.MaxAge, MaxSize: s.Retention.MaxSize}, nil
}

// A Reason is why a session goes or stays.
type Reason string

// The reasons to go.
const (
	TooOld   Reason = "age"
	NoRoom   Reason = "size"
	OfServer Reason = "server"
)

// The reasons to stay.
const (
	Pinned   Reason = "pinned"
	Imported Reason = "imported" // or put in the folder by hand: no proxy wrote it there
	Live     Reason = "live"
	LastGood Reason = "last-good"
)

// An Entry is a session that is over a limit.
type Entry struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Path    string    `json:"path"`
	Started time.Time `json:"started"`
	Size    int64     `json:"size"`
	Reason  Reason    `json:"reason"`
}

// A Plan says what pruning does. Its sizes are of the sessions that the limits apply to.
type Plan struct {
	Delete []Entry `json:"deleted"` // oldest first
	Kept   []Entry `json:"kept"`    // the sessions that would go if they were not protected
	Freed  int64   `json:"freed"`
	Left   int64   `json:"left"`
	Limit  int64   `json:"maxSize"`
}

// Make plans the pruning of a library as of now. It deletes nothing.
func Make(l *library.Library, limits Limits, now time.Time) (Plan, error) {
	p := Plan{Delete: []Entry{}, Kept: []Entry{}, Limit: limits.MaxSize}
	pins, err := l.Pins()
	if err = cmp.Or(err, l.Scan()); err != nil {
		return p, fmt.Errorf("nothing is pruned: %w", err)
	}
	chosen, err := limits.choose(l)
	if err != nil {
		return p, err
	}
	p.Left = total(chosen)
	over := func(at time.Time) Reason {
		switch {
		case limits.MaxAge > 0 && now.Sub(at) > limits.MaxAge:
			return TooOld
		case limits.MaxSize > 0 && p.Left > limits.MaxSize:
			return NoRoom
		case limits.MaxAge == 0 && limits.MaxSize == 0 && len(limits.Servers) > 0:
			return OfServer
		}
		return ""
	}
	// Headers are enough to see that there is nothing to do.
	if !slices.ContainsFunc(chosen, func(s *library.Summary) bool { return over(s.Started) != "" }) {
		return p, nil
	}
	l.SkipLive = true
	l.Count(time.Time{})
	if chosen, err = limits.choose(l); err != nil {
		return p, err
	}
	good := lastGood(chosen)
	slices.Reverse(chosen)
	slices.SortStableFunc(chosen, func(a, b *library.Summary) int { return lastActive(a).Compare(lastActive(b)) })
	for _, s := range chosen {
		e := Entry{s.ID, s.Name, s.Path, s.Started, s.Size, over(lastActive(s))}
		switch {
		case e.Reason == "":
			continue
		case s.Live:
			e.Reason = Live
		case pins.Has(s):
			e.Reason = Pinned
		case s.Origin == trace.FromImport || limits.ownNames && !record.HasOwnName(s.Path, s.Name, s.ID) || !ours(s.Path, s.ID):
			e.Reason = Imported
		case good[s.Path]:
			e.Reason = LastGood
		default:
			p.Delete, p.Freed, p.Left = append(p.Delete, e), p.Freed+s.Size, p.Left-s.Size
			continue
		}
		p.Kept = append(p.Kept, e)
	}
	return p, nil
}

// lastActive returns the time of a session's last record. A live one is never deleted, so its file's time will do.
func lastActive(s *library.Summary) time.Time {
	if s.Live && !s.Counted {
		return s.Modified
	}
	return s.Facts.Last
}

// choose returns the sessions that the limits apply to, newest first.
func (limits Limits) choose(l *library.Library) ([]*library.Summary, error) {
	all := slices.DeleteFunc(slices.Collect(l.All()), func(s *library.Summary) bool { return !l.Selects(s) })
	if len(limits.Servers) == 0 {
		return all, nil
	}
	var names, wanted []string
	for _, s := range all {
		names = append(names, s.Name)
	}
	for _, server := range limits.Servers {
		at := slices.Index(names, server)
		if at < 0 {
			at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, server) })
		}
		if at < 0 {
			return nil, fmt.Errorf("%s has no sessions of a server named %q: `sightglass sessions` lists them", l.Dir, server)
		}
		wanted = append(wanted, names[at])
	}
	return slices.DeleteFunc(all, func(s *library.Summary) bool { return !slices.Contains(wanted, s.Name) }), nil
}

func total(sessions []*library.Summary) (size int64) {
	for _, s := range sessions {
		size += s.Size
	}
	return size
}

// lastGood marks the path of each entry's newest good session with a real client.
// A live one may yet fail, so it does not count.
func lastGood(newestFirst []*library.Summary) map[string]bool {
	paths, seen := map[string]bool{}, map[[3]string]bool{}
	for _, s := range newestFirst {
		if entry := [3]string{s.Client, s.Name, s.Entry}; !seen[entry] && s.Real() && !s.Live && s.Good() && ours(s.Path, s.ID) {
			paths[s.Path], seen[entry] = true, true
		}
	}
	return paths
}

// ours reports whether path is that session in our own format, and not a link to it.
func ours(path, id string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	r, err := trace.NewReader(f)
	return err == nil && r.Header.ID == id
}

// Protected says which sessions are kept against the limits, or returns "".
func (p Plan) Protected() string {
	var parts []string
	for _, reason := range []Reason{Pinned, Imported, Live, LastGood} {
		n := 0
		for _, e := range p.Kept {
			if e.Reason == reason {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", strings.ReplaceAll(string(reason), "-", " ")))
		}
	}
	switch {
	case len(parts) == 0:
		return ""
	case p.Over():
		return fmt.Sprintf("Protected sessions (%s) take %s, which is over the limit of %s. Unpin or delete some, or raise the limit.",
			phrase.List(parts), phrase.Size(p.Left), phrase.Size(p.Limit))
	}
	return "These are never pruned: " + phrase.List(parts) + "."
}

// Over reports whether what is left exceeds the limit on size.
func (p Plan) Over() bool { return p.Limit > 0 && p.Left > p.Limit }
