package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sightglass/configfinder"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// reportOver reports a hit if an amount is over the user's threshold or, with
// none, over the limit of a client that is judged for. A limit of 0 is none.
func reportOver(p *Pass, amount, threshold int, limit func(*configfinder.Client) int, hit func() Hit) {
	if p.Checked(); threshold > 0 {
		if amount > threshold {
			h := hit()
			h.Evidence += fmt.Sprint("; the threshold is ", threshold)
			p.Report(h)
		}
		return
	}
	over := slices.DeleteFunc(limitedClients(p, func(c *configfinder.Client) bool { return limit(c) > 0 }), func(c *configfinder.Client) bool { return amount <= limit(c) })
	if len(over) > 0 {
		h := hit()
		for _, c := range over {
			h.Evidence += fmt.Sprintf("; %s takes %d", c.Name, limit(c))
		}
		over.report(p, h)
	}
}

var toolCount = Rule{
	ID: "tool-count", Severity: Warning, Fault: SetupFault,
	Summary: "The client has more tools than it handles: over 128 in VS Code, or over 80 in Cursor.",
	Why:     "The client then refuses to send the request, or keeps some tools from the model.",
	Fix:     "Hide the tools that you do not use, or switch a server off.",
	Except: "The limit is on all of a client's servers together. " +
		"The other servers' tools are counted from their newest recorded listings, or from --other-tools. " +
		"VS Code's virtual tools lift the limit, and Claude Code has no limit.",
	Source: "https://code.visualstudio.com/docs/copilot/agents/agent-tools https://github.com/Snowflake-Labs/mcp/issues/77",
	Needs:  Needs{Evidence: noCompleteListing},
	Watch: func(p *Pass) {
		recorded := 0
		for _, other := range others(p) {
			recorded += len(other.Tools)
		}
		onToolPage(p, func(m *Message, page *toolPage) {
			if page.complete == nil {
				return
			}
			own, others := len(page.complete.tools), cmp.Or(p.Options.OtherTools, recorded)
			reportOver(p, own+others, p.Options.MaxTools, func(c *configfinder.Client) int { return c.Tools }, func() Hit {
				message := "The server lists " + phrase.Count(own, "tool")
				if others > 0 {
					message += fmt.Sprintf(", beside %d from other servers", others)
				}
				return Hit{At: AtMessage(m), Message: message + ".", Group: "count", Evidence: phrase.Count(own+others, "tool")}
			})
		})
	},
}

// leastLength is how many characters a text had at the least, before redaction.
func leastLength(text string) int {
	return utf8.RuneCountInString(text) - strings.Count(text, redact.Marker)*(len(redact.Marker)-1)
}

var descriptionTooLong = Rule{
	ID: "description-too-long", Severity: Warning, Fault: ServerFault,
	Summary: "A tool's description, or the server's instructions, has over 4,096 characters.",
	Why:     "Claude Code cuts the text there, and the model does not see the rest.",
	Fix:     "Shorten it, and put what matters first.",
	Except:  "Before version 2.1.296 the limit is 2,048. A tool that Claude Code loads on demand may have 16,384, but a trace does not show which those are.",
	Source:  claudeCodeDocs,
	Needs:   Needs{Evidence: "Neither a tool listing nor instructions were recorded."},
	Watch: func(p *Pass) {
		limit := func(c *configfinder.Client) int {
			if self := p.Session.Client; p.Options.Client == "" && clientCalled(self.Name) == c && versionBefore(self.Version, c.DescriptionUp) {
				return c.OldDescription
			}
			return c.Description
		}
		onTool(p, func(m *Message, t *tool) {
			n := leastLength(t.Get("description").Str)
			reportOver(p, n, p.Options.MaxDescription, limit, func() Hit { return t.hit(m, "has a description that is too long", phrase.Count(n, "character")) })
		})
		p.OnResponse(func(m *Message) {
			if n := leastLength(m.Result.Get("instructions").Str); n > 0 {
				reportOver(p, n, p.Options.MaxDescription, limit, func() Hit {
					return Hit{At: AtMessage(m), Message: "The server's instructions are too long.", Evidence: phrase.Count(n, "character")}
				})
			}
		}, mcp.Initialize, mcp.Discover)
	},
}

// versionBefore reports whether a version of plain numbers comes before another.
func versionBefore(version string, other []int) bool {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return false
		}
		numbers = append(numbers, n)
	}
	return slices.Compare(numbers, other) < 0
}

var resultTooLarge = Rule{
	ID: "result-too-large", Severity: Warning, Fault: ServerFault,
	Summary: "A tool's result has over 50,000 characters of text, or about 25,000 tokens.",
	Why:     "Claude Code puts such a result in a file, and the model has to go and read it in pieces.",
	Fix:     "Return less, with paging or filters, or raise the limit with anthropic/maxResultSizeChars in the tool's _meta.",
	Except:  "Images and other binary data do not count. Tokens are estimated.",
	Source:  claudeCodeDocs,
	Needs:   Needs{Evidence: noToolResult},
	Watch: func(p *Pass) {
		// No limit of a client's is reached by a message of this many bytes.
		const harmless = 25_000
		tracker := Shared(p, trackTools)
		onToolResult(p, func(m *Message) {
			if p.Checked(); m.Record.Size <= int64(cmp.Or(p.Options.MaxResult, harmless)) {
				return
			}
			raised := 0
			if l := tracker.listingFor(m); l != nil && l.tools[m.Call.Name] != nil {
				raised = int(l.tools[m.Call.Name].Get("_meta.anthropic/maxResultSizeChars").Int())
			}
			if m.Record.Payload != trace.Whole {
				p.Skip("A large result was not recorded whole, so how much of it is text is not known.")
				return
			}
			characters, tokens := measureText(m.Content())
			amount, unit := characters, "character"
			limit := func(c *configfinder.Client) int { return min(c.Result, 1) * max(c.Result, raised) }
			if p.Options.MaxResult == 0 && raised == 0 && clientsWhere(p, func(c *configfinder.Client) bool { return c.Result > 0 && characters > c.Result }) == nil {
				amount, unit, limit = tokens, "estimated token", func(c *configfinder.Client) int { return c.ResultTokens }
			}
			reportOver(p, amount, p.Options.MaxResult, limit, func() Hit { return toolCallHit(m, "returned too much text", phrase.Count(amount, unit)) })
		})
	},
}

var messageTooLarge = Rule{
	ID: "message-too-large", Severity: Error, Fault: ServerFault,
	Summary: "One message is over 10 MiB on stdio, or over 16 MiB from a server over HTTP.",
	Why:     "The TypeScript SDK refuses a line over 10 MiB, and Claude Code an HTTP reply over 16 MiB, so the message never arrives.",
	Fix:     "Send large data in pages, or as a link to a resource.",
	Except:  "Over HTTP the size is that of one event, after decompression.",
	Source:  claudeCodeDocs,
	Watch: func(p *Pass) {
		var last int64 // a batch is one message here
		p.OnMessage(func(m *Message) {
			r := m.Record
			if r.Size <= cmp.Or(p.Options.MaxMessage, sdkStdioMessage) || r.Seq == last {
				return
			}
			last = r.Seq
			h := Hit{At: AtMessage(m), Fault: Fault(r.From), Evidence: phrase.Size(r.Size)}
			h.Message = "The " + string(r.From) + " sent a message that is too large."
			if m.Call != nil && m.Call.Method != "" {
				h.Tool, h.Message = calledTool(m.Call), "The "+string(r.From)+" sent a message that is too large in "+callName(m.Call)+"."
			}
			if p.Options.MaxMessage > 0 || p.Session.Header.Transport == trace.Stdio {
				p.Report(h)
			} else if r.From == trace.Server {
				clientsWhere(p, func(c *configfinder.Client) bool { return c.HTTPMessage > 0 && r.Size > c.HTTPMessage }).report(p, h)
			}
		})
	},
}
