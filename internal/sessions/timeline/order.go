package timeline

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"time"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/session"
)

// A peak is the latest time that a trace had reached when its clock went back.
type peak struct {
	line int
	time int64
}

func (t *Timeline) noteTime(at int64) {
	if at >= t.latest {
		t.latest = at
	} else if len(t.peaks) == 0 || t.peaks[len(t.peaks)-1].time != t.latest {
		t.peaks = append(t.peaks, peak{len(t.lines), t.latest})
	}
}

// rank is the time by which a line is merged with those of other sessions. Unlike
// the line's own, it never goes back.
func (t *Timeline) rank(line int) int64 {
	if n := sort.Search(len(t.peaks), func(i int) bool { return t.peaks[i].line > line }); n > 0 {
		return max(t.lines[line].Time, t.peaks[n-1].time)
	}
	return t.lines[line].Time
}

// compare keeps each source's own order, whatever its clock did.
func (v *View) compare(a, b Ref) int {
	if a.Source == b.Source {
		return cmp.Compare(a.Index, b.Index)
	}
	return cmp.Or(cmp.Compare(v.Sources[a.Source].rank(v.Line(a)), v.Sources[b.Source].rank(v.Line(b))), cmp.Compare(a.Source, b.Source))
}

// InOrder yields the rows of all the timelines, in order of time.
func InOrder(sources []*Timeline) iter.Seq[*Row] {
	if len(sources) == 1 {
		return slices.Values(sources[0].rows)
	}
	return func(yield func(*Row) bool) {
		v := NewView(sources, Calls, filter.Filter{})
		for ref, more := v.earliestUnseen(); more && yield(sources[ref.Source].rows[ref.Index]); ref, more = v.earliestUnseen() {
			v.next[ref.Source]++
		}
	}
}

// Now returns the time up to which a pending call has run: the present if a
// session is live and wholly read, and else that of the last record read.
func Now(sources []*Timeline) (now int64) {
	for _, t := range sources {
		if now = max(now, t.latest); t.Live && !t.More {
			now = max(now, time.Now().UnixMicro())
		}
	}
	return now
}

// Waiting reports whether the session is live and has a call open, whose time grows with the clock.
func (t *Timeline) Waiting() bool {
	for _, c := range t.open {
		if t.Live && !t.More && isAwaited(c) {
			return true
		}
	}
	return false
}

func isAwaited(c *session.Call) bool {
	return c.Kind == session.KindCall && c.Status == session.Pending && !c.Unanswered && c.Method != mcp.Listen && c.Method != mcp.Discover
}

// Lasted returns how long a call took, or has been open so far.
func (t *Timeline) Lasted(c *session.Call) time.Duration {
	if t.Live && !t.More && isAwaited(c) {
		return time.Since(c.Start)
	}
	return c.Took()
}
