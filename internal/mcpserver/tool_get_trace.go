package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

var getTrace = tool[traceInput]{
	name: "get_trace", title: "Get a session's calls", run: (*server).getTrace,
	description: "List one session's calls in order, with the status, time and error of each. " +
		"To read one call in full, give its row, a limit of 1 and include_payloads.",
}

type traceInput struct {
	choice
	Filter          string `json:"filter,omitempty" jsonschema:"Terms that must all hold: is:failed, is:error, is:slow, is:pending, is:retry, is:stray, tool:NAME, method:NAME, took:>2s, size:>100KB, args:TEXT, result:TEXT, stderr:TEXT, or plain words. A leading - negates a term."`
	Row             int    `json:"row,omitempty" jsonschema:"Start at this row; the first is 0. With a limit of 1, payloads come in much larger pieces."`
	IncludePayloads bool   `json:"include_payloads,omitempty" jsonschema:"Also give each call's request and response, and the server's stderr during it. Long ones are cut."`
	PayloadOffset   int    `json:"payload_offset,omitempty" jsonschema:"Read payloads from this byte on: next_offset of one that was cut."`
	paging
}

type traceReply struct {
	about
	Rows   int               `json:"rows"` // in the session, whatever the filter
	Calls  []json.RawMessage `json:"calls"`
	Next   string            `json:"next_cursor,omitempty"`
	Stderr []string          `json:"last_stderr,omitempty"` // of a server that died
}

type callItem struct {
	Row     int            `json:"row"`
	Kind    session.Kind   `json:"kind,omitempty"` // of a row that is no call
	From    trace.Side     `json:"from,omitempty"`
	Method  string         `json:"method,omitempty"`
	Name    string         `json:"name,omitempty"`
	Status  session.Status `json:"status,omitempty"`
	Code    int64          `json:"code,omitempty"`
	Error   string         `json:"error,omitempty"`
	Note    string         `json:"note,omitempty"`
	Marks   []string       `json:"marks,omitempty"`
	Started time.Time      `json:"started"`
	Took    *float64       `json:"took_ms,omitempty"`
	Size    int64          `json:"answer_bytes,omitempty"`
	payloads
}

func (s *server) getTrace(ctx context.Context, in traceInput) (any, error) {
	p, err := in.open("get_trace")
	if err != nil {
		return nil, err
	}
	if in.Row < 0 || in.PayloadOffset < 0 {
		return nil, errors.New("row and payload_offset count from 0")
	}
	terms, err := filter.Parse(in.Filter, s.Slow)
	if err != nil {
		return nil, fmt.Errorf("the filter is not valid: %w", err)
	}
	t, err := s.timeline(ctx, in.choice, p)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	size := briefPayload
	if p.limit == 1 {
		size = longPayload
	}
	for row := max(p.from.Index, in.Row); row < len(t.Rows()) && ctx.Err() == nil; row++ {
		if !t.Holds(terms, timeline.Calls, row) {
			continue
		}
		item := callOf(t.Call(row))
		if in.IncludePayloads {
			item.payloads = payloadsOf(t, row, in.PayloadOffset, size)
		}
		if !p.add(item, cursor{Index: row}) {
			break
		}
	}
	reply := traceReply{describe(t.Stream), len(t.Rows()), p.items, p.next, nil}
	if in.IncludePayloads && in.Cursor == "" && t.Ending != nil && t.Ending.Failed() {
		for _, line := range t.Stderr {
			reply.Stderr = append(reply.Stderr, clip(line, maxName))
		}
	}
	return reply, ctx.Err()
}

// callOf has no part of a payload, which Call.Summary would give.
func callOf(c *session.Call) callItem {
	item := callItem{
		Row: c.Index, Method: clip(c.Method, maxName), Name: clip(c.Name, maxName), Status: c.Status, Code: c.Code,
		Error: clip(c.Error, maxText), Note: clip(c.Note, maxText), Marks: c.Marks(), Started: c.Start.UTC(), Size: c.Size,
	}
	if c.Kind != session.KindCall {
		item.Kind, item.From, item.Size = c.Kind, c.From, 0
	} else if c.From == trace.Server {
		item.From = c.From
	}
	if c.Kind == session.KindStray { // the line may be a broken message
		item.Error = "A line on " + c.Title() + " is not JSON-RPC"
	}
	if !c.End.IsZero() {
		item.Took = new(session.Milliseconds(c.Took()))
	}
	return item
}
