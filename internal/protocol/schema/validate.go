package schema

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/protocol/jsonrpc"
)

const errRedacted = Unjudged("a value was redacted")

// A Mismatch is one way in which a value fails a schema.
type Mismatch struct {
	Path string // within the value, such as "rows[].id"; empty for the whole
	Text string // a clause that follows the path
}

func (m *Mismatch) Error() string {
	if m.Path == "" {
		return "the value " + m.Text
	}
	return m.Path + " " + m.Text
}

// Validate returns nil if the JSON text fits the schema, a *Mismatch if it certainly
// does not, and else Unjudged. A string that holds the redaction marker, or one of
// marks, could have been anything, so only the rest of the value can fail.
// The schema is compiled on first use, and kept.
func (s *Schema) Validate(text string, marks ...string) error {
	switch {
	case s.Unjudged != nil:
		return s.Unjudged
	case len(s.Problems) > 0:
		return Unjudged("the schema is itself invalid")
	case s.validator == nil:
		s.validator = newValidator(s)
	}
	switch fits, masked := s.validator.quickFit(text, marks); {
	case fits && masked:
		return errRedacted
	case fits:
		return nil
	}
	return s.validateFully(text, marks)
}

func (s *Schema) validateFully(text string, marks []string) error {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return Unjudged("the value cannot be decoded")
	}
	m := masker{marks: marks}
	if value = m.mask(value); m.keys || m.values && is[string](value) {
		return errRedacted
	}
	sv := survey{validator: s.validator, steps: baseSteps + stepsPerByte*len(text)}
	if sv.visit(s.Nodes[0], value, path{}); sv.blind != "" {
		return sv.blind
	}
	err := s.validator.run(value, m.values)
	switch {
	case is[*Mismatch](err) && !m.values:
		return s.validator.run(value, true)
	case err != nil:
		return err
	case m.values:
		return errRedacted
	case sv.partial != "":
		return sv.partial
	}
	return nil
}

func (v *validator) run(value any, careful bool) error {
	resolved, err := v.compile(careful)
	if err != nil {
		v.Unjudged = Unjudged("the validator refuses the schema")
		return v.Unjudged
	}
	if err := resolved.Validate(value); err != nil {
		return v.mismatch(err)
	}
	return nil
}

// mismatch rewords the library's error, which has a layer for each subschema that it passed through.
func (v *validator) mismatch(err error) *Mismatch {
	n, where := v.Nodes[0], ""
	for ; errors.Unwrap(err) != nil; err = errors.Unwrap(err) {
		layer, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "validating /$defs/"), ":")
		i, notNode := strconv.Atoi(layer)
		if notNode != nil {
			continue
		}
		next := v.Nodes[i]
		if next != n.target && slices.Contains(n.children[next.Under], next) {
			where += next.step()
		}
		n = next
	}
	return &Mismatch{jsonrpc.Clip(strings.TrimPrefix(where, "."), 200), n.explain(err.Error())}
}

// step is how the node's value is reached from its parent's.
func (n *Node) step() string {
	switch n.Under {
	case "properties":
		return "." + n.Name
	case "additionalProperties", "patternProperties", "unevaluatedProperties":
		return ".*"
	case "items", "prefixItems", "additionalItems", "unevaluatedItems":
		return "[" + n.Name + "]"
	}
	return ""
}

func (n *Node) explain(cause string) string {
	const unexpected = `unexpected additional properties ["`
	keyword, detail, _ := strings.Cut(cause, ": ")
	switch {
	case n.Keywords == nil:
		return "is not allowed"
	case strings.HasPrefix(cause, unexpected):
		extra := strings.Split(strings.TrimSuffix(strings.TrimPrefix(cause, unexpected), `"]`), `" "`)
		return `has "` + jsonrpc.Clip(slices.Min(extra), 200) + `", which the schema does not allow`
	case keyword == "type":
		found, _, _ := strings.Cut(detail[strings.LastIndex(detail, ` has type "`)+len(` has type "`):], `"`)
		return "has the type " + found + ", and the schema wants " + show(n.Keywords["type"])
	case keyword == "required":
		return "lacks " + jsonrpc.Clip(strings.Trim(strings.TrimPrefix(detail, "missing properties: "), "[]"), 200) + ", which the schema requires"
	case keyword == "enum":
		return "is not one of " + show(n.Keywords["enum"])
	case keyword == "anyOf":
		return "fits none of the choices in anyOf"
	case keyword == "oneOf":
		return "does not fit exactly one of the choices in oneOf"
	case n.Has(keyword):
		return `breaks "` + keyword + `": ` + show(n.Keywords[keyword])
	}
	return "fails the schema: " + jsonrpc.Clip(cause, 200)
}
