package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

var invalidRequestID = Rule{
	ID: "invalid-request-id", Severity: Error, Fault: ClientFault,
	Summary: "A request's id is null, a fraction, or neither a string nor a number.",
	Why:     "The other side rejects the request, or answers with an id that matches nothing.",
	Fix:     "Give each request a string or an integer as its id, and give notifications none.",
	Except:  "0 and the empty string are valid. The side that sent the message is at fault.",
	Source:  modernSpec + "basic/index",
	Watch: func(p *Pass) {
		judge := func(m *Message) {
			if m.ID.Exists() && m.ID.Type != gjson.String && !wholeNumber(m.ID) {
				p.Report(bySender(m, "sent "+m.Method+" with an id that is neither a string nor an integer"))
			}
		}
		p.OnRequest(judge)
		p.OnNotification(judge) // a null id reads as one
	},
}

var requestIDReused = Rule{
	ID: "request-id-reused", Severity: Error, Fault: ClientFault,
	Summary: "A request has the id of one that is in flight or, up to 2025-11-25, of any earlier one in the session.",
	Why:     "The answer to one request can be mistaken for the answer to the other.",
	Fix:     "Number requests from one counter that only goes up.",
	Except: "Each side and each connection has its own ids. " +
		"A new initialize starts afresh, and a request that HTTP refused may be sent again. The side that sent the message is at fault.",
	Source: legacySpec + "basic/index " + modernSpec + "basic/index",
	Watch: func(p *Pass) {
		lost := Shared(p, trackLosses)
		var spent spentIDs
		p.OnRequest(func(m *Message) {
			asker := scope{m.Record.Conn, m.Record.From}
			if m.Method == mcp.Initialize {
				spent.reset(scope{asker.conn, asker.asker.Other()})
				spent.reset(asker)
			}
			switch {
			case m.Reused && !lost.excuse(p, 0):
				p.Report(bySender(m, "reused the id of a request that was still in flight"))
			case m.Revision != "" && !mcp.IsModern(m.Revision) && spent.has(asker, m.ID):
				p.Report(bySender(m, "reused the id of an earlier request"))
			}
		})
		p.OnResponse(func(m *Message) {
			refused := m.Error.Exists() && m.Record.Exchange != 0
			if m.Subject != "" && !mcp.IsModern(m.Revision) && !refused {
				spent.add(scope{m.Record.Conn, m.Record.From.Other()}, m.ID)
			}
		})
		p.OnNotification(func(m *Message) {
			if m.Call != nil && !mcp.IsModern(m.Call.Revision) && m.Call.From == m.Record.From {
				spent.add(scope{m.Record.Conn, m.Record.From}, m.Params.Get("requestId"))
			}
		}, mcp.Cancelled)
	},
}

// maxRuns bounds the runs of one scope. A counter needs one.
const maxRuns = 1024

// spentIDs holds counters as runs, and the latest of other ids.
type spentIDs struct {
	scopes recentCache[scope, *idRuns]
	others recentCache[uint64, struct{}] // by otherID
	resets uint64
}

type idRuns struct {
	runs [][2]int64 // inclusive and sorted
	salt uint64     // of the scope's other ids, so that a reset forgets these too

	// A client with string ids such as "call-7" has one prefix. Their numbers are runs too, until those are too many.
	prefix   string
	prefixed *idRuns
	spilled  bool
}

// numbered returns the number in a string id that has the scope's prefix, which is that of the first such id.
func (r *idRuns) numbered(id gjson.Result) (int64, bool) {
	start := len(id.Str)
	for start > 0 && id.Str[start-1] >= '0' && id.Str[start-1] <= '9' {
		start--
	}
	prefix, digits := id.Str[:start], id.Str[start:]
	if digits == "" || len(digits) > 1 && digits[0] == '0' {
		return 0, false
	}
	if r.prefixed == nil {
		r.prefix, r.prefixed = strings.Clone(prefix), new(idRuns)
	}
	n, err := strconv.ParseInt(digits, 10, 63)
	return n, err == nil && prefix == r.prefix
}

func (r *idRuns) holds(n int64) bool {
	i := r.find(n)
	return i < len(r.runs) && r.runs[i][0] <= n
}

func (r *idRuns) otherID(id gjson.Result) uint64 { return digest(jsonrpc.Key(id)) + r.salt }

func (s *spentIDs) reset(at scope) *idRuns {
	s.resets++
	r := &idRuns{salt: s.resets}
	s.scopes.set(at, r)
	return r
}

// find returns the index of the first run that does not end before n.
func (r *idRuns) find(n int64) int {
	i, _ := slices.BinarySearchFunc(r.runs, n, func(run [2]int64, n int64) int {
		if run[1] < n {
			return -1
		}
		return 1
	})
	return i
}

// counted returns an id as a number that has neighbours on both sides.
func counted(id gjson.Result) (int64, bool) {
	if id.Type != gjson.Number {
		return 0, false
	}
	n, err := strconv.ParseInt(id.Raw, 10, 63)
	return n, err == nil
}

func (s *spentIDs) has(at scope, id gjson.Result) bool {
	r, ok := s.scopes.get(at)
	if !ok {
		return false
	}
	if n, ok := counted(id); ok {
		return r.holds(n)
	}
	if n, ok := r.numbered(id); ok && (r.prefixed.holds(n) || !r.spilled) {
		return r.prefixed.holds(n)
	}
	_, ok = s.others.get(r.otherID(id))
	return ok
}

func (s *spentIDs) add(at scope, id gjson.Result) {
	r, ok := s.scopes.get(at)
	if !ok {
		r = s.reset(at)
	}
	if n, ok := counted(id); ok {
		r.insert(n)
		return
	}
	n, ok := r.numbered(id)
	if ok && len(r.prefixed.runs) < maxRuns {
		r.prefixed.insert(n)
		return
	}
	r.spilled = r.spilled || ok
	s.others.set(r.otherID(id), struct{}{})
}

func (r *idRuns) insert(n int64) {
	i := r.find(n - 1)
	if i == len(r.runs) || r.runs[i][0] > n+1 {
		if r.runs = slices.Insert(r.runs, i, [2]int64{n, n}); len(r.runs) > maxRuns {
			r.runs = r.runs[1:]
		}
		return
	}
	r.runs[i] = [2]int64{min(r.runs[i][0], n), max(r.runs[i][1], n)}
	if i+1 < len(r.runs) && r.runs[i+1][0] <= n+1 {
		r.runs[i][1] = r.runs[i+1][1]
		r.runs = slices.Delete(r.runs, i+1, i+2)
	}
}

var orphanResponse = Rule{
	ID: "orphan-response", Severity: Error, Fault: ServerFault,
	Summary: "A response has an id that no open request has.",
	Why:     "The receiver discards the response. If the id was altered, the real request waits until it times out.",
	Fix:     `Answer each request once, with its id unchanged: 1 and "1" differ. Do not answer notifications.`,
	Except: "An answer after a cancellation, an event repeated on a resumed stream, and an error about an unreadable request pass. " +
		"The side that sent the message is at fault.",
	Source: modernSpec + "basic/index",
	Watch: func(p *Pass) {
		lost := Shared(p, trackLosses)
		p.OnResponse(func(m *Message) {
			if m.Call == nil || m.Call.Kind != session.KindOrphan {
				return
			}
			code := m.Error.Get("code").Int()
			unreadable := m.Error.Exists() && m.ID.Type == gjson.Null || code == mcp.CodeParse || code == mcp.CodeInvalidRequest
			if !unreadable && !lost.excuse(p, 0) {
				p.Report(bySender(m, "sent a response that matches no open request"))
			}
		})
	},
}
