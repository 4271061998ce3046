package cli

import (
	"encoding/json"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

type callJSON struct {
	Method     string          `json:"method"`
	Name       string          `json:"name"`
	Status     session.Status  `json:"status"`
	Error      string          `json:"error"`
	Seq        int64           `json:"seq"`
	ID         json.RawMessage `json:"id,omitempty"`
	From       trace.Side      `json:"from"`
	Started    time.Time       `json:"started"`
	Duration   float64         `json:"durationMs"`
	Size       int64           `json:"size"`
	Note       string          `json:"note,omitempty"`
	Payload    trace.Payload   `json:"payload,omitempty"`
	Redacted   bool            `json:"redacted,omitempty"`
	Server     string          `json:"server"`
	Retry      bool            `json:"retry"`
	Slow       bool            `json:"slow"`
	Unanswered bool            `json:"unanswered,omitempty"`
	Marks      []string        `json:"marks,omitempty"`

	// Request is present only when payloads are asked for, as are the response and stderr.
	Request  json.RawMessage `json:"request,omitempty"`
	Response json.RawMessage `json:"response,omitempty"`
	Stderr   []string        `json:"stderr,omitempty"`
}

// embedded returns nil for what the encoder would refuse.
func embedded(text string) json.RawMessage {
	if raw := []byte(strings.ToValidUTF8(text, "\uFFFD")); json.Valid(raw) {
		return raw
	}
	return nil
}

func (l *listing) newCallJSON(t *timeline.Timeline, c *session.Call) callJSON {
	_, request := t.Part(c.Parts[0])
	j := callJSON{
		Method: c.Method, Name: c.Name, Status: c.Status, Error: c.Error, Seq: c.Seq, ID: embedded(request.ID.Raw), From: c.From, Started: c.Start.UTC(),
		Duration: session.Milliseconds(c.Took()), Size: c.Size, Note: c.Note, Payload: c.Payload, Redacted: c.Redacted,
		Server: t.Header.Name, Retry: c.Retry, Slow: filter.Slow(c.Method, t.Lasted(c), l.slow), Unanswered: c.Unanswered, Marks: c.Marks(),
	}
	if !l.payloads {
		return j
	}
	if j.Request = embedded(request.Raw); c.Outcome > 0 {
		_, response := t.Part(c.Parts[c.Outcome])
		j.Response = embedded(response.Raw)
	}
	for _, line := range t.StderrDuring(c.Index) {
		j.Stderr = append(j.Stderr, t.Text(int(line)))
	}
	return j
}

type lineJSON struct {
	Server   string           `json:"server"`
	Seq      int64            `json:"seq"`
	Time     time.Time        `json:"time"`
	Type     trace.Type       `json:"type"`
	From     trace.Side       `json:"from,omitempty"`
	Message  json.RawMessage  `json:"message,omitempty"`
	Text     string           `json:"text,omitempty"`
	Payload  trace.Payload    `json:"payload,omitempty"`
	Redacted []string         `json:"redacted,omitempty"`
	Removed  []redact.Removal `json:"removed,omitempty"`
	Blocked  bool             `json:"blocked,omitempty"`
	Injected bool             `json:"injected,omitempty"`
	Lost     int64            `json:"lost,omitempty"`
	Ending   *trace.Ending    `json:"ending,omitempty"`
}

func newLineJSON(t *timeline.Timeline, index int) lineJSON {
	line := t.Lines()[index]
	r := t.Record(line.Place())
	return lineJSON{
		t.Header.Name, r.Seq, time.UnixMicro(line.Time).UTC(), r.Type, r.From, embedded(r.Message), r.Text,
		r.Payload, r.Redacted, r.Removed, r.Blocked, r.Injected, r.Lost, r.Ending,
	}
}
