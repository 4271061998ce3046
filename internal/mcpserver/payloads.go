package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

// How much of each payload a reply has: among several calls, and for one alone.
const (
	briefPayload = 1000
	longPayload  = 7000
	mostStderr   = 10 // lines
)

// payloads is all that only include_payloads reveals of a row.
type payloads struct {
	Request  *payload `json:"request,omitempty"`
	Response *payload `json:"response,omitempty"`
	Line     *payload `json:"line,omitempty"` // of a row that is no call
	Stderr   []string `json:"stderr,omitempty"`
}

// A payload is a piece of a message's params, result or error.
type payload struct {
	Text     string        `json:"text"`
	Bytes    int           `json:"bytes,omitempty"` // of the whole, if this is not
	Next     int           `json:"next_offset,omitempty"`
	State    trace.Payload `json:"state,omitempty"` // how the recording falls short
	Redacted bool          `json:"redacted,omitempty"`
}

func payloadsOf(t *timeline.Timeline, row, offset, size int) (all payloads) {
	secrets := redact.ForDisplay(nil, t.Header.Launch.Argv...)
	read := func(part session.Part) *payload {
		record, m := t.Part(part)
		// Today's rules apply before the cut, so that no piece has half of a secret.
		if clean, _, err := secrets.JSON([]byte(m.Raw)); err == nil && string(clean) != m.Raw {
			m, record.Redacted = jsonrpc.One(string(clean)), []string{redact.KindField}
		}
		p := &payload{State: record.Payload, Redacted: len(record.Redacted) > 0}
		// A truncated record has the start of its message as text.
		whole := cmp.Or(secrets.String(record.Text), m.Error.Raw, m.Result.Raw, m.Params.Raw, m.Raw)
		from := min(offset, len(whole))
		for from < len(whole) && !utf8.RuneStart(whole[from]) {
			from++
		}
		if p.Text = prefix(whole[from:], size); len(p.Text) < len(whole) {
			p.Bytes = len(whole)
		}
		if end := from + len(p.Text); end < len(whole) {
			p.Next = end
		}
		return p
	}
	switch c := t.Call(row); c.Kind {
	case session.KindStray, session.KindOrphan:
		all.Line = read(c.Parts[0])
	case session.KindCall:
		if all.Request = read(c.Parts[0]); c.Outcome > 0 {
			all.Response = read(c.Parts[c.Outcome])
		}
	}
	lines := t.StderrDuring(row)
	if len(lines) > mostStderr {
		all.Stderr, lines = []string{fmt.Sprintf("(%d earlier lines are left out)", len(lines)-mostStderr)}, lines[len(lines)-mostStderr:]
	}
	for _, line := range lines {
		all.Stderr = append(all.Stderr, clip(secrets.String(t.Text(int(line))), maxName))
	}
	return all
}

// A payloadReader keeps the last session that it read, since failures come in runs.
type payloadReader struct{ last *timeline.Timeline }

func (r *payloadReader) of(ctx context.Context, path string, row int) (_ payloads, err error) {
	if row < 0 {
		return payloads{}, nil
	}
	if r.last == nil || r.last.Path != path {
		r.close()
		if r.last, err = readTimeline(ctx, path); err != nil {
			return payloads{}, err
		}
	}
	if row >= len(r.last.Rows()) {
		return payloads{}, nil
	}
	return payloadsOf(r.last, row, 0, briefPayload), nil
}

func (r *payloadReader) close() {
	if r.last != nil {
		r.last.Close()
	}
}
