// Package tomledit reads TOML, and edits it by splicing bytes, so that everything
// outside an edit stays as it was written.
package tomledit

import (
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
	"sightglass/internal/config/splice"
)

// Parse is the document.Parser for TOML.
func Parse(text []byte) (document.Document, error) {
	return splice.Open(text, func(text splice.Text) (splice.Editor, error) { return parse(text) })
}

// A file holds a text both as the tree that it means and as the bodies in which it is written.
type file struct {
	text   splice.Text
	line   func(at int) int
	tree   *node
	root   document.Value
	bodies []*body // in the order in which they start; the first is the part above all headers
}

// A node is a value. Its span is empty if it is made by headers or dotted keys.
type node struct {
	splice.Span
	kind    document.Kind
	text    string
	items   []*node
	names   []string
	members map[string]*node
	bodies  []*body // those with a header or a key that leads through it, in order
}

// A body is a run of pairs: those under one header, or in one inline table.
type body struct {
	splice.Span // the header, or the whole inline table
	path        document.Path
	inline      bool
	pairs       []pair
}

// A pair is a key, which may be dotted, and its value.
type pair struct {
	splice.Span
	path  document.Path // from the root
	keys  []splice.Span
	value int // where the value starts
}

func parse(text splice.Text) (*file, error) {
	f := &file{text: text, line: text.LineFinder(), tree: &node{kind: document.Map}, bodies: []*body{{}}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	section, table := f.bodies[0], f.tree
	for parser.NextExpression() {
		var err error
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			err = f.readPair(e, section, table)
		} else {
			section, table, err = f.readHeader(e)
		}
		if err != nil {
			return nil, err
		}
	}
	// The decoder knows the rules that the parser leaves out, such as that no key is set twice.
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		return nil, explain(text, err)
	}
	if len(f.tree.names) > 0 {
		f.root = f.decode(f.tree)
	}
	return f, nil
}

func span(r unstable.Range) splice.Span {
	return splice.Span{Start: int(r.Offset), End: int(r.Offset + r.Length)}
}

// member returns the named member, which it makes as a table if there is none.
func (n *node) member(name string) *node {
	if n.members[name] == nil {
		if n.members == nil {
			n.members = map[string]*node{}
		}
		n.names, n.members[name] = append(n.names, name), &node{kind: document.Map}
	}
	return n.members[name]
}

// writtenIn notes a body, and returns the node.
func (n *node) writtenIn(b *body) *node {
	if len(n.bodies) == 0 || n.bodies[len(n.bodies)-1] != b {
		n.bodies = append(n.bodies, b)
	}
	return n
}

func (f *file) checkDepth(path document.Path, at int) error {
	if len(path) > jsonedit.MaxDepth {
		return f.text.Fault(at, fmt.Sprintf("nested more than %d levels deep", jsonedit.MaxDepth))
	}
	return nil
}

func (f *file) readHeader(e *unstable.Node) (*body, *node, error) {
	b, table := &body{}, f.tree
	for keys := e.Key(); keys.Next(); {
		key := span(keys.Node().Raw)
		if len(b.path) == 0 {
			b.Start = f.text.Skip(f.text.LineStart(key.Start), " \t")
		}
		name := string(keys.Node().Data)
		b.End, b.path, table = f.text.Skip(f.text.Skip(key.End, " \t"), "]"), append(b.path, name), table.member(name).writtenIn(b)
		if e.Kind == unstable.ArrayTable && keys.IsLast() {
			table.kind, table.items = document.List, append(table.items, &node{kind: document.Map})
		}
		if last := len(table.items) - 1; last >= 0 {
			b.path, table = append(b.path, last), table.items[last].writtenIn(b)
		}
		if err := f.checkDepth(b.path, key.Start); err != nil {
			return nil, nil, err
		}
	}
	f.bodies = append(f.bodies, b)
	return b, table, nil
}

func (f *file) readPair(e *unstable.Node, b *body, n *node) error {
	p := pair{Span: span(e.Raw), path: slices.Clone(b.path)}
	for keys := e.Key(); keys.Next(); {
		name := string(keys.Node().Data)
		p.path, p.keys, n = append(p.path, name), append(p.keys, span(keys.Node().Raw)), n.member(name).writtenIn(b)
	}
	p.value = f.text.Skip(p.keys[len(p.keys)-1].End, " \t=")
	b.pairs = append(b.pairs, p)
	return f.readValue(e.Value(), n, p.path, p.value)
}

// readValue fills in n. The parser gives no range for an array or an inline table,
// so their ends are found from those of their items.
func (f *file) readValue(e *unstable.Node, n *node, path document.Path, start int) error {
	if err := f.checkDepth(path, start); err != nil {
		return err
	}
	n.Start = start
	next := f.text.Token(start + 1)
	switch e.Kind {
	case unstable.Array:
		n.kind = document.List
		for items := e.Children(); items.Next(); {
			item := &node{}
			if err := f.readValue(items.Node(), item, path.To(len(n.items)), next); err != nil {
				return err
			}
			n.items, next = append(n.items, item), f.pastComma(item.End)
		}
		n.End = next + 1
	case unstable.InlineTable:
		b := &body{path: path, inline: true}
		f.bodies = append(f.bodies, b)
		for pairs := e.Children(); pairs.Next(); {
			if err := f.readPair(pairs.Node(), b, n); err != nil {
				return err
			}
			next = f.pastComma(span(pairs.Node().Raw).End)
		}
		n.kind, n.End = document.Map, next+1
		b.Span = n.Span
	case unstable.String:
		n.kind, n.text, n.End = document.String, string(e.Data), span(e.Raw).End
	case unstable.Bool:
		n.kind, n.text, n.End = document.Bool, string(e.Data), start+len(e.Data)
	default:
		n.kind, n.text, n.End = document.Number, string(e.Data), start+len(e.Data)
	}
	return nil
}

func (f *file) pastComma(i int) int {
	if i = f.text.Token(i); f.text.At(i) == ',' {
		return f.text.Token(i + 1)
	}
	return i
}

func (f *file) decode(n *node) document.Value {
	v := document.Value{Kind: n.kind, Text: n.text, Literal: f.text.Slice(n.Start, n.End)}
	for _, item := range n.items {
		v.Items = append(v.Items, f.decode(item))
	}
	for _, name := range n.names {
		v.Members = append(v.Members, document.Member{Name: name, Value: f.decode(n.members[name])})
	}
	return v
}
