package lint

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/known"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

var sessionIDMissing = Rule{
	ID: "session-id-missing", Severity: Error, Fault: ClientFault,
	Summary: "The server has issued an Mcp-Session-Id, and a later request lacks it.",
	Why:     "The server cannot find the session, and answers 400.",
	Fix:     "Send the Mcp-Session-Id of the initialize response with every later request. Check that no gateway strips it.",
	Except:  "A new initialize, and requests of 2026-07-28, need none.",
	Source:  legacySpec + "basic/transports",
	Needs:   Needs{Transports: streamableOnly, Until: mcp.LastLegacy, Evidence: "The server issued no session id."},
	Watch: func(p *Pass) {
		t, lost := Shared(p, trackExchanges), Shared(p, trackLosses)
		issued := false
		t.responded = append(t.responded, func(x *exchange) {
			switch {
			case x.subject == mcp.Initialize && x.succeeded():
				if issued = x.response.Headers[trace.HeaderSession] != ""; issued {
					p.Checked()
				}
			case !issued || x.subject == mcp.Initialize || mcp.IsModern(x.revision) || x.request.Method == http.MethodOptions:
			case x.request.Headers[trace.HeaderSession] == "" && !lost.excuse(p, 0):
				p.Report(x.hit("The client left out the session id that the server issued."))
			}
		})
	},
}

var sessionLost = Rule{
	ID: "session-lost", Severity: Warning, Fault: ServerFault, Traits: AboutCall,
	Summary: "The server has forgotten a session that it issued, and answers 400 in place of 404.",
	Why:     "A client starts a new session only after 404, so every call fails until the user reconnects.",
	Fix:     "Answer 404 for a session id that is not known, as after a restart.",
	Except:  "A 400 passes unless its text says that the session is not known.",
	Source:  legacySpec + "basic/transports",
	Needs:   Needs{Until: mcp.LastLegacy, Evidence: "No request to a remote server was recorded."},
	Watch: func(p *Pass) {
		if p.Session.Header.URL == "" {
			return
		}
		var refused *exchange // a bridged session has no exchanges, and the bridge's own error says what happened
		t := Shared(p, trackExchanges)
		t.responded = append(t.responded, func(x *exchange) {
			if x.response.Status == 400 {
				refused = x
			}
		})
		p.OnSettled(func(c *session.Call) {
			said := c.Error
			if p.Checked(); refused != nil && refused.at.Row == c.Index {
				said += "\n" + refused.said
			} else if c.Failure != session.ProtocolError || !strings.Contains(said, "HTTP 400") {
				return
			}
			if m, sure := known.ExplainAnswer(said); sure && m.ID == "session-lost" {
				p.Report(Hit{At: AtCall(c), Evidence: m.Line, Message: "The server has forgotten the session, as it does when it restarts, and answered 400."})
			}
		})
	},
}

var headerMismatch = Rule{
	ID: "header-mismatch", Severity: Error, Fault: ClientFault,
	Summary: "A request lacks MCP-Protocol-Version or, from 2026-07-28, has an Mcp-* header that is missing or differs from its body.",
	Why:     "Gateways route by these headers, so servers refuse a request whose headers are wrong.",
	Fix:     "Build the headers from the body of each request. Check that no gateway strips them.",
	Except:  "initialize and probes pass. Base64 values are decoded first. Mcp-Param headers are judged when the tool's listing and arguments were captured.",
	Source:  legacySpec + "basic/transports " + modernSpec + "basic/transports/streamable-http",
	Needs:   Needs{Transports: streamableOnly, Since: mcp.SinceVersionHeader, Evidence: noExchange},
	Watch: func(p *Pass) {
		t := Shared(p, trackExchanges)
		var mirrored recentCache[uint64, []mcp.Mirror] // by tool
		p.OnResponse(func(m *Message) {
			for tool := range m.Result.Get("tools").Values() {
				mirrored.set(digest(tool.Get("name").Str), mcp.Mirrors(tool.Get("inputSchema")))
			}
		}, mcp.ListTools)
		p.OnRequest(func(m *Message) {
			x := t.open[m.Record.Exchange]
			if x == nil || t.oldTransport || m.Record.From != trace.Client || m.Method == mcp.Initialize || m.Method == mcp.Discover {
				return
			}
			p.Checked()
			expect := func(header string, want gjson.Result) {
				got, sent := x.request.Headers[header]
				switch {
				case !sent:
					p.Report(bySender(m, "sent "+m.Method+" without the header "+header))
				case !want.Exists() || headerSays(got, want):
				case strings.Contains(got, redact.Marker) || obscured(m.Record, want.Str):
					p.Skip("A header or its value in the body was redacted.")
				default:
					hit := bySender(m, "sent "+m.Method+" with a header "+header+" that differs from the body")
					hit.Evidence = fmt.Sprintf("The header has %q, and the body %q", got, want.String())
					p.Report(hit)
				}
			}
			if !mcp.IsModern(m.Revision) {
				expect(trace.HeaderVersion, gjson.Result{})
				return
			}
			expect(trace.HeaderVersion, m.MetaVersion())
			expect(trace.HeaderMethod, gjson.Result{Type: gjson.String, Str: m.Method})
			if mcp.IsWork(m.Method) {
				expect(trace.HeaderName, gjson.Result{Type: gjson.String, Str: m.Name})
			} else if task := m.Params.Get("taskId"); task.Exists() && mcp.IsAboutTask(m.Method) {
				expect(trace.HeaderName, task)
			}
			if m.Method != mcp.CallTool {
				return
			}
			mirrors, _ := mirrored.get(digest(m.Name))
			for _, mirror := range mirrors {
				if m.Record.Payload != trace.Whole {
					p.Skip("Arguments that headers repeat were not captured.")
				} else if value := m.Arguments.Get(mirror.Path); value.Type != gjson.Null {
					expect(trace.HeaderParamPrefix+strings.ToLower(mirror.Name), value)
				}
			}
		})
	},
}

func headerSays(header string, want gjson.Result) bool {
	if encoded, ok := strings.CutPrefix(header, "=?base64?"); ok {
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, "?=")); err == nil {
			header = string(decoded)
		}
	}
	if want.Type == gjson.Number {
		n, err := strconv.ParseFloat(header, 64)
		return err == nil && n == want.Num
	}
	return header == want.String()
}
