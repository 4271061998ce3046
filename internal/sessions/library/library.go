// Package library is the folder of recorded sessions.
package library

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/restart"
	"sightglass/internal/sessions/session"
)

// A Summary is what a list says of one session.
type Summary struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Client  string       `json:"client"`
	Entry   string       `json:"entry,omitempty"` // the id of its config's entry, if it was wrapped with one
	Folder  string       `json:"folder"`          // in which the client started it
	Path    string       `json:"path"`
	Started time.Time    `json:"started"`
	Live    bool         `json:"live"`
	Origin  trace.Origin `json:"origin,omitempty"`
	// Previous is the id of the session whose server this one's replaced, in a restart.
	Previous     string `json:"previous,omitempty"`
	RestartCause string `json:"restartCause,omitempty"`
	// Proxy is where to ask for a restart. It is empty if the proxy takes no such request.
	Proxy restart.Address `json:"proxy,omitempty"`
	// Outside is set for a file that is not in the folder of sessions.
	Outside bool `json:"-"`
	// Facts cover the whole file only once Counted is set.
	Facts   session.Facts `json:"facts"`
	Counted bool          `json:"counted"`

	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// Describe fills in what a session's header says.
func (s *Summary) Describe(h trace.Header) {
	s.ID, s.Name, s.Client, s.Entry, s.Started, s.Origin = h.ID, h.Name, h.Client, h.Entry, h.Time, h.Origin
	s.Folder = cmp.Or(h.Launch.ClientDir, h.Launch.Dir)
	if s.Previous, s.RestartCause, s.Proxy = "", "", restart.AddressOf(h.Recorder); h.Restart != nil {
		s.Previous, s.RestartCause = h.Restart.Of, h.Restart.Cause
	}
}

// Real reports whether a real client and a real server made the session, on this machine.
func (s *Summary) Real() bool { return s.Origin == "" && !s.Outside }

// ByHand reports whether the user made the session on this machine, in Try or with a command such as `call`.
func (s *Summary) ByHand() bool { return s.Origin == trace.FromTry && !s.Outside }

// OwnClients are what the demo and the doctor call themselves. They leave a session no origin, and are no real client.
var OwnClients = []string{"sightglass-demo", "sightglass-doctor"}

// Trouble says why the server failed as a whole, or returns "".
func (s *Summary) Trouble() string { return s.Facts.Trouble() }

// Good reports whether a counted session's server answered, and nothing failed.
func (s *Summary) Good() bool {
	return s.Facts.Answered && s.Trouble() == "" && s.Facts.Failed+s.Facts.Unanswered == 0
}

type item struct {
	Summary
	stream *session.Stream // open while the session is live or partly counted
	offset int64           // how much of it the facts cover
	err    error           // why the file is no session
}

func (it *item) close() {
	if it.stream != nil {
		it.stream.Close()
		it.stream = nil
	}
}

// A Library keeps the summaries of a folder up to date, reading only what is
// new. It is not safe for concurrent use.
type Library struct {
	Dir string
	// Client, if set, is the id of the one client among whose sessions Find looks.
	Client string
	// Elsewhere, if set, returns the stream of a session that the caller is reading
	// anyway, and whether it has more to read. Its facts spare the library a read of its own.
	Elsewhere func(path string) (s *session.Stream, more bool)
	// Preserve, if set, keeps what must outlast the sessions. See Deleting.
	Preserve func() (done func())
	// SkipLive keeps Count from reading live sessions. No cache has them, so each process would read them from their start.
	SkipLive bool

	cache cache
	items map[string]*item // by path
	order []*item          // newest first; nil when it must be sorted again
}

// New returns the library of the sessions in dir. Summaries of finished
// sessions are kept in cacheDir, unless that is empty.
func New(dir, cacheDir string) *Library {
	return &Library{Dir: dir, cache: newCache(dir, cacheDir), items: map[string]*item{}}
}

// Scan looks at every file in the folder, reading no more than headers.
func (l *Library) Scan() error { return l.scan(false) }

// ScanAndCount is Scan, except that it counts each finished session while it has the file open.
// It is quicker for a caller that will Count them all anyway.
func (l *Library) ScanAndCount() error { return l.scan(true) }

func (l *Library) scan(count bool) error {
	entries, err := os.ReadDir(l.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	present := map[string]bool{}
	for _, entry := range entries {
		path := filepath.Join(l.Dir, entry.Name())
		present[path] = true
		l.notice(path, count)
	}
	for path := range l.items {
		if !present[path] {
			l.forget(path)
		}
	}
	return err
}

// Notice looks again at one file, which may have appeared, grown or gone.
func (l *Library) Notice(path string) { l.notice(path, false) }

func (l *Library) notice(path string, count bool) {
	if !strings.EqualFold(filepath.Ext(path), ".jsonl") {
		return
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		l.forget(path)
		return
	}
	it := l.items[path]
	switch {
	case it != nil && it.Size == info.Size() && it.Modified.Equal(info.ModTime()):
		return
	case it != nil && it.Live:
		it.Counted = false
	default:
		l.forget(path)
		if cached, ok := l.cache.get(path, info); ok {
			it = &item{Summary: *cached}
		} else {
			it = &item{Summary: Summary{Path: path}}
			for it.open(); count && it.err == nil && !it.Live && !it.Counted; l.cache.dirty = true {
				it.advance()
			}
			it.close() // thousands of files must not all be open at once
		}
		l.items[path], l.order = it, nil
	}
	it.Size, it.Modified = info.Size(), info.ModTime()
}

func (l *Library) forget(path string) {
	if it := l.items[path]; it != nil {
		it.close()
		delete(l.items, path)
		l.order = nil
	}
}

func (it *item) open() {
	if it.stream, it.err = session.Open(it.Path, session.Observer{}); it.err == nil {
		it.Describe(it.stream.Header)
		it.Live = it.stream.Live
	}
}

// Count reads what is new, newest session first, until the deadline, or to the
// end if that is zero. It reports whether any summary changed, and whether work is left.
func (l *Library) Count(deadline time.Time) (changed, more bool) {
	for _, it := range l.sorted() {
		if it.err != nil || it.Counted && !it.Live || it.Live && l.SkipLive {
			continue
		}
		if s, left := l.elsewhere(it); s != nil {
			it.close()
			changed = it.take(s, left) || changed
			l.cache.dirty = l.cache.dirty || it.Counted && !it.Live
			continue
		}
		started := it.Started
		for first := true; first || !it.Counted; first = false {
			if !deadline.IsZero() && time.Now().After(deadline) && (!first || !it.Live) {
				more = true
				break
			}
			changed = it.advance() || changed
			l.cache.dirty = l.cache.dirty || it.Counted && !it.Live
		}
		if !it.Started.Equal(started) { // it was recorded over
			l.order = nil
		}
	}
	if !more {
		l.Save()
	}
	return changed, more
}

// Save brings the cache up to date. Count does so when it has no work left.
func (l *Library) Save() { l.cache.save(l.All()) }

func (it *item) advance() (changed bool) {
	if it.stream == nil {
		if it.open(); it.err != nil {
			it.Counted, it.Live = true, false
			return true
		}
	}
	more, err := it.stream.Advance(256)
	if changed = it.take(it.stream, more || errors.Is(err, session.ErrRewritten)); err != nil {
		it.Live, changed = false, true
	}
	if err != nil || it.stream.Finished() {
		it.close()
	}
	return changed
}

// elsewhere returns the caller's stream of a session, unless the library's own is further on.
func (l *Library) elsewhere(it *item) (s *session.Stream, more bool) {
	if l.Elsewhere != nil {
		s, more = l.Elsewhere(it.Path)
	}
	if s == nil || s.Header.ID != it.ID || it.stream != nil && it.stream.Offset() > s.Offset() {
		return nil, false
	}
	return s, more
}

func (it *item) take(s *session.Stream, more bool) (changed bool) {
	changed = it.offset != s.Offset() || it.Counted == more || it.Live != s.Live
	it.offset, it.Facts, it.Live, it.Counted = s.Offset(), s.Facts, s.Live, !more
	it.Facts.Stderr = nil
	return changed
}

func (l *Library) sorted() []*item {
	if l.order == nil {
		l.order = slices.SortedFunc(maps.Values(l.items), func(a, b *item) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.Path, a.Path)) })
	}
	return l.order
}

// All yields the library's own summaries, newest first. The caller must not change or keep them.
func (l *Library) All() iter.Seq[*Summary] {
	return func(yield func(*Summary) bool) {
		for _, it := range l.sorted() {
			if it.err == nil && !yield(&it.Summary) {
				return
			}
		}
	}
}

// List returns a copy of the summaries, newest first.
func (l *Library) List() []Summary { return l.Newest(len(l.items)) }

// Newest returns the start of List.
func (l *Library) Newest(most int) []Summary {
	list := make([]Summary, 0, min(most, len(l.items)))
	for s := range l.All() {
		if len(list) == most {
			break
		}
		list = append(list, *s)
	}
	return list
}

// Summary returns that of the session with the given path.
func (l *Library) Summary(path string) (Summary, bool) {
	if it := l.items[path]; it != nil && it.err == nil {
		return it.Summary, true
	}
	return Summary{}, false
}

// Has reports whether the library has seen a file, and has not deleted it.
func (l *Library) Has(path string) bool { return l.items[path] != nil }

// AnyLive reports whether a proxy is recording. One that is killed changes no
// file, so the caller must Count now and then for as long as this is true.
func (l *Library) AnyLive() bool {
	for _, it := range l.sorted() {
		if it.Live {
			return true
		}
	}
	return false
}

// Unreadable returns why some files in the folder are not listed.
func (l *Library) Unreadable() []error {
	var errs []error
	for _, it := range l.items {
		if it.err != nil && !errors.Is(it.err, trace.ErrEmpty) {
			errs = append(errs, it.err)
		}
	}
	slices.SortFunc(errs, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	return errs
}

// Close closes the files of live sessions.
func (l *Library) Close() {
	for _, it := range l.items {
		it.close()
	}
}
