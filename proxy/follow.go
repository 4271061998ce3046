package proxy

import (
	"slices"
	"sync/atomic"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/record"
	"sightglass/internal/relay/toolrules"
)

const (
	// rulesPatience is how long traffic waits, once, for a disk that does not give the rules.
	rulesPatience = 250 * time.Millisecond
	// pollEvery is how often an idle proxy looks at a folder that it cannot watch.
	pollEvery = 2 * time.Second
)

// A follower keeps one server's rules current. It reads them beside the traffic,
// and only when there is traffic or their folder changes.
type follower struct {
	began   time.Time
	readAt  atomic.Int64 // when the last finished reading began, as time since began
	stalled atomic.Bool  // a reading has outlasted rulesPatience, and is not done
	wake    chan struct{}
	done    chan struct{} // a reading has finished
	stopped chan struct{}
}

// followRules calls apply with the server's rules whenever they change.
func followRules(o record.Options, recorder *record.Recorder, apply func(trace.Tools)) *follower {
	f := newFollower()
	dir, err := home.Find(o.Home)
	if err != nil {
		go f.run(func() {}, func() bool { return true })
		return f
	}
	var current trace.Tools
	var fault string
	read := func() {
		rules, err := toolrules.Load(dir)
		if err != nil {
			if err.Error() != fault {
				fault = err.Error()
				o.Warn("cannot read which tools to block and hide: " + fault)
			}
			return
		}
		fault = ""
		if tools := covered(rules, o.Header); !slices.Equal(tools.Blocked, current.Blocked) || !slices.Equal(tools.Hidden, current.Hidden) {
			current = tools
			apply(tools)
		}
	}
	go f.run(func() { recorder.Contain("the rules", read) }, func() bool { return watchFolder(string(dir), f.stopped, f.nudge) == nil })
	return f
}

func covered(rules []toolrules.Rule, h trace.Header) trace.Tools {
	var blocked, hidden []string
	for _, r := range rules {
		switch {
		case !r.Covers(h.Client, h.Name):
		case r.Hide:
			hidden = append(hidden, r.Tool)
		default:
			blocked = append(blocked, r.Tool)
		}
	}
	slices.Sort(blocked)
	slices.Sort(hidden)
	return trace.Tools{Blocked: slices.Compact(blocked), Hidden: slices.Compact(hidden)}
}

func newFollower() *follower {
	// The rules count as read at began, which is too long ago to rely on.
	return &follower{began: time.Now().Add(-toolrules.Lease), wake: make(chan struct{}, 1), done: make(chan struct{}, 1), stopped: make(chan struct{})}
}

func (f *follower) run(read func(), watch func() bool) {
	lazy.GrowStack()
	for watching := false; ; {
		watching = watching || watch()
		at := time.Since(f.began)
		read()
		f.readAt.Store(int64(at))
		f.stalled.Store(false)
		ring(f.done)
		var poll <-chan time.Time
		if !watching {
			poll = time.After(pollEvery)
		}
		select {
		case <-f.wake:
		case <-poll:
		case <-f.stopped:
			return
		}
	}
}

// stop lets go of the folder. The rules stay as they are.
func (f *follower) stop() { close(f.stopped) }

func (f *follower) nudge() { ring(f.wake) }

func ring(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// catchUp returns once the rules in force are no older than toolrules.Lease.
// Steady traffic renews them ahead of time, and never waits. One goroutine calls it.
func (f *follower) catchUp() {
	now := time.Since(f.began)
	age := func() time.Duration { return now - time.Duration(f.readAt.Load()) }
	if age() < toolrules.Lease/2 {
		return
	}
	f.nudge()
	if age() < toolrules.Lease || f.stalled.Load() {
		return
	}
	limit := time.After(rulesPatience)
	for age() >= toolrules.Lease {
		select {
		case <-f.done:
		case <-limit:
			f.stalled.Store(true)
			f.nudge() // a reading that has just ended must not leave the mark standing
			return
		}
	}
}
