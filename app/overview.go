package app

import (
	"slices"
	"time"

	"sightglass/internal/sessions/stats"
	"sightglass/internal/sessions/timeline"
)

// An overview is what takes a pass over every row.
type overview struct {
	*stats.Stats
	axis *timeline.Axis

	sources []*timeline.Timeline
	slow    time.Duration
	state   [3]int64  // how much had been read, how many sources were over, and the clock if a call was open
	goodTo  time.Time // it is not made again before then
	renewal *time.Timer
}

// overview is called with the lock held. In a long session it may lag, so that
// making it never takes more than a tenth of the time.
func (s *sessions) overview(sources []*timeline.Timeline, slow time.Duration) *overview {
	var state [3]int64
	for _, t := range sources {
		if state[0] += t.Offset(); t.Finished() {
			state[1]++
		}
		if t.Waiting() {
			state[2] = time.Now().Unix()
		}
	}
	o := s.lastOverview
	if o != nil && o.slow == slow && slices.Equal(o.sources, sources) {
		if o.state == state {
			return o
		}
		if wait := time.Until(o.goodTo); wait > 0 {
			if o.renewal == nil {
				o.renewal = time.AfterFunc(wait, s.changes.announceProgress)
			}
			return o
		}
	}
	began := time.Now()
	o = &overview{Stats: stats.Of(sources, slow), axis: timeline.NewAxis(timeline.InOrder(sources), timeline.Now(sources)), sources: sources, slow: slow, state: state}
	o.goodTo, s.lastOverview = time.Now().Add(9*time.Since(began)), o
	return o
}
