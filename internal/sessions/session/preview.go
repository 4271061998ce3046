package session

import (
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// Summary is one line about the call: its real error, or else its arguments.
func (c *Call) Summary() string {
	switch {
	case c.Error != "":
		return phrase.OneLine(c.Error)
	case c.Note != "":
		return phrase.OneLine(c.Note)
	case c.Payload == trace.Uncaptured && (c.Kind == KindStray || c.Method == mcp.CallTool && c.Name == ""):
		return "(not captured)"
	}
	return PreviewArguments(c.Arguments)
}

// PreviewArguments writes arguments as `query: "invoice", limit: 10`. The JSON may be cut short.
func PreviewArguments(raw string) string {
	whole, cut := strings.CutSuffix(raw, "…")
	if cut {
		whole = strings.TrimRight(whole, `\`) + `"` // the parser skips a string that never closes
	}
	value := gjson.Parse(whole)
	if !value.IsObject() {
		return phrase.OneLine(raw)
	}
	var pairs []string
	for name, member := range value.All() {
		text := member.Raw
		if member.Type == gjson.String && strings.Contains(text, `\u`) && member.Str != "" {
			text = `"` + member.Str + `"`
		}
		pairs = append(pairs, name.Str+": "+text)
	}
	if cut {
		return phrase.OneLine(strings.TrimSuffix(strings.Join(pairs, ", "), `"`)) + "…"
	}
	return phrase.OneLine(strings.Join(pairs, ", "))
}
