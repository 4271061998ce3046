package app

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"runtime/debug"
	"sync"
	"time"

	"sightglass/internal/debuglog"
)

// jobs runs one screen's work in the background, a job for each key. A job keeps its
// progress in a State, can be cancelled, and cannot end the window by a panic.
type jobs[State any] struct {
	// quiet jobs announce nothing. It is for those that a read starts, which two pages would otherwise start in turn for ever.
	quiet bool

	mu      sync.Mutex
	all     map[string]*job[State]
	started int
}

type job[State any] struct {
	state              State
	order              int // counts the screen's jobs
	running, cancelled bool
	err                error // what the work returned

	ctx     context.Context
	cancel  context.CancelFunc
	done    chan struct{}
	changes *changes
}

// start does nothing, and returns false, while the key's last job is still running.
func (j *jobs[State]) start(s *shared, key string, initial State, work func(context.Context) error) bool {
	one := &job[State]{state: initial, running: true, done: make(chan struct{}), changes: s.changes}
	if j.quiet {
		one.changes = new(changes)
	}
	defer one.changes.announce()
	j.mu.Lock()
	defer j.mu.Unlock()
	if last := j.all[key]; last != nil && last.running {
		return false
	} else if j.all == nil {
		j.all = map[string]*job[State]{}
	}
	one.ctx, one.cancel = context.WithCancel(s.ctx)
	j.all[key], one.order, j.started = one, j.started, j.started+1
	s.working.Go(func() {
		err := guarded(key, func() error { return work(one.ctx) })
		debuglog.Failure("a job in the background", err)
		j.mu.Lock()
		one.running, one.cancelled, one.err = false, one.ctx.Err() != nil, err
		j.mu.Unlock()
		one.cancel()
		close(one.done)
		one.changes.announce()
	})
	return true
}

// guarded turns a panic, which would end the native window, into an error.
func guarded(name string, work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			log.Printf("%s: %v\n%s", name, fault, debug.Stack())
			debuglog.Note("panic", "fault", fault, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	return work()
}

// update changes a job's state, if there is such a job.
func (j *jobs[State]) update(key string, change func(*State)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if one := j.all[key]; one != nil {
		change(&one.state)
		one.changes.announceProgress()
	}
}

// get returns a copy of a job as it stands.
func (j *jobs[State]) get(key string) (_ job[State], known bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return *cmp.Or(j.all[key], &job[State]{}), j.all[key] != nil
}

// wait returns a job once it is over, or as it stands when limit fires. A nil limit never does.
func (j *jobs[State]) wait(key string, limit <-chan time.Time) job[State] {
	one, _ := j.get(key)
	if one.running {
		select {
		case <-one.done:
		case <-limit:
		}
		one, _ = j.get(key)
	}
	return one
}

func (j *jobs[State]) list() map[string]job[State] {
	j.mu.Lock()
	defer j.mu.Unlock()
	all := map[string]job[State]{}
	for key, one := range j.all {
		all[key] = *one
	}
	return all
}

// cancel is a route. With no key it cancels every job.
func (j *jobs[State]) cancel(which keyed) (none, error) {
	for key, one := range j.list() {
		if which.Key == "" || which.Key == key {
			one.cancel()
		}
	}
	return none{}, nil
}

// forget drops a job that is over.
func (j *jobs[State]) forget(key string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if one := j.all[key]; one != nil && !one.running {
		delete(j.all, key)
	}
}
