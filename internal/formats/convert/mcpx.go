package convert

import (
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
)

// mcpx logs an event for each tool call's request and for its outcome. The reader rests on its
// README, which does not name the keys of the first line or of times, so the likely ones are tried.
var mcpx = format{
	name: "mcpx",
	is: opensWith(func(f fields) bool {
		return f.has("eventType") && f.first("tool", "step", "callId").Exists() || f.has("target") && f.first("sessionId", "traceId").Exists()
	}),
	read: readMCPX,
}

type mcpxLog struct {
	*draft
	calls  []*toolCall
	byStep map[[2]string]*toolCall // the calls that are open, by step and id
	byID   map[string]*toolCall
}

func readMCPX(text, _ string) (all []*draft, err error) {
	var logs []*mcpxLog
	for f := range objects(text) {
		target, id := f.first("target", "server", "command", "url"), f.first("sessionId", "session_id", "traceId", "id", "uuid")
		opens := !f.has("tool") && !f.has("step") && !f.has("callId") && (target.Exists() || id.Exists() && len(logs) == 0)
		if opens || logs == nil {
			logs = append(logs, &mcpxLog{draft: newCallLog(), byStep: map[[2]string]*toolCall{}, byID: map[string]*toolCall{}})
		}
		switch l := logs[len(logs)-1]; {
		case opens:
			l.ID, l.Time = id.String(), instant(f.first("startedAt", "startTime", "started_at", "createdAt", "timestamp"))
			l.aim(target)
		case f == nil:
			l.damaged()
		default:
			l.event(f)
		}
	}
	for _, l := range logs {
		l.addCalls(l.calls)
		all = append(all, l.draft)
	}
	return all, nil
}

func (l *mcpxLog) event(f fields) {
	kind, at := f["eventType"].Str, instant(f.first("timestamp", "ts", "time"))
	step, id := f.first("step").Raw, f.first("callId").Raw
	// The first key that an open call has decides, since either member may be missing or repeat.
	keys := [][2]string{{step, id}, {step, ""}}
	if kind == "request" {
		c := &toolCall{tool: f["tool"].String(), input: f.first("input"), start: at}
		l.calls, l.byStep[keys[0]], l.byID[id] = append(l.calls, c), c, c
		if step != "" {
			l.byStep[keys[1]] = c
		}
		return
	} else if kind != "response" && kind != "error" {
		if f.has("step") || f.has("tool") { // it may be a call's, so its loss must show
			l.damaged()
		}
		return
	}
	took := span(f["latencyMs"], time.Millisecond)
	c := firstOpen(l.byStep[keys[0]], l.byStep[keys[1]], l.byID[id])
	if c == nil {
		if c = (&toolCall{tool: f["tool"].String(), input: f.first("input")}); !at.IsZero() {
			c.start = at.Add(-took)
		}
		l.calls = append(l.calls, c)
	}
	switch c.ended, c.output, c.took = true, f["output"], took; {
	case f.has("latencyMs"):
	case at.IsZero() || c.start.IsZero():
		l.lack(trace.NoTimes)
	default:
		c.took = max(at.Sub(c.start), 0)
	}
	if kind == "error" && !c.output.Get("isError").Bool() {
		if c.failure = f.first("error", "output", "message"); !c.failure.Exists() {
			c.failure = gjson.Parse(`"The error's text was not captured"`)
		}
	}
}

func firstOpen(calls ...*toolCall) *toolCall {
	for _, c := range calls {
		if c != nil && !c.ended {
			return c
		}
	}
	return nil
}
