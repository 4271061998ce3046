package session

import (
	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

func (p *Pairer) notification(s *Sighting) {
	from := s.Record.From
	switch s.Method {
	case mcp.Progress:
		if c := p.tokens[keyOf(from.Other(), jsonrpc.Key(s.Params.Get("progressToken")), s.Record.Conn)]; c != nil {
			c.Progress++
			c.add(s, Notified)
		}
	case mcp.Cancelled:
		p.cancel(s)
	case mcp.LegacyTaskStatus, mcp.TaskStatus:
		if c := p.tasks[taskKey(from.Other(), s.Params.Get("taskId").Str)]; c != nil {
			c.add(s, Notified)
			p.taskStatus(c, s.Params, s)
		}
	}
}

func (p *Pairer) cancel(s *Sighting) {
	id := jsonrpc.Key(s.Params.Get("requestId"))
	if x := p.open[keyOf(s.Record.From, id, s.Record.Conn)]; x != nil {
		// The request stays open, since its answer may still come.
		if c := x.call; !c.settled {
			c.add(s, Notified)
			if c.Status == Pending && x.method == c.Method {
				p.conclude(c, Cancelled, s.Record.Time)
				if c.Note = keep(s.Params.Get("reason").Str, maxError); c.TimedOut() {
					p.TimedOut++
				}
			}
		}
	} else if x := p.open[keyOf(s.Record.From.Other(), id, s.Record.Conn)]; x != nil && x.method == mcp.Listen && x.call.Status == Pending {
		x.call.add(s, Notified)
		p.conclude(x.call, OK, s.Record.Time)
		x.call.Note = "The server ended the subscription."
	}
}

// TimedOut reports whether the client cancelled a call, and said that this was because it took too long.
func (c *Call) TimedOut() bool {
	return c.Status == Cancelled && c.From == trace.Client && timeoutReason.Get().MatchString(c.Note)
}

var timeoutReason = lazy.Regexp(`(?i)timed? ?out|deadline exceeded`)
