package lint

import (
	"fmt"
	"math"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

var invalidEnvelope = Rule{
	ID: "invalid-envelope", Severity: Error, Fault: ServerFault,
	Summary: `A message lacks "jsonrpc": "2.0", has both or neither of result and error, has a result that is not an object, ` +
		`or has an error code that is not an integer.`,
	Why:    "A strict client or server discards the message, so the call that it belongs to hangs.",
	Fix:    `Send "jsonrpc": "2.0", and in a response either a result object or an error with an integer code.`,
	Except: "An error may lack an id. The side that sent the message is at fault.",
	Source: modernSpec + "basic/index",
	Watch: func(p *Pass) {
		p.OnMessage(func(m *Message) {
			if flaw := envelopeFlaw(m); flaw != "" {
				p.Report(bySender(m, "sent "+flaw))
			}
		})
	},
}

func envelopeFlaw(m *Message) string {
	switch {
	case m.Version != `"2.0"`:
		return `a message without "jsonrpc": "2.0"`
	case m.Kind == jsonrpc.Invalid:
		return "a message with no method, result or error"
	case m.Kind != jsonrpc.Response:
	case m.Result.Exists() && (m.Error.Exists() || m.NullError):
		return "a response with both a result and an error"
	case m.Result.Exists() && !m.Result.IsObject():
		return "a result that is not an object"
	case m.Error.Exists() && !wholeNumber(m.Error.Get("code")):
		return "an error whose code is not an integer"
	}
	return ""
}

func wholeNumber(v gjson.Result) bool { return v.Type == gjson.Number && v.Num == math.Trunc(v.Num) }

var batchNotAllowed = Rule{
	ID: "batch-not-allowed", Severity: Error, Fault: ClientFault,
	Summary: "Several messages are sent as one array, in a revision other than 2025-03-26.",
	Why:     "Only that revision allows batches. Under any other, the receiver rejects the whole array.",
	Fix:     "Send each message by itself.",
	Except:  "Under 2024-11-05, which does not mention batches, this is reported as info. The side that sent the message is at fault.",
	Source:  "https://modelcontextprotocol.io/specification/2025-06-18/changelog",
	Watch: func(p *Pass) {
		p.OnMessage(func(m *Message) {
			switch {
			case !m.OpensBatch() || m.Revision == mcp.OnlyBatches:
			case m.Revision == "":
				p.Skip("A batch was sent before the protocol revision was known.")
			default:
				hit := bySender(m, "sent a batch, which protocol "+m.Revision+" does not have")
				if hit.Evidence = m.Record.Message; m.Revision < mcp.OnlyBatches {
					hit.Severity = Info
				}
				p.Report(hit)
			}
		})
	},
}

var errorCodeReserved = Rule{
	ID: "error-code-reserved", Severity: Warning, Fault: ServerFault,
	Summary: "An error has the code -32002, -32042, or one from -32023 to -32099.",
	Why:     "The first two are retired and the rest are kept for the protocol, so a client may misread them.",
	Fix:     "Use -32602 for a missing resource, and codes outside -32768 to -32000 for errors of your own.",
	Except:  "Earlier revisions allow these codes. They are also allowed in the answer to a server/discover probe.",
	Source:  modernSpec + "basic/index#error-codes",
	Needs:   Needs{Since: mcp.FirstModern},
	Watch: func(p *Pass) {
		p.OnResponse(func(m *Message) {
			if !m.Error.Exists() || m.Subject == mcp.Discover {
				return
			}
			if code := m.Error.Get("code").Int(); mcp.IsReservedCode(code) {
				p.Report(bySender(m, fmt.Sprintf("used the error code %d, which protocol %s reserves", code, m.Revision)))
			}
		})
	},
}
