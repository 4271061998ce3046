package schema

import (
	"encoding/json"
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"

	"sightglass/internal/redact"
)

// maxProgram bounds the instructions that all of a schema's patterns compile to.
const maxProgram = 100_000

// A limitation is a keyword that the library would refuse or misjudge, and so does not get.
type limitation struct {
	keyword string
	why     Unjudged
}

// A validator is what Validate keeps between calls.
type validator struct {
	*Schema
	limitations  [][]limitation // by node
	programs     map[string]int // the size of each pattern that compiles
	patterns     map[string]*regexp.Regexp
	program      int  // their total
	unevaluated  bool // some node depends on what its neighbours evaluated
	compiled     map[bool]*jsonschema.Resolved
	quick        *quickNode // the root; nil if the quick check cannot be used
	spacePattern bool       // some pattern has \s
}

func newValidator(s *Schema) *validator {
	v := &validator{Schema: s, programs: map[string]int{}, patterns: map[string]*regexp.Regexp{}, compiled: map[bool]*jsonschema.Resolved{}}
	for _, n := range s.Nodes {
		v.limitations = append(v.limitations, v.limitationsOf(n))
		v.unevaluated = v.unevaluated || n.Has("unevaluatedProperties") || n.Has("unevaluatedItems")
	}
	v.compileQuick()
	return v
}

func (v *validator) limitationsOf(n *Node) (found []limitation) {
	const foreignPattern = "the schema has a pattern that Sightglass's regular expression engine does not support"
	for keyword, value := range n.Keywords {
		why := Unjudged("")
		switch form := v.draft.formOf(keyword); {
		case keyword == "$dynamicRef", keyword == "$ref" && n.target == nil:
			why = "the schema has a reference that Sightglass does not follow"
		case !constrains(keyword, form):
		case form.unmet(value) != "", form > dependencyMap && redacted(value):
			why = "part of the schema was redacted"
		case keyword == "pattern" && !v.admit(value.(string)):
			why = foreignPattern
		case keyword == "multipleOf" && value != math.Trunc(value.(float64)):
			why = "multipleOf is a fraction, which cannot be checked exactly"
		case form == count && value.(float64) > math.MaxInt32:
			why = "the schema has a limit that is too large to compare"
		}
		for _, child := range n.children[keyword] {
			if keyword == "patternProperties" && !v.admit(child.Name) {
				why = foreignPattern
			} else if keyword == "properties" && redacted(child.Name) {
				why = "part of the schema was redacted"
			}
		}
		if why != "" {
			found = append(found, limitation{keyword, why})
		}
	}
	return found
}

// constrains reports whether a keyword can by itself make a value invalid.
func constrains(keyword string, f form) bool {
	switch keyword {
	case "pattern", "uniqueItems":
		return true
	case "$defs", "definitions", "contentSchema", "examples":
		return false
	}
	return f != unknown && f != text && f != flag
}

// admit reports whether a pattern compiles, within what is left of maxProgram.
func (v *validator) admit(pattern string) bool {
	const longest = 4096
	if len(pattern) > longest || v.program > maxProgram {
		return false
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return false
	}
	v.programs[pattern] = programSize(parsed)
	if v.program += v.programs[pattern]; v.program > maxProgram {
		return false
	}
	v.patterns[pattern], err = regexp.Compile(pattern)
	return err == nil
}

func programSize(re *syntax.Regexp) int {
	size := 1 + len(re.Rune)/2
	for _, sub := range re.Sub {
		size += programSize(sub)
	}
	return min(size*max(re.Min, re.Max, 1), maxProgram+1)
}

// compile gives the library a flat copy of the schema, in which node i is $defs/i.
// The careful copy is slower: it lets a redacted value stand for any, and takes
// properties in order, so that it always reports the same mismatch.
func (v *validator) compile(careful bool) (*jsonschema.Resolved, error) {
	if resolved := v.compiled[careful]; resolved != nil {
		return resolved, nil
	}
	resolved, err := v.compileUnder(&jsonschema.Schema{Ref: "#/$defs/0"}, careful)
	v.compiled[careful] = resolved
	return resolved, err
}

func (v *validator) compileUnder(root *jsonschema.Schema, careful bool) (*jsonschema.Resolved, error) {
	root.Defs = map[string]*jsonschema.Schema{}
	if v.draft == draft7 {
		root.Schema = "http://json-schema.org/draft-07/schema#"
	}
	for _, n := range v.Nodes {
		flat := new(jsonschema.Schema)
		encoded, err := json.Marshal(v.flatten(n, careful))
		if err == nil {
			err = flat.UnmarshalJSON(encoded)
		}
		if err != nil {
			return nil, err
		}
		root.Defs[strconv.Itoa(n.index)] = flat
	}
	return root.Resolve(nil)
}

type object = map[string]any

func (v *validator) flatten(n *Node, careful bool) any {
	if n.Keywords == nil {
		return n.value
	}
	link := func(to *Node) any { return object{"$ref": "#/$defs/" + strconv.Itoa(to.index)} }
	if careful {
		plain := link
		link = func(to *Node) any { return object{"if": object{"const": redact.Marker}, "else": plain(to)} }
	}
	flat := object{}
	for keyword, value := range n.Keywords {
		if constrains(keyword, v.draft.formOf(keyword)) {
			flat[keyword] = linked(value, n.children[keyword], v.draft.formOf(keyword), link)
		}
	}
	if n.Keywords["additionalProperties"] == false {
		flat["additionalProperties"] = false // the library then names the properties
	}
	for _, l := range v.limitations[n.index] {
		delete(flat, l.keyword)
	}
	if properties, ok := flat["properties"].(object); ok && careful && len(properties) > 0 {
		inOrder, _ := flat["allOf"].([]any)
		for _, child := range n.children["properties"] {
			inOrder = append(inOrder, object{"properties": object{child.Name: properties[child.Name]}})
			properties[child.Name] = true
		}
		flat["allOf"] = inOrder
	}
	if n.Has("$ref") && v.draft == draft7 {
		clear(flat) // this draft ignores all that is beside a $ref
	}
	if n.target != nil {
		flat["$ref"] = "#/$defs/" + strconv.Itoa(n.target.index)
	}
	return flat
}

// linked returns a keyword's value with a link in the place of each subschema.
func linked(value any, children []*Node, f form, link func(*Node) any) any {
	switch members, _ := value.(object); {
	case len(children) == 0:
		return value
	case is[[]any](value):
		var links []any
		for _, child := range children {
			links = append(links, link(child))
		}
		return links
	case f == schemaMap, f == dependencyMap:
		links := object{}
		for name, member := range members {
			links[name] = member
		}
		for _, child := range children {
			links[child.Name] = link(child)
		}
		return links
	}
	return link(children[0])
}
