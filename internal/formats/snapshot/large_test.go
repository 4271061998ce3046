package snapshot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// large is a file of several pieces, with a large listing, result and question in it.
func large() *File {
	text := `"` + strings.Repeat("word ", 800) + `end"`
	list := `{"rows":[` + strings.Repeat(text+",", 40) + `1]}`
	f := &File{Version: 1, Server: "s", Tools: slices.Repeat([]string{`{"name":"a","description":` + text + `}`}, 40)}
	for i := range 80 {
		f.Calls = append(f.Calls, Call{Method: "tools/call", Name: fmt.Sprint("tool", i), Result: `{"text":` + text + `}`})
	}
	f.Calls[10].Result = list
	f.Calls[11].Asks = []Answer{{Method: "sampling/createMessage", Params: list, Result: "{}"}}
	return f
}

func TestALargeFileIsReadAsTyped(t *testing.T) {
	want := large()
	saved := string(want.Bytes())
	for name, text := range map[string]string{
		"as saved":      saved,
		"CRLF":          strings.ReplaceAll(saved, "\n", "\r\n"),
		"comments":      strings.ReplaceAll(saved, "\n  - tool", "\n\n# why\n  - tool"),
		"letter case":   strings.NewReplacer("\ncalls:", "\nCalls:", " asks:", " ASKS:").Replace(saved),
		"a directive":   "%YAML 1.1\n---\n" + saved,
		"version 1.2":   "# why\r\n%YAML 1.2\r\n---\r\n" + saved,
		"a far alias":   strings.Replace(strings.Replace(saved, "tool: tool0\n", "tool: &n tool0\n", 1), "tool: tool79\n", "<<: {tool: *n}\n    tool: tool79\n", 1),
		"keys reversed": strings.TrimPrefix(saved, "sightglass: snapshot\nversion: 1\n") + "version: 1\nsightglass: snapshot\n",
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is read differently: %v", name, err)
		}
	}
	above, _, _ := strings.Cut(saved, "tool: tool70")
	line := strings.Count(above, "\n") + 1
	for _, slip := range []string{"tol: tool70", "tool: a: b"} {
		if _, err := Parse([]byte(strings.Replace(saved, "tool: tool70", slip, 1))); err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("line %d: ", line)) {
			t.Errorf("%s on line %d gives %v", slip, line, err)
		}
	}
}

func TestALargeFileIsUpdatedInPlace(t *testing.T) {
	commented := func(f *File) string {
		return strings.ReplaceAll(string(f.Bytes()), "\n  - tool", "\n\n# why\n  - tool")
	}
	was, is, path := large(), large(), filepath.Join(t.TempDir(), "a.yaml")
	is.Calls[10].Result, is.Calls[79].Result, is.Calls[79].Error, is.Tools = "1", "", `{"code":1}`, is.Tools[:1]
	if err := os.WriteFile(path, []byte(commented(was)), 0o600); err != nil {
		t.Fatal(err)
	}
	err := is.Update(path, was)
	if got, _ := os.ReadFile(path); err != nil || string(got) != commented(is) {
		t.Errorf("it is not as it would be saved, with its comments: %v", err)
	}
}

func TestAFileInJSONStaysJSON(t *testing.T) {
	for _, count := range []int{2, 450} {
		calls := slices.Repeat([]string{`{"tool":"a","result":{"n":1.50,"text":"<` + strings.Repeat("word ", 2000) + `é"}}`}, count)
		write := func() string {
			return `{"sightglass":"snapshot","version":1,"calls":[` + strings.Join(calls, ",") + "]}"
		}
		before := write()
		calls[1] = `{"tool":"a","result":{"b":[2]}}`
		after := write()
		for _, layout := range []func(string) string{
			func(text string) string { return text },
			func(text string) string {
				var out bytes.Buffer
				_ = json.Indent(&out, []byte(text), "", "\t")
				return strings.ReplaceAll(out.String()+"\n", "\n", "\r\n")
			},
		} {
			path := filepath.Join(t.TempDir(), "a.json")
			if err := os.WriteFile(path, []byte(layout(before)), 0o600); err != nil {
				t.Fatal(err)
			}
			was, err := Read(path)
			if err != nil {
				t.Fatal(err)
			}
			is := *was
			is.Calls = slices.Clone(was.Calls)
			is.Calls[1].Result = `{"b":[2]}`
			err = is.Update(path, was)
			if got, _ := os.ReadFile(path); err != nil || string(got) != layout(after) {
				t.Errorf("%d calls: %v, with %.200q", count, err, got)
			}
		}
	}
}

func TestSortedKeysStillMarkASnapshot(t *testing.T) {
	for _, filler := range []string{"a", strings.Repeat("a", 2*headSize)} {
		for text, want := range map[string]bool{
			"calls:\n- result: " + filler + "\n  tool: a\nsightglass: snapshot\nversion: 1\n":                true,
			`{"calls": [{"result": "` + filler + `", "tool": "a"}], "sightglass": "snapshot", "version": 1}`: true,
			"calls:\n- result: " + filler + "\nversion: 1\n":                                                 false,
		} {
			path := filepath.Join(t.TempDir(), "a.yaml")
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := Read(path); IsFile(path) != want || (err == nil) != want || want && !MayBe([]byte(text[:min(len(text), headSize)])) {
				t.Errorf("%.40q, of %d bytes, should be a snapshot: %t; reading it gives %v", text, len(text), want, err)
			}
		}
	}
}
