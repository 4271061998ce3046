package convert

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
)

// foreignMarker matches what the other tools put where they took something out.
var foreignMarker = lazy.Regexp(`<REDACTED(_[\w-]+)?>|\[redacted\]|<PATH>|<\d+ chars, base64-like>`)

var markedMember = lazy.Regexp(`([{,]\s*"([\w.-]+)"\s*:\s*)"` + regexp.QuoteMeta(redact.Marker) + `"`)

// adoptPlaceholders turns another tool's redactions into ours, which rules, mocks and replays know to be no real value.
func adoptPlaceholders(r *trace.Record) {
	if slices.ContainsFunc([]string{"<REDACTED", "[redacted]", "<PATH>", "base64-like>"}, func(sign string) bool { return strings.Contains(r.Message, sign) }) {
		r.Message = foreignMarker.Get().ReplaceAllLiteralString(r.Message, redact.Marker)
	}
	if !strings.Contains(r.Message, redact.Marker) {
		return
	}
	r.Redacted = []string{redact.KindField}
	if !gjson.Get(r.Message, "result.tools").IsArray() {
		return
	}
	// They also take out the schema of an argument with a name such as token, and a string is no schema.
	r.Message = markedMember.Get().ReplaceAllStringFunc(r.Message, func(member string) string {
		parts := markedMember.Get().FindStringSubmatch(member)
		if slices.Contains([]string{"name", "title", "description", "default", "const", "pattern", "$ref", "$id", "src", "nextCursor"}, parts[2]) {
			return member
		}
		return parts[1] + `{"description":"` + redact.Marker + `"}`
	})
}
