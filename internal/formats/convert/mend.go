package convert

import (
	"iter"
	"slices"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// An asking is an id or a progress token, in the scope of the side that asked.
type asking struct {
	side  trace.Side
	id    string
	token bool
}

// messages yields each message with the index of its record.
func (d *draft) messages() iter.Seq2[int, jsonrpc.Message] {
	return func(yield func(int, jsonrpc.Message) bool) {
		for i := range d.records {
			if d.records[i].Type != trace.Message {
				continue
			}
			for m := range jsonrpc.Each(d.records[i].Message) {
				if !yield(i, m) {
					return
				}
			}
		}
	}
}

// insert puts records before those with the given indexes.
func (d *draft) insert(before map[int][]trace.Record, gone map[int]bool) {
	if len(before) == 0 {
		return
	}
	all := make([]trace.Record, 0, len(d.records)+len(before))
	for i, r := range d.records {
		if all = append(all, before[i]...); !gone[i] {
			all = append(all, r)
		}
	}
	d.records = all
}

// putRequestsFirst mends the log of a tool that forwards a request before it logs it, so that the
// answer, or word of progress, can come first. A response that is much older is a real orphan.
func (d *draft) putRequestsFirst() {
	const longestRace = 5 * time.Second
	open, early := map[asking]int{}, map[asking]int{}
	before, moved := map[int][]trace.Record{}, map[int]bool{}
	for i, m := range d.messages() {
		r := d.records[i]
		switch {
		case m.Kind == jsonrpc.Response:
			if id := (asking{r.From.Other(), jsonrpc.Key(m.ID), false}); open[id] > 0 {
				open[id]--
			} else {
				early[id] = i
			}
		case m.Method == mcp.Progress:
			token := asking{r.From.Other(), jsonrpc.Key(m.Params.Get("progressToken")), true}
			if _, seen := early[token]; !seen && open[token] == 0 {
				early[token] = i
			}
		case m.Kind == jsonrpc.Request:
			to := i
			for _, key := range []asking{{r.From, jsonrpc.Key(m.ID), false}, {r.From, jsonrpc.Key(m.Params.Get("_meta.progressToken")), true}} {
				at, raced := early[key]
				if raced = raced && r.Time.Sub(d.records[at].Time) < longestRace; raced {
					to = min(to, at)
				}
				if delete(early, key); !raced || key.token {
					open[key]++
				}
			}
			if to < i && !moved[i] {
				if first := d.records[to].Time; first.Before(r.Time) {
					r.Time = first
				}
				before[to], moved[i] = append(before[to], r), true
			}
		}
	}
	d.insert(before, moved)
}

// unanswered returns the indexes of the requests that never get an answer, in order.
func (d *draft) unanswered() (indexes []int) {
	open := map[asking][]int{}
	for i, m := range d.messages() {
		switch from := d.records[i].From; m.Kind {
		case jsonrpc.Request:
			id := asking{side: from, id: jsonrpc.Key(m.ID)}
			open[id] = append(open[id], i)
		case jsonrpc.Response:
			if id := (asking{side: from.Other(), id: jsonrpc.Key(m.ID)}); len(open[id]) > 0 {
				open[id] = open[id][1:]
			}
		}
	}
	for _, waiting := range open {
		indexes = append(indexes, waiting...)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// aimCancellations is for a file that does not say which request a cancellation is for.
// Each takes the oldest of its side that is never answered.
func (d *draft) aimCancellations() {
	pending, waiting := d.unanswered(), map[trace.Side][]string{}
	for i, m := range d.messages() {
		switch r := &d.records[i]; {
		case len(pending) > 0 && pending[0] == i:
			if pending = pending[1:]; m.Kind == jsonrpc.Request && m.Method != mcp.Discover {
				waiting[r.From] = append(waiting[r.From], m.ID.Raw)
			}
		case m.Method == mcp.Cancelled && len(waiting[r.From]) > 0 && !strings.HasPrefix(r.Message, "["):
			r.Message = jsonrpc.With(r.Message, "params", jsonrpc.With(m.Params.Raw, "requestId", waiting[r.From][0]))
			waiting[r.From] = waiting[r.From][1:]
		}
	}
}

// step returns the record of one step of an HTTP exchange.
func step(at time.Time, exchange int64, s trace.Step) trace.Record {
	return trace.Record{Time: at, Type: trace.HTTP, Exchange: exchange, HTTP: &s}
}

func responded(at time.Time, exchange int64, status int, challenge string) trace.Record {
	s := trace.Step{Phase: trace.Responded, Status: status}
	if challenge != "" {
		s.Headers = map[string]string{trace.HeaderAuthenticate: challenge}
	}
	return step(at, exchange, s)
}

// telling reports whether a status is a failure whatever was asked. The others are
// how a server declines a stream or the end of a session, neither of which is logged.
func telling(status int) bool { return status == 0 || status == 401 || status == 403 || status >= 500 }
