package schema

import (
	"maps"
	"slices"
	"strconv"
)

// objects returns an object with only what is required, then variations on it.
func (s *sampler) objects(r reading, count int) []any {
	base := object{}
	for _, name := range only[string](r.elements("required")) {
		if !s.set(base, r, name) {
			return nil
		}
	}
	least, _ := r.size("Properties", sampleItems)
	var optional []string
	if len(base) < least || count > 1 || r.children("oneOf") != nil || r.children("not") != nil {
		optional = s.names(r, least+count)
	}
	for _, name := range optional {
		if more := maps.Clone(base); len(base) < least && s.set(more, r, name) {
			base = more
		}
	}
	values := []any{base}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(base)), optional) {
		if _, has := base[name]; has && count == 1 || len(values) > count+8 {
			continue
		}
		others, _ := s.pick(s.property(r, name), name, count)
		for _, other := range others {
			varied := maps.Clone(base)
			varied[name] = other
			values = append(values, varied)
		}
	}
	return values
}

// set gives an object a property, and those that it depends on. It reports whether they all have a value.
func (s *sampler) set(o object, r reading, name string) bool {
	if _, has := o[name]; has {
		return true
	}
	values, _ := s.pick(s.property(r, name), name, 1)
	if values == nil {
		return false
	}
	o[name] = values[0]
	for _, byName := range only[object](slices.Concat(r.all("dependentRequired"), r.all("dependencies"), r.all("dependentSchemas"))) {
		needed, _ := byName[name].([]any)
		if dependent, ok := byName[name].(object); ok {
			needed, _ = dependent["required"].([]any)
		}
		for _, other := range only[string](needed) {
			if !s.set(o, r, other) {
				return false
			}
		}
	}
	return true
}

// property returns the nodes that apply to a property.
func (s *sampler) property(r reading, name string) (nodes []*Node) {
	for _, n := range r {
		before := len(nodes)
		if child := s.byPointer[n.Pointer+"/properties/"+escape(name)]; child != nil {
			nodes = append(nodes, child)
		}
		for _, child := range n.children["patternProperties"] {
			if pattern := s.patterns[child.Name]; pattern != nil && pattern.MatchString(name) {
				nodes = append(nodes, child)
			}
		}
		if len(nodes) == before {
			nodes = append(nodes, n.children["additionalProperties"]...)
		}
	}
	return nodes
}

// names returns the declared properties, and then some made-up ones.
func (s *sampler) names(r reading, count int) (names []string) {
	for _, child := range r.children("properties") {
		names = append(names, child.Name)
	}
	for _, child := range r.children("patternProperties") {
		for stretch := range count {
			names = append(names, matching(child.Name, stretch+1, 0))
		}
	}
	madeUp, _ := s.pick(r.children("propertyNames"), "", count)
	return append(names, only[string](madeUp)...)
}

// arrays returns arrays that have an element, which makes for a more telling call, and then the empty one.
func (s *sampler) arrays(r reading, name string, count int) (values []any) {
	least, most := r.size("Items", sampleItems)
	contained, _ := r.size("Contains", sampleItems)
	prefix := 0
	for _, n := range r {
		prefix = max(prefix, len(n.tuple()))
	}
	if r.children("contains") != nil {
		contained = max(contained, 1)
	}
	length := min(max(least, prefix+contained, 1), most)
	for variant := range count {
		list := []any{}
		for i := range length {
			nodes, nth, taken := r.element(i), 0, []any(nil)
			if i >= length-contained {
				nodes = append(nodes, r.children("contains")...)
			}
			if i == 0 {
				nth = variant
			} else if slices.Contains(r.all("uniqueItems"), true) {
				taken = list
			}
			elements, fit := s.pick(nodes, name, nth+len(taken)+1)
			elements = slices.DeleteFunc(elements, func(e any) bool { return holds(taken, e) })
			if len(elements) <= nth || !fit && i >= max(least, 1) {
				break
			}
			list = append(list, elements[nth])
		}
		if len(list) >= least {
			values = append(values, list)
		}
	}
	if least == 0 {
		values = append(values, []any{})
	}
	return values
}

// tuple returns the schemas of an array's first elements, in either draft's spelling.
func (n *Node) tuple() []*Node {
	if is[[]any](n.Keywords["items"]) {
		return n.children["items"]
	}
	return n.children["prefixItems"]
}

// element returns the nodes that apply to an array's element.
func (r reading) element(i int) (nodes []*Node) {
	for _, n := range r {
		switch at := slices.IndexFunc(n.tuple(), func(c *Node) bool { return c.Name == strconv.Itoa(i) }); {
		case at >= 0:
			nodes = append(nodes, n.tuple()[at])
		case is[[]any](n.Keywords["items"]):
			nodes = append(nodes, n.children["additionalItems"]...)
		default:
			nodes = append(nodes, n.children["items"]...)
		}
	}
	return nodes
}
