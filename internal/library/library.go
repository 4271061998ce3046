// Package library is the folder of recorded sessions.
package library

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/internal/session"
	"sightglass/internal/trace"
)

// A Summary is what a list says of one session.
type Summary struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Client  string    `json:"client"`
	Path    string    `json:"path"`
	Started time.Time `json:"started"`
	Live    bool      `json:"live"`
	// Facts cover the whole file only once Counted is set.
	Facts   session.Facts `json:"facts"`
	Counted bool          `json:"counted"`

	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// Trouble says why the server failed as a whole, or returns "".
func (s *Summary) Trouble() string {
	if e := s.Facts.Ending; e != nil && e.Failed() {
		return "The server " + e.String()
	}
	return ""
}

type item struct {
	Summary
	stream *session.Stream // open while the session is live or partly counted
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
	Dir   string
	cache cache
	items map[string]*item // by path
}

// New returns the library of the sessions in dir. Summaries of finished
// sessions are kept in cacheDir, unless that is empty.
func New(dir, cacheDir string) *Library {
	return &Library{Dir: dir, cache: newCache(dir, cacheDir), items: map[string]*item{}}
}

// Scan looks at every file in the folder, reading no more than headers.
func (l *Library) Scan() error {
	entries, err := os.ReadDir(l.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	present := map[string]bool{}
	for _, entry := range entries {
		path := filepath.Join(l.Dir, entry.Name())
		present[path] = true
		l.Notice(path)
	}
	for path := range l.items {
		if !present[path] {
			l.forget(path)
		}
	}
	return err
}

// Notice looks again at one file, which may have appeared, grown or gone.
func (l *Library) Notice(path string) {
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
			it = &item{Summary: cached}
		} else {
			it = &item{Summary: Summary{Path: path}}
			it.open()
			it.close() // thousands of files must not all be open at once
		}
		l.items[path] = it
	}
	it.Size, it.Modified = info.Size(), info.ModTime()
}

func (l *Library) forget(path string) {
	if it := l.items[path]; it != nil {
		it.close()
		delete(l.items, path)
	}
}

func (it *item) open() {
	if it.stream, it.err = session.Open(it.Path, session.Observer{}); it.err == nil {
		h := it.stream.Header
		it.ID, it.Name, it.Client, it.Started, it.Live = h.ID, h.Name, h.Client, h.Time, it.stream.Live
	}
}

// Count reads what is new, newest session first, until the deadline, or to the
// end if that is zero. It reports whether any summary changed, and whether work is left.
func (l *Library) Count(deadline time.Time) (changed, more bool) {
	for _, it := range l.sorted(func(it *item) bool { return it.Live || !it.Counted }) {
		for first := true; first || !it.Counted; first = false {
			if !deadline.IsZero() && time.Now().After(deadline) && (!first || !it.Live) {
				more = true
				break
			}
			changed = it.advance() || changed
			l.cache.dirty = l.cache.dirty || it.Counted && !it.Live
		}
	}
	if !more {
		l.cache.save(l.List)
	}
	return changed, more
}

func (it *item) advance() (changed bool) {
	if it.stream == nil {
		if it.open(); it.err != nil {
			it.Counted, it.Live = true, false
			return true
		}
	}
	offset, counted, live := it.stream.Offset(), it.Counted, it.Live
	more, err := it.stream.Advance(4096)
	it.Facts, it.Live, it.Counted = it.stream.Facts, it.stream.Live && err == nil, !more && !errors.Is(err, session.ErrRewritten)
	it.Facts.Stderr = nil
	changed = offset != it.stream.Offset() || counted != it.Counted || live != it.Live
	if err != nil || it.stream.Finished() {
		it.close()
	}
	return changed
}

func (l *Library) sorted(keep func(*item) bool) []*item {
	var items []*item
	for _, it := range l.items {
		if it.err == nil && keep(it) {
			items = append(items, it)
		}
	}
	slices.SortFunc(items, func(a, b *item) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.Path, a.Path)) })
	return items
}

// List returns the sessions, newest first.
func (l *Library) List() []Summary {
	items := l.sorted(func(*item) bool { return true })
	list := make([]Summary, len(items))
	for i, it := range items {
		list[i] = it.Summary
	}
	return list
}

// AnyLive reports whether a proxy is recording. One that is killed changes no
// file, so the caller must Count now and then for as long as this is true.
func (l *Library) AnyLive() bool {
	for _, it := range l.items {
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
