package app

import (
	"slices"
	"time"

	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/retention"
)

// maxPreviewed is how many of the sessions to prune are named.
const maxPreviewed = 200

type storageUse struct {
	Sessions int   `json:"sessions"`
	Used     int64 `json:"used"`
	Limit    int64 `json:"limit"` // 0 for none
	// Prunable is how many sessions are over the limits. Preview has the oldest of them.
	Prunable  int           `json:"prunable"`
	Freed     int64         `json:"freed"`
	Preview   []prunedEntry `json:"preview"`
	Paths     []string      `json:"paths"` // of them all
	Protected string        `json:"protected"`
	Over      bool          `json:"over"`  // even after pruning
	Error     string        `json:"error"` // why nothing can be pruned
}

type prunedEntry struct {
	Path    string  `json:"path"`
	Name    string  `json:"name"`
	Started float64 `json:"started"` // milliseconds since 1970
	Size    int64   `json:"size"`
}

// planPruning takes a library of the caller's own, since reading it all would hold up the window's.
func (ui *settingsSheet) planPruning(l *library.Library) (retention.Plan, error) {
	limits, err := retention.FromSettings(ui.workspace.Home.Settings())
	if err != nil {
		return retention.Plan{}, err
	}
	return retention.Make(l, limits, time.Now())
}

func (ui *settingsSheet) describeStorage(none) (use storageUse, _ error) {
	for _, s := range ui.sessions.list() {
		use.Sessions, use.Used = use.Sessions+1, use.Used+s.Size
	}
	l := ui.workspace.Library()
	defer l.Close()
	plan, err := ui.planPruning(l)
	if err != nil {
		use.Error = err.Error()
	}
	use.Limit, use.Prunable, use.Freed, use.Protected, use.Over = plan.Limit, len(plan.Delete), plan.Freed, plan.Protected(), plan.Over()
	for _, e := range plan.Delete {
		if use.Paths = append(use.Paths, e.Path); len(use.Preview) < maxPreviewed {
			use.Preview = append(use.Preview, prunedEntry{e.Path, e.Name, float64(e.Started.UnixMilli()), e.Size})
		}
	}
	return use, nil
}

type sessionPaths struct {
	Paths []string `json:"paths"`
}

type pruned struct {
	Sessions int   `json:"sessions"`
	Freed    int64 `json:"freed"`
}

// pruneSessions deletes those of the previewed sessions that are still over the limits.
func (ui *settingsSheet) pruneSessions(previewed sessionPaths) (pruned, error) {
	defer ui.sessions.scan()
	l := ui.workspace.Library()
	defer l.Close()
	plan, err := ui.planPruning(l)
	if err != nil {
		return pruned{}, err
	}
	agreed, going := map[string]bool{}, map[string]bool{}
	for _, path := range previewed.Paths {
		agreed[path] = true
	}
	plan.Delete = slices.DeleteFunc(plan.Delete, func(e retention.Entry) bool { return !agreed[e.Path] })
	for _, e := range plan.Delete {
		going[e.Path] = true
	}
	ui.sessions.mu.Lock()
	defer ui.sessions.mu.Unlock()
	ui.sessions.drop(func(r *reading) bool { return going[r.Path] })
	plan, err = plan.Apply(l)
	return pruned{len(plan.Delete), plan.Freed}, err
}
