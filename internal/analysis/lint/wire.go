package lint

import (
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

var stdioOnly = []string{trace.Stdio}

// A scope is where an id or a token is unique.
type scope struct {
	conn  int64
	asker trace.Side
}

// bySender is a hit that is the fault of a message's sender, who is the subject of the predicate.
func bySender(m *Message, predicate string) Hit {
	return Hit{At: AtMessage(m), Fault: Fault(m.Record.From), Message: "The " + string(m.Record.From) + " " + predicate + ".", Evidence: m.Raw}
}

// calledTool is the tool that a call is to, or "".
func calledTool(c *session.Call) string {
	if c != nil && c.Method == mcp.CallTool {
		return c.Name
	}
	return ""
}

// protocolMeta returns the member of _meta with one of the protocol's keys.
func protocolMeta(meta gjson.Result, name string) gjson.Result {
	if meta.IsObject() {
		for key, member := range meta.All() {
			if key.Str == name {
				return member
			}
		}
	}
	return gjson.Result{}
}

// obscured reports whether a string of a record may differ from the one that was sent.
func obscured(r *trace.Record, value string) bool {
	const neverCut = 4000 // the outline of a huge message keeps a little more of each string
	return r.Payload != trace.Whole && len(value) > neverCut ||
		len(r.Redacted) > 0 && strings.Contains(value, redact.Marker)
}
