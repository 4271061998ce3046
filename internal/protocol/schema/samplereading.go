package schema

import (
	"iter"
	"slices"
)

// A reading is one way to satisfy some nodes: all the nodes that then apply
// to the value, with references followed and a branch taken at each choice.
type reading []*Node

func (s *sampler) readings(nodes []*Node) iter.Seq[reading] {
	return func(yield func(reading) bool) { s.read(nil, nodes, nil, yield) }
}

// read adds the pending nodes to r, and then each branch of the first choice in turn.
func (s *sampler) read(r reading, pending []*Node, choices [][][]*Node, yield func(reading) bool) bool {
	r, pending, choices = slices.Clip(r), slices.Clip(pending), slices.Clip(choices)
	for ; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if s.steps--; s.steps < 0 {
			return false
		}
		if n.value == false {
			return true
		}
		if slices.Contains(r, n) {
			continue
		}
		r, choices = append(r, n), append(choices, n.choices()...)
		if n.target != nil {
			pending = append(pending, n.target)
		}
		pending = append(pending, n.children["allOf"]...)
	}
	if len(choices) == 0 {
		return yield(r)
	}
	for _, branch := range choices[0] {
		if !s.read(r, branch, choices[1:], yield) {
			return false
		}
	}
	return true
}

// choices returns the branches of each choice that the node offers. A branch that is only null comes last.
func (n *Node) choices() (all [][][]*Node) {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var branches, nulls [][]*Node
		for _, child := range n.children[keyword] {
			if child.Keywords["type"] == "null" {
				nulls = append(nulls, []*Node{child})
			} else {
				branches = append(branches, []*Node{child})
			}
		}
		if branches = append(branches, nulls...); branches != nil {
			all = append(all, branches)
		}
	}
	if n.Has("if") {
		all = append(all, [][]*Node{n.children["else"], slices.Concat(n.children["if"], n.children["then"])})
	}
	return all
}

// all returns each value that a keyword has.
func (r reading) all(keyword string) (values []any) {
	for _, n := range r {
		if value, ok := n.Keywords[keyword]; ok {
			values = append(values, value)
		}
	}
	return values
}

// elements returns what is in each list that a keyword has.
func (r reading) elements(keyword string) (values []any) {
	for _, list := range only[[]any](r.all(keyword)) {
		values = append(values, list...)
	}
	return values
}

func (r reading) children(keyword string) (nodes []*Node) {
	for _, n := range r {
		nodes = append(nodes, n.children[keyword]...)
	}
	return nodes
}

// size returns the tightest of the limits minWhat and maxWhat, and neither above ceiling.
func (r reading) size(what string, ceiling int) (least, most int) {
	top := float64(ceiling)
	return int(min(top, slices.Max(append(only[float64](r.all("min"+what)), 0)))),
		int(max(0, slices.Min(append(only[float64](r.all("max"+what)), top))))
}

// types returns the types that the reading allows, the likeliest first.
func (r reading) types() []string {
	var types []string
	for _, hint := range [][]string{
		{"object", "properties", "required", "additionalProperties", "minProperties"},
		{"array", "items", "prefixItems", "contains", "minItems"},
		{"number", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	} {
		if slices.ContainsFunc(hint[1:], func(keyword string) bool { return r.all(keyword) != nil }) {
			types = append(types, hint[0])
		}
	}
	for _, name := range []string{"string", "number", "integer", "boolean", "object", "array", "null"} {
		if !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	return slices.DeleteFunc(types, func(name string) bool {
		return slices.ContainsFunc(r, func(n *Node) bool {
			named := n.Has("type") && typeNames.unmet(n.Keywords["type"]) == ""
			return named && !n.Is(name) && (name != "integer" || !n.Is("number"))
		})
	})
}

func only[T any](values []any) (typed []T) {
	for _, value := range values {
		if v, ok := value.(T); ok {
			typed = append(typed, v)
		}
	}
	return typed
}
