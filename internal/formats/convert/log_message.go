package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// mostWaiting bounds the requests that are remembered while they have no answer.
const mostWaiting = 256

type openRequest struct {
	id, method, name string
	record           int  // its index
	cut              bool // its id was cut off, so that its answer has to give it
}

var (
	cutMark = lazy.Regexp(`(?:\.\.\.)?\[(\d{1,9}) chars truncated\](?:\.\.\.)?`)
	lastID  = lazy.Regexp(`"id":(-?\d+|"[^"\\]*")(?:,"jsonrpc":"2\.0")?\}$`)
)

// message takes a message's JSON, which the client or whoever pasted it may have cut.
func (s *LogStart) message(from trace.Side, text string) {
	head, tail, size := text, "", len(text)
	if strings.Contains(text, " chars truncated]") {
		if at := cutMark.Get().FindStringSubmatchIndex(text); at != nil {
			missing, _ := strconv.Atoi(text[at[2]:at[3]])
			head, tail = text[:at[0]], text[at[1]:]
			size = len(head) + missing + len(tail)
		}
	}
	if whole := parse(text); whole.Exists() && head == text {
		s.sent(s.log.now, from, whole.Raw)
		s.follow(from)
		return
	}
	head = strings.ToValidUTF8(head, "\uFFFD")
	outline := s.outlineOfCut(from, head, tail)
	if s.hasMessages = true; outline == "" {
		s.lack(trace.NoIDs, trace.NoHandshake, trace.NoWholeMessages) // it may have been any message
		s.damaged()
		s.waiting = nil
		return
	}
	s.lack(trace.NoWholeMessages)
	s.add(trace.Record{Time: s.log.now, Type: trace.Message, From: from, Size: int64(size), Message: outline, Text: head, Payload: trace.Truncated})
	s.follow(from)
}

// outlineOfCut returns what pairing needs of a message that has only its start and perhaps its end, or "" if too little is left.
func (s *LogStart) outlineOfCut(from trace.Side, head, tail string) string {
	whole := func(path string) string { // a value that the cut has spared
		if v := gjson.Get(head, path); (v.Type == gjson.String || v.Type == gjson.Number) && v.Index+len(v.Raw) < len(head) {
			return parse(v.Raw).Raw
		}
		return ""
	}
	id, method := whole("id"), whole("method")
	if m := lastID.Get().FindStringSubmatch(tail); m != nil && id == "" {
		id = parse(m[1]).Raw
	}
	switch {
	case strings.HasPrefix(method, `"notifications/`):
		return jsonrpc.Envelope("method", method)
	case method != "":
		if id == "" {
			id = s.inferredID()
		}
		return jsonrpc.Envelope("id", id, "method", method, "params", jsonrpc.Object("name", whole("params.name"), "uri", whole("params.uri")))
	case id == "" && from == trace.Server && len(s.waiting) == 1:
		id = s.waiting[0].id
		s.lack(trace.NoIDs)
	}
	switch {
	case id == "":
	case gjson.Get(head, "error").Exists():
		message := cmp.Or(whole("error.message"), `"The error's text was cut off"`)
		return jsonrpc.Envelope("id", id, "error", jsonrpc.Object("code", cmp.Or(whole("error.code"), "0"), "message", message))
	case gjson.Get(head, "result").Exists():
		isError := ""
		if gjson.Get(head, "result.isError").Bool() || strings.Contains(tail, `"isError":true`) {
			isError = "true"
		}
		return jsonrpc.NewResult(id, jsonrpc.Object("protocolVersion", whole("result.protocolVersion"), "isError", isError))
	}
	return ""
}

// follow keeps track of the client's open requests, given that the last record is a message from a side.
func (s *LogStart) follow(from trace.Side) {
	s.hasMessages = true
	last := len(s.records) - 1
	m := gjson.GetMany(s.records[last].Message, "id", "method", "error")
	id, method, failed := m[0].Raw, m[1].Str, m[2].Exists()
	isOpen := slices.ContainsFunc(s.waiting, func(r openRequest) bool { return r.id == id })
	switch {
	case s.twice && id != "" && (from == trace.Client && method != "" && isOpen || from == trace.Server && method == "" && !isOpen):
		s.records = s.records[:last] // the same request to the other process, or its answer
	case from == trace.Client && method != "" && id != "":
		s.waiting = append(s.waiting[max(len(s.waiting)-mostWaiting, 0):], openRequest{id: id, method: method, record: last, cut: strings.HasPrefix(id, `"log-`)})
	case from == trace.Client && method == mcp.Cancelled && !s.connected && len(s.waiting) > 0:
		waited := s.log.now.Sub(s.records[s.waiting[0].record].Time)
		s.fail("it had not answered after " + phrase.Duration(waited.Round(time.Second)) + ", and the request timed out")
	case from == trace.Server && method == "" && id != "":
		at := slices.IndexFunc(s.waiting, func(r openRequest) bool { return r.id == id })
		if at < 0 {
			if at = slices.IndexFunc(s.waiting, func(r openRequest) bool { return r.cut }); at >= 0 {
				request := &s.records[s.waiting[at].record]
				request.Message = jsonrpc.With(request.Message, "id", id)
			}
		}
		if !s.connected && s.ending != nil && s.ending.Crashed { // what closed was the process before this one
			s.ending, s.stopping, s.serverClosed = nil, false, false
		}
		if s.connected = s.connected || !failed; at >= 0 {
			s.refused = failed && (s.refused || s.waiting[at].method == mcp.Initialize)
			s.waiting = slices.Delete(s.waiting, at, at+1)
		}
	}
}
