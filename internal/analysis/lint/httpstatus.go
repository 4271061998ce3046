package lint

import (
	"fmt"
	"strings"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

var httpAuthRejected = Rule{
	ID: "http-auth-rejected", Severity: Error, Fault: SetupFault, Traits: AboutCall,
	Summary: "The server answers with 401 or 403.",
	Why:     `Clients often show this only as "failed to connect".`,
	Fix:     "Sign in again, or put a valid token in the entry's headers. For 403, check the token's scopes and the Origin header.",
	Except:  "It is reported as info if a request then succeeds, as it does after a sign-in. After 403, that must be the same request.",
	Source:  modernSpec + "basic/authorization",
	Needs:   Needs{Transports: anyHTTP, Evidence: noExchange},
	Watch: func(p *Pass) {
		const signIn, nothing = "sign-in", "Nothing needs to change."
		t := Shared(p, trackExchanges)
		t.responded = append(t.responded, func(x *exchange) {
			p.Checked()
			what := x.request.Method + " " + x.subject
			if x.subject == mcp.Discover || x.subject == mcp.Initialize {
				what = signIn // a client may open with either
			}
			switch {
			case x.response.Status == 401:
				hit := x.hit("The server wants credentials: it answered 401.")
				hit.Group = signIn
				p.Report(hit)
			case x.response.Status == 403:
				hit := x.hit("The server denied access: it answered 403.")
				hit.Group = what
				p.Report(hit)
			case x.succeeded():
				p.Soften(signIn, "The server asked for credentials, and then accepted them.", nothing)
				p.Soften(what, "The server denied a request, and later allowed it.", nothing)
			}
		})
	},
}

var httpFailure = Rule{
	ID: "http-failure", Severity: Error, Fault: ServerFault, Traits: AboutCall,
	Summary: "The server cannot be reached, answers with 5xx, answers with 4xx and no JSON-RPC, or gives the bridge no answer to initialize.",
	Why:     "The request never reaches MCP, so the client has no error to show.",
	Fix:     "Check the address, and that the server is running. For a 5xx status, look for the cause in the server's own log.",
	Except: "These pass: 405 to GET or DELETE, 404 for an expired session, a declined probe, a refusal that leads to HTTP+SSE, " +
		"and a request that the client gave up on. Any other 4xx to GET or DELETE is a warning once a POST has worked.",
	Source: legacySpec + "basic/transports " + modernSpec + "basic/transports/streamable-http",
	Needs:  Needs{Transports: anyHTTP, Evidence: noExchange},
	Watch: func(p *Pass) {
		const opening, unopened = "opening", "unopened"
		t, reported := Shared(p, trackExchanges), false
		t.responded = append(t.responded, func(x *exchange) {
			if p.Checked(); t.oldTransport && x.succeeded() {
				p.Withdraw(opening)
				reported = false
			}
		})
		// A handshake can also fail with no status to show for it, as at a web page or a redirect.
		p.OnResponse(func(m *Message) {
			switch cause := bridgeFailure(m); {
			case m.Record.From != trace.Server || m.Subject == "" || m.Subject == mcp.Discover || m.Subject == mcp.Ping:
			case !m.Error.Exists():
				p.Withdraw(unopened)
			case m.Subject == mcp.Initialize && cause != "" && cause != "unauthorized" && cause != "forbidden" && !reported:
				p.Checked()
				message := strings.TrimPrefix(m.Error.Get("message").Str, jsonrpc.OwnError)
				p.Report(Hit{At: AtMessage(m), Group: unopened, Fault: SetupFault, Message: message, Evidence: m.Error.Raw})
			}
		})
		t.closed = append(t.closed, func(x *exchange) {
			status := x.response.Status
			hit := x.hit(fmt.Sprintf("The server answered %s with status %d.", x.request.Method, status))
			switch {
			case x.closing.Break == trace.NoConnection:
				hit.Fault, hit.Message = SetupFault, "The server could not be reached."
			case x.closing.Break == trace.BadTLS:
				hit.Fault, hit.Message = SetupFault, "No secure connection to the server could be made."
				hit.Fix = "Check the certificate's name and dates, and that this machine trusts its issuer."
			case x.subject == mcp.Discover:
				return
			case status == 0 && x.closing.Break == trace.ServerLeft:
				hit.Message = "The server closed the connection without answering."
			case status >= 500:
			case status < 400 || status == 401 || status == 403 || x.answered || x.closing.Break == trace.ClientLeft,
				status == 405 && !x.isPost() && t.posted,
				status == 404 && x.request.Headers[trace.HeaderSession] != "":
				return
			case !x.isPost() && t.posted:
				hit.Severity = Warning
			case x.isPost() && !t.posted && (status == 400 || status == 404 || status == 405):
				hit.Fault, hit.Group = SetupFault, opening
			case status == 405:
				return
			}
			p.Report(hit)
			reported = reported || hit.Severity != Warning
		})
	},
}

// bridgeFailure returns the cause in an error that the bridge gave in place of a remote server's answer, or "".
func bridgeFailure(m *Message) string {
	if !strings.HasPrefix(m.Error.Get("message").Str, jsonrpc.OwnError) {
		return ""
	}
	return m.Error.Get("data.cause").Str
}

var httpReplyInvalid = Rule{
	ID: "http-reply-invalid", Severity: Error, Fault: ServerFault,
	Summary: "A successful reply to a request is neither JSON nor an event stream, or one to a notification is not 202.",
	Why:     "The client cannot read the answer. An HTML page here usually means a wrong address or a sign-in page.",
	Fix:     "Answer requests with application/json or text/event-stream, and notifications and responses with an empty 202.",
	Except:  "The content type may have parameters. The wrong status for a notification is a warning.",
	Source:  modernSpec + "basic/transports/streamable-http",
	Needs:   Needs{Transports: streamableOnly, Evidence: "No Streamable HTTP POST succeeded."},
	Watch: func(p *Pass) {
		t := Shared(p, trackExchanges)
		t.responded = append(t.responded, func(x *exchange) {
			if t.oldTransport || !x.carried || !x.succeeded() || x.subject == mcp.Discover {
				return
			}
			p.Checked()
			switch kind := x.mediaType(); {
			case x.asks && kind != "application/json" && kind != "text/event-stream":
				p.Report(x.hit(fmt.Sprintf("The server answered a request with the content type %q.", kind)))
			case !x.asks && x.response.Status != 202:
				hit := x.hit(fmt.Sprintf("The server accepted a notification or response with status %d, not 202.", x.response.Status))
				hit.Severity = Warning
				p.Report(hit)
			}
		})
	},
}
