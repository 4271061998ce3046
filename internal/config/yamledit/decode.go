package yamledit

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

// maxValues bounds a document with its aliases expanded, which a few lines can make enormous.
const maxValues = 1 << 18

// decode sets the value of a node and of all below it. Aliases share their target's.
func (f *file) decode(n *node) error {
	if n.yaml.Kind == yaml.AliasNode {
		if n.target == nil || n.target.size == 0 {
			return fault(n.yaml, "this alias is inside the value that it stands for")
		}
		n.value, n.size, n.height = n.target.value, n.target.size, n.target.height
		return nil
	}
	size, height := 1, 0
	for _, c := range n.children {
		for _, part := range []*node{c.key, c.value} {
			if part == nil {
				continue
			}
			if err := f.decode(part); err != nil {
				return err
			}
			size, height = size+part.size, max(height, part.height+1)
			if size > maxValues {
				return fault(part.yaml, fmt.Sprintf("the file holds more than %d values once its aliases are expanded", maxValues))
			} else if height > jsonedit.MaxDepth {
				return fault(part.yaml, fmt.Sprintf("nested more than %d levels deep", jsonedit.MaxDepth))
			}
		}
	}
	n.size, n.height = size, height
	n.value = document.Value{Literal: f.literal(n)}
	switch tag := n.yaml.ShortTag(); {
	case n.yaml.Kind == yaml.MappingNode:
		n.value.Kind = document.Map
		return f.decodeMembers(n)
	case n.yaml.Kind == yaml.SequenceNode:
		n.value.Kind = document.List
		for _, c := range n.children {
			n.value.Items = append(n.value.Items, c.value.value)
		}
	case tag == "!!null":
		n.value.Kind = document.Null
	case tag == "!!bool":
		n.value.Kind, n.value.Text = document.Bool, strings.ToLower(n.yaml.Value)
	case tag == "!!int" || tag == "!!float" || tag == "!!timestamp":
		n.value.Kind, n.value.Text = document.Number, n.yaml.Value
	default:
		n.value.Kind, n.value.Text = document.String, n.yaml.Value
	}
	return nil
}

func (c child) isMerge() bool { return c.key != nil && c.key.yaml.ShortTag() == "!!merge" }

// merged returns the maps that a merge key brings in, the strongest first.
func (c child) merged() []*node {
	if c.value.yaml.Kind != yaml.SequenceNode {
		return []*node{c.value}
	}
	var maps []*node
	for _, item := range c.value.children {
		maps = append(maps, item.value)
	}
	return maps
}

// name returns a member's name. A key that is not a scalar goes by its text.
func (f *file) name(c child) string {
	if kind := c.key.value.Kind; kind == document.String {
		return c.key.value.Text
	}
	return f.text.Slice(c.key.open, c.key.End)
}

func (f *file) decodeMembers(n *node) error {
	taken := map[string]bool{}
	for _, c := range n.children {
		if !c.isMerge() && taken[f.name(c)] {
			return fault(c.key.yaml, "this key is already defined above")
		}
		taken[f.name(c)] = true
	}
	n.byName = make(map[string]int, len(n.children))
	for i, c := range n.children {
		if !c.isMerge() {
			n.byName[f.name(c)] = i + 1
			n.value.Members = append(n.value.Members, document.Member{Name: f.name(c), Value: c.value.value})
			continue
		}
		for _, source := range c.merged() {
			if source.value.Kind != document.Map {
				return fault(source.yaml, "only maps can be merged with <<")
			}
			for _, m := range source.value.Members {
				if !taken[m.Name] {
					taken[m.Name], n.value.Members = true, append(n.value.Members, m)
				}
			}
		}
	}
	return nil
}
