package fuzz

import (
	"cmp"
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/config/jsonedit"
)

// Lengths of text, and of a list.
const (
	long     = 70_000 // just over the 64 KiB of many line readers
	longest  = 1 << 20
	longList = 1000
)

const oddText = "é漢😀\u202e\u0301"

// A class is a sort of mutation. One that has ended or stalled the server at a field is not tried there again.
type class string

const (
	missing   class = "missing"
	wrongType class = "type"
	null      class = "null"
	empty     class = "empty"
	truncated class = "truncated"
	tooLong   class = "long"
	odd       class = "unicode"
	zero      class = "zero"
	negative  class = "negative"
	huge      class = "huge"
	fraction  class = "fraction"
	outside   class = "outside" // of a range or an enum
	allowed   class = "allowed" // a value that the schema names, such as a range's end
	// tolerated is input that common SDKs put right by design: an unknown member, or a number in quotes.
	tolerated class = "tolerated"
)

// The ranks of a mutation: those most likely to find something come first.
const (
	first = iota
	second
	third
)

// A mutation changes one value of a call's arguments.
type mutation struct {
	edit
	setup []edit
	class class
	rank  int
	what  string // follows the path, as in "is missing"
}

func (m mutation) String() string { return m.at.String() + " " + m.what }

func (m mutation) apply(arguments string) string {
	for _, e := range m.setup {
		if !e.at.find(parse(arguments)).Exists() {
			arguments = e.apply(arguments)
		}
	}
	return m.edit.apply(arguments)
}

// mutation returns nothing for a change that is none, or that would not be harmless.
func (s site) mutation(rank int, c class, json, what string) []mutation {
	madeUp := json != "" && json != `""` && strings.ContainsAny(json[:1], `"-0123456789`)
	if json == s.value.Raw() && !s.added || madeUp && pointsAtSomething(s.at.name()) && !sameFolder(s.text(), parse(json).String()) {
		return nil
	}
	return []mutation{{edit{s.at, json}, s.setup, c, rank, cmp.Or(what, "is "+describe(json))}}
}

// describe words a value briefly.
func describe(json string) string {
	switch value := parse(json); {
	case len(json) <= 40:
		return json
	case value.IsString():
		return "text of " + phrase.Count(len([]rune(value.String())), "character")
	case value.IsArray():
		return "a list of " + phrase.Count(len(value.Elements()), "element")
	}
	return phrase.Size(int64(len(json))) + " of JSON"
}

// systematic returns every planned mutation of the sites, by rank. Within a rank the sites take turns.
func systematic(sites []site) (all []mutation) {
	type turn struct {
		mutation
		n int
	}
	var turns []turn
	for _, s := range sites {
		var taken [third + 1]int
		seen := map[string]bool{}
		mutations := s.mutations()
		slices.SortStableFunc(mutations, func(a, b mutation) int { return a.rank - b.rank })
		for _, m := range mutations {
			if !seen[m.json] {
				turns = append(turns, turn{m, taken[m.rank]})
				seen[m.json] = true
				taken[m.rank]++
			}
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Or(a.rank-b.rank, a.n-b.n) })
	for _, t := range turns {
		all = append(all, t.mutation)
	}
	return all
}

// A plan collects the mutations of one site.
type plan struct {
	site
	mutations []mutation
}

func (p *plan) add(rank int, c class, values ...string) {
	for _, json := range values {
		p.mutations = append(p.mutations, p.mutation(rank, c, json, "")...)
	}
}

func (p *plan) addText(rank int, c class, text string) { p.add(rank, c, jsonedit.Quote(text)) }

func (s site) mutations() []mutation {
	if len(s.at) == 0 {
		return slices.Concat(
			s.mutation(second, empty, "{}", "are {}"),
			s.mutation(second, missing, "", "are missing"),
			s.extraMember(),
		)
	}
	p := &plan{site: s}
	if _, member := s.at[len(s.at)-1].(string); member && !s.added {
		rank := second
		if s.required || len(s.shape.nodes) == 0 {
			rank = first
		}
		p.mutations = s.mutation(rank, missing, "", "is missing")
	}
	kind := s.kind()
	if kind == "string" {
		p.add(first, wrongType, "7")
	} else {
		p.add(first, wrongType, `"A"`)
	}
	p.choices(kind)
	switch kind {
	case "string":
		p.strings()
	case "number":
		p.numbers()
	case "array":
		p.lists()
	case "object":
		p.add(first, empty, "{}")
		p.mutations = append(p.mutations, s.extraMember()...)
	case "boolean":
		p.add(second, allowed, "true", "false")
	}
	p.add(first, null, "null")
	for _, other := range [][2]string{{"array", "[]"}, {"object", "{}"}, {"boolean", "true"}, {"number", "7"}} {
		if other[0] != kind {
			p.add(third, wrongType, other[1])
		}
	}
	if kind != "array" {
		p.add(third, wrongType, "["+s.value.Raw()+"]")
	}
	if kind == "number" || kind == "boolean" {
		p.addText(third, tolerated, s.value.Raw())
	}
	return p.mutations
}

func (s site) extraMember() []mutation {
	if !s.value.IsObject() {
		return nil
	}
	return site{at: s.at.to("unexpected"), setup: s.setup}.mutation(third, tolerated, "true", "is added")
}

func (p *plan) choices(kind string) {
	choices := p.shape.choices()
	if len(choices) == 0 {
		return
	}
	if kind == "string" {
		p.addText(first, outside, "unlisted")
		p.addText(third, outside, strings.ToUpper(p.text()))
	}
	p.add(second, allowed, choices[:min(len(choices), 20)]...)
}

func (p *plan) strings() {
	p.add(first, empty, `""`)
	if half, ok := cut(p.text(), 0.5); ok {
		p.mutations = append(p.mutations, p.mutation(second, truncated, jsonedit.Quote(half), "is cut short")...)
	}
	p.addText(first, tooLong, filler(long))
	p.addText(second, odd, oddText)
	if most, ok := p.shape.size("maxLength"); ok {
		p.addText(first, outside, filler(most+1))
		p.addText(second, tooLong, filler(most))
	}
	if least, ok := p.shape.size("minLength"); ok && least > 0 {
		p.addText(first, outside, filler(least-1))
	}
	p.addText(second, tooLong, filler(300))
	p.addText(third, empty, " ")
	p.addText(third, odd, "A\x00\n")
	p.addText(third, truncated, filler(1))
	if loose(p.text()) >= 0 {
		p.addText(third, odd, p.text()+oddText)
		p.addText(third, tooLong, p.text()+filler(long))
	}
}

func (p *plan) numbers() {
	p.add(first, zero, "0")
	p.add(first, negative, "-1")
	for _, bound := range []struct {
		keyword string
		beyond  float64
	}{{"minimum", -1}, {"maximum", 1}, {"exclusiveMinimum", 0}, {"exclusiveMaximum", 0}} {
		if n, ok := p.shape.number(bound.keyword); ok {
			p.add(first, outside, encode(n+bound.beyond))
			p.add(second, allowed, encode(n))
		}
	}
	p.add(first, huge, "2147483648")
	p.add(second, fraction, "0.5")
	p.add(second, huge, "1e+308")
	p.add(third, huge, "9007199254740993", "9223372036854775807")
	p.add(third, negative, "-2147483649", "-1e+308")
}

func (p *plan) lists() {
	p.add(first, empty, "[]")
	var elements []string
	for _, e := range p.value.Elements() {
		elements = append(elements, e.Raw())
	}
	list := func(elements []string) string { return "[" + strings.Join(elements, ",") + "]" }
	if len(elements) > 1 {
		p.mutations = append(p.mutations, p.mutation(second, truncated, list(elements[:len(elements)/2]), "is cut short")...)
	}
	if len(elements) == 0 {
		return
	}
	repeat := func(rank int, c class, n int) {
		if n*len(elements[0]) <= longest {
			p.add(rank, c, list(slices.Repeat(elements[:1], n)))
		}
	}
	if most, ok := p.shape.size("maxItems"); ok {
		repeat(first, outside, most+1)
	}
	if least, ok := p.shape.size("minItems"); ok && least > 0 {
		repeat(first, outside, least-1)
	}
	repeat(second, tooLong, longList)
	repeat(third, allowed, 2)
}
