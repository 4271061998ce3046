package lint

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/schema"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

const (
	noToolResult   = "No tool result was recorded."
	listingChanged = "The tools may have changed between the listing and a call."
)

// callName names a call within a sentence.
func callName(c *session.Call) string {
	if c.Name == "" {
		return c.Method
	}
	return c.Method + " " + quoteName(c.Name)
}

// toolCallHit is tool.hit for a message of a tool call.
func toolCallHit(m *Message, predicate, evidence string) Hit {
	return Hit{At: AtMessage(m), Tool: m.Call.Name, Message: "The tool " + quoteName(m.Call.Name) + " " + predicate + ".", Evidence: evidence}
}

// onToolResult sets a hook for each direct and final result of a tool call that the client still wanted.
func onToolResult(p *Pass, run func(*Message)) {
	p.OnResponse(func(m *Message) {
		if c := m.Call; m.Result.IsObject() && !m.Error.Exists() && c.Task == "" && (c.Status == session.OK || c.Status == session.Failed) {
			run(m)
		}
	}, mcp.CallTool)
}

// validate returns how a value in a message fails one of a tool's schemas, or nil.
// Without a verdict, the rule is skipped.
func (t *tool) validate(p *Pass, m *Message, member, value string) *schema.Mismatch {
	var marks []string
	if slices.Contains(m.Record.Redacted, redact.KindHome) {
		marks = []string{"~"}
	}
	err := t.schema(member).Validate(value, marks...)
	if err == nil {
		return nil
	}
	mismatch, failed := errors.AsType[*schema.Mismatch](err)
	if !failed {
		t.skip(p, err)
	}
	return mismatch
}

var toolArgumentsInvalid = Rule{
	ID: "tool-arguments-invalid", Severity: Warning, Fault: ClientFault,
	Summary: "The client calls a tool that is not listed, or with arguments that fail its inputSchema.",
	Why:     "The server refuses the call or acts on what it did not expect. If this keeps happening, the schema or the description misleads the model.",
	Fix:     "Correct the call. If a model made it, make the tool's description and schema say plainly what is wanted.",
	Except:  "A call is checked against the listing that was current at the time. Missing arguments count as {}. A redacted value fits any schema.",
	Source:  toolsSpec,
	Needs:   Needs{Payloads: true, Evidence: "No tool call was recorded after a complete tool listing."},
	Watch: func(p *Pass) {
		tracker := Shared(p, trackTools)
		p.OnRequest(func(m *Message) {
			l := tracker.listingFor(m)
			if m.Call.Rounds > 1 {
				return
			}
			if l == nil || l.hidden[m.Name] || hasMarker(m.Name) {
				p.Skip("The definition of a tool that was called is not in the recording.")
				return
			}
			p.Checked()
			switch h, found := judgeArguments(p, m, l); {
			case !found:
			case l.partial || tracker.outdated(l):
				p.Skip(listingChanged)
			default:
				p.Report(h)
			}
		}, mcp.CallTool)
	},
}

func judgeArguments(p *Pass, m *Message, l *listing) (Hit, bool) {
	t := l.tools[m.Name]
	if t == nil {
		h := toolCallHit(m, "was called, but is not among the server's tools", "The server lists no tools.")
		if len(l.tools) > 0 {
			h.Evidence = phrase.DidYouMean(keep(m.Name, maxText), slices.Sorted(maps.Keys(l.tools)))
		}
		return h, true
	}
	if t.schema(inputSchema) == nil {
		t.skip(p, schema.Unjudged("it has no inputSchema"))
		return Hit{}, false
	}
	arguments := m.Arguments.Raw
	if m.Arguments.Type == gjson.Null {
		arguments = "{}"
	}
	mismatch := t.validate(p, m, inputSchema, arguments)
	if mismatch == nil {
		return Hit{}, false
	}
	h := t.hit(m, "was called with arguments that fail its inputSchema: "+mismatch.Error(), arguments)
	h.Group = cmp.Or(mismatch.Path, inputSchema)
	return h, true
}

var structuredOutputInvalid = Rule{
	ID: "structured-output-invalid", Severity: Error, Fault: ServerFault,
	Summary: "A tool has an outputSchema, and its result has no structuredContent or one that fails the schema.",
	Why:     "A client on the TypeScript SDK turns the result into an error, although the tool has done its work.",
	Fix:     "Return structuredContent that fits the outputSchema, or correct the schema.",
	Except: "A failed call, a request for input and a task need none. Wrong structuredContent beside isError is a warning: " +
		"that SDK checks it too, and the tool's own error is lost.",
	Source: toolsSpec,
	Needs:  Needs{Since: mcp.SinceOutputSchema, Payloads: true, Evidence: "No result of a tool with an outputSchema was recorded."},
	Watch: func(p *Pass) {
		tracker := Shared(p, trackTools)
		var listings session.ByCall[*listing] // as each open call was made
		p.OnRequest(func(m *Message) { listings.Set(m.Call, tracker.listingFor(m)) }, mcp.CallTool)
		p.OnSettled(listings.Delete, mcp.CallTool)
		onToolResult(p, func(m *Message) {
			l, _ := listings.Get(m.Call)
			if l == nil {
				p.Skip("A tool was called before any complete listing.")
				return
			}
			t := l.tools[m.Call.Name]
			if t == nil || t.schema(outputSchema) == nil {
				return
			}
			p.Checked()
			switch h, found := judgeStructured(p, m, t); {
			case !found:
			case l.partial || tracker.outdated(l):
				p.Skip(listingChanged)
			default:
				p.Report(h)
			}
		})
	},
}

func judgeStructured(p *Pass, m *Message, t *tool) (Hit, bool) {
	content, failed := m.Structured(), m.Call.Status == session.Failed
	if content == "" || failed && content == "null" {
		return t.hit(m, "has an outputSchema, but returned no structuredContent", m.Result.Raw), !failed
	}
	mismatch := t.validate(p, m, outputSchema, content)
	if mismatch == nil {
		return Hit{}, false
	}
	h := t.hit(m, "returned structuredContent that fails its outputSchema: "+mismatch.Error(), content)
	if h.Group = cmp.Or(mismatch.Path, outputSchema); failed {
		h.Severity = Warning
	}
	return h, true
}
