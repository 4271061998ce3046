package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
)

// compareScreen holds the one comparison that is on screen.
type compareScreen struct {
	*shared
	mu   sync.Mutex // a comparison is for one reader at a time
	key  string     // of its job
	jobs jobs[comparing]
}

func (ui *compareScreen) routes() []route {
	return []route{
		getSteady("compare", ui.compare),
		get("compareRows", ui.listCompareRows),
		get("compareStep", ui.stepComparison),
		get("compared", ui.describeCompared),
		get("trackRecord", ui.trackRecord),
		get("lastGood", ui.findLastGood),
	}
}

type compareQuery struct {
	actions.CompareRequest
	// Run differs each time that the user asks again, as for a session that has grown.
	Run int `json:"run"`
}

type comparing struct {
	percent int
	result  *comparison // nil until it is done
}

type comparison struct {
	*actions.Comparison
	beyond []compareDetail

	unfolded []int // what lines was made for
	lines    []compareLine
}

func newComparison(c *actions.Comparison) *comparison {
	return &comparison{Comparison: c, beyond: listBeyondCalls(c)}
}

// discard is called with the lock held.
func (ui *compareScreen) discard() {
	_, _ = ui.jobs.cancel(keyed{})
	if c := ui.jobs.wait(ui.key, nil).state.result; c != nil {
		c.Close()
	}
	ui.jobs.forget(ui.key)
}

func (ui *compareScreen) close() {
	ui.mu.Lock()
	defer ui.mu.Unlock()
	ui.discard()
}

type compareSummary struct {
	Running   bool                 `json:"running"`
	Share     int                  `json:"share"`
	Summary   diff.Summary         `json:"summary"`
	Different bool                 `json:"different"`
	Verdict   string               `json:"verdict"`
	Cause     diff.Cause           `json:"cause"`
	Notes     []string             `json:"notes"`
	Command   string               `json:"command"`
	Replay    actions.ReplayReport `json:"replay"`
}

func (ui *compareScreen) compare(q compareQuery) (compareSummary, error) {
	ui.mu.Lock()
	defer ui.mu.Unlock()
	if key := fmt.Sprint(q); key != ui.key {
		if err := cmp.Or(ui.sessions.permit(q.Before), ui.sessions.permit(q.After)); err != nil {
			return compareSummary{}, err
		}
		ui.discard()
		ui.key = key
		ui.jobs.start(ui.shared, key, comparing{}, func(ctx context.Context) error {
			c, err := ui.caller().Compare(ctx, q.CompareRequest, func(share float64) {
				ui.jobs.update(key, func(c *comparing) { c.percent = int(100 * share) })
			})
			if err == nil {
				result := newComparison(c)
				ui.jobs.update(key, func(c *comparing) { c.result = result })
			}
			return err
		})
	}
	job := ui.jobs.wait(ui.key, time.After(300*time.Millisecond))
	if job.running || job.err != nil {
		return compareSummary{Running: job.running, Share: job.state.percent}, job.err
	}
	c := job.state.result
	return compareSummary{
		Summary: c.Summary, Different: c.Different(), Verdict: c.Verdict(), Cause: ui.configs.current().LikelyCause(c.Comparison),
		Notes: c.Notes, Command: q.Command(ui.workspace.System), Replay: c.Replay,
	}, nil
}

// withComparison calls use with the lock held, and only if the comparison is finished.
func withComparison[Reply any](ui *compareScreen, q compareQuery, use func(*comparison) Reply) (reply Reply, err error) {
	ui.mu.Lock()
	defer ui.mu.Unlock()
	if job, _ := ui.jobs.get(fmt.Sprint(q)); job.state.result != nil {
		return use(job.state.result), nil
	}
	return reply, errors.New("that comparison is no longer open")
}

type track struct {
	Worked bool `json:"worked"` // something worked in an earlier session of the same entry
}

// trackRecord says whether findLastGood has anything to find, and reads no trace to do so.
func (ui *compareScreen) trackRecord(ref sessionRef) (track, error) {
	now, err := ui.sessions.find(ref.Session)
	return track{err == nil && len(diff.WorkedBefore(ui.configs.current().SameEntry(ui.sessions.list(), now), now)) > 0}, nil
}

func (ui *compareScreen) findLastGood(ref sessionRef) (sessionRef, error) {
	now, err := ui.sessions.find(ref.Session)
	if err != nil {
		return sessionRef{}, err
	}
	good, err := ui.configs.current().LastGood(ui.sessions.list(), now)
	return sessionRef{good.Path}, err
}
