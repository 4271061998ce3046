package assert

import (
	"strconv"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

// maxLatency passes if no tool call took longer than that many milliseconds, or than a time such as `2s`.
// Waits between the rounds of a call do not count, and a cancelled call is timed until its cancellation.
var maxLatency = kind{"max_latency", "500", func(value *node) ([]Rule, error) {
	limit, err := value.duration()
	return one(milliseconds(limit), func() check {
		var l latencies
		return check{ended: l.add, verdict: func(e *evidence) Result { return l.within(limit, e) }}
	}), err
}}

func milliseconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d)/float64(time.Millisecond), 'f', -1, 64)
}

// latencies times the server's work on tool calls, without waits for the user.
type latencies struct {
	slowest *session.Call
	longest time.Duration
	open    sample
}

func (l *latencies) add(c *session.Call) {
	switch {
	case !isToolCall(c) || c.Status == session.Blocked:
	case c.Status == session.Pending:
		l.open.add(c)
	case l.slowest == nil || c.Took()-c.Wait > l.longest:
		l.slowest, l.longest = c, max(c.Took()-c.Wait, 0)
	}
}

func (l *latencies) within(limit time.Duration, e *evidence) Result {
	if e.Header.Lacks(trace.NoTimes) {
		return skip(noRow, "times were not captured")
	}
	timed := pass(noRow, "no tool call reached the server")
	if c := l.slowest; c != nil {
		if timed = pass(c.Index, "the slowest tool call, "+c.Title()+", took "+milliseconds(l.longest)+" ms"); c.Status == session.Cancelled {
			timed.Saw += " until it was cancelled"
		}
	}
	if l.longest > limit {
		return fail(timed.Row, timed.Saw)
	}
	c := l.open.first
	if c == nil {
		return e.unlessMissing(timed)
	}
	// A call whose last message is an answer may be waiting for the user.
	if waited := e.Last.Sub(c.Start) - c.Wait; waited > limit && (c.Task != "" || c.Parts[len(c.Parts)-1].Role != session.Answered) {
		return e.unlessMissing(fail(c.Index, c.Title()+" had no answer after "+milliseconds(waited)+" ms"))
	}
	return skip(c.Index, c.Title()+" has no answer, so its time is unknown")
}
