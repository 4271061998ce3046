package lint

import (
	"slices"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

var secretInTraffic = Rule{
	ID: "secret-in-traffic", Severity: Warning, Fault: ServerFault,
	Summary: "The server puts something shaped like a key, or one of its own secrets, in a result, a log message or its stderr.",
	Why:     "The trace has it redacted, but the client got it whole. Results go on to the model's provider, and logs to the disk.",
	Fix:     "Keep the secret out of the server's output, and replace it if it is a real one.",
	Except: "The rule goes by the shape of the value, and never quotes it. " +
		"What was redacted only for its field's name or by your own patterns does not count, nor do examples in tool definitions.",
	Source: toolsSpec,
	Watch: func(p *Pass) {
		if h := &p.Session.Header; h.Lacks(trace.NoPayloads) {
			p.Skip(notCaptured(trace.NoPayloads))
		} else if h.Lacks(trace.NoStderr) && h.Transport == trace.Stdio {
			p.Skip(notCaptured(trace.NoStderr))
		}
		judge := func(r *trace.Record, hit func() Hit) {
			if r.Payload == trace.Truncated {
				p.Skip("A line was too large to be recorded whole.")
			}
			if len(r.Redacted) == 0 {
				return
			}
			kinds := slices.DeleteFunc(slices.Clone(r.Redacted), func(kind string) bool {
				return slices.Contains([]string{redact.KindField, redact.KindSeen, redact.KindCustom, redact.KindHome, redact.KindState}, kind)
			})
			if len(kinds) > 0 {
				h := hit()
				h.Message, h.Evidence = "The server put what looks like a secret in "+h.Message+".", "redacted as "+phrase.List(kinds)
				p.Report(h)
			}
		}
		p.OnResponse(func(m *Message) {
			if m.Record.From == trace.Server && m.Subject != "" && m.Subject != mcp.ListTools {
				judge(m.Record, func() Hit {
					h := Hit{At: AtMessage(m), Tool: calledTool(m.Call), Message: "its answer to " + callName(m.Call)}
					if h.Tool != "" {
						h.Remedy = HideTool
					}
					return h
				})
			}
		})
		p.OnNotification(func(m *Message) {
			judge(m.Record, func() Hit { return Hit{At: AtMessage(m), Message: "a log message"} })
		}, mcp.LogMessage)
		p.OnRecord(func(r *trace.Record) {
			if r.From != trace.Client {
				judge(r, func() Hit { return Hit{At: AtRecord(r), Message: "a line of its output"} })
			}
		}, trace.Stderr, trace.Stray)
	},
}
