package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
)

// watchVariable names the variable that, set to "poll", turns file events off.
// A network file system sends none for what another machine writes.
const watchVariable = "SIGHTGLASS_WATCH"

// news is what may have changed since it was last taken.
type news struct {
	configs bool
	folder  bool     // the folder of sessions as a whole
	files   []string // in that folder
}

func (n *news) addFile(path string) {
	const many = 64 // past this, looking at the whole folder is as cheap
	if !n.folder && !slices.Contains(n.files, path) {
		n.files, n.folder = append(n.files, path), len(n.files) >= many
	}
}

// A watcher turns file events into news. It watches folders, since clients and
// editors replace a file by a rename, and a file may not exist yet.
type watcher struct {
	wake    chan struct{}
	notify  *fsnotify.Watcher // nil if there are no events
	windows bool
	poller  poller // only take uses it

	mu       sync.Mutex
	news     news
	configs  map[string]string // the configs, and the folders above them, by key
	sessions string
	above    map[string]bool // the keys of the folder of sessions, and of those above it
	polling  bool            // some folder is not watched

	// Adding a watch waits for the goroutine that sends events, so it is never done under mu.
	adding  sync.Mutex
	folders map[string]os.FileInfo // which folder each watched path was
}

// newWatcher uses no events on macOS and the BSDs. There fsnotify opens everything in a
// watched folder: thousands of sessions use up the descriptors, the home folder makes
// macOS ask for access to Documents, and one entry that is refused hides those after it.
func newWatcher(system launch.System) *watcher {
	w := &watcher{wake: make(chan struct{}, 1), windows: system.Windows(), folders: map[string]os.FileInfo{}}
	if (system.OS == "linux" || w.windows) && system.Get(watchVariable) != "poll" {
		var err error
		w.notify, err = fsnotify.NewWatcher() // the system may have none left
		debuglog.Failure("asking for file events", err)
	}
	debuglog.Note("watching files", "polling", w.notify == nil)
	if w.polling = w.notify == nil; w.polling {
		return w
	}
	go func() {
		for event := range w.notify.Events {
			w.hear(event)
		}
	}()
	go func() {
		for err := range w.notify.Errors { // events were dropped
			debuglog.Failure("reading file events", err)
			w.update(func(n *news) { n.configs, n.folder = true, true })
		}
	}()
	return w
}

// key is the same for the spellings of a path that name one file.
func (w *watcher) key(path string) string {
	if w.windows {
		return strings.ToLower(path)
	}
	return path
}

func (w *watcher) hear(event fsnotify.Event) {
	// Windows reports a write to a folder for each change within it, and AppData never rests.
	if w.windows && event.Op == fsnotify.Write {
		if info, err := os.Stat(event.Name); err == nil && info.IsDir() {
			return
		}
	}
	// It may not report the header of a new session, whose file stays open.
	if w.note(event.Name) && w.windows && event.Has(fsnotify.Create) {
		for _, later := range []time.Duration{batch, 10 * batch, 100 * batch} {
			time.AfterFunc(later, func() { w.note(event.Name) })
		}
	}
}

func (w *watcher) note(path string) (inFolder bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n, config, above := &w.news, w.configs[w.key(path)] != "", w.above[w.key(path)]
	n.configs, n.folder = n.configs || config, n.folder || above
	if inFolder = filepath.Dir(path) == w.sessions; inFolder {
		n.addFile(path)
	}
	if inFolder || config || above {
		w.poke()
	}
	return inFolder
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
	n, polling, configs, sessions := w.news, w.polling, w.configs, w.sessions
	w.news = news{}
	w.mu.Unlock()
	if polling {
		w.poller.poll(&n, configs, sessions, time.Now())
	}
	return n
}

// rest returns how long the caller may wait for a poke, or 0 for ever.
func (w *watcher) rest(live bool) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case live && (w.polling || w.windows): // Windows reports a write to an open file late, or never
		return 2 * batch
	case live || w.polling: // a proxy that is killed changes no file
		return pollEvery
	}
	return 0
}

// watchConfigs reports whether it began to watch a folder, in which case the
// caller may have missed a change and should read again.
func (w *watcher) watchConfigs(paths []string) (added bool) {
	wanted := map[string]string{}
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
	for path := dir; !above[w.key(path)]; path = filepath.Dir(path) {
		above[w.key(path)] = true
	}
	w.mu.Lock()
	w.sessions, w.above = dir, above
	w.mu.Unlock()
	// Each pass may find that the next folder down has just been made. The one above is
	// watched too: Linux tells a folder of its own deletion only once its files are closed.
	for added := true; added; {
		added = w.watchNearest(dir, map[string]string{})
		added = w.watchNearest(filepath.Join(dir, "any"), map[string]string{}) || added
	}
}

// watchNearest watches the closest existing folder above path, and adds to
// wanted each path whose change matters.
func (w *watcher) watchNearest(path string, wanted map[string]string) (added bool) {
	for wanted[w.key(path)] == "" {
		wanted[w.key(path)] = path
		path = filepath.Dir(path)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			wanted[w.key(path)] = path // for its removal
			return w.notify != nil && w.watchFolder(path, info)
		}
	}
	return false
}

// watchFolder renews a watch that has stayed with a folder which was moved or deleted.
func (w *watcher) watchFolder(path string, info os.FileInfo) (added bool) {
	w.adding.Lock()
	defer w.adding.Unlock()
	if slices.Contains(w.notify.WatchList(), path) {
		if os.SameFile(w.folders[path], info) {
			return false
		}
		_ = w.notify.Remove(path) // it may have just gone by itself
	}
	err := w.notify.Add(path)
	debuglog.Note("watching a folder", "folder", path, "error", err)
	if err != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !w.polling && !os.IsPermission(err) && !os.IsNotExist(err) {
			w.polling = true
			w.poke()
		}
		return false
	}
	w.folders[path] = info
	// Windows reads a folder's identity at its first comparison, which must not be left for later.
	// A folder that has two names is listed under the first only.
	return os.SameFile(info, info) && slices.Contains(w.notify.WatchList(), path)
}

func (w *watcher) close() {
	if w.notify != nil {
		w.notify.Close()
	}
}
