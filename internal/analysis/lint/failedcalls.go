package lint

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

var callFailed = Rule{
	ID: "call-failed", Severity: Warning, Fault: ServerFault, Traits: Restating | AboutCall,
	Summary: "A call ends in a JSON-RPC error, a result with isError, or a failed task.",
	Why:     "Clients often show a failure only to the model, which may carry on as if the call had worked.",
	Fix:     "Read the error in the evidence, and the server's stderr at that time.",
	Except: `These are not failures: a cancelled call, "method not found" for a feature that was never declared, ` +
		`settling on a protocol version, and a request to open a URL first.`,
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
					p.Skip("A method was not found, and whether it had been declared was not recorded.")
				}
				if declared := gjson.Get(answerer.Capabilities, feature); !declared.IsObject() && !declared.Bool() {
					return
				}
			}
			h := Hit{At: AtCall(c), Tool: calledTool(c), Fault: Fault(c.From.Other()), Evidence: c.Summary()}
			// The TypeScript SDK reports bad arguments as a tool error that quotes the code.
			if c.Code == mcp.CodeInvalidParams || strings.HasPrefix(c.Error, fmt.Sprintf("MCP error %d: Input", mcp.CodeInvalidParams)) {
				h.Fault = Fault(c.From)
			}
			if c.Failure == session.ProtocolError {
				h.Evidence = fmt.Sprintf("error %d: %s", c.Code, h.Evidence)
			}
			h.Message = "The call " + callName(c) + " failed: " + keep(c.Summary(), maxText)
			// Errors that differ only in a number, such as an id or a time, have one cause.
			h.Group = callName(c) + strings.Join(strings.FieldsFunc(keep(c.Error, maxText), unicode.IsDigit), "")
			p.Report(h)
		})
	},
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
