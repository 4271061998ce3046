package app

import (
	"sync"
	"time"
)

const (
	// batch is the least time between two rounds of reading, and so between two updates of the page.
	batch = 100 * time.Millisecond
	// pollLimit ends a long poll: the native window never says that a page has gone.
	pollLimit = 25 * time.Second
)

// versions count the changes to each thing that the page shows.
type versions struct {
	Configs  int `json:"configs"`
	Library  int `json:"library"` // the list of sessions
	Open     int `json:"open"`    // the sessions that are open
	Launches int `json:"launches"`
	Orders   int `json:"orders"`
	Verdicts int `json:"verdicts"`
	SignIns  int `json:"signIns"`
	Checks   int `json:"checks"`
	Replays  int `json:"replays"`
}

type changes struct {
	mu      sync.Mutex
	now     versions
	changed chan struct{} // non-nil while a poll waits
}

// bump adds one to counter, which is a field of c.now.
func (c *changes) bump(counter *int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*counter++
	if c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

func (c *changes) current() (versions, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.changed == nil {
		c.changed = make(chan struct{})
	}
	return c.now, c.changed
}

// awaitChanges answers once the versions differ from those that the page has.
func (ui *shell) awaitChanges(seen versions) (versions, error) {
	now, changed := ui.changes.current()
	if now == seen {
		select {
		case <-changed:
		case <-ui.ctx.Done():
		case <-time.After(pollLimit):
		}
		now, _ = ui.changes.current()
	}
	return now, nil
}

// keepUp reads what changes on disk, for as long as the app runs. With file
// events, nothing live and nothing changing it does no work at all.
func keepUp(s *shared, w *watcher) {
	for s.ctx.Err() == nil {
		news := w.take()
		began := time.Now()
		if news.configs {
			s.configs.read()
		}
		if news.folder {
			s.sessions.scan()
		}
		more, live := s.sessions.read(news.files, began.Add(batch))
		if more {
			continue
		}
		var tick <-chan time.Time
		if rest := w.rest(live); rest > 0 {
			tick = time.After(rest)
		}
		select {
		case <-w.wake:
			time.Sleep(time.Until(began.Add(batch)))
		case <-tick:
		case <-s.ctx.Done():
		}
	}
}
