package assert

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/seeds"
)

// FuzzRules holds that whatever is read as rules can be run, and reads the same as Windows saves it.
func FuzzRules(f *testing.F) {
	recorded := seeds.Files(f, "../../formats/trace/testdata", ".jsonl")[0]
	for _, k := range kinds {
		f.Add("rules:\n  - " + k.name + ": " + k.example + "\n")
	}
	f.Add("tool_called: &a [login, read]\n---\n- tool_order: *a\n- no_errors\n")
	f.Fuzz(func(t *testing.T, source string) {
		rules, err := Parse([]byte(source))
		if err != nil {
			return
		}
		results, err := RunOn(func(o session.Observer) (*session.Stream, error) {
			return session.Read(strings.NewReader(recorded), "trace", o)
		}, rules)
		if err != nil || len(rules) == 0 || slices.ContainsFunc(results, func(r Result) bool { return r.Status == "" || r.Saw == "" || r.Line < 1 }) {
			t.Fatalf("%+v, %v", results, err)
		}
		if utf8.ValidString(source) && !strings.ContainsAny(source, "\r\x00\uFEFF") {
			if again, err := Parse([]byte("\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n"))); !slices.Equal(texts(again), texts(rules)) {
				t.Fatalf("got %q, %v; want %q", texts(again), err, texts(rules))
			}
		}
	})
}
