package lint

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

var callFailed = Rule{
	ID: "call-failed", Severity: Warning, Fault: UnknownFault, Traits: Restating | AboutCall,
	Summary: "A call ends in a JSON-RPC error, a result with isError, or a failed task.",
	Why:     "Clients often show a failure only to the model, which may carry on as if the call had worked.",
	Fix:     "Check the call's arguments, and what the server wrote on stderr at that time. `sightglass calls --verbose` shows both.",
	Except: `These are not failures: a cancelled call, "method not found" for a feature that was never declared, ` +
		`settling on a protocol version, and a request to open a URL first. ` +
		"A tool may be right to refuse a call, so the fault is assigned only when the error's code shows it.",
	Source: toolsSpec,
	Watch: func(p *Pass) {
		p.OnSettled(func(c *session.Call) {
			if c.Failure == session.HTTPError {
				return // the rules for HTTP judge it, and know of a later sign-in
			}
			negotiating := c.Method == mcp.Initialize || c.Code == mcp.CodeVersionUnsupported
			if c.Status != session.Failed || negotiating || c.Code == mcp.CodeURLRequired && !mcp.IsModern(c.Revision) {
				return
			}
			answerer := p.Session.Server
			if c.From == trace.Server {
				answerer = p.Session.Client
			}
			if feature := optionalFeature(c.Method); c.Code == mcp.CodeMethodNotFound && feature != "" {
				if answerer.Capabilities == "" {
					p.Skip("A method was not found, but the recording does not show whether it had been declared.")
				}
				if declared := gjson.Get(answerer.Capabilities, feature); !declared.IsObject() && !declared.Bool() {
					return
				}
			}
			h := Hit{At: AtCall(c), Tool: calledTool(c), Fault: faultOf(c), Evidence: c.Summary(), Answer: c.Error}
			if c.Failure == session.ProtocolError {
				h.Evidence = fmt.Sprintf("error %d: %s", c.Code, h.Evidence)
			}
			h.Message = "The call " + callName(c) + " failed: " + keep(h.Evidence, maxText)
			h.Group = callName(c) + c.Cause()
			p.Report(h)
		})
	},
}

// faultOf goes by the error's code, in which the side that answered says who went wrong.
func faultOf(c *session.Call) Fault {
	switch {
	// The TypeScript SDK reports bad arguments as a tool error that quotes the code.
	case c.Code == mcp.CodeInvalidParams, c.Code == mcp.CodeInvalidRequest, strings.HasPrefix(c.Error, fmt.Sprintf("MCP error %d: Input", mcp.CodeInvalidParams)):
		return Fault(c.From)
	case c.Code == mcp.CodeInternal, c.Code == mcp.CodeMethodNotFound:
		return Fault(c.From.Other())
	}
	return UnknownFault
}

// optionalFeature returns the path of the capability that offers a method, or "" if none does.
func optionalFeature(method string) string {
	switch family, _, _ := strings.Cut(method, "/"); {
	case method == mcp.Subscribe, method == mcp.Unsubscribe:
		return "resources.subscribe"
	case method == mcp.ListTasks:
		return "tasks.list"
	case family == "completion":
		return "completions"
	case family == "tools", family == "prompts", family == "resources", family == "logging", family == "sampling", family == "roots", family == "elicitation":
		return family
	}
	return ""
}
