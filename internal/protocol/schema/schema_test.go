package schema

import (
	"fmt"
	"strings"
	"testing"
)

const seven = `"$schema":"http://json-schema.org/draft-07/schema#"`

func TestProblems(t *testing.T) {
	for document, want := range map[string]string{
		`{"properties":{"a":{"type":"strng"}}}`:      `#/properties/a/type is "strng"`,
		`{"type":["string","string"]}`:               "#/type",
		`{"type":{}}`:                                "#/type",
		`{"properties":{"a/b":{"required":true}}}`:   "#/properties/a~1b/required is true",
		`{"properties":{"a":"string"}}`:              "must be a schema",
		`{"items":[{}]}`:                             "must be one schema",
		`{"anyOf":[]}`:                               "one or more",
		`{"minLength":-1}`:                           "whole number",
		`{"items":{"$ref":"#/$defs/gone"}}`:          `#/items/$ref points at "#/$defs/gone"`,
		`{"$ref":"#gone"}`:                           "points at",
		`{"$ref":"#/x/a","x":{"a":{"type":"list"}}}`: "#/x/a/type",
		`7`: "must be a schema",

		`{` + seven + `,"items":[{}],"prefixItems":3}`:                                       "",
		`{` + seven + `,"$ref":"#/$defs/a","$defs":{"a":{}}}`:                                "",
		`{` + seven + `,"$ref":"#a","definitions":{"a":{"$id":"#a"}}}`:                       "",
		`{"properties":{"type":{},"anyOf":{},"$ref":{}},"default":{"type":"strng"}}`:         "",
		`{"$ref":"#/$defs/a%20b~1c","$defs":{"a b/c":true}}`:                                 "",
		`{"$ref":"urn:x:a#/$defs/b","$defs":{"a":{"$id":"urn:x:a","$defs":{"b":{}}}}}`:       "",
		`{"pattern":"^(?!a)","maxLength":"[REDACTED]","Type":7}`:                             "",
		`{"$schema":"http://json-schema.org/draft-04/schema#","exclusiveMinimum":true}`:      "",
		`{"$id":"https://example.com/a/","$ref":"b.json","$defs":{"b":{"$id":"/a/b.json"}}}`: "",
	} {
		s := Read(document)
		if got := fmt.Sprint(s.Problems); !strings.Contains(got, want) || want == "" && len(s.Problems)+len(s.External) > 0 {
			t.Errorf("%s: the problems are %s, want %q; %d references leave it", document, got, want, len(s.External))
		}
	}
}

func TestNodesAreFoundByKeyword(t *testing.T) {
	s := Read(`{"properties":{"anyOf":{"items":{"$ref":"https://example.com/a"}}},"const":{"not":{}},"oneOf":[true]}`)
	var got []string
	for _, n := range s.Nodes {
		got = append(got, n.Under+"@"+n.Pointer)
	}
	if want := "[@ oneOf@/oneOf/0 properties@/properties/anyOf items@/properties/anyOf/items]"; fmt.Sprint(got) != want {
		t.Errorf("the nodes are %v, want %s", got, want)
	}
	if len(s.External) != 1 || s.External[0] != s.Nodes[3] {
		t.Errorf("the external references are %v", s.External)
	}
}

func verdict(err error) string {
	switch {
	case err == nil:
		return "fits"
	case is[Unjudged](err):
		return "unjudged: " + err.Error()
	}
	return "mismatch: " + err.Error()
}

func TestValidate(t *testing.T) {
	const login = `{"properties":{"pin":{"type":"integer"},"user":{"type":"string"}},"required":["pin","user"],"additionalProperties":false}`
	const tree = `{"properties":{"id":{"type":"integer"},"kids":{"items":{"$ref":"#"}}}}`
	for _, c := range [][3]string{
		{login, `{"pin":1,"user":"a"}`, "fits"},
		{login, `{"pin":"1","user":2}`, `mismatch: pin has the type string, and the schema wants "integer"`},
		{login, `{"pin":1}`, `mismatch: the value lacks "user"`},
		{login, `{"pin":1,"user":"a","y":1,"x":1}`, `mismatch: the value has "x", which`},
		{login, `{"pin":"[REDACTED]","user":"a"}`, "unjudged: a value was redacted"},
		{login, `{"pin":"[REDACTED]","user":2}`, "mismatch: user has"},
		{login, `{"pin":"[REDACTED]"}`, "mismatch: the value lacks"},
		{login, `{"[REDACTED]":1}`, "unjudged"},
		{login, `{"pin":"~/a","user":"a"}`, "unjudged"},
		{`{"oneOf":[{"items":{"const":"a"}},{"items":{"const":"b"}}]}`, `["[REDACTED]"]`, "unjudged"},
		{`{"uniqueItems":true}`, `["[REDACTED]","[REDACTED]"]`, "unjudged"},
		{`{"const":"[REDACTED]"}`, `"a"`, "unjudged: part of the schema"},
		{tree, `{"kids":[{"kids":[{"id":1.5}]}]}`, "mismatch: kids[].kids[].id has the type number"},
		{tree, `{"kids":[{"kids":[{"id":1}]}]}`, "fits"},
		{`{"properties":{"a":{"pattern":"^(?!x)"},"b":{"maximum":1}}}`, `{"a":"x"}`, "unjudged"},
		{`{"properties":{"a":{"pattern":"^(?!x)"},"b":{"maximum":1}}}`, `{"b":1}`, "fits"},
		{`{"properties":{"a":{"pattern":"^(?!x)"},"b":{"maximum":1}}}`, `{"a":"x","b":2}`, `mismatch: b breaks "maximum": 1`},
		{`{"not":{"pattern":"^(?!x)"}}`, `"x"`, "unjudged"},
		{`{"patternProperties":{"(?!x)":{}},"additionalProperties":false}`, `{"a":1}`, "unjudged"},
		{`{"patternProperties":{"^a":{"type":"string"}}}`, `{"a":1}`, "mismatch"},
		{`{"pattern":"^a\\sb$"}`, `"a\u00a0b"`, "unjudged"},
		{`{"multipleOf":0.01}`, `0.07`, "unjudged"},
		{`{"multipleOf":2}`, `3`, "mismatch"},
		{`{"maxLength":9007199254740991,"minLength":2}`, `"a"`, "mismatch"},
		{`{"$ref":"https://example.com/a"}`, `1`, "unjudged"},
		{`{"Type":"string"}`, `1`, "fits"},
		{`{"const":null}`, `1`, "mismatch"},
		{`{"type":"strng"}`, `1`, "unjudged"},
		{`{"$schema":"https://json-schema.org/draft/2019-09/schema","type":"string"}`, `1`, "unjudged"},
		{`{` + seven + `,"items":[{"type":"string"}]}`, `[1]`, "mismatch: [0] has"},
		{`{` + seven + `,"$ref":"#/$defs/a","type":"string","$defs":{"a":{}}}`, `1`, "fits"},
		{`{` + seven + `,"dependencies":{"a":["b"],"c":{"required":["d"]}}}`, `{"a":1}`, "mismatch"},
		{`{` + seven + `,"items":{"$id":"b","$ref":"#/definitions/a"},"definitions":{"a":false}}`, `[1]`, "mismatch"},
		{`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"a":1}`, "fits"},
		{`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"b":1}`, "mismatch"},
	} {
		if got := verdict(Read(c[0]).Validate(c[1], "~")); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%s with %s: %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestHostileSchemasAreUnjudged(t *testing.T) {
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, `"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]},`, i, i+1)
	}
	for name, document := range map[string]string{
		"a cycle":       `{"$ref":"#"}`,
		"a wide cycle":  `{"allOf":[{"$ref":"#"},{"$ref":"#"}]}`,
		"doubling":      `{"$ref":"#/$defs/0","$defs":{` + doubling.String() + `"60":false}}`,
		"deep":          strings.Repeat(`{"not":`, 9000) + `{}` + strings.Repeat(`}`, 9000),
		"wide":          `{"allOf":[` + strings.Repeat(`{},`, maxNodes) + `false]}`,
		"a big pattern": `{"pattern":"` + strings.Repeat(`a{1000}`, 500) + `"}`,
	} {
		if got := verdict(Read(document).Validate(`"a"`)); !strings.HasPrefix(got, "unjudged") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestALargeValueIsJudged(t *testing.T) {
	s := Read(`{"items":{"properties":{"id":{"anyOf":[{"type":"integer"},{"type":"null"}]}}}}`)
	rows := `[` + strings.Repeat(`{"id":1},`, 40_000)
	if got := verdict(s.Validate(rows + `{"id":null}]`)); got != "fits" {
		t.Error(got)
	}
}

func FuzzValidate(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#"}},"type":"object"}`, `{"a":{"a":"[REDACTED]"}}`)
	f.Fuzz(func(t *testing.T, document, value string) {
		if err := Read(document).Validate(value); err != nil && !is[Unjudged](err) && !is[*Mismatch](err) {
			t.Errorf("the error is a %T", err)
		}
	})
}
