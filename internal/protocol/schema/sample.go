package schema

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"

	"sightglass/internal/protocol/jsonrpc"
)

// Bounds on a sample.
const (
	sampleSteps = 20_000
	sampleBytes = 1 << 20 // of its strings
	sampleDepth = 32
	sampleItems = 1000 // in one array or object
)

// Sample returns a JSON object that satisfies a tool's input schema, always the same one.
// It has the required properties only. Values come from const, default, examples and enum
// where those fit, and are otherwise made up: hosts on loopback or under .invalid, paths relative.
// For a schema that it cannot satisfy it returns its nearest try, and {} for no schema.
func Sample(document string) string {
	s := Read(document)
	if len(s.Nodes) == 0 {
		return "{}"
	}
	values, _ := newSampler(s).pick([]*Node{s.Nodes[0]}, "", 1)
	if len(values) == 0 || !is[object](values[0]) {
		return "{}"
	}
	return cmp.Or(string(jsonrpc.Encode(values[0])), "{}")
}

// A sampler proposes values, the most natural first, and lets the validator choose among them.
type sampler struct {
	*validator
	judge        *jsonschema.Resolved // of {"i": value}, for node i; nil if the schema is refused
	steps, bytes int                  // left
	open         []reading            // of the objects and arrays being built
}

func newSampler(s *Schema) *sampler {
	v, byIndex := newValidator(s), map[string]*jsonschema.Schema{}
	for _, n := range s.Nodes {
		byIndex[strconv.Itoa(n.index)] = &jsonschema.Schema{Ref: "#/$defs/" + strconv.Itoa(n.index)}
	}
	judge, _ := v.compileUnder(&jsonschema.Schema{Properties: byIndex}, false)
	return &sampler{validator: v, judge: judge, steps: sampleSteps, bytes: sampleBytes}
}

// fits reports whether no node certainly refuses the value.
func (s *sampler) fits(nodes []*Node, value any) bool {
	return s.judge == nil || !slices.ContainsFunc(nodes, func(n *Node) bool {
		sv := survey{validator: s.validator, steps: baseSteps}
		sv.visit(n, value, path{})
		s.steps -= (baseSteps - sv.steps + len(s.Nodes)) / 100
		return sv.blind == "" && s.judge.Validate(object{strconv.Itoa(n.index): value}) != nil
	})
}

// pick returns up to count different values that fit all the nodes, for a property of the given name.
// If none fits, it returns the first that it tried, if any, and false.
func (s *sampler) pick(nodes []*Node, name string, count int) (values []any, fit bool) {
	var first []any
	for r := range s.readings(nodes) {
		for value := range s.candidates(r, name, count) {
			if first == nil {
				first = []any{value}
			}
			if !holds(values, value) && s.fits(nodes, value) {
				values = append(values, value)
			}
			if s.steps--; len(values) == count || s.steps < 0 {
				break
			}
		}
		if len(values) == count {
			break
		}
	}
	if values == nil {
		return first, false
	}
	return values, true
}

func holds(values []any, value any) bool {
	return slices.ContainsFunc(values, func(v any) bool { return reflect.DeepEqual(v, value) })
}

// candidates yields what the schema itself suggests, and then made-up values: count or more, if it can.
func (s *sampler) candidates(r reading, name string, count int) iter.Seq[any] {
	return func(yield func(any) bool) {
		suggested := slices.Concat(r.all("const"), r.all("default"), r.elements("examples"), r.all("example"), r.elements("enum"))
		for _, value := range suggested {
			if value != nil && !redacted(value) && !yield(value) {
				return
			}
		}
		types := r.types()
		if len(s.open) == 0 {
			types = []string{"object"}
		} else if r.all("const") != nil || r.all("enum") != nil {
			types = []string{"null"}
		}
		for _, kind := range types {
			for value := range s.madeUp(kind, r, name, count) {
				if !yield(value) {
					return
				}
			}
		}
	}
}

func (s *sampler) madeUp(kind string, r reading, name string, count int) iter.Seq[any] {
	var values []any
	switch kind {
	case "string":
		return s.strings(r, name, count)
	case "integer", "number":
		return numbers(r, name, kind == "integer", count)
	case "boolean":
		values = []any{false, true}
	case "null":
		values = []any{nil}
	default:
		// A reading inside itself is recursion, which ends where the schema offers something else.
		if len(s.open) == sampleDepth || slices.ContainsFunc(s.open, func(o reading) bool { return slices.Equal(o, r) }) {
			break
		}
		s.open = append(s.open, r)
		if kind == "array" {
			values = s.arrays(r, name, count)
		} else {
			values = s.objects(r, count)
		}
		s.open = s.open[:len(s.open)-1]
	}
	return slices.Values(values)
}
