package app

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// news is what may have changed since it was last taken.
type news struct {
	configs bool
	folder  bool     // the folder of sessions as a whole
	files   []string // in that folder
}

// A watcher turns file events into news. It watches folders, since clients and
// editors replace a file by a rename, and a file may not exist yet.
type watcher struct {
	wake   chan struct{}
	notify *fsnotify.Watcher // nil if the system has none left

	mu       sync.Mutex
	news     news
	configs  map[string]bool // the configs, and the folders above them
	sessions string
	above    map[string]bool // the folder of sessions, and those above it
	failed   bool            // some folder could not be watched
}

func newWatcher() *watcher {
	w := &watcher{wake: make(chan struct{}, 1)}
	var err error
	if w.notify, err = fsnotify.NewWatcher(); err != nil {
		w.notify, w.failed = nil, true
		return w
	}
	go func() {
		for event := range w.notify.Events {
			w.note(event.Name)
		}
	}()
	go func() {
		for range w.notify.Errors { // events were dropped
			w.update(func(n *news) { n.configs, n.folder = true, true })
		}
	}()
	return w
}

func (w *watcher) note(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n, inFolder := &w.news, filepath.Dir(path) == w.sessions
	n.configs, n.folder = n.configs || w.configs[path], n.folder || w.above[path]
	const many = 64 // past this, looking at the whole folder is as cheap
	if inFolder && !n.folder && !slices.Contains(n.files, path) {
		n.files, n.folder = append(n.files, path), len(n.files) >= many
	}
	if inFolder || w.configs[path] || w.above[path] {
		w.poke()
	}
}

func (w *watcher) update(change func(*news)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.news)
	w.poke()
}

// poke asks for a round of reading.
func (w *watcher) poke() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watcher) take() news {
	w.mu.Lock()
	defer w.mu.Unlock()
	n := w.news
	n.configs, n.folder, w.news = n.configs || w.failed, n.folder || w.failed, news{}
	return n
}

// blind reports whether events cannot be relied on, so that the caller must poll.
func (w *watcher) blind() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.failed
}

// watchConfigs reports whether it began to watch a folder, in which case the
// caller may have missed a change and should read again.
func (w *watcher) watchConfigs(paths []string) (added bool) {
	wanted := map[string]bool{}
	for _, path := range paths {
		real, err := filepath.EvalSymlinks(path)
		if err == nil && real != path {
			added = w.watchNearest(real, wanted) || added
		}
		added = w.watchNearest(path, wanted) || added
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.configs = wanted
	return added
}

func (w *watcher) watchSessions(dir string) {
	above := map[string]bool{}
	for path := dir; !above[path]; path = filepath.Dir(path) {
		above[path] = true
	}
	w.mu.Lock()
	w.sessions, w.above = dir, above
	w.mu.Unlock()
	// Each pass may find that the next folder down has just been made.
	for added := true; added; {
		added = w.watchNearest(filepath.Join(dir, "any"), map[string]bool{})
	}
}

// watchNearest watches the closest existing folder above path, and adds to
// wanted each path whose change matters.
func (w *watcher) watchNearest(path string, wanted map[string]bool) (added bool) {
	for !wanted[path] {
		wanted[path] = true
		path = filepath.Dir(path)
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			continue
		}
		wanted[path] = true // for its removal
		if w.notify == nil || slices.Contains(w.notify.WatchList(), path) {
			return false
		}
		if err := w.notify.Add(path); err != nil {
			w.mu.Lock()
			w.failed = w.failed || !os.IsPermission(err)
			w.mu.Unlock()
			return false
		}
		// A folder that has two names is listed under the first only.
		return slices.Contains(w.notify.WatchList(), path)
	}
	return false
}

func (w *watcher) close() {
	if w.notify != nil {
		w.notify.Close()
	}
}
