package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/playback/golden"
	"sightglass/internal/sessions/library"
)

// maxEvidence is how many changes a result shows. Compare has the rest.
const maxEvidence = 5

type snapshotResult struct {
	Status golden.Status `json:"status"`
	// PlanHash identifies the plan that was run. The result is stale once the plan changes.
	PlanHash string               `json:"planHash"`
	Ended    int64                `json:"ended"` // Unix milliseconds
	Report   actions.ReplayReport `json:"report"`
	Summary  diff.Summary         `json:"summary"`
	Evidence []snapshotEvidence   `json:"evidence"`
	More     int                  `json:"more"` // changes beyond the evidence
	// NewErrors names the calls that worked, and now fail.
	NewErrors []string `json:"newErrors"`

	plan *actions.VerifyPlan
	run  golden.Result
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
	actions.VerifyOrder
	Hashes []string `json:"hashes"` // of the plans that the user agreed to
}

// runSnapshots answers at once. The page follows the work through listSnapshotRuns.
// They run one at a time, since they may share a server's state.
func (ui *snapshotsTab) runSnapshots(o snapshotOrder) (none, error) {
	plans, err := ui.plan(o.snapshotSuite)
	plans = slices.DeleteFunc(plans, func(p *actions.VerifyPlan) bool { return p.Fault != nil || !slices.Contains(o.Hashes, p.Hash) })
	if len(plans) == 0 || len(plans) != len(o.Hashes) {
		err = cmp.Or(err, actions.ErrPlanChanged)
	}
	for _, p := range plans {
		err = cmp.Or(err, p.Permits(o.VerifyOrder))
	}
	if runs, _ := ui.listSnapshotRuns(none{}); len(runs.Queue) > 0 || err != nil {
		return none{}, cmp.Or(err, errors.New("snapshots are still running: wait for them, or stop them"))
	}
	for i, p := range plans {
		last, _ := ui.runs.get(p.Path)
		ui.runs.start(ui.shared, p.Path, last.state, func(ctx context.Context) error {
			if i > 0 {
				ui.runs.wait(plans[i-1].Path, nil)
			}
			ui.verify(ctx, p, o.VerifyOrder)
			return nil
		})
	}
	return none{}, nil
}

// verify leaves the last result in place if it is cancelled.
func (ui *snapshotsTab) verify(ctx context.Context, p *actions.VerifyPlan, order actions.VerifyOrder) {
	result := snapshotResult{Status: golden.Error, PlanHash: p.Hash} // as it stays after a panic
	defer func() {
		if result.Ended = time.Now().UnixMilli(); ctx.Err() == nil {
			ui.runs.update(p.Path, func(last *snapshotResult) { *last = result })
		}
	}()
	r, c := p.Run(ctx, order, filepath.Join(ui.scratch(), "snapshots"))
	result = snapshotResult{Status: r.Status, PlanHash: p.Hash, Summary: r.Summary, NewErrors: r.NewErrors, plan: p, run: r}
	result.Report = actions.ReplayReport{Failure: r.Problem, Stderr: r.Stderr, Notes: r.Notes}
	if c != nil {
		defer c.Close()
		result.gather(newComparison(c))
	}
}

type snapshotUpdate struct {
	// Runs has, by each snapshot's path, when the run ended that the user was shown.
	Runs         map[string]int64 `json:"runs"`
	AcceptErrors bool             `json:"acceptErrors"`
}

// updateSnapshots saves the results that are on screen, and starts no server.
func (ui *snapshotsTab) updateSnapshots(u snapshotUpdate) (_ none, err error) {
	for _, path := range slices.Sorted(maps.Keys(u.Runs)) {
		job, _ := ui.runs.get(path)
		r := job.state
		if job.running || r.plan == nil || r.Ended != u.Runs[path] {
			err = errors.Join(err, fmt.Errorf("%s has been run again, so it was not updated: check its new result", path))
		} else if failure := r.plan.Update(&r.run, u.AcceptErrors); failure != nil {
			err = errors.Join(err, failure)
		} else {
			r.Status, r.PlanHash = r.run.Status, r.plan.Hash
			ui.runs.update(path, func(last *snapshotResult) { *last = r })
		}
	}
	return none{}, err
}

// gather takes the first changes, as the Compare screen words them.
func (r *snapshotResult) gather(c *comparison) {
	for i := range len(c.beyond) + c.Len() {
		if !c.counts(i) {
			continue
		}
		d := c.detail(i)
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

func (ui *snapshotsTab) listSnapshotRuns(none) (snapshotRuns, error) {
	runs, all := snapshotRuns{Results: map[string]snapshotResult{}}, ui.runs.list()
	for path, job := range all {
		if job.running {
			runs.Queue = append(runs.Queue, path)
		} else if job.err != nil {
			job.state.Report.Failure = job.err.Error()
		}
		if job.state.Status != "" {
			runs.Results[path] = job.state
		}
	}
	slices.SortFunc(runs.Queue, func(a, b string) int { return all[a].order - all[b].order })
	return runs, nil
}

type filePair struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// compareSnapshot opens the two sides of a result, in place of the two that it opened before.
func (ui *snapshotsTab) compareSnapshot(file filePath) (filePair, error) {
	job, _ := ui.runs.get(file.Path)
	r := job.state
	if r.run.After == "" {
		return filePair{}, errors.New("that snapshot has no run to compare")
	}
	side := func(path, which string) library.Summary {
		return library.Summary{Name: filepath.Base(file.Path) + ", " + which, Path: path, Started: time.UnixMilli(r.Ended), Outside: true}
	}
	ui.sessions.mu.Lock()
	defer ui.sessions.mu.Unlock()
	ui.sessions.sides = []library.Summary{side(r.run.Before, "expected"), side(r.run.After, "got")}
	return filePair{r.run.Before, r.run.After}, nil
}
