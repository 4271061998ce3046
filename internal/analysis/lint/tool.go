package lint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/schema"
	"sightglass/internal/redact"
)

// The members of a definition that hold a schema.
const (
	inputSchema  = "inputSchema"
	outputSchema = "outputSchema"
)

// A tool is one entry of a listing. It owns its memory.
type tool struct {
	gjson.Result
	name     string // empty if it has none
	position int    // in its page, from 1
	schemas  map[string]*schema.Schema
	holders  *schemaHolders
}

// schemaHolders are the tools whose schemas were read last. A schema that has been read takes thirty times
// the room of its text, so in a session with more tools than this, the others' are read again when needed.
type schemaHolders struct {
	tools [2048]*tool
	next  int
}

func (h *schemaHolders) add(t *tool) {
	if oldest := h.tools[h.next]; oldest != nil {
		oldest.schemas = nil
	}
	t.schemas = map[string]*schema.Schema{}
	h.tools[h.next], h.next = t, (h.next+1)%len(h.tools)
}

func newTool(definition string, position int, holders *schemaHolders) *tool {
	t := &tool{Result: gjson.Parse(strings.Clone(definition)), position: position, holders: holders}
	if t.IsObject() {
		t.name = t.Get("name").Str
	}
	return t
}

// schema returns inputSchema or outputSchema, or nil if that is no object.
func (t *tool) schema(member string) *schema.Schema {
	if t.schemas == nil {
		t.holders.add(t)
	}
	s, ok := t.schemas[member]
	if !ok {
		if document := t.Get(member); document.IsObject() {
			s = schema.Read(document.Raw)
		}
		t.schemas[member] = s
	}
	return s
}

// nodes returns a schema's nodes, root first. If it is too large, the rule is skipped.
func (t *tool) nodes(p *Pass, member string) []*schema.Node {
	s := t.schema(member)
	if s == nil {
		return nil
	}
	if len(s.Nodes) == 0 {
		t.skip(p, s.Unjudged)
	}
	return s.Nodes
}

func (t *tool) skip(p *Pass, why error) {
	if p.skipped == "" { // only the first reason is kept
		p.Skip(fmt.Sprintf("%s was not checked in full: %v.", t, why))
	}
}

// String names the tool at the start of a sentence.
func (t *tool) String() string {
	if t.name == "" {
		return "Entry " + strconv.Itoa(t.position) + " of the tool list"
	}
	return "The tool " + quoteName(t.name)
}

// hit returns a Hit about the tool. The predicate completes a sentence that starts with its name.
func (t *tool) hit(m *Message, predicate, evidence string) Hit {
	return Hit{At: AtMessage(m), Tool: t.name, Message: t.String() + " " + predicate + ".", Evidence: evidence}
}

func quoteName(name string) string { return strconv.Quote(jsonrpc.Clip(name, 160)) }

// hasMarker reports whether a secret was taken out of text.
func hasMarker(text string) bool { return strings.Contains(text, redact.Marker) }
