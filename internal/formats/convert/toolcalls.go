package convert

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// newCallLog starts the session of a tool that records tool calls and nothing else.
func newCallLog(lacking ...trace.Aspect) *draft {
	return newDraft(append(lacking, trace.NoHandshake, trace.NoOtherMessages, trace.NoEnvelopes, trace.NoIDs, trace.NoStderr, trace.NoStrays)...)
}

// A toolCall is one call of such a log.
type toolCall struct {
	tool                   string
	input, output, failure gjson.Result
	start                  time.Time
	took                   time.Duration
	ended, isError         bool
	size                   int64 // of the output, if the log says
}

// aim takes the server from an address or a command line, which may end in a transport in brackets.
func (d *draft) aim(target gjson.Result) {
	text, kind := target.String(), ""
	if at := strings.LastIndex(text, " ["); at >= 0 && !target.IsArray() && strings.HasSuffix(text, "]") {
		text, kind = text[:at], text[at+2:len(text)-1]
	}
	if address, err := url.Parse(text); err == nil && address.Host != "" && strings.HasPrefix(address.Scheme, "http") {
		if d.URL, d.Name, d.Transport = text, address.Hostname(), trace.Streamable; kind == trace.SSE {
			d.Transport = trace.SSE
		}
		return
	}
	if target.IsArray() {
		d.Launch.Argv = words(target)
	} else if !target.IsObject() {
		d.Launch.Argv = strings.Fields(text)
	}
	// After a runner such as npx or node, the first word that is no flag names the server.
	for _, word := range d.Launch.Argv {
		if d.Name == "" || !strings.HasPrefix(word, "-") && slices.Contains([]string{"npx", "bunx", "uvx", "node", "tsx", "bun", "python", "python3"}, d.Name) {
			d.Name = path.Base(strings.ReplaceAll(word, `\`, "/"))
		}
	}
}

// addCalls takes calls in the order in which they were made. If any lacks its time, each starts when the one before has ended.
func (d *draft) addCalls(calls []*toolCall) {
	dated := !slices.ContainsFunc(calls, func(c *toolCall) bool { return c.start.IsZero() })
	clock := d.Time
	if !dated && clock.IsZero() {
		clock, d.undated = time.Unix(0, 0), true
	}
	damage := d.records
	d.records = nil
	for i, c := range calls {
		if dated && (i == 0 || c.start.After(clock)) {
			clock = c.start
		}
		id := strconv.Itoa(i + 1)
		d.sent(clock, trace.Client, jsonrpc.NewRequest(id, mcp.CallTool, jsonrpc.Object("name", jsonrpc.Quote(c.tool), "arguments", c.input.Raw)))
		if c.ended {
			d.answer(clock.Add(c.took), id, c)
		}
		if !dated {
			clock = clock.Add(c.took)
		}
	}
	slices.SortStableFunc(d.records, func(a, b trace.Record) int { return a.Time.Compare(b.Time) })
	d.records = append(d.records, damage...)
}

func (d *draft) answer(at time.Time, id string, c *toolCall) {
	if c.failure.Exists() {
		failure := c.failure.Raw
		if !c.failure.IsObject() {
			failure = jsonrpc.Object("message", jsonrpc.Quote(c.failure.String()))
		}
		d.sent(at, trace.Server, jsonrpc.Envelope("id", id, "error", failure))
		return
	}
	result := "{}"
	switch out := c.output; {
	case out.Get("content").IsArray() && out.IsObject():
		result = out.Raw
	case out.IsArray() && out.Get("0.type").Type == gjson.String:
		result = jsonrpc.Object("content", out.Raw)
	case out.Type != gjson.Null:
		result = jsonrpc.Object("content", "["+jsonrpc.Object("type", `"text"`, "text", jsonrpc.Quote(out.String()))+"]")
	}
	if c.isError {
		result = jsonrpc.With(result, "isError", "true")
	}
	if raw := jsonrpc.Envelope("id", id, "result", result); c.output.Type == gjson.Null {
		d.outlined(at, trace.Server, raw).Size = c.size
	} else {
		r := d.sent(at, trace.Server, raw)
		r.Size = cmp.Or(c.size, r.Size)
	}
}
