package jsonrpc

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A Node is a value and its offset in the text that it was read from.
type Node struct {
	gjson.Result
	At int
}

// Root returns the value in text, which is valid JSON.
func Root(text string) Node {
	trimmed := strings.TrimLeft(text, space)
	return Node{gjson.Parse(strings.TrimRight(trimmed, space)), len(text) - len(trimmed)}
}

// Members returns every member of an object that some parser would take for the
// given key: parsers differ on which duplicate counts, and some ignore letter case.
func (n Node) Members(key string) []Node {
	if !n.IsObject() {
		return nil
	}
	return n.children(func(name gjson.Result) bool { return strings.EqualFold(name.Str, key) })
}

// Elements returns the elements of a list, or nothing for another value.
func (n Node) Elements() []Node {
	if !n.IsArray() {
		return nil
	}
	return n.children(func(gjson.Result) bool { return true })
}

// Messages returns the messages of a batch, or else n itself.
func (n Node) Messages() []Node {
	if n.IsArray() {
		return n.Elements()
	}
	return []Node{n}
}

func (n Node) children(wanted func(key gjson.Result) bool) (all []Node) {
	n.Index = 0 // gjson counts a child's index from its parent's
	for key, v := range n.All() {
		if wanted(key) {
			all = append(all, Node{v, n.At + v.Index})
		}
	}
	return all
}

// A Cut is a range of bytes.
type Cut struct{ From, To int }

// Remove returns the cuts that take some elements, and a comma for each, out of a list.
func Remove(elements []Node, unwanted func(Node) bool) (cuts []Cut) {
	kept := false
	for i, e := range elements {
		switch {
		case !unwanted(e):
			kept = true
		case kept:
			cuts = append(cuts, Cut{elements[i-1].end(), e.end()})
		case i+1 < len(elements):
			cuts = append(cuts, Cut{e.At, elements[i+1].At})
		default:
			cuts = append(cuts, Cut{e.At, e.end()})
		}
	}
	return cuts
}

func (n Node) end() int { return n.At + len(n.Raw) }

// Without returns text without the given cuts, which are in order.
func Without(text string, cuts []Cut) []byte {
	out, from := make([]byte, 0, len(text)), 0
	for _, cut := range cuts {
		out, from = append(out, text[from:cut.From]...), cut.To
	}
	return append(out, text[from:]...)
}
