package schema

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sightglass/internal/base/rawjson"
	"sightglass/internal/redact"
)

// Nearly every value fits its schema, and nearly every schema uses a few simple keywords. The
// quick check proves such a fit on the JSON text, some twenty times faster than the library.
// It never reports a mismatch: whatever it cannot prove goes to the library.

// A quickNode is a Node in the form that the quick check applies.
type quickNode struct {
	hopeless bool // it is the schema false, or has a keyword that only the library knows
	types    typeSet
	allowed  [][]any      // enum and const: the value has to be in each list
	all      []*quickNode // allOf and $ref
	anyOf    []*quickNode
	// onlyCombines is set if all and anyOf are all that it asks.
	onlyCombines bool

	least, most float64 // of a number, inclusive
	length      bounds  // of a string
	pattern     *regexp.Regexp
	program     int // the pattern's size

	items    *quickNode
	elements bounds

	properties []quickProperty
	byName     map[string]int
	required   uint64 // the bits of the required properties
	others     *quickNode
}

type quickProperty struct {
	name string
	node *quickNode
	bit  uint64 // 0 unless it is required
}

type bounds struct{ least, most int }

func (b bounds) hold(n int) bool { return b.least <= n && n <= b.most }

// A quickCheck is one value being checked.
type quickCheck struct {
	rawjson.Cursor
	masker
	steps int // left
	// wary is set if a string may have been redacted, so that each has to be looked at.
	wary bool
}

// quickFit reports whether text certainly fits, taking each redacted string to fit, and whether there was one.
func (v *validator) quickFit(text string, marks []string) (fits, masked bool) {
	if v.quick == nil || !utf8.ValidString(text) {
		return false, false
	}
	q := quickCheck{Cursor: rawjson.New(text), masker: masker{marks: marks}, steps: baseSteps + len(text)}
	escapes := strings.Contains(text, `\u`)
	if v.spacePattern && (escapes || strings.ContainsFunc(text, wideSpace)) {
		return false, false
	}
	q.wary = escapes || len(marks) > 0 || redact.MayHaveMarker(text)
	fits = q.fits(v.quick, 0) && q.Finished()
	return fits, q.values
}

// fits reads one value. If it returns false, the cursor may be anywhere.
func (q *quickCheck) fits(n *quickNode, depth int) bool {
	const deepest = 64
	next, start := q.Peek(), q.Offset()
	if q.steps--; q.steps < 0 || depth > deepest || n.hopeless {
		return false
	}
	if next == '"' && q.wary {
		if q.altered(q.Text()) {
			q.values = true
			return true
		}
		q.MoveTo(start)
	}
	if n.all != nil || n.anyOf != nil {
		if !q.fitsCombined(n, depth+1) {
			return false
		}
		if n.onlyCombines {
			return true
		}
		q.MoveTo(start)
	}
	switch next {
	case '{':
		return n.types&objectType != 0 && n.allowed == nil && q.members(n, depth+1)
	case '[':
		return n.types&arrayType != 0 && n.allowed == nil && q.elements(n, depth+1)
	case '"':
		return n.types&stringType != 0 && q.text(n)
	case 'n':
		return n.types&nullType != 0 && q.Value() != "" && n.allows(nil)
	case 't', 'f':
		return n.types&booleanType != 0 && q.Value() != "" && n.allows(next == 't')
	}
	number, ok := rawjson.Number(q.Value())
	typed := n.types&numberType != 0 || n.types&integerType != 0 && number == math.Trunc(number)
	return ok && typed && n.least <= number && number <= n.most && (n.allowed == nil || n.allows(number))
}

func (q *quickCheck) fitsCombined(n *quickNode, depth int) bool {
	start := q.Offset()
	fits := func(other *quickNode) bool {
		q.steps -= (q.Offset() - start) / 8 // for reading that much again
		q.MoveTo(start)
		return q.fits(other, depth)
	}
	for _, other := range n.all {
		if !fits(other) {
			return false
		}
	}
	return n.anyOf == nil || slices.ContainsFunc(n.anyOf, fits)
}

func (n *quickNode) allows(scalar any) bool {
	for _, values := range n.allowed {
		if !slices.Contains(values, scalar) {
			return false
		}
	}
	return true
}

func (q *quickCheck) text(n *quickNode) bool {
	if n.allowed == nil && n.pattern == nil && n.length == unbounded {
		return q.Value() != ""
	}
	text := q.Text()
	if q.steps -= n.program * len(text) / 64; q.steps < 0 {
		return false
	}
	return n.length.hold(utf8.RuneCountInString(text)) && (n.pattern == nil || n.pattern.MatchString(text)) && n.allows(text)
}

func (q *quickCheck) elements(n *quickNode, depth int) bool {
	count := 0
	for q.Enter('['); q.Element(); count++ {
		if !q.fits(n.items, depth) {
			return false
		}
	}
	return n.elements.hold(count)
}

func (q *quickCheck) members(n *quickNode, depth int) bool {
	missing, name := n.required, ""
	for q.Enter('{'); q.Member(&name); {
		property := n.property(name)
		if q.wary && q.altered(name) || !q.fits(property.node, depth) {
			return false
		}
		missing &^= property.bit
	}
	return missing == 0
}

func (n *quickNode) property(name string) quickProperty {
	const few = 8 // up to this many, a search beats a map
	if len(n.properties) > few {
		if i, ok := n.byName[name]; ok {
			return n.properties[i]
		}
		return quickProperty{node: n.others}
	}
	for i := range n.properties {
		if n.properties[i].name == name {
			return n.properties[i]
		}
	}
	return quickProperty{node: n.others}
}
