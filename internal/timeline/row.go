package timeline

import (
	"time"

	"sightglass/internal/session"
	"sightglass/internal/trace"
)

// A Row is a call without its texts, which stay in the file. A session has up
// to millions, so what many rows have in common is shared between them.
type Row struct {
	*Shape
	Start int64 // microseconds since 1970
	Took  int64 // microseconds; negative while there is no outcome
	Size  int64
	Seq   int64

	parts   []session.Part
	outcome int32
	rare    *rare
}

// A Shape is what was called and how it went.
type Shape struct {
	Kind         session.Kind
	From         trace.Side
	Method, Name string
	Status       session.Status
	Failure      session.Failure
	Code         int64
	Payload      trace.Payload
	Redacted     bool
	Unanswered   bool
	Late         bool
	Retry        bool
}

// rare holds what an ordinary request and response leave empty.
type rare struct {
	err, note, task  string
	wait             time.Duration
	rounds, progress int
}

// End returns when the call ended, or its start if it has not.
func (r *Row) End() int64 { return r.Start + max(r.Took, 0) }

// Parts returns where the call's messages are.
func (r *Row) Parts() []session.Part { return r.parts }

func (t *Timeline) store(c *session.Call) {
	shape := Shape{c.Kind, c.From, c.Method, c.Name, c.Status, c.Failure, c.Code, c.Payload, c.Redacted, c.Unanswered, c.Late, c.Retry}
	shared := t.shapes[shape]
	if shared == nil {
		shared = new(shape)
		t.shapes[shape] = shared
	}
	t.claim(c)
	r := t.rows[c.Index]
	*r = Row{Shape: shared, Start: c.Start.UnixMicro(), Took: -1, Size: c.Size, Seq: c.Seq, parts: c.Parts, outcome: int32(c.Outcome)}
	if !c.End.IsZero() {
		r.Took = c.Took().Microseconds()
	}
	extra := rare{c.Error, c.Note, c.Task, c.Wait, max(c.Rounds-1, 0), c.Progress}
	if c.Status == session.Failed && c.Task == "" || c.Kind == session.KindStray {
		extra.err = ""
	}
	if extra != (rare{}) {
		r.rare = new(extra)
	}
}

// outline returns a row as a call, without the texts that are only in the file.
func (t *Timeline) outline(index int) *session.Call {
	if c := t.open[index]; c != nil {
		return c
	}
	r := t.rows[index]
	c := &session.Call{
		Index: index, Kind: r.Kind, Seq: r.Seq, From: r.From, Method: r.Method, Name: r.Name,
		Status: r.Status, Failure: r.Failure, Code: r.Code, Start: time.UnixMicro(r.Start), Size: r.Size, Rounds: 1,
		Unanswered: r.Unanswered, Late: r.Late, Retry: r.Retry, Payload: r.Payload, Redacted: r.Redacted, Parts: r.parts, Outcome: int(r.outcome),
	}
	if r.Took >= 0 {
		c.End = time.UnixMicro(r.End())
	}
	if x := r.rare; x != nil {
		c.Error, c.Note, c.Task, c.Wait, c.Rounds, c.Progress = x.err, x.note, x.task, x.wait, x.rounds+1, x.progress
	}
	return c
}

// Call returns a row as the whole call, reading its texts from the file.
func (t *Timeline) Call(index int) *session.Call {
	c, r := t.outline(index), t.rows[index]
	if !t.Settled(index) {
		return c
	}
	record, first := t.Part(r.parts[0])
	switch {
	case r.Kind == session.KindStray && record.Type == trace.Stray:
		c.Error = record.Text
	case r.Kind == session.KindStray:
		c.Error = first.Raw
	case r.Kind == session.KindCall:
		c.ID, c.Arguments = first.ID.Raw, session.ArgumentsOf(first)
	}
	if r.Status == session.Failed && c.Task == "" {
		_, response := t.Part(r.parts[r.outcome])
		c.Error = session.ErrorOf(response)
	}
	return c
}
