package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/playback/golden"
)

// comparisons holds the one comparison that is on screen.
type comparisons struct {
	mu      sync.Mutex
	current *comparison
}

type compareQuery struct {
	Before string    `json:"before"`
	After  string    `json:"after"`
	Mode   diff.Mode `json:"mode"`
	Ignore []string  `json:"ignore"`
	// Run differs each time that the user asks again, as for a session that has grown.
	Run int `json:"run"`
}

type comparison struct {
	key    string
	cancel context.CancelFunc
	replay replayReport
	share  atomic.Int64 // percent
	done   chan struct{}

	// These are set once done is closed.
	*diff.Comparison
	err    error
	beyond []compareDetail

	unfolded []int // what lines was made for
	lines    []compareLine
}

func (c *comparison) discard() {
	c.cancel()
	<-c.done
	if c.Comparison != nil {
		c.Close()
	}
}

func (c *comparisons) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil {
		c.current.discard()
	}
}

func (a *App) startComparison(q compareQuery) (*comparison, error) {
	o := diff.Options{Rules: diff.Rules{Mode: q.Mode}, Runtime: a.doctor().Runtime}
	errs := []error{a.permit(q.Before), a.permit(q.After)}
	for _, text := range q.Ignore {
		pattern, err := diff.ParsePattern(text)
		o.Ignore, errs = append(o.Ignore, pattern), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(a.ctx)
	c := &comparison{key: fmt.Sprint(q), cancel: cancel, done: make(chan struct{})}
	c.replay = a.replays.inform(q, &o)
	o.Progress = func(share float64) { c.share.Store(int64(100 * share)) }
	go func() {
		defer close(c.done)
		// A panic outside a route would end the window.
		defer func() {
			if fault := recover(); fault != nil {
				c.err = fmt.Errorf("internal error: %v", fault)
			}
		}()
		paths := [2]string{q.Before, q.After}
		if o.Rows == nil {
			paths, c.err = a.alike(paths)
		}
		if c.err != nil {
			return
		}
		if c.Comparison, c.err = diff.Compare(ctx, paths[0], paths[1], o); c.err == nil {
			c.beyond = listBeyondCalls(c.Comparison)
		}
	}()
	return c, nil
}

// alike normalises a session that is compared with a snapshot, by the rules of that snapshot's project.
func (a *App) alike(paths [2]string) ([2]string, error) {
	file, err := project.Find(filepath.Dir(paths[0]))
	if err == nil && file.Path == "" {
		file, err = project.Find(filepath.Dir(paths[1]))
	}
	var rules golden.Rules
	if err == nil {
		rules, err = golden.RulesOf(file, a.workspace.System)
	}
	// A fault in the rules matters only if they are needed.
	return golden.Alike(paths, rules, func() (string, error) { return a.uploads(), errors.Join(err, os.MkdirAll(a.uploads(), 0o700)) })
}

type compareSummary struct {
	Running   bool         `json:"running"`
	Share     int64        `json:"share"`
	Summary   diff.Summary `json:"summary"`
	Different bool         `json:"different"`
	Cause     string       `json:"cause"`
	Notes     []string     `json:"notes"`
	Command   string       `json:"command"`
	Replay    replayReport `json:"replay"`
}

func (a *App) compare(q compareQuery) (compareSummary, error) {
	all := &a.comparisons
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.current == nil || all.current.key != fmt.Sprint(q) {
		started, err := a.startComparison(q)
		if err != nil {
			return compareSummary{}, err
		}
		if all.current != nil {
			all.current.discard()
		}
		all.current = started
	}
	c := all.current
	select {
	case <-c.done:
	case <-time.After(300 * time.Millisecond):
		return compareSummary{Running: true, Share: c.share.Load()}, nil
	}
	if c.err != nil {
		return compareSummary{}, c.err
	}
	words := []string{"sightglass", "diff", q.Before, q.After, "--mode", string(q.Mode)}
	for _, pattern := range q.Ignore {
		words = append(words, "--ignore", pattern)
	}
	return compareSummary{Summary: c.Summary, Different: c.Different(), Cause: c.LikelyCause(), Notes: c.Notes, Command: a.workspace.System.ForShell(words), Replay: c.replay}, nil
}

// withComparison calls use with the lock held, and only if the comparison is finished.
func withComparison[Reply any](a *App, q compareQuery, use func(*comparison) Reply) (reply Reply, err error) {
	a.comparisons.mu.Lock()
	defer a.comparisons.mu.Unlock()
	if c := a.comparisons.current; c != nil && c.key == fmt.Sprint(q) {
		select {
		case <-c.done:
			if c.err == nil {
				return use(c), nil
			}
		default:
		}
	}
	return reply, errors.New("that comparison is no longer open")
}

type track struct {
	Worked bool `json:"worked"` // an earlier session of the same server went well
}

// trackRecord says whether findLastGood has anything to find, and reads no trace to do so.
func (a *App) trackRecord(ref sessionRef) (track, error) {
	sessions := a.sessions.list()
	a.sessions.mu.Lock()
	now, known := a.sessions.summary(ref.Session)
	a.sessions.mu.Unlock()
	return track{known && len(diff.GoodBefore(sessions, now)) > 0}, nil
}

func (a *App) findLastGood(ref sessionRef) (sessionRef, error) {
	sessions := a.sessions.list()
	a.sessions.mu.Lock()
	now, known := a.sessions.summary(ref.Session)
	a.sessions.mu.Unlock()
	if !known {
		return sessionRef{}, errNoSession
	}
	good, err := diff.LastGood(sessions, now)
	return sessionRef{good.Path}, err
}
