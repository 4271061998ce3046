package timeline

import (
	"iter"
	"sort"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// minIdle is the shortest pause, in microseconds, that an axis compresses.
const minIdle = 1_000_000

// An Axis lays calls out along a line on which each long pause takes a little room.
// Its times and lengths are microseconds.
type Axis struct {
	origin, end int64
	pauses      []pause
	width       int64 // of each pause
}

type pause struct {
	start, end int64
	before     int64 // the length of all earlier pauses
}

// BusyUntil returns when a row stopped occupying its server. A subscription, or a
// call that was never answered, does so for no time; one that is running, until now.
func (r *Row) BusyUntil(now int64) int64 {
	switch {
	case r.Method == mcp.Listen || r.Method == mcp.Discover && r.Took < 0 || r.Unanswered:
		return r.Start
	case r.Status == session.Pending:
		return max(now, r.Start)
	}
	return r.End()
}

// NewAxis takes rows in order of time, and the time that Now gives.
func NewAxis(rows iter.Seq[*Row], now int64) *Axis {
	a, idle := new(Axis), int64(0)
	for r := range rows {
		if a.origin == 0 {
			a.origin, a.end = r.Start, r.Start
		}
		if r.Start-a.end >= minIdle {
			a.pauses = append(a.pauses, pause{a.end, r.Start, idle})
			idle += r.Start - a.end
		}
		a.end = max(a.end, r.BusyUntil(now))
	}
	// Together the pauses take about a third of the line, however quick the calls.
	a.width = min(max((a.end-a.origin-idle)/int64(2*len(a.pauses)+1), 1000), minIdle/2)
	return a
}

// At returns how far along the line a time is.
func (a *Axis) At(t int64) int64 {
	n := sort.Search(len(a.pauses), func(i int) bool { return a.pauses[i].start >= t })
	if n == 0 {
		return max(t-a.origin, 0)
	}
	p := a.pauses[n-1]
	start := p.start - a.origin - p.before + int64(n-1)*a.width
	if t < p.end {
		return start + int64(float64(a.width)*float64(t-p.start)/float64(p.end-p.start))
	}
	return start + a.width + t - p.end
}

// Length returns the length of the whole line.
func (a *Axis) Length() int64 { return a.At(a.end) }

// IdleBefore returns the length of the pause that ends at t, or 0.
func (a *Axis) IdleBefore(t int64) int64 {
	if n := sort.Search(len(a.pauses), func(i int) bool { return a.pauses[i].end >= t }); n < len(a.pauses) && a.pauses[n].end == t {
		return t - a.pauses[n].start
	}
	return 0
}
