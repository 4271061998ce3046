package snapshot

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/yamlversion"
	"sightglass/internal/formats/yamljson"
)

// retyped is spliced for a text with flow style or anchors where it changes.
// It keeps comments, styles and the anchors that stay, but not the spacing.
func retyped(text []byte, was, is *File) []byte {
	var document yaml.Node
	if yaml.Unmarshal(yamlversion.Blank(text), &document) != nil {
		return nil
	}
	editTree(document.Content[0], was, is, setMembers)
	inlineOrphans(&document, map[*yaml.Node]bool{})
	out := yamljson.Bytes(&document)
	if bytes.Contains(text, []byte("\r\n")) {
		out = []byte(strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(string(out)))
	}
	return out
}

// setMembers is an edit.
func setMembers(n *yaml.Node, was, is mapping) {
	if n.Kind == yaml.AliasNode {
		*n = copyOf(n.Alias)
	}
	for _, c := range changes(was, is) {
		var fresh []*yaml.Node
		if document := new(yaml.Node); len(c.now) > 0 && yaml.Unmarshal(c.now.bytes(0), document) == nil {
			fresh = document.Content[0].Content
		}
		switch own := member(n, c.key); {
		case own == nil:
			n.Content = append(n.Content, fresh...)
		case fresh == nil:
			n.Content = slices.DeleteFunc(n.Content, func(each *yaml.Node) bool { return each == own[0] || each == own[1] })
		default:
			fresh[1].Style |= own[1].Style & yaml.FlowStyle
			fresh[1].LineComment, own[1] = own[1].LineComment, fresh[1]
		}
	}
}

// inlineOrphans writes out each alias whose anchor is no longer before it.
func inlineOrphans(n *yaml.Node, seen map[*yaml.Node]bool) {
	if n.Kind == yaml.AliasNode && !seen[n.Alias] {
		*n = copyOf(n.Alias)
	}
	if n.Anchor != "" {
		seen[n] = true
	}
	for _, child := range n.Content {
		inlineOrphans(child, seen)
	}
}

func copyOf(n *yaml.Node) yaml.Node {
	return yaml.Node{Kind: n.Kind, Style: n.Style, Tag: n.Tag, Value: n.Value, Content: slices.Clone(n.Content)}
}

// encodedLike returns UTF-8 text in the encoding that a file's first bytes announce.
func encodedLike(file, text []byte) []byte {
	const mark = "\uFEFF"
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(file, []byte(mark)):
		return append([]byte(mark), text...)
	case bytes.HasPrefix(file, []byte{0xFE, 0xFF}):
		order = unicode.BigEndian
	case !bytes.HasPrefix(file, []byte{0xFF, 0xFE}):
		return text
	}
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text) // it replaces what it cannot encode
	return encoded
}
