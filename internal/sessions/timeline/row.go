package timeline

import (
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/session"
)

// maxStray is how much of a stray line a call holds, as the pairer has it.
const maxStray = 2048

// maxShared is how many shapes, and how many names, are shared. Where every call has its own URI, sharing only doubles the cost.
const maxShared = 1 << 15

// A Row is a call without its texts, which stay in the file. A session has up
// to millions, so what many rows have in common is shared between them.
type Row struct {
	*Shape
	Name  string
	Start int64 // microseconds since 1970
	Took  int64 // microseconds; negative while there is no outcome, and if times were not captured
	Size  int64
	Seq   int64

	// The lines of the first message and of the answer, which is 0 if there is none.
	// A call that has other parts than these two lists them all in rare.
	first, answer int32
	rare          *rare
}

// Called is a method, and the tool, prompt or URI that it names.
type Called struct{ Method, Name string }

// A Shape is the sort of call and how it went.
type Shape struct {
	Kind       session.Kind
	From       trace.Side
	Method     string
	Status     session.Status
	Failure    session.Failure
	Code       int64
	Payload    trace.Payload
	Redacted   bool
	Unanswered bool
	Fatal      bool
	Late       bool
	Retry      bool
	Revision   string
}

// rare holds what an ordinary request and response leave empty.
type rare struct {
	err, note, task  string
	wait             time.Duration
	rounds, progress int
	back             time.Duration // how far the end is before the start, if the clock went back
	outcome          int
	parts            []session.Part
}

// End returns when the call ended, or its start if it has not.
func (r *Row) End() int64 { return r.Start + max(r.Took, 0) }

// parts returns where a row's messages are, appended to parts unless they are rare, and which is the outcome.
func (t *Timeline) parts(r *Row, parts []session.Part) (all []session.Part, outcome int) {
	if r.rare != nil && r.rare.parts != nil {
		return r.rare.parts, r.rare.outcome
	}
	parts = append(parts, session.Part{Place: t.lines[r.first].Place(), Role: session.Asked})
	if r.answer == 0 {
		return parts, 0
	}
	return append(parts, session.Part{Place: t.lines[r.answer].Place(), Role: session.Answered}), 1
}

// partCount returns how many of its call's parts a row holds.
func (r *Row) partCount() int {
	switch {
	case r.Shape == nil:
		return 0
	case r.rare != nil && r.rare.parts != nil:
		return len(r.rare.parts)
	case r.answer == 0:
		return 1
	}
	return 2
}

func (t *Timeline) store(c *session.Call) {
	shape := Shape{c.Kind, c.From, c.Method, c.Status, c.Failure, c.Code, c.Payload, c.Redacted, c.Unanswered, c.Fatal, c.Late, c.Retry, c.Revision}
	shared := t.shapes[shape]
	if shared == nil {
		shared = new(shape)
		if len(t.shapes) < maxShared {
			t.shapes[shape] = shared
		}
	}
	name, known := t.names[Called{c.Method, c.Name}]
	if !known {
		if name = c.Name; len(t.names) < maxShared {
			t.names[Called{c.Method, name}] = name
		}
	}
	r := t.rows[c.Index]
	// A batch belongs to the earliest of its calls.
	for _, part := range c.Parts[r.partCount():] {
		if line := &t.lines[t.lineAt(part.Place)]; line.row < 0 || line.Row() > c.Index {
			line.row = int32(c.Index)
		}
	}
	if r.Shape == nil {
		r.first = int32(t.lineAt(c.Parts[0].Place))
	}
	*r = Row{Shape: shared, Name: name, Start: c.Start.UnixMicro(), Took: -1, Size: c.Size, Seq: c.Seq, first: r.first}
	if !c.End.IsZero() && !t.Header.Lacks(trace.NoTimes) {
		r.Took = c.Took().Microseconds()
	}
	extra := rare{err: c.Error, note: c.Note, task: c.Task, wait: c.Wait, rounds: max(c.Rounds-1, 0), progress: c.Progress}
	if !c.End.IsZero() {
		extra.back = max(c.Start.Sub(c.End), 0)
	}
	if errorInAnswer(c) || c.Kind == session.KindStray {
		extra.err = ""
	}
	switch last := c.Parts[len(c.Parts)-1]; {
	case c.Parts[0].Index != 0 || last.Index != 0 || c.Outcome != len(c.Parts)-1 || c.Outcome > 1 || c.Outcome == 1 && last.Role != session.Answered:
		extra.parts, extra.outcome = c.Parts, c.Outcome
	case c.Outcome == 1:
		r.answer = int32(t.lineAt(last.Place))
	}
	if extra.parts != nil || extra.err != "" || extra.note != "" || extra.task != "" || extra.wait != 0 || extra.back != 0 || extra.rounds+extra.progress > 0 {
		r.rare = new(extra)
	}
}

// errorInAnswer reports whether session.ErrorOf gives a call's error again.
func errorInAnswer(c *session.Call) bool {
	return c.Task == "" && (c.Failure == session.ProtocolError || c.Failure == session.ToolError)
}

// outline returns a row as a call, without the texts that are only in the file.
// It fills in c, unless the call is open.
func (t *Timeline) outline(index int, c *session.Call) *session.Call {
	if open := t.open[index]; open != nil {
		return open
	}
	r := t.rows[index]
	*c = session.Call{
		Index: index, Kind: r.Kind, Seq: r.Seq, From: r.From, Method: r.Method, Name: r.Name,
		Status: r.Status, Failure: r.Failure, Code: r.Code, Start: time.UnixMicro(r.Start), Size: r.Size, Rounds: 1,
		Unanswered: r.Unanswered, Fatal: r.Fatal, Late: r.Late, Retry: r.Retry, Revision: r.Revision, Payload: r.Payload, Redacted: r.Redacted,
	}
	if r.Took >= 0 {
		c.End = time.UnixMicro(r.End())
	}
	if x := r.rare; x != nil {
		c.Error, c.Note, c.Task, c.Wait, c.Rounds, c.Progress = x.err, x.note, x.task, x.wait, x.rounds+1, x.progress
		c.End = c.End.Add(-x.back)
	}
	if r.Kind != session.KindCall {
		c.Rounds = 0
	}
	return c
}

// Call returns a row as the whole call, reading its texts from the file.
func (t *Timeline) Call(index int) *session.Call {
	c, r := t.outline(index, new(session.Call)), t.rows[index]
	if !t.Settled(index) {
		return c
	}
	c.Parts, c.Outcome = t.parts(r, nil)
	record, first := t.Part(c.Parts[0])
	switch {
	case r.Kind == session.KindStray && record.Type == trace.Stray:
		c.Error = jsonrpc.Clip(record.Text, maxStray)
	case r.Kind == session.KindStray:
		c.Error = jsonrpc.Clip(first.Raw, maxStray)
	case r.Kind == session.KindCall:
		c.ID, c.Arguments = jsonrpc.Key(first.ID), session.ArgumentsOf(first)
	}
	if errorInAnswer(c) {
		_, response := t.Part(c.Parts[c.Outcome])
		c.Error = session.ErrorOf(response)
	}
	return c
}
