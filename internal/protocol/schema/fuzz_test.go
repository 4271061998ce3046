package schema

import (
	"encoding/json"
	"strings"
	"testing"

	"sightglass/internal/testkit/seeds"
)

// FuzzSample holds that every schema has one sample, a JSON object, which can be judged by it.
func FuzzSample(f *testing.F) {
	for _, property := range []string{
		`{"type":"string","pattern":"^[a-c]{2,}\\d+$","minLength":3,"maxLength":9,"format":"uri"}`,
		`{"type":["integer","null"],"minimum":1,"exclusiveMaximum":100,"multipleOf":7,"default":2}`,
		`{"type":"array","minItems":2,"uniqueItems":true,"prefixItems":[{"const":1}],"items":{"$ref":"#/$defs/b"},"contains":{"enum":[1]}}`,
		`{"allOf":[{"minProperties":1,"additionalProperties":{"$ref":"#"}}],"oneOf":[{"not":{"required":["x"]}}],"if":true,"then":{"dependentRequired":{"a":["b"]}}}`,
	} {
		f.Add(`{"type":"object","required":["a"],"properties":{"a":`+property+`},"$defs":{"b":{"anyOf":[{"type":"number"}]}}}`, uint16(0), "")
	}
	f.Fuzz(func(t *testing.T, document string, member uint16, value string) {
		if document = seeds.Swap(document, member, value); !json.Valid([]byte(document)) {
			return
		}
		sample := Sample(document)
		if !json.Valid([]byte(sample)) || !strings.HasPrefix(sample, "{") || Sample(document) != sample {
			t.Fatalf("the sample of %s is %s", document, sample)
		}
		if err := Read(document).Validate(sample); err != nil && !is[Unjudged](err) && !is[*Mismatch](err) {
			t.Errorf("the error is a %T", err)
		}
	})
}
