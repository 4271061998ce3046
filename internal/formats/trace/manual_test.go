package trace

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/redact"
	"sightglass/internal/testkit/generated"
)

func TestGeneratedFormat(t *testing.T) {
	source, fields := generated.ReadSource(t, "internal/formats/trace"), generated.NewFields(t)
	aspects := [][]string{{"Value", "What was not captured"}}
	for _, c := range source.Constants {
		if c.Type == "Aspect" {
			meaning := generated.Sentence(Aspect(c.Value).Words()) + " " + source.Describe(c.Name)
			aspects = append(aspects, []string{generated.Code(c.Value), strings.TrimSpace(meaning)})
		}
	}
	secrets, kinds := generated.ReadSource(t, "internal/redact"), [][]string{{"Kind", "What was taken out"}}
	for _, c := range secrets.Constants {
		if strings.HasPrefix(strings.ToLower(c.Name), "kind") {
			kinds = append(kinds, []string{generated.Code(c.Value), secrets.Describe(c.Name)})
		}
	}
	generated.Page(t, "trace-format.md", generated.Blocks{
		"types": source.Values(t, "Type"), "start": fields.Table(Header{}), "origins": source.Values(t, "Origin"),
		"alterations": source.Values(t, "Alteration"), "aspects": generated.Table(aspects),
		"records": fields.Table(Record{}), "kinds": generated.Table(kinds), "end": fields.Table(Ending{}),
	})
}

// The manual takes a Record's names from its tags, which the hand-written encoder does not read.
func TestTheEncoderWritesTheTaggedNames(t *testing.T) {
	r := Record{
		From: Client, Size: 1, Message: "{}", Text: "a", Redacted: []string{"a"}, Removed: make([]redact.Removal, 1),
		InvalidUTF8: true, Unterminated: true, Diverted: true, Blocked: true, Refused: true, Injected: true, Redelivered: true,
		Lost: 1, Conn: 1, Exchange: 1, HTTP: &Step{}, Tools: &Tools{},
	}
	whole, cut := new(encoder).append(nil, &r), new(encoder).append(nil, &Record{Payload: Truncated})
	for field := range reflect.TypeFor[Record]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "-" && !gjson.GetBytes(whole, name).Exists() && !gjson.GetBytes(cut, name).Exists() {
			t.Errorf("the encoder does not write %s as %q", field.Name, name)
		}
	}
}
