package session

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

func (p *Pairer) response(s *Sighting) {
	asker := s.Record.From.Other()
	if s.Record.Injected {
		asker = proxySide
	}
	p.Answered = p.Answered || asker == trace.Client
	x := p.take(keyOf(asker, jsonrpc.Key(s.ID), s.Record.Conn))
	if x == nil && s.Record.Injected && p.answeredForServer(s) {
		return
	}
	if x == nil {
		text := "A response with the id " + cmp.Or(s.ID.Raw, "missing") + " matches no open request"
		if s.Error.Exists() {
			text = errorText(s.Error)
		}
		p.mention(KindOrphan, s, text)
		return
	}
	c := x.call
	s.Call, s.Subject, s.Revision = c, x.method, x.revision
	r := &s.layout.result
	r.meta.Fill(&s.Meta, s.Raw)
	r.state.Fill(&s.State, s.Raw)
	r.kind.Fill(&s.ResultType, s.Raw)
	if c.settled {
		return // a poll that was still out when its task ended
	}
	c.add(s, Answered)
	if x.method != c.Method {
		p.polled(c, x.method, s)
		return
	}
	c.Size, c.Outcome = s.size(), len(c.Parts)-1
	if c.From == trace.Client {
		p.revisions.result(s)
		p.learnFromResult(c.Method, &s.Result, &s.Meta)
	}
	if c.Method == mcp.ListTools && p.hidden != "" {
		c.Note, p.hidden = p.hidden, ""
	}
	switch {
	case c.Status != Pending:
		c.Late = c.Status == Cancelled && c.Method != mcp.Listen
	case s.Error.Exists() && c.Method == mcp.Discover:
		p.conclude(c, OK, s.Record.Time)
		c.Note = "The server declined this probe for a newer protocol, which is normal."
	case s.ResultType.Str == "input_required":
		p.awaitInput(c, x.sign, s)
		return
	case s.ResultType.Str == "task" && s.text(r.taskID) != "":
		p.beginTask(c, s.Result, s)
		return
	case r.task.Exists() && !r.content.Exists() && s.value(r.task).Get("taskId").Str != "":
		p.beginTask(c, s.value(r.task), s)
		return
	default:
		p.judge(c, s.Result, s.Error, r.isError.Of(s.Raw) == "true", s)
	}
	if c.From == trace.Client && c.Method == mcp.Initialize && c.Status == Failed {
		p.Refusal = c.Error
	} else if c.From == trace.Client && !s.Error.Exists() {
		p.Refusal = ""
	}
	p.settle(c)
}

// answeredForServer notes the error that the proxy gave a call whose server had ended. The server still never answered it.
func (p *Pairer) answeredForServer(s *Sighting) bool {
	x := p.open[keyOf(trace.Client, jsonrpc.Key(s.ID), s.Record.Conn)]
	if x != nil {
		s.Call, s.Subject, s.Revision = x.call, x.method, x.revision
		x.call.Note = "Sightglass answered in the server's place, so that the client would not wait."
	}
	return x != nil
}

func (s *Sighting) size() int64 {
	if strings.HasPrefix(s.Record.Message, "[") {
		return int64(len(s.Raw))
	}
	return s.Record.Size
}

// judge concludes a call from its final result or error.
func (p *Pairer) judge(c *Call, result, failure gjson.Result, isError bool, s *Sighting) {
	c.Size, c.Outcome = s.size(), len(c.Parts)-1
	switch {
	case failure.Exists():
		p.conclude(c, Failed, s.Record.Time)
		c.Failure, c.Code, c.Error = ProtocolError, failure.Get("code").Int(), keep(errorText(failure), maxError)
	case isError:
		p.conclude(c, Failed, s.Record.Time)
		c.Failure, c.Error = ToolError, keep(toolErrorText(result), maxError)
	default:
		p.conclude(c, OK, s.Record.Time)
	}
}

// errorText includes an error's data when that is a sentence, since the message
// is often only "Internal error".
func errorText(failure gjson.Result) string {
	if !failure.IsObject() {
		return failure.String()
	}
	text, data := failure.Get("message").String(), failure.Get("data")
	if data.Type == gjson.String && data.Str != "" && !strings.Contains(text, data.Str) {
		text = strings.TrimPrefix(text+": "+data.Str, ": ")
	}
	return cmp.Or(text, failure.Raw)
}

func toolErrorText(result gjson.Result) string {
	var text strings.Builder
	for block := range result.Get("content").Values() {
		if part := block.Get("text").Str; part != "" && text.Len() < maxError {
			text.WriteString(jsonrpc.Clip(part, maxError) + "\n")
		}
	}
	return cmp.Or(strings.TrimSpace(text.String()), result.Get("structuredContent").Raw, "The tool reported an error and gave no text")
}
