package app

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/playback/replay"
)

var replayRoutes = []route{
	post("planReplay", (*App).planReplay),
	post("checkArguments", (*App).checkArguments),
	post("replayCommand", (*App).replayCommand),
	post("startReplay", (*App).startReplay),
	post("replay", (*App).describeReplay),
	post("cancelReplay", (*App).cancelReplay),
}

// replays holds every replay since the window opened. An id is a place in the list.
type replays struct {
	mu  sync.Mutex
	all []*playing
}

type playing struct {
	replayState
	of      replaySubject
	cancel  context.CancelFunc
	handles map[string]string
	rows    map[int]bool // those that were played, or nil for all
}

type replayRef struct {
	ID int `json:"id"`
}

type replayState struct {
	Running   bool `json:"running"`
	Cancelled bool `json:"cancelled"`
	Done      int  `json:"done"`
	Total     int  `json:"total"`
	// Session is the recording of the replay. It is empty if the server could not be started.
	Session string       `json:"session"`
	Report  replayReport `json:"report"`
	Answer  *resent      `json:"answer"` // of one call, if it got as far as being sent
}

type replayReport struct {
	Failure string   `json:"failure"`
	Stderr  []string `json:"stderr"`
	Notes   []string `json:"notes"`
}

type replayOrder struct {
	replaySubject
	// Target and Steps are those of the plan that the user saw. Nothing else is started or sent.
	Target replayTarget `json:"target"`
	Steps  int          `json:"steps"`
	// Risky is the go-ahead for calls that are not read-only, and Trusted for a command from a file.
	Risky   bool              `json:"risky"`
	Trusted bool              `json:"trusted"`
	Values  map[string]string `json:"values"`
}

// startReplay answers at once. The page follows the work through describeReplay.
func (a *App) startReplay(o replayOrder) (replayRef, error) {
	s, err := a.script(o.replaySubject)
	if err != nil {
		return replayRef{}, err
	}
	s = o.narrow(s)
	s = s.With(s.Steps[:min(max(o.Steps, 0), len(s.Steps))]...) // a live session has grown since
	target, shown, err := a.target(s)
	switch {
	case err != nil:
		return replayRef{}, err
	case shown != o.Target:
		return replayRef{}, errors.New("the server's entry has just changed, so nothing was sent. Check its command, and try again")
	case len(s.Steps) == 0:
		return replayRef{}, errors.New("there is no call to send")
	case target.FromFile && !o.Trusted:
		return replayRef{}, errors.New("this command came from a file, and needs your go-ahead")
	case s.Changes() > 0 && !o.Risky:
		return replayRef{}, errors.New("a call that is not marked read-only needs your go-ahead")
	}
	if err := s.Fill(func(name string) (string, bool) { return o.Values[name], o.Values[name] != "" }); err != nil {
		return replayRef{}, err
	}
	ctx, cancel := context.WithCancel(a.ctx)
	p := &playing{replayState: replayState{Running: true, Total: len(s.Steps)}, of: o.replaySubject, cancel: cancel}
	p.of.Arguments = "" // they can be large, and this is kept
	a.replays.mu.Lock()
	defer a.replays.mu.Unlock()
	a.replays.all = append(a.replays.all, p)
	a.working.Go(func() { a.play(ctx, p, s, target, replay.Options{Timing: o.Timing, ReadOnly: o.ReadOnly || !o.Risky}) })
	return replayRef{len(a.replays.all) - 1}, nil
}

func (a *App) updateReplay(change func()) {
	a.replays.mu.Lock()
	change()
	a.replays.mu.Unlock()
	a.changes.bump(&a.changes.now.Replays)
}

func (a *App) play(ctx context.Context, p *playing, s *replay.Script, target replay.Target, o replay.Options) {
	defer p.cancel()
	// A panic outside a route would end the window.
	defer func() {
		if fault := recover(); fault != nil {
			a.updateReplay(func() { p.Running, p.Report.Failure = false, fmt.Sprint("internal error: ", fault) })
		}
	}()
	o.Progress = func(done, total int) { a.updateReplay(func() { p.Done, p.Total = done, total }) }
	outcome, err := replay.Run(ctx, s, target, o)
	a.scanSessions()
	report, cancelled := replayReport{outcome.Failure, outcome.Stderr, outcome.Notes}, ctx.Err() != nil
	if err != nil && !cancelled || a.permit(outcome.Path) != nil {
		outcome.Path = ""
	}
	var answer *resent
	if err == nil && p.of.single() && !cancelled {
		answer, err = answerOf(ctx, p.of.Session, s.Steps[0], outcome)
	}
	switch {
	case cancelled:
		report = replayReport{}
	case err != nil && report.Failure == "":
		report.Failure = err.Error()
	}
	a.updateReplay(func() {
		p.Running, p.Cancelled, p.Session, p.Report, p.Answer = false, cancelled, outcome.Path, report, answer
		p.handles, p.rows = outcome.Handles, outcome.Rows
	})
}

func (r *replays) find(ref replayRef) (playing, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ref.ID < 0 || ref.ID >= len(r.all) {
		return playing{}, errors.New("that replay is not known")
	}
	return *r.all[ref.ID], nil
}

func (a *App) describeReplay(ref replayRef) (replayState, error) {
	p, err := a.replays.find(ref)
	return p.replayState, err
}

func (a *App) cancelReplay(ref replayRef) (none, error) {
	p, err := a.replays.find(ref)
	if err == nil {
		p.cancel()
	}
	return none{}, err
}

// inform gives a comparison what is known if one of its sessions is a replay of the other, from this window.
func (r *replays) inform(q compareQuery, o *diff.Options) replayReport {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.all {
		switch [2]string{p.of.Session, p.Session} {
		case [2]string{q.Before, q.After}:
			o.Handles, o.Rows = p.handles, p.rows
			return p.Report
		case [2]string{q.After, q.Before}:
			o.Handles = map[string]string{}
			for live, recorded := range p.handles {
				o.Handles[recorded] = live
			}
			return p.Report
		}
	}
	return replayReport{}
}
