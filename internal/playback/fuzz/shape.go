package fuzz

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"sightglass/internal/config/jsonedit"
	"sightglass/internal/protocol/schema"
)

// maxShapeNodes bounds a shape, whatever its references and choices.
const maxShapeNodes = 32

// A shape is the subschemas that may apply to one value. It only guides mutations:
// whether a value is valid is for the schema to say. The zero shape knows nothing.
type shape struct {
	of    *schema.Schema
	nodes []*schema.Node
}

func shapeOf(s *schema.Schema) shape {
	if s == nil || len(s.Nodes) == 0 {
		return shape{}
	}
	return shape{of: s}.with(s.Nodes[0])
}

// with adds nodes, and those that they refer to or offer as choices.
func (s shape) with(nodes ...*schema.Node) shape {
	for _, n := range nodes {
		if slices.Contains(s.nodes, n) || len(s.nodes) == maxShapeNodes {
			continue
		}
		s.nodes = append(s.nodes, n)
		ref, _ := n.Keywords["$ref"].(string)
		if pointer, local := strings.CutPrefix(ref, "#"); local {
			if i := slices.IndexFunc(s.of.Nodes, func(m *schema.Node) bool { return m.Pointer == pointer }); i >= 0 {
				s = s.with(s.of.Nodes[i])
			}
		}
		s = s.with(slices.Concat(n.Children("allOf"), n.Children("anyOf"), n.Children("oneOf"))...)
	}
	return s
}

func (s shape) children(keyword string) (all []*schema.Node) {
	for _, n := range s.nodes {
		all = append(all, n.Children(keyword)...)
	}
	return all
}

// under returns the shape of a member or an element.
func (s shape) under(step any) shape {
	var nodes []*schema.Node
	switch step := step.(type) {
	case string:
		nodes = slices.DeleteFunc(s.children("properties"), func(n *schema.Node) bool { return n.Name != step })
		if len(nodes) == 0 {
			nodes = s.children("additionalProperties")
		}
	case int:
		if tuple := s.children("prefixItems"); step < len(tuple) {
			nodes = tuple[step : step+1]
		} else {
			nodes = s.children("items")
		}
	}
	return shape{of: s.of}.with(nodes...)
}

func (s shape) at(p path) shape {
	for _, step := range p {
		s = s.under(step)
	}
	return s
}

// properties returns the declared members' names, sorted.
func (s shape) properties() (names []string) {
	for _, n := range s.children("properties") {
		names = append(names, n.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s shape) requires(name string) bool {
	return slices.ContainsFunc(s.nodes, func(n *schema.Node) bool {
		required, _ := n.Keywords["required"].([]any)
		return slices.Contains(required, any(name))
	})
}

func (s shape) is(kind string) bool {
	return slices.ContainsFunc(s.nodes, func(n *schema.Node) bool { return n.Is(kind) })
}

func (s shape) keyword(name string) any {
	for _, n := range s.nodes {
		if value := n.Keywords[name]; value != nil {
			return value
		}
	}
	return nil
}

func (s shape) number(name string) (float64, bool) {
	n, ok := s.keyword(name).(float64)
	return n, ok
}

// size returns a keyword that counts characters or elements, unless it is too large to build.
func (s shape) size(name string) (int, bool) {
	n, ok := s.number(name)
	return int(n), ok && n >= 0 && n <= longest
}

// choices returns the JSON of the values in enum or const.
func (s shape) choices() (all []string) {
	for _, n := range s.nodes {
		values, _ := n.Keywords["enum"].([]any)
		if n.Has("const") {
			values = []any{n.Keywords["const"]}
		}
		for _, value := range values {
			all = append(all, encode(value))
		}
	}
	return all
}

// plain returns an unremarkable value of the shape, for a field that the recording left out.
// Text is never the schema's default or example, which could name a host or a file.
func (s shape) plain(depth int) string {
	if choices := s.choices(); len(choices) > 0 {
		return choices[0]
	}
	switch {
	case s.is("boolean"):
		return "false"
	case s.is("integer"), s.is("number"):
		n := 1.0
		if least, ok := s.number("minimum"); ok {
			n = max(n, math.Ceil(least))
		}
		if most, ok := s.number("maximum"); ok {
			n = min(n, most)
		}
		return encode(n)
	case s.is("array"):
		return "[]"
	case s.is("object"), len(s.properties()) > 0:
		var members []string
		for _, name := range s.properties() {
			if s.requires(name) && depth > 0 {
				members = append(members, jsonedit.Quote(name)+":"+s.under(name).plain(depth-1))
			}
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	least, _ := s.size("minLength")
	return jsonedit.Quote(filler(max(least, 1)))
}

func encode(value any) string {
	text, _ := json.Marshal(value) // it was decoded from JSON, or is a finite number
	return string(text)
}
