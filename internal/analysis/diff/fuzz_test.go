package diff

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightglass/internal/testkit/seeds"
)

// FuzzCompare holds that no trace differs from itself, and that any two compare in either order.
func FuzzCompare(f *testing.F) {
	for _, s := range []*script{
		legacy().lists(`{"name":"a","inputSchema":{"type":"object","properties":{"q":{"enum":["x"]}},"required":["q"]}}`).plays("a:x=1 b&a:y"),
		modern().call("a", `{"at":"2026-01-02T03:04:05Z","ids":[{"id":1},{"id":2}]}`, says(`{"path":"/tmp/x1","n":[1,2.0]}`)).call("b", `{}`, fails("no\nway")),
	} {
		f.Add(string(s.Bytes()), uint16(50), `"other"`)
	}
	f.Add(seeds.Files(f, "../../formats/trace/testdata", ".jsonl")[0], uint16(70), "")
	paths := [2]string{filepath.Join(f.TempDir(), "before"), filepath.Join(f.TempDir(), "after")}
	f.Fuzz(func(t *testing.T, text string, member uint16, value string) {
		for i, text := range []string{text, seeds.Swap(text, member, value)} {
			if !strings.HasPrefix(text, `{"sightglass":1,`) {
				return
			}
			if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, pair := range [][2]int{{1, 1}, {0, 1}, {1, 0}} {
			c, err := Compare(t.Context(), paths[pair[0]], paths[pair[1]], Options{})
			if err != nil {
				return
			}
			t.Cleanup(c.Close)
			shown := []any{c, c.LikelyCause()}
			for row := range c.Len() {
				shown = append(shown, c.Call(row))
			}
			if report, err := json.Marshal(shown); err != nil || pair[0] == pair[1] && c.Different() {
				t.Fatalf("%v gives %s: %v", pair, report, err)
			}
		}
	})
}
