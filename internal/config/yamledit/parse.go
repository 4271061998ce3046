// Package yamledit reads YAML, and edits it by splicing bytes, so that everything
// outside an edit stays as it was written.
package yamledit

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/yamlversion"
	"sightglass/internal/config/document"
	"sightglass/internal/config/splice"
)

// Parse is the document.Parser for YAML.
func Parse(text []byte) (document.Document, error) {
	return splice.Open(text, func(text splice.Text) (splice.Editor, error) { return parse(text) })
}

type file struct {
	text  splice.Text
	line  func(at int) int
	tree  *node // nil if the text holds no document
	nodes map[*yaml.Node]*node
	// lost is set if the text is not where the tree says, and so cannot be edited.
	lost bool
	// step and listStep are how far this file indents a map and a list under a key.
	step, listStep int
}

// A node is a value and its place in the text. Its span leaves out a leading anchor.
type node struct {
	splice.Span
	yaml     *yaml.Node
	parent   *node
	slot     int  // just after the colon, dash or anchor that introduces it
	open     int  // where its content starts, after any tag
	indent   int  // the column of the keys or dashes of the innermost block that holds it
	inFlow   bool // whether it is inside brackets
	children []child
	byName   map[string]int // a map's own children, counted from 1
	target   *node          // what an alias stands for
	shared   bool           // whether an alias stands for it

	value        document.Value
	size, height int // with aliases expanded; 0 until it is decoded
}

// A child is an item of a list, or a member of a map.
type child struct {
	splice.Span       // from the dash or key to the end of the value
	key         *node // nil in a list
	value       *node
}

func parse(text splice.Text) (*file, error) {
	f := &file{text: text, line: text.LineFinder(), nodes: map[*yaml.Node]*node{}, step: -1, listStep: -1}
	start := prologue(text)
	decoder := yaml.NewDecoder(bytes.NewReader(yamlversion.Blank([]byte(text))))
	for {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF):
			return f, nil
		case err != nil:
			return nil, explain(text, decoder, err)
		case f.tree != nil && !isEmpty(doc.Content[0]):
			return nil, fault(&doc, "a second document starts here, and clients read a file with only one")
		case f.tree == nil:
			f.tree = f.locate(doc.Content[0], nil, start, 0)
			if err := f.decode(f.tree); err != nil {
				return nil, err
			}
		}
	}
}

// prologue returns where the directives and the start marker end.
func prologue(text splice.Text) int {
	at := text.Token(0)
	for text.At(at) == '%' {
		at = text.Token(text.LineEnd(at))
	}
	if strings.HasPrefix(text.Slice(at, len(text)), "---") && text.At(at+3) <= ' ' {
		return at + 3
	}
	return 0
}

// isEmpty reports whether a value is the null that is written as nothing.
func isEmpty(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
}

// isBlock reports whether a value is a map or a list that is laid out by indentation.
func (n *node) isBlock() bool { return len(n.children) > 0 && n.yaml.Style&yaml.FlowStyle == 0 }

func (f *file) Root() document.Value {
	if f.tree == nil || isEmpty(f.tree.yaml) {
		return document.Value{}
	}
	return f.tree.value
}
