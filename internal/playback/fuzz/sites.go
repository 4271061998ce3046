package fuzz

import (
	"cmp"
	"slices"

	"sightglass/internal/config/jsonedit"
)

// Bounds on the sites of one call.
const (
	maxSites = 1000
	maxAdded = 4 // levels of fields that the recording left out, since a schema may be recursive
)

// A site is a value that can be mutated.
type site struct {
	at       path
	value    jsonedit.Node
	shape    shape
	required bool
	// setup adds the value, or what holds it, where the recording left that out.
	setup []edit
	added bool // the value itself is what setup adds last
}

// sitesOf returns the arguments and the values in them, outermost first, with the declared fields
// that they lack. Of a list it takes the first and the last element.
func sitesOf(arguments string, s shape) []site {
	sites := []site{{value: parse(cmp.Or(arguments, "{}")), shape: s}}
	if arguments == "" {
		sites[0].setup = []edit{{nil, "{}"}}
	}
	for i := 0; i < len(sites) && len(sites) < maxSites; i++ {
		outer := sites[i]
		visit := func(step any, value jsonedit.Node) {
			inner := site{at: outer.at.to(step), value: value, shape: outer.shape.under(step), setup: outer.setup}
			if name, ok := step.(string); ok {
				inner.required = outer.shape.requires(name)
			}
			if inner.added = !value.Exists(); inner.added {
				if len(outer.setup) >= maxAdded {
					return
				}
				plain := inner.shape.plain(2)
				inner.value, inner.setup = parse(plain), append(slices.Clip(outer.setup), edit{inner.at, plain})
			}
			sites = append(sites, inner)
		}
		switch elements := outer.value.Elements(); {
		case outer.value.IsObject():
			for _, m := range outer.value.Members() {
				visit(m.Name.String(), m.Value)
			}
			for _, name := range outer.shape.properties() {
				if !outer.value.Get(name).Exists() && !pointsAtSomething(name) {
					visit(name, jsonedit.Node{})
				}
			}
		case len(elements) > 0:
			visit(0, elements[0])
			if last := len(elements) - 1; last > 0 {
				visit(last, elements[last])
			}
		case outer.value.IsArray() && !pointsAtSomething(outer.at.name()):
			visit(0, jsonedit.Node{})
		}
	}
	return sites
}

// kind returns the JSON type of the site's value. For null it is the type that the schema offers.
func (s site) kind() string {
	raw := s.value.Raw()
	if s.value.IsNull() {
		raw = s.shape.plain(0)
	}
	switch raw[0] {
	case '"':
		return "string"
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	}
	return "number"
}

// text returns the value if it is a string.
func (s site) text() string {
	if s.value.IsString() {
		return s.value.String()
	}
	return ""
}
