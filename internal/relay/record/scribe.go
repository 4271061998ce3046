package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

const (
	// margin is redacted past a cut and then thrown away, so that half a secret is never kept.
	margin = 16 << 10
	// shortestText is how much of a stderr or stray line is kept under any limit.
	shortestText = 1024
)

// A scribe turns the bytes of a session's streams into records.
type scribe struct {
	out          *trace.Writer
	redactor     *redact.Redactor
	capture      trace.Capture
	limit        int
	sessionLimit int64
	warn         func(string)
	observe      func(trace.Side, string) // may be nil
	known        *knowledge               // may be nil
	framers      [streams]framer
	logs         [streams]redact.Lines
	checked      [streams]int64 // the size at which a partial line was last found incomplete
}

func newScribe(out *trace.Writer, redactor *redact.Redactor, s settings.Settings) *scribe {
	w := &scribe{out: out, redactor: redactor, capture: s.Capture, limit: int(s.PayloadLimit)}
	w.limitTo(s.Retention.SessionLimit)
	for i := range w.framers {
		// A small limit does not lower this: a message's metadata can lie anywhere in it.
		w.framers[i].hold = max(w.limit, settings.DefaultPayloadLimit) + margin
		w.framers[i].lasting = true
	}
	return w
}

func (s *scribe) chunk(c chunk, data []byte) {
	if c.stream == orphaned {
		s.out.Add(&trace.Record{Time: c.at, Type: trace.Orphaned})
		return
	}
	if c.stream == ClientToServer || c.stream == ServerToClient {
		s.settle(ClientToServer+ServerToClient-c.stream, c.at)
	}
	feed := func(part []byte, by *redact.Screen) {
		s.framers[c.stream].feed(part, func(l line) {
			// JSON that is no message is read as text, so even a line that passed can teach the redactor a secret.
			l.passed = s.redactor.Trusts(by)
			s.line(c.stream, l, c.at)
		})
	}
	run := c.screened
	feed(data[:run.from], nil)
	feed(data[run.from:run.to], run.by)
	feed(data[run.to:], nil)
	if c.eof {
		s.end(c.stream, c.at)
	}
}

// end records what is left of a stream after its last line ending.
func (s *scribe) end(stream Stream, at time.Time) {
	s.framers[stream].flush(func(l line) {
		if l.unterminated = true; stream == ServerToClient && l.outline == nil && s.known != nil {
			s.known.setHalfLine(string(l.data))
		}
		s.line(stream, l, at)
	})
}

// settle records a message that lacks only its newline. A peer that parses a
// stream, not lines, may answer it already, and the answer must come second.
func (s *scribe) settle(stream Stream, at time.Time) {
	f := &s.framers[stream]
	if f.partial.size == 0 || f.partial.size == s.checked[stream] || f.partial.outline != nil {
		return
	}
	s.checked[stream] = f.partial.size
	if bytes.HasSuffix(f.partial.data, []byte("}")) && json.Valid(f.partial.data) {
		f.flush(func(l line) { s.line(stream, l, at) })
	}
}

// finish records the lines that never got an ending.
func (s *scribe) finish(at time.Time) {
	for stream := range Stream(streams) {
		s.end(stream, at)
	}
}

func (s *scribe) line(stream Stream, l line, at time.Time) {
	if stream == rulesSet || stream == toolsHidden {
		s.tools(stream, l, at)
		return
	}
	if stream == unbuilt {
		s.out.Add(&trace.Record{Time: at, Type: trace.Unbuilt, Text: s.redactor.String(gjson.ParseBytes(l.data).Str)})
		return
	}
	s.checked[stream] = 0
	if l.outline == nil {
		l.data = bytes.TrimRight(l.data, "\r")
		l.size = int64(len(l.data))
	}
	s.economize(l.size, at)
	r := trace.Record{Time: at, Size: l.size, From: stream.side(), Injected: stream == Injected}
	r.Blocked, r.Refused = stream == Blocked || stream == Refused, stream == Refused
	if o := l.origin; o != nil {
		r.Conn, r.Exchange, r.Redelivered = o.Conn, o.Exchange, o.Redelivered
	}
	if s.observe != nil && (stream == ClientToServer || stream == ServerToClient) {
		seen := l.data
		if l.outline != nil {
			seen = l.outline.Bytes()
		}
		if !l.unterminated || json.Valid(seen) {
			s.observe(r.From, view(seen))
		}
	}
	if l.outline != nil {
		l.data = []byte(jsonrpc.Prefix(view(l.data), max(s.limit, shortestText)+margin-1))
	}
	if !l.passed && !utf8.Valid(l.data) {
		l.data, r.InvalidUTF8 = repair(l.data), true
	}
	switch {
	case stream == Stderr:
		r.Type = trace.Stderr
		if s.text(&r, stream, l); s.known != nil {
			s.known.addStderr(r.Text)
		}
	case len(bytes.TrimSpace(l.data)) == 0:
		return
	case stream == Diverted:
		r.Type, r.Diverted = trace.Stderr, true
		s.text(&r, stream, l)
	case l.origin != nil && l.unterminated, !s.message(&r, l):
		r.Type, r.Unterminated = trace.Stray, l.unterminated
		s.text(&r, stream, l)
	}
	s.out.Add(&r)
}

// message fills in r, if l is JSON-RPC.
func (s *scribe) message(r *trace.Record, l line) bool {
	if l.outline != nil {
		return s.outlined(r, l)
	}
	out, err := l.data, error(nil)
	var kinds []string
	if !l.passed {
		out, kinds, err = s.redactor.JSON(l.data)
	}
	if errors.Is(err, redact.ErrDepth) {
		l.outline = new(jsonrpc.Outline)
		l.outline.Feed(l.data)
		return s.outlined(r, l)
	}
	if err != nil || !jsonrpc.IsMessage(view(out)) {
		return false
	}
	if bytes.IndexByte(out, '\r') >= 0 {
		out = bytes.ReplaceAll(out, []byte("\r"), []byte(" ")) // some readers would end the line there
	}
	if l.origin != nil && bytes.IndexByte(out, '\n') >= 0 {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte(" "))
	}
	if r.Type, r.Message, r.Redacted = trace.Message, view(out), kinds; !l.passed {
		r.Removed = s.redactor.Removed()
	}
	if s.capture == trace.Full && l.size <= int64(s.limit) {
		return true
	}
	kept, dropped := mcp.Metadata(r.Message)
	switch {
	case !dropped:
	case s.capture == trace.Metadata:
		r.Message, r.Payload = kept, trace.Uncaptured
	default:
		r.Message, r.Payload, r.Text = kept, trace.Truncated, jsonrpc.Prefix(r.Message, s.limit)
	}
	return true
}

// outlined is message for a line that is too long or too deep to take whole.
func (s *scribe) outlined(r *trace.Record, l line) bool {
	out, kinds, err := s.redactor.JSON(repair(l.outline.Bytes()))
	if err != nil || !jsonrpc.IsMessage(view(out)) {
		return false
	}
	r.Type, r.Payload, r.Redacted = trace.Message, trace.Truncated, slices.Clone(kinds)
	r.Message, _ = mcp.Metadata(strings.ReplaceAll(view(out), "\n", " "))
	if s.capture == trace.Metadata {
		r.Payload = trace.Uncaptured
	} else {
		out, kinds = s.redactor.Text(l.data)
		r.Text, r.Redacted = cut(out, l, s.limit), slices.Compact(slices.Sorted(slices.Values(append(r.Redacted, kinds...))))
	}
	return true
}

func (s *scribe) text(r *trace.Record, stream Stream, l line) {
	if s.capture == trace.Metadata && stream != Stderr && bytes.Contains(l.data, []byte(`":`)) {
		r.Payload = trace.Uncaptured // it may be a broken message, arguments and all
		return
	}
	out, kinds := s.logs[stream].Next(s.redactor, l.data)
	r.Text, r.Redacted, r.Removed = cut(out, l, max(s.limit, shortestText)), kinds, s.redactor.Removed()
	if len(r.Text) < len(out) {
		r.Payload = trace.Truncated
	}
}

// cut returns at most limit bytes of l's redacted text.
func cut(redacted []byte, l line, limit int) string {
	if int64(len(l.data)) < l.size && l.outline != nil {
		limit = min(limit, max(len(redacted)-margin/2, 0))
	}
	return jsonrpc.Prefix(view(redacted), limit)
}

func repair(data []byte) []byte { return bytes.ToValidUTF8(data, []byte("\uFFFD")) }

// view reads bytes as a string without copying a payload. The string is used
// up before the bytes change: trace.Writer keeps no reference to a record.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
