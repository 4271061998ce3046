package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func requiring(name, property string) string {
	return fmt.Sprintf(`{"type":"object","required":[%q],"properties":{%[1]q:%s,"optional":{}}}`, name, property)
}

func TestSampleValues(t *testing.T) {
	for _, c := range [][3]string{
		{"a", `{}`, `"example"`},
		{"a", `{"type":"string","default":"<x>","examples":["y"]}`, `"<x>"`},
		{"a", `{"type":"string","default":3,"examples":["y"]}`, `"y"`},
		{"a", `{"enum":[null,"b","c"]}`, `"b"`},
		{"a", `{"const":null}`, `null`},
		{"a", `{"type":["null","boolean"],"default":null}`, `false`},
		{"a", `{"anyOf":[{"type":"null"},{"type":"integer"}]}`, `1`},
		{"a", `{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":1}`, `0.5`},
		{"a", `{"type":"number","minimum":0.25,"maximum":0.35,"multipleOf":0.1}`, `0.3`},
		{"a", `{"type":"integer","minimum":5,"exclusiveMinimum":true}`, `6`},
		{"a", `{"type":"integer","maximum":-7,"allOf":[{"multipleOf":4},{"multipleOf":6}]}`, `-12`},
		{"a", `{"type":"string","format":"date-time"}`, `"2024-01-15T12:00:00Z"`},
		{"a", `{"type":"string","format":"email","pattern":"^(?!\\.).+@.+$"}`, `"user@example.invalid"`},
		{"a", `{"type":"string","pattern":"^[A-Z]{2}-\\d{4}$"}`, `"AA-1111"`},
		{"a", `{"type":"string","pattern":"^https://.+"}`, `"https://example.invalid/"`},
		{"a", `{"type":"string","pattern":"^v\\d+$","minLength":6,"maxLength":6}`, `"v11111"`},
		{"a", `{"type":"array","items":{"type":"integer"},"minItems":3,"uniqueItems":true}`, `[1,2,3]`},
		{"a", `{"prefixItems":[{"type":"boolean"},{"const":2}],"items":false}`, `[false,2]`},
		{"a", `{"oneOf":[{"type":"integer"},{"type":"number","maximum":1}]}`, `2`},
		{"a", `{"type":"string","not":{"const":"example"}}`, `"example1"`},
		{"a", `{"type":"strng"}`, `"example"`},
		{"a", `{"$ref":"https://example.invalid/other.json"}`, `"example"`},
		{"imageURLs", `{"items":{"type":"string"}}`, `["https://example.invalid/"]`},
		{"host", `{"type":"string","minLength":17}`, `"xxexample.invalid"`},
		{"file_path", `{"type":"string"}`, `"example.txt"`},
		{"pid", `{"type":"integer"}`, `999999999`},
	} {
		if got, want := Sample(requiring(c[0], c[1])), fmt.Sprintf(`{%q:%s}`, c[0], c[2]); got != want {
			t.Errorf("%s: got %s, want %s", c[1], got, want)
		}
	}
}

func TestSampleOfWholeSchemas(t *testing.T) {
	for document, want := range map[string]string{
		``: `{}`, `null`: `{}`, `true`: `{}`, `false`: `{}`, `{"type":"string"}`: `{}`, `{"$ref":"#"}`: `{}`,

		requiring("a", `{"$ref":"#"}`):                                                     `{}`,
		requiring("a", `{"type":"array","items":{"$ref":"#"}}`):                            `{"a":[]}`,
		`{"required":["a"],"dependentRequired":{"a":["b"]}}`:                               `{"a":"example","b":"example"}`,
		`{"minProperties":1,"properties":{"n":{"type":"number"}}}`:                         `{"n":1}`,
		`{"oneOf":[{"required":["id"]},{"required":["name"]}]}`:                            `{"id":"example"}`,
		`{"required":["k"],"if":{"required":["k"]},"then":{"required":["v"]}}`:             `{"k":"example","v":"example"}`,
		`{` + seven + `,"$ref":"#/definitions/a","definitions":{"a":{"required":["ip"]}}}`: `{"ip":"127.0.0.1"}`,
	} {
		if got := Sample(document); got != want {
			t.Errorf("%s: got %s, want %s", document, got, want)
		}
	}
}

func TestSampleIsBounded(t *testing.T) {
	wide := `{"type":"string","minLength":1e9,"pattern":"^((a*)*)*$"}`
	for range 2 {
		wide = `{"type":"array","minItems":1e9,"items":` + wide + `}`
	}
	choices := `{"allOf":[` + strings.Repeat(`{"anyOf":[{},{}]},`, 60) + `{"not":{}}]}`
	for _, property := range []string{wide, choices, `{"minimum":1e308,"multipleOf":1.7e308}`} {
		if got := Sample(requiring("a", property)); !json.Valid([]byte(got)) || len(got) > 2*sampleBytes {
			t.Errorf("%.80s: got %d bytes: %.80s", property, len(got), got)
		}
	}
}

// satisfiable draws a schema that some value fits.
func satisfiable(t *rapid.T, depth int) object {
	number := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "n") }
	switch kind := number(0, min(9, 4+5*depth)); kind {
	case 0:
		least := number(0, 40)
		return object{"type": "string", "minLength": least, "maxLength": least + number(1, 5), "default": number(0, 1)}
	case 1:
		patterns := []string{`^[a-f0-9]{24}$`, `^\d+(\.\d+){2}$`, `^(get|put)_\w+$`, `\.json$`, `^[^a-z\s]+$`, `^#?[A-F]{3,6}$`}
		return object{"type": "string", "pattern": rapid.SampledFrom(patterns).Draw(t, "pattern"), "minLength": number(0, 6)}
	case 2:
		least, unit := number(-100, 100), number(1, 9)
		return object{"type": "integer", "exclusiveMinimum": least, "maximum": least + 3*unit, "multipleOf": unit}
	case 3:
		least := float64(number(-500, 500)) / 100
		return object{"type": []string{"null", "number"}, "minimum": least, "exclusiveMaximum": least + 0.003}
	case 4:
		return object{"enum": []any{number(0, 9), "a", true}}
	case 5:
		return object{"type": "array", "items": satisfiable(t, depth-1), "minItems": number(0, 3), "uniqueItems": number(0, 1) == 1}
	case 6:
		return object{"anyOf": []any{object{"$ref": "#"}, satisfiable(t, depth-1)}}
	case 7:
		return object{"oneOf": []any{satisfiableObject(t, depth-1), object{"type": "string"}}}
	case 8:
		return object{"allOf": []any{satisfiableObject(t, depth-1), object{"minProperties": 1}}}
	}
	return satisfiableObject(t, depth-1)
}

func satisfiableObject(t *rapid.T, depth int) object {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "url", "path", "x/y", "port"}), 1, 3, rapid.ID).Draw(t, "names")
	properties := object{}
	for _, name := range names {
		properties[name] = satisfiable(t, depth)
	}
	return object{"type": "object", "properties": properties, "required": names, "additionalProperties": false}
}

func TestSamplesValidate(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		document, _ := json.Marshal(satisfiableObject(t, 3))
		sample := Sample(string(document))
		if err := Read(string(document)).Validate(sample); err != nil {
			t.Fatalf("%s\ngave %s: %v", document, sample, err)
		}
		if again := Sample(string(document)); again != sample {
			t.Fatalf("%s\ngave %s and then %s", document, sample, again)
		}
	})
}
