package convert

import (
	"cmp"
	"slices"
	"time"

	"sightglass/internal/formats/trace"
)

// replayMCP logs a line for each tool call that has ended. The reader rests on its README.
var replayMCP = format{
	name: "replay-mcp",
	is: opensWith(func(f fields) bool {
		return f["type"].Str == "session_start" && (f.has("started_at") || f.has("target")) || f["type"].Str == "trace" && f.has("tool") && f.has("duration_ms")
	}),
	read: readReplayMCP,
}

type loggedCall struct {
	toolCall
	sequence int64
	thinking time.Duration
}

func readReplayMCP(text, _ string) ([]*draft, error) {
	found := sessions{begin: func() *draft { return newCallLog(trace.NoUnanswered) }}
	logs := map[*draft][]*loggedCall{}
	for f := range objects(text) {
		switch kind := f["type"].Str; {
		case kind == "session_start":
			d := found.of(f["id"].String())
			d.Time = instant(f["started_at"])
			d.aim(f["target"])
		case kind == "trace" && f.has("tool"):
			d := found.of(f["session_id"].String())
			if !f.has("duration_ms") {
				d.lack(trace.NoTimes)
			}
			logs[d] = append(logs[d], &loggedCall{toolCall{
				tool: f["tool"].String(), input: f.first("input"), output: f["output"], isError: f["isError"].Bool(), ended: true,
				start: instant(f["timestamp"]), took: span(f["duration_ms"], time.Millisecond), size: max(f["output_size_bytes"].Int(), 0),
			}, f["sequence"].Int(), span(f["thinking_ms"], time.Millisecond)})
		case kind == "" || kind == "trace":
			found.of("").damaged()
		}
	}
	found.of("")
	for _, d := range found.all {
		log := logs[d]
		slices.SortStableFunc(log, func(a, b *loggedCall) int { return cmp.Compare(a.sequence, b.sequence) })
		calls, atEnd := make([]*toolCall, len(log)), stampedAtEnd(log)
		for i, c := range log {
			if calls[i] = &c.toolCall; atEnd && !c.start.IsZero() {
				c.start = c.start.Add(-c.took)
			}
		}
		d.addCalls(calls)
		if n := int64(len(log)); n > 0 && log[n-1].sequence > n && !slices.ContainsFunc(d.records, isDamaged) {
			d.add(trace.Record{Type: trace.Gap, Lost: min(log[n-1].sequence-n, 1<<32), Text: "the file's sequence numbers skip calls"})
		}
	}
	return found.all, nil
}

func isDamaged(r trace.Record) bool { return r.Type == trace.Damaged }

// stampedAtEnd settles what the README leaves open, whether a timestamp is a call's start
// or its end, by which reading better fits the pauses that the log states.
func stampedAtEnd(log []*loggedCall) bool {
	var asStart, asEnd time.Duration
	for i := 1; i < len(log); i++ {
		busy := log[i].start.Sub(log[i-1].start) - log[i].thinking
		asStart, asEnd = asStart+(busy-log[i-1].took).Abs(), asEnd+(busy-log[i].took).Abs()
	}
	return asEnd < asStart
}
