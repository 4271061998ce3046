package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"sightglass/internal/protocol/jsonrpc"
)

// Each edit returns the whole new text, and leaves the Node's own unchanged.
// Insert and Remove undo each other byte for byte, as do Add and Delete.

// Quote returns s as a JSON string.
func Quote(s string) string { return string(jsonrpc.Encode(s)) }

func (n Node) splice(start, end int, with string) []byte {
	return slices.Concat(n.text[:start], []byte(with), n.text[end:])
}

// Replace puts raw JSON in the place of the value.
func (n Node) Replace(raw string) []byte { return n.splice(n.v.StartOffset, n.v.EndOffset, raw) }

// lead returns the white space that sets a value off from the one before: its
// line break and indentation if it starts a line.
func lead(extra hujson.Extra) string {
	before := string(extra)
	i := strings.LastIndexByte(before, '\n')
	if before == "" {
		return ""
	} else if i < 0 {
		return " "
	}
	indent := before[i+1:]
	indent = indent[:len(indent)-len(strings.TrimLeft(indent, " \t"))]
	if strings.HasSuffix(before[:i], "\r") {
		return "\r\n" + indent
	}
	return "\n" + indent
}

// separator returns what goes between two items, judged by those that are there.
func separator(items []Node) string {
	switch {
	case len(items) > 1:
		return "," + lead(items[1].v.BeforeExtra)
	case len(items) == 1 && strings.Contains(lead(items[0].v.BeforeExtra), "\n"):
		return "," + lead(items[0].v.BeforeExtra)
	}
	return ", "
}

// Insert puts raw values into an array before the element at index, or at its
// end, laid out like their neighbours.
func (n Node) Insert(index int, raws ...string) []byte {
	elements := n.Elements()
	between := separator(elements)
	joined := strings.Join(raws, between)
	switch {
	case len(elements) == 0:
		return n.splice(n.v.StartOffset+1, n.v.StartOffset+1, joined)
	case index == len(elements):
		end := elements[index-1].v.EndOffset
		return n.splice(end, end, between+joined)
	}
	start := elements[index].v.StartOffset
	return n.splice(start, start, joined+between)
}

// Remove takes the elements from first up to, but not including, last out of an array.
func (n Node) Remove(first, last int) []byte {
	elements := n.Elements()
	return n.cut(elements, elements, first, last)
}

// cut removes items, each of which runs from one of starts to one of ends.
func (n Node) cut(starts, ends []Node, first, last int) []byte {
	switch end := ends[last-1].v; {
	case last < len(starts):
		return n.splice(starts[first].v.StartOffset, starts[last].v.StartOffset, "")
	case first > 0:
		return n.splice(ends[first-1].v.EndOffset, end.EndOffset, "")
	case end.AfterExtra != nil: // a trailing comma
		return n.splice(starts[0].v.StartOffset, end.EndOffset+len(end.AfterExtra)+1, "")
	default:
		return n.splice(starts[0].v.StartOffset, end.EndOffset, "")
	}
}

func split(members []Member) (names, values []Node) {
	for _, m := range members {
		names, values = append(names, m.Name), append(values, m.Value)
	}
	return names, values
}

// Add puts a member into an object after the one named after, or else last.
func (n Node) Add(after, name, raw string) []byte {
	members, i := n.find(after)
	if len(members) == 0 {
		return n.splice(n.v.StartOffset+1, n.v.StartOffset+1, Quote(name)+": "+raw)
	}
	if i < 0 {
		i = len(members) - 1
	}
	names, _ := split(members)
	colon := ": "
	if len(members[i].Value.v.BeforeExtra) == 0 {
		colon = ":"
	}
	end := members[i].Value.v.EndOffset
	return n.splice(end, end, separator(names)+Quote(name)+colon+raw)
}

// Set replaces a member's value, or adds the member last.
func (n Node) Set(name, raw string) []byte {
	if value := n.Get(name); value.Exists() {
		return value.Replace(raw)
	}
	return n.Add("", name, raw)
}

// Delete takes a member out of an object, and with it any earlier one of that
// name, which would otherwise take its place.
func (n Node) Delete(name string) []byte {
	members, i := n.find(name)
	if i < 0 {
		return n.text
	}
	names, values := split(members)
	var kept []byte
	from, end := n.Span()
	for j, earlier := range names[:i] {
		if earlier.String() == name {
			kept, from = append(kept, n.text[from:earlier.v.StartOffset]...), names[j+1].v.StartOffset
		}
	}
	if kept != nil {
		once, _ := Parse(append(kept, n.text[from:end]...)) // whole members were cut
		return n.Replace(string(once.Delete(name)))
	}
	if i > 0 && !bytes.Contains(n.text[values[i-1].v.EndOffset:names[i].v.StartOffset], []byte("/")) {
		return n.splice(values[i-1].v.EndOffset, values[i].v.EndOffset, "")
	}
	return n.cut(names, values, i, i+1)
}

// WithoutComments returns the value as it is written, less its comments.
func (n Node) WithoutComments() string {
	clone := n.v.Clone()
	blank := func(extra *hujson.Extra) {
		if bytes.Contains(*extra, []byte("/")) {
			*extra = hujson.Extra(lead(*extra))
		}
	}
	for v := range clone.All() {
		blank(&v.BeforeExtra)
		blank(&v.AfterExtra)
		switch composite := v.Value.(type) {
		case *hujson.Object:
			blank(&composite.AfterExtra)
		case *hujson.Array:
			blank(&composite.AfterExtra)
		}
	}
	clone.BeforeExtra, clone.AfterExtra = nil, nil
	return clone.String()
}
