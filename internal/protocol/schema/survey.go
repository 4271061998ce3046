package schema

import (
	"math"
	"strings"
	"unicode"
)

// Bounds on one validation. The library cannot be interrupted, so they are applied beforehand.
const (
	baseSteps    = 100_000
	stepsPerByte = 4 // of the value
	maxStack     = 300
)

const errTooCostly = Unjudged("the schema is cyclic, or would take too long to apply")

// A survey goes everywhere that the library might go with a value. It counts the
// work, and notes the limitations that the value meets.
type survey struct {
	*validator
	steps int // left
	// partial is why a pass would prove nothing, and blind why a failure would not either.
	partial, blind Unjudged
}

// A path is how the survey came to a node.
type path struct {
	depth   int
	branch  bool // a failure here does not end the validation
	negated bool // a pass here can make the whole fail
}

func (s *survey) spend(steps int) {
	if s.steps -= steps; s.steps < 0 {
		s.blind = errTooCostly
	}
}

// spendOn charges for reading all of a value.
func (s *survey) spendOn(value any) {
	if s.spend(1); s.blind != "" {
		return
	}
	switch value := value.(type) {
	case string:
		s.spend(len(value) / 64)
	case []any:
		for _, element := range value {
			s.spendOn(element)
		}
	case object:
		for name, member := range value {
			s.spend(len(name) / 64)
			s.spendOn(member)
		}
	}
}

func (s *survey) visit(n *Node, value any, at path) {
	if at.depth++; at.depth > maxStack {
		s.blind = errTooCostly
	}
	if s.spend(1 + len(n.children["properties"])/8); s.blind != "" {
		return
	}
	s.note(n, value, at)
	s.charge(n, value, at)
	if n.target != nil {
		s.visit(n.target, value, at)
	}
	branch, negated := path{at.depth, true, at.negated}, path{at.depth, true, true}
	for keyword, children := range n.children {
		switch keyword {
		case "allOf", "then", "else", "dependentSchemas", "dependencies":
			s.each(children, value, at)
		case "anyOf":
			s.each(children, value, branch)
		case "oneOf", "not", "if":
			s.each(children, value, negated)
		}
	}
	switch value := value.(type) {
	case []any:
		s.elements(n, value, at, negated)
	case object:
		s.members(n, value, at)
	}
}

func (s *survey) each(nodes []*Node, value any, at path) {
	for _, n := range nodes {
		if s.blind == "" {
			s.visit(n, value, at)
		}
	}
}

func (s *survey) elements(n *Node, elements []any, at, negated path) {
	leading, rest := n.children["prefixItems"], n.children["items"]
	if is[[]any](n.Keywords["items"]) {
		leading, rest = rest, n.children["additionalItems"]
	}
	s.spend(len(elements) / 8)
	for i, element := range elements {
		if i < len(leading) {
			s.each(leading[i:i+1], element, at)
		} else {
			s.each(rest, element, at)
		}
		s.each(n.children["contains"], element, negated)
		s.each(n.children["unevaluatedItems"], element, at)
	}
}

func (s *survey) members(n *Node, members object, at path) {
	for _, child := range n.children["properties"] {
		if member, ok := members[child.Name]; ok {
			s.visit(child, member, at)
		}
	}
	declared, _ := n.Keywords["properties"].(object)
	s.spend(len(members) / 8)
	for name, member := range members {
		_, known := declared[name]
		for _, child := range n.children["patternProperties"] {
			if s.spend(1 + s.programs[child.Name]*len(name)/64); s.blind != "" {
				return
			}
			if s.patterns[child.Name].MatchString(name) {
				known = true
				s.visit(child, member, at)
			}
		}
		if !known {
			s.each(n.children["additionalProperties"], member, at)
			s.each(n.children["unevaluatedProperties"], member, at)
		}
		s.each(n.children["propertyNames"], name, at)
	}
}

// note records what keeps the library from judging this value at this node.
func (s *survey) note(n *Node, value any, at path) {
	for _, l := range s.limitations[n.index] {
		switch {
		case l.keyword == "pattern" && !is[string](value), l.keyword == "multipleOf" && !is[float64](value):
		case at.negated, s.unevaluated, l.keyword == "properties", l.keyword == "patternProperties":
			s.blind = l.why
		default:
			s.partial = max(s.partial, l.why)
		}
	}
	compared := n.Has("const") || n.Has("enum") || n.Has("uniqueItems")
	if masked := is[string](value); (masked && at.negated || !masked && compared) && redacted(value) {
		s.blind = errRedacted
	}
	// Go's \s is ASCII only, and that of JSON Schema is not.
	pattern, _ := n.Keywords["pattern"].(string)
	if text, _ := value.(string); strings.Contains(strings.ToLower(pattern), `\s`) && strings.ContainsFunc(text, wideSpace) {
		s.blind = "a pattern is applied to a kind of space that regular expression engines treat differently"
	}
}

func wideSpace(r rune) bool { return r > unicode.MaxASCII && unicode.IsSpace(r) }

// charge spends what the node's own keywords cost. A failure prints the value,
// and each level above copies the text.
func (s *survey) charge(n *Node, value any, at path) {
	before := s.steps
	for _, keyword := range [...]string{"enum", "const", "required", "dependentRequired"} {
		if operand, ok := n.Keywords[keyword]; ok {
			s.spendOn(operand)
		}
	}
	if dependencies, ok := n.Keywords["dependencies"]; ok {
		s.spendOn(dependencies)
	}
	text, isText := value.(string)
	if pattern, ok := n.Keywords["pattern"].(string); ok {
		s.spend(s.programs[pattern] * len(text) / 64)
	}
	if isText || n.Has("uniqueItems") || n.Has("enum") || n.Has("const") || n.Has("contains") || at.branch && !fits(n, value) {
		s.spendOn(value)
	}
	if at.branch {
		s.spend((before - s.steps + 1) * (at.depth / 8))
	}
}

// fits reports whether a value has the node's type.
func fits(n *Node, value any) bool {
	return !n.Has("type") || n.Is(typeOf(value)) || n.Is("number") && is[float64](value)
}

func typeOf(value any) string {
	switch value := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case object:
		return "object"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	}
	return "null"
}
