package export

import (
	"context"
	"io"
	"iter"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/formats/convert"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// A source is what a format reads: a session, and which of its rows were chosen.
type source struct {
	*timeline.Timeline
	Options
	ctx       context.Context
	chosen    []int32
	callCount int
	// secrets is applied to everything, since today's rules may be newer than the recording.
	secrets *redact.Redactor
	header  trace.Header // redacted
}

func (e *Export) open(ctx context.Context, t *timeline.Timeline) *source {
	s := &source{Timeline: t, Options: e.options, ctx: ctx}
	s.secrets = redact.New(s.Settings.Rules("", nil))
	s.learnSecrets()
	for i, row := range t.Rows() {
		if ctx.Err() == nil && t.Holds(e.filter, timeline.Calls, i) {
			if s.chosen = append(s.chosen, int32(i)); row.Kind == session.KindCall {
				s.callCount++
			}
		}
	}
	return s
}

// learnSecrets reads the whole session, since the record that gives a secret away may not be among those exported, or may come late.
func (s *source) learnSecrets() {
	scrubber := convert.ScrubberOf(s.secrets)
	scrubber.Header(s.Header)
	for _, line := range s.Lines() {
		if s.ctx.Err() == nil {
			scrubber.Record(new(s.Record(line.Place())))
		}
	}
	s.header = scrubber.Header(s.Header)
	if verdict := s.Header.Replay; verdict != nil {
		clean := *verdict
		clean.Failure, clean.Handles = s.secrets.String(verdict.Failure), maps.Clone(verdict.Handles)
		maps.DeleteFunc(clean.Handles, func(live, recorded string) bool { return s.secrets.String(live+"\n"+recorded) != live+"\n"+recorded })
		s.header.Replay = &clean
	}
}

// A call is a row with its messages, all redacted.
type call struct {
	*session.Call
	request, answer part // answer is zero if none came
}

type part struct {
	jsonrpc.Message
	record trace.Record
}

// rows yields the chosen calls, and the stray lines and gaps among them.
func (s *source) rows() iter.Seq[call] {
	return func(yield func(call) bool) {
		for _, index := range s.chosen {
			if s.ctx.Err() != nil || !yield(s.call(int(index))) {
				return
			}
		}
	}
}

func (s *source) calls() iter.Seq[call] {
	return func(yield func(call) bool) {
		for c := range s.rows() {
			if c.Kind == session.KindCall && !yield(c) {
				return
			}
		}
	}
}

func (s *source) call(index int) call {
	c := call{Call: new(*s.Call(index))}
	c.Name, c.Error, c.Note = s.secrets.String(c.Name), s.secrets.String(c.Error), s.secrets.String(c.Note)
	if c.request = s.part(c.Parts[0]); c.Kind == session.KindCall {
		c.Arguments = session.ArgumentsOf(c.request.Message)
	}
	if c.Outcome > 0 {
		c.answer = s.part(c.Parts[c.Outcome])
	}
	return c
}

func (s *source) part(p session.Part) part {
	record, m := s.Part(p)
	record.Text = s.secrets.String(record.Text)
	if clean := s.redactJSON(m.Raw); clean != m.Raw {
		m = jsonrpc.Message{}
		for m = range jsonrpc.Each(clean) {
			break
		}
	}
	return part{m, record}
}

// redactJSON returns nothing for what cannot be searched for secrets.
func (s *source) redactJSON(raw string) string {
	clean, _, err := s.secrets.JSON([]byte(raw))
	if err != nil {
		return ""
	}
	return string(clean)
}

// arguments returns the JSON of what a call asked for.
func (c call) arguments() string {
	if mcp.HasArguments(c.Method) {
		return c.request.Params.Get("arguments").Raw
	}
	return c.request.Params.Raw
}

// timed reports whether it is known how long a call took.
func (s *source) timed(c call) bool {
	return c.Kind == session.KindCall && !c.End.IsZero() && !s.Header.Lacks(trace.NoTimes)
}

func (c call) troubled() bool { return c.Status == session.Failed || c.Unanswered }

// stderr returns some lines of the trace as one text, so that a key which spans them is found.
func (s *source) stderr(lines []int32) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = s.Text(int(line))
	}
	return s.secrets.String(strings.Join(texts, "\n"))
}

// judge checks the whole session, whatever the filter.
func (s *source) judge() (lint.Report, error) {
	var checker *lint.Checker
	info, err := os.Stat(s.Path)
	if err == nil && info.Mode().IsRegular() {
		checker, err = lint.Open(s.Path, s.Check, session.Observer{})
	} else { // it came through a pipe, or has been deleted
		r, w := io.Pipe()
		done := make(chan struct{})
		defer func() { r.Close(); <-done }()
		go func() {
			defer close(done)
			w.CloseWithError(s.copyTrace(w, s.Header, nil, func(*trace.Record) {}))
		}()
		checker, err = lint.Read(r, s.Path, s.Check)
	}
	if err != nil {
		return lint.Report{}, err
	}
	defer checker.Close()
	for more := true; more && s.ctx.Err() == nil; {
		more, err = checker.Advance(1 << 12)
	}
	return checker.Report(), err
}

func encode(value any) []byte {
	text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // our own types always encode
	return text
}

func timeOf(line timeline.Line) time.Time { return time.UnixMicro(line.Time).UTC() }
