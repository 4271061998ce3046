package schema

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

var (
	quickKeywords = []string{
		`"type":"string"`, `"type":"integer"`, `"type":"number"`, `"type":"object"`, `"type":"array"`, `"type":["boolean","null"]`,
		`"enum":["a",1,null,[],true]`, `"const":"é"`, `"const":null`, `"minimum":1`, `"maximum":1`, `"exclusiveMinimum":1`, `"exclusiveMaximum":1.5`,
		`"minLength":1`, `"maxLength":1`, `"pattern":"^a"`, `"pattern":"^\\S*$"`, `"pattern":"(?=a)"`, `"minItems":1`, `"maxItems":1`, `"uniqueItems":true`,
		`"required":["a"]`, `"required":["b","a"]`, `"additionalProperties":false`, `"propertyNames":{"type":"string"}`, `"propertyNames":{"const":"a"}`,
		`"$ref":"#/$defs/d"`, `"format":"email"`, `"multipleOf":2`, `"maxProperties":1`,
	}
	quickNesting = []string{
		`"properties":{"a":%}`, `"properties":{"a":%,"b":%}`, `"additionalProperties":%`, `"items":%`, `"items":[%]`,
		`"anyOf":[%,%]`, `"allOf":[%,%]`, `"oneOf":[%,%]`, `"not":%`, `"patternProperties":{"b":%}`,
	}
	quickScalars = []string{
		`null`, `true`, `false`, `0`, `1`, `1.0`, `1.5`, `2`, `1e999`, `""`, `"a"`, `"ab"`, `"é"`, `"\u00e9"`, `"\n"`, "\"\u00a0\"",
		`"[REDACTED]"`, `"\u005bREDACTED]"`, `"~/a"`, `[]`, `{}`, `{"[REDACTED]":1}`,
	}
)

// filled draws one of some patterns, with something drawn in the place of each %.
func filled(t *rapid.T, patterns []string, draw func() string) string {
	text := rapid.SampledFrom(patterns).Draw(t, "pattern")
	for strings.Contains(text, "%") {
		text = strings.Replace(text, "%", draw(), 1)
	}
	return text
}

func drawKeywords(t *rapid.T, depth int) (keywords []string) {
	for range rapid.IntRange(0, 3).Draw(t, "keywords") {
		patterns := quickKeywords
		if depth > 0 && rapid.Bool().Draw(t, "nests") {
			patterns = quickNesting
		}
		keywords = append(keywords, filled(t, patterns, func() string {
			return filled(t, []string{"{%}", "{%}", "{%}", "true", "false"}, func() string { return strings.Join(drawKeywords(t, depth-1), ",") })
		}))
	}
	return keywords
}

func drawValue(t *rapid.T, depth int) string {
	if depth == 0 {
		return filled(t, quickScalars, nil)
	}
	return filled(t, []string{`%`, `{"a":%}`, `{"b":%, "\u0061":%}`, `{"c":%}`, `[%]`, `[%, %]`}, func() string { return drawValue(t, depth-1) })
}

func TestTheQuickCheckOnlyProvesWhatTheLibraryAgreesTo(t *testing.T) {
	proved := 0
	proptest.Check(t, func(t *rapid.T) {
		drafts := []string{`"title":"t"`, `"$schema":"http://json-schema.org/draft-07/schema#"`}
		document := "{" + strings.Join(append(drawKeywords(t, 2), filled(t, drafts, nil), `"$defs":{"d":{"type":["string","object"]}}`), ",") + "}"
		s := Read(document)
		if len(s.Problems) > 0 {
			return
		}
		s.validator = newValidator(s)
		for i := range 40 {
			value, marks := drawValue(t, i%3), []string{"~"}[:i%2]
			if fits, masked := s.validator.quickFit(value, marks); fits {
				proved++
				if err := s.validateFully(value, marks); masked && !errors.Is(err, errRedacted) || !masked && err != nil {
					t.Fatalf("%s fits %s, masked %v, but the library says %v", value, document, masked, err)
				}
			}
		}
	})
	if proved < 500 {
		t.Errorf("only %d values were proved to fit", proved)
	}
}
