package lint

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// modernResult reports whether a response is a result that the rules of a modern revision bind.
// An older server may answer a probe with anything.
func modernResult(m *Message) bool {
	return m.Record.From == trace.Server && m.Subject != "" && m.Result.IsObject() && (m.Subject != mcp.Discover || m.OffersModern())
}

var requestMetaMissing = Rule{
	ID: "request-meta-missing", Severity: Error, Fault: ClientFault,
	Summary: "A request's _meta lacks the protocol version or the client's capabilities.",
	Why:     "With no handshake, the server learns these from each request, and refuses one without them.",
	Fix:     "Put io.modelcontextprotocol/protocolVersion and io.modelcontextprotocol/clientCapabilities in the _meta of every request.",
	Except:  "Notifications, pings and probes pass.",
	Source:  modernSpec + "basic/index",
	Needs:   Needs{Since: mcp.FirstModern},
	Watch: func(p *Pass) {
		lost := Shared(p, trackLosses)
		p.OnRequest(func(m *Message) {
			if m.Record.From != trace.Client || m.Method == mcp.Discover || m.Method == mcp.Ping {
				return
			}
			missing := ""
			if m.MetaVersion().Str == "" {
				missing = "protocol version"
			} else if !m.MetaCapabilities().IsObject() {
				missing = "capabilities"
			}
			if missing != "" && !lost.excuse(p, 0) { // a handshake may be among the lost
				p.Report(bySender(m, "sent "+m.Method+" without its "+missing+" in _meta"))
			}
		})
	},
}

var resultTypeInvalid = Rule{
	ID: "result-type-invalid", Severity: Error, Fault: ServerFault,
	Summary: "A result has no resultType, or one that the client cannot know.",
	Why:     "The client needs resultType to tell a finished result from a request for input or a task.",
	Fix:     `Set resultType to "complete" or "input_required". Use "task" only if the request declares the tasks extension.`,
	Except:  "An older server's answer to a probe passes.",
	Source:  modernSpec + "basic/index",
	Needs:   Needs{Since: mcp.FirstModern},
	Watch: func(p *Pass) {
		declared := Shared(p, trackPerRequest)
		p.OnResponse(func(m *Message) {
			switch kind := m.ResultType; {
			case kind.Str == "complete" || kind.Str == "input_required" || !modernResult(m):
			case !kind.Exists():
				p.Report(bySender(m, "answered "+m.Subject+" without a resultType"))
			case kind.Str != "task":
				p.Report(bySender(m, "answered "+m.Subject+" with the unknown resultType "+kind.Raw))
			default:
				if client, known := declared.Get(m.Call); known && !client.has(mcp.TasksExtensionPath) {
					p.Report(bySender(m, "answered "+m.Subject+" with a task, which the client did not declare"))
				}
			}
		})
	},
}

var cacheHintsMissing = Rule{
	ID: "cache-hints-missing", Severity: Error, Fault: ServerFault,
	Summary: "The result of a discovery, a listing or a resource read lacks a valid ttlMs or cacheScope.",
	Why:     "Both are required, so a client that validates results rejects it.",
	Fix:     `Set ttlMs to 0 or more, and cacheScope to "public" or "private".`,
	Except:  "Only complete results need them.",
	Source:  modernSpec + "basic/index",
	Needs:   Needs{Since: mcp.FirstModern, Evidence: "No result can be cached."},
	Watch: func(p *Pass) {
		p.OnResponse(func(m *Message) {
			if !modernResult(m) {
				return
			}
			if p.Checked(); m.ResultType.Str != "complete" {
				return
			}
			if ttl := m.Result.Get("ttlMs"); ttl.Type != gjson.Number || ttl.Num < 0 {
				p.Report(bySender(m, "answered "+m.Subject+" without a ttlMs of 0 or more"))
			} else if scope := m.Result.Get("cacheScope").Str; scope != "public" && scope != "private" {
				p.Report(bySender(m, "answered "+m.Subject+` without a cacheScope of "public" or "private"`))
			}
		}, mcp.CacheableMethods...)
	},
}

var serverRequestForbidden = Rule{
	ID: "server-request-forbidden", Severity: Error, Fault: ServerFault,
	Summary: "The server sends a request of its own.",
	Why:     "Clients of this revision need not answer requests, so the server may wait for ever.",
	Fix:     `Return a result with the resultType "input_required", and put the request in its inputRequests.`,
	Except: "A process that has also taken an initialize may send requests to that client. " +
		"A ping is only a warning, since the Go SDK still sends and answers one.",
	Source: modernSpec + "basic/patterns/mrtr",
	Needs:  Needs{Since: mcp.FirstModern},
	Watch: func(p *Pass) {
		lost := Shared(p, trackLosses)
		p.OnRequest(func(m *Message) {
			if m.Record.From == trace.Server && !lost.excuse(p, 0) {
				h := bySender(m, "sent the request "+m.Method+", which protocol "+m.Revision+" forbids")
				if m.Method == mcp.Ping {
					h.Severity, h.Fix = Warning, "Do not ping a client of this revision."
				}
				p.Report(h)
			}
		})
	},
}
