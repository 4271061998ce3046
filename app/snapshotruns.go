package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/playback/golden"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/library"
)

// maxEvidence is how many changes a result shows. Compare has the rest.
const maxEvidence = 5

// snapshots holds the last result of each snapshot. They run one at a time, since they may share a server's state.
type snapshots struct {
	mu      sync.Mutex
	results map[string]snapshotResult // by path
	queue   []string                  // the one that is running, then those that wait
	stop    context.CancelFunc
}

type snapshotResult struct {
	Status golden.Status `json:"status"`
	// Seal is that of the plan for which the result holds.
	Seal     string             `json:"seal"`
	Ended    int64              `json:"ended"` // Unix milliseconds
	Report   replayReport       `json:"report"`
	Summary  diff.Summary       `json:"summary"`
	Evidence []snapshotEvidence `json:"evidence"`
	More     int                `json:"more"` // changes beyond the evidence

	before, after string
}

type snapshotEvidence struct {
	Title  string      `json:"title"`
	Change diff.Change `json:"change"`
}

type snapshotRuns struct {
	Queue   []string                  `json:"queue"`
	Results map[string]snapshotResult `json:"results"`
}

type snapshotOrder struct {
	snapshotSuite
	Seals  []string `json:"seals"` // of the plans that the user agreed to
	Update bool     `json:"update"`
	// Trusted is the go-ahead for a command from a file.
	Trusted bool              `json:"trusted"`
	Values  map[string]string `json:"values"`
}

const snapshotChanged = "a snapshot or its server's entry has just changed, so it was not run. Check the calls, and try again"

// runSnapshots answers at once. The page follows the work through listSnapshotRuns.
func (a *App) runSnapshots(o snapshotOrder) (none, error) {
	list, err := a.listSnapshots(o.snapshotSuite)
	if err != nil {
		return none{}, err
	}
	plans := slices.DeleteFunc(list.Snapshots, func(p snapshotPlan) bool { return p.Fault != "" || !slices.Contains(o.Seals, p.Seal) })
	s, system := &a.snapshots, a.workspace.System
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case len(plans) == 0 || len(plans) != len(o.Seals):
		return none{}, errors.New(snapshotChanged)
	case !o.Trusted && slices.ContainsFunc(plans, func(p snapshotPlan) bool { return p.Target.FromFile }):
		return none{}, errors.New("this command came from a file, and needs your go-ahead")
	case len(s.queue) > 0:
		return none{}, errors.New("snapshots are still running: wait for them, or stop them")
	}
	for name, value := range o.Values {
		system = system.With(name, value)
	}
	for _, p := range plans {
		s.queue = append(s.queue, p.Path)
	}
	if s.results == nil {
		s.results = map[string]snapshotResult{}
	}
	ctx, stop := context.WithCancel(a.ctx)
	s.stop = stop
	a.working.Go(func() {
		defer stop()
		for _, p := range plans {
			result := a.verifySnapshot(ctx, p, system, o.Update)
			s.mu.Lock()
			if s.queue = s.queue[1:]; ctx.Err() == nil || result.Status == golden.Updated {
				s.results[p.Path] = result
			}
			s.mu.Unlock()
		}
	})
	return none{}, nil
}

func (a *App) verifySnapshot(ctx context.Context, p snapshotPlan, system launch.System, update bool) (result snapshotResult) {
	result = snapshotResult{Status: golden.Error, Seal: p.Seal}
	defer func() {
		// A panic outside a route would end the window.
		if fault := recover(); fault != nil {
			result.Status, result.Report.Failure = golden.Error, fmt.Sprint("internal error: ", fault)
		}
		result.Ended = time.Now().UnixMilli()
	}()
	o, err := snapshotOptions(p.Path, system)
	o.Update, o.Dir = update, filepath.Join(a.uploads(), "snapshots")
	if p.seal() != p.Seal {
		err = errors.New(snapshotChanged)
	}
	if err = cmp.Or(err, ctx.Err(), os.MkdirAll(o.Dir, 0o700)); err != nil {
		result.Report.Failure = err.Error()
		return result
	}
	r := golden.Verify(ctx, p.Path, p.target, o)
	result.Status, result.Summary, result.Report = r.Status, r.Summary, replayReport{r.Problem, r.Stderr, r.Notes}
	if result.before, result.after = r.Before, r.After; r.Status == golden.Updated {
		result.Seal = p.seal()
	}
	if r.After != "" && r.Status != golden.Passed {
		if c, err := diff.Compare(ctx, r.Before, r.After, o.Diff()); err == nil {
			defer c.Close()
			result.gather(c)
		}
	}
	return result
}

// gather takes the first changes, as the Compare screen words them.
func (r *snapshotResult) gather(compared *diff.Comparison) {
	c := comparison{Comparison: compared, beyond: listBeyondCalls(compared)}
	for i := range len(c.beyond) + c.Len() {
		if i >= len(c.beyond) && c.KindAt(i-len(c.beyond)) == diff.Unchanged {
			continue
		}
		d := c.detail(i)
		if d.Row.Tag == notCounted || d.Row.Kind == diff.Unchanged {
			continue
		}
		changes := d.Changes.Changes
		if r.More += d.Changes.More; len(changes) == 0 {
			changes = []diff.Change{{Path: string(d.Row.Kind), Kind: d.Row.Kind, Before: d.Row.Before, After: d.Row.After}}
		}
		for _, change := range changes {
			if len(r.Evidence) < maxEvidence {
				r.Evidence = append(r.Evidence, snapshotEvidence{d.Row.Title, change})
			} else {
				r.More++
			}
		}
	}
}

func (a *App) listSnapshotRuns(none) (snapshotRuns, error) {
	s := &a.snapshots
	s.mu.Lock()
	defer s.mu.Unlock()
	return snapshotRuns{s.queue, maps.Clone(s.results)}, nil
}

func (a *App) stopSnapshots(none) (none, error) {
	s := &a.snapshots
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stop != nil {
		s.stop()
	}
	return none{}, nil
}

type filePair struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// compareSnapshot opens the two sides of a result, in place of the two that it opened before.
func (a *App) compareSnapshot(file filePath) (filePair, error) {
	s := &a.snapshots
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.results[file.Path]
	if r.after == "" {
		return filePair{}, errors.New("that snapshot has no run to compare")
	}
	side := func(path, which string) library.Summary {
		return library.Summary{Name: filepath.Base(file.Path) + ", " + which, Path: path, Started: time.UnixMilli(r.Ended)}
	}
	a.sessions.mu.Lock()
	defer a.sessions.mu.Unlock()
	a.sessions.sides = []library.Summary{side(r.before, "expected"), side(r.after, "got")}
	a.changes.bump(&a.changes.now.Library)
	return filePair{r.before, r.after}, nil
}
