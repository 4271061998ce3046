package app

import (
	"errors"
	"sync"
	"time"

	"sightglass/internal/analysis/inbox"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/sessions/session"
)

// verdictPause is the least time between two rounds of judging.
const verdictPause = 250 * time.Millisecond

// verdicts is the lint's work: on the session that is being looked at, and on
// all recent ones for the inbox. It has its own goroutine and lock, so that live
// rows never wait for it.
type verdicts struct {
	wake chan struct{}

	mu      sync.Mutex
	inbox   *inbox.Inbox
	checker *lint.Checker // nil until a session is looked at
	reading bool          // the checker has more to read
}

func (v *verdicts) poke() {
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

func (a *App) keepJudging() {
	v := &a.verdicts
	defer v.close()
	for {
		next, changed, more := time.Now().Add(verdictPause), false, true
		for sessions := a.sessions.newest(inbox.MostSessions); more && time.Now().Before(next); {
			v.mu.Lock()
			judged := v.advance()
			gathered, left := v.inbox.Update(sessions, time.Now().Add(5*time.Millisecond))
			changed, more = changed || judged || gathered, v.reading || left
			v.mu.Unlock()
		}
		if changed {
			a.changes.bump(&a.changes.now.Verdicts)
		}
		if more {
			v.poke()
		}
		time.Sleep(time.Until(next))
		select {
		case <-v.wake:
		case <-a.ctx.Done():
			return
		}
	}
}

// advance is called with the lock held, and reports whether it read anything.
func (v *verdicts) advance() bool {
	if v.checker == nil {
		return false
	}
	offset, finished := v.checker.Offset(), v.checker.Finished()
	var err error
	if v.reading, err = v.checker.Advance(slice); errors.Is(err, session.ErrRewritten) {
		v.turnTo(nil)
		return true
	}
	return offset != v.checker.Offset() || finished != v.checker.Finished()
}

func (v *verdicts) turnTo(checker *lint.Checker) {
	if v.checker != nil {
		v.checker.Close()
	}
	v.checker, v.reading = checker, false
}

func (v *verdicts) close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.turnTo(nil)
	v.inbox.Close()
}
