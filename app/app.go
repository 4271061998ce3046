// Package app is the window's back end: one http.Handler, which serves the
// native window and a browser alike.
//
// Nothing here is a public interface. The routes, their types and the exported
// names are private to the bundled front end, and change with it.
package app

import (
	"context"
	"net/http"
	"os"
	"sync"
	"sync/atomic"

	"sightglass/internal/analysis/inbox"
	"sightglass/internal/relay/opener"
	"sightglass/internal/sessions/workspace"
)

// A Desktop is what only the native window can do.
type Desktop interface {
	// ChooseFile returns "" if the user declines.
	ChooseFile(FileDialog) (string, error)
	// Copy puts text on the clipboard.
	Copy(text string) error
}

// An App is the state behind one or more windows.
type App struct {
	http.Handler
	workspace *workspace.Workspace
	desktop   Desktop // nil in a browser

	changes      changes
	watcher      *watcher
	prefs        prefs
	configs      configs
	sessions     sessions
	orders       orders
	lastOverview *overview // guarded by sessions.mu

	verdicts    verdicts
	comparisons comparisons
	replays     replays
	snapshots   snapshots
	rulesFiles  sync.Map // the bytes of each, as it was opened or saved
	saveTargets sync.Map // the paths that a save dialog gave

	signIns     signIns
	checks      checks
	inspections inspections
	launches    string // as noteLaunches last saw them

	ctx     context.Context // ends when the app is closed
	cancel  context.CancelFunc
	working sync.WaitGroup
	closing sync.Once
	release func()      // gives up the claim
	left    atomic.Bool // the data has been deleted
}

// New starts watching the workspace. The caller must Close the result.
func New(w *workspace.Workspace, desktop Desktop) *App {
	a := &App{workspace: w, desktop: desktop, watcher: newWatcher(w.System), release: func() {}}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	a.configs.edits, a.checks.all = map[string]appliedEdit{}, map[string]*check{}
	a.verdicts.wake, a.verdicts.inbox = make(chan struct{}, 1), inbox.New()
	a.signIns.all = map[string]*signIn{}
	a.prefs.load(w.Home)
	a.sessions.library = w.Library()
	a.sessions.library.Elsewhere = a.sessions.stream
	a.Handler = a.handler()
	a.readConfigs()
	a.scanSessions()
	a.working.Go(a.keepUp)
	a.working.Go(a.keepJudging)
	a.working.Go(a.refreshProxy)
	return a
}

// Claim marks the native window as open, until Close. Without that, a proxy only does not know that it is.
func (a *App) Claim(program string) {
	a.release, _ = opener.Claim(a.workspace.Home, a.workspace.System, program)
}

// Close ends the app's work, and any program that it is running.
func (a *App) Close() {
	a.closing.Do(func() {
		a.cancel()
		a.working.Wait()
		a.watcher.close()
		a.comparisons.close()
		a.sessions.close()
		os.RemoveAll(a.uploads())
		a.release()
	})
}
