package session

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// ToolNames collects the tools that sessions show a server to have. The zero value knows none.
type ToolNames struct {
	// Listed is set once the last page of a listing has been seen, so that a name which is missing is no tool.
	Listed bool

	names map[string]bool
}

func (t *ToolNames) add(name string) {
	if t.names == nil {
		t.names = map[string]bool{}
	}
	if !t.names[name] {
		t.names[strings.Clone(name)] = true
	}
}

// SeeMessage is for Observer.Message.
func (t *ToolNames) SeeMessage(m *Sighting) {
	if m.Method == mcp.CallTool && m.Name != "" {
		t.add(m.Name)
	} else if m.Subject == mcp.ListTools && m.Result.Get("tools").IsArray() {
		for _, name := range m.Result.Get("tools.#.name").Array() {
			t.add(name.Str)
		}
		t.Listed = t.Listed || m.Result.Get("nextCursor").Str == "" && m.Record.Payload != trace.Truncated
	}
}

// SeeRecord is for Observer.Record. A tool that was hidden is in no listing, and is the server's all the same.
func (t *ToolNames) SeeRecord(r *trace.Record) {
	if r.Type == trace.Hidden && r.Tools != nil {
		for _, name := range r.Tools.Hidden {
			t.add(name)
		}
	}
}

// Doubt says, as a clause, why a rule for a name may match no tool. It is empty if there is no sign of that.
// Mistaken is set if there is evidence that another name was meant.
func (t *ToolNames) Doubt(name string) (clause string, mistaken bool) {
	if t.names[name] {
		return "", false
	}
	near, respelled := t.nearest(name)
	isPattern := strings.ContainsAny(name, "*?")
	switch {
	case isPattern:
		clause = name + " matches no tool: give a tool's exact name, since patterns are not supported"
	case t.Listed:
		clause = "the server lists no tool named " + name
	case near != "":
		clause = "no tool named " + name + " was seen"
	}
	if near != "" {
		clause += ". Did you mean " + near + "?"
	}
	return clause, isPattern || respelled || near != "" && t.Listed
}

// nearest returns the tool that a name is a slip for, and whether it is only another way to write that:
// in other capitals, as a pattern, or behind a client's prefix.
func (t *ToolNames) nearest(name string) (near string, respelled bool) {
	least, plain := min(len(name)/4+1, 3), lettersOf(name)
	for _, tool := range slices.Sorted(maps.Keys(t.names)) {
		fits, _ := path.Match(name, tool)
		prefixed := slices.ContainsFunc([]string{"__", ".", ":", "/"}, func(joint string) bool { return strings.HasSuffix(name, joint+tool) })
		if fits || prefixed || lettersOf(tool) == plain {
			return tool, true
		}
		if distance := levenshtein.ComputeDistance(plain, lettersOf(tool)); distance < least {
			near, least = tool, distance
		}
	}
	return near, false
}

func lettersOf(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), ""))
}
