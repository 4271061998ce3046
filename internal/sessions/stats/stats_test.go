package stats

import (
	"slices"
	"testing"
	"time"

	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

func TestOf(t *testing.T) {
	call := func(method, name string, status session.Status, start, took, size int64) *timeline.Row {
		shape := &timeline.Shape{Kind: session.KindCall, Method: method, Status: status}
		return &timeline.Row{Shape: shape, Name: name, Start: start * 1e6, Took: took * 1e6, Size: size}
	}
	s := ofRows(slices.Values([]*timeline.Row{
		call("subscriptions/listen", "", session.OK, 1, 900, 1000),
		call("tools/call", "a", session.OK, 1, 4, 40),
		call("tools/call", "b", session.Failed, 2, 1, 40), // during the one before
		{Shape: &timeline.Shape{Kind: session.KindStray}, Start: 3e6},
		call("tools/call", "a", session.Blocked, 8, 0, 0),
		call("tools/call", "a", session.OK, 1000, 1, 1), // after the user came back
	}), 2*time.Second, 0)
	if got := []int{s.Calls, s.Failed, s.Blocked, s.Slow, int(s.Output), int(s.Tokens)}; !slices.Equal(got, []int{5, 1, 1, 1, 1081, 21}) {
		t.Errorf("calls, failed, blocked, slow, output and tokens are %v", got)
	}
	if got := []time.Duration{s.Average, s.Median, s.P95, s.Thinking, s.Span}; !slices.Equal(got, []time.Duration{2e9, 1e9, 4e9, 3e9, 1000e9}) {
		t.Errorf("average, median, p95, thinking and span are %v", got)
	}
	if len(s.ByTool) != 2 || s.ByTool[0].Name != "a" || s.ByTool[0].Calls != 3 || s.ByMethod[0].Calls != 4 || s.Cost(1e6) != 21 {
		t.Errorf("the groups or the cost are wrong: %+v", s)
	}
}
