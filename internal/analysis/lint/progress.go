package lint

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

var progressInvalid = Rule{
	ID: "progress-invalid", Severity: Warning, Fault: ServerFault,
	Summary: "A progress notification has a token that no request gave, a value that does not increase, or comes after its call has ended.",
	Why:     "Clients log an error for it, or show a bar that runs backwards.",
	Fix:     "Report progress only with the request's own token, raise the value each time, and stop before answering.",
	Except:  "A later request may use a token again, and a task may report progress until it ends. The side that sent the message is at fault.",
	Source:  legacySpec + "basic/utilities/progress",
	Needs:   Needs{Evidence: "No progress was reported."},
	Watch: func(p *Pass) {
		token := func(at scope, t gjson.Result) uint64 {
			return digest(jsonrpc.Key(t)) + uint64(at.conn)<<8 + uint64(at.asker[0])
		}
		type giver struct {
			exchange int64
			poll     bool // a request about a task, whose token pairing does not follow
		}
		lost := Shared(p, trackLosses)
		var given recentCache[uint64, giver] // by token
		reached := map[int]float64{}         // by row
		p.OnRequest(func(m *Message) {
			if !m.Meta.Exists() {
				return
			}
			if t := m.ProgressToken(); t.Exists() {
				poll := m.Method != m.Call.Method
				given.set(token(scope{m.Record.Conn, m.Record.From}, t), giver{m.Record.Exchange, poll})
				if !poll {
					delete(reached, m.Call.Index) // each round counts afresh
				}
			}
		})
		p.OnSettled(func(c *session.Call) {
			if c.Progress > 0 {
				delete(reached, c.Index)
			}
		})
		p.OnNotification(func(m *Message) {
			p.Checked()
			t := m.Params.Get("progressToken")
			if obscured(m.Record, t.Str) {
				p.Skip("A progress token was redacted.")
				return
			}
			if m.Call != nil {
				value := m.Params.Get("progress")
				if last, ok := reached[m.Call.Index]; value.Type != gjson.Number || ok && value.Num <= last {
					hit := bySender(m, "reported progress on "+callName(m.Call)+" with a value that does not increase")
					hit.Tool = calledTool(m.Call)
					p.Report(hit)
				}
				reached[m.Call.Index] = value.Num
				return
			}
			by, known := given.get(token(scope{m.Record.Conn, m.Record.From.Other()}, t))
			switch {
			case by.poll || lost.excuse(p, 0):
			case !known:
				p.Report(bySender(m, "reported progress with a token that no request gave"))
			case by.exchange == m.Record.Exchange: // separate streams have no order
				p.Report(bySender(m, "reported progress after the call had ended"))
			}
		}, mcp.Progress)
	},
}
