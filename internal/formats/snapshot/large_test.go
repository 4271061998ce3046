package snapshot

import (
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

func TestALargeFileInJSONIsUpdated(t *testing.T) {
	call := `{"tool":"a","result":"` + strings.Repeat("word ", 2000) + `"}`
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, []byte(`{"sightglass":"snapshot","version":1,"calls":[`+strings.Repeat(call+",\n", 450)+call+"]}"), 0o600); err != nil {
		t.Fatal(err)
	}
	was, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	is := *was
	is.Calls = slices.Clone(was.Calls)
	is.Calls[7].Result = "2"
	if err := is.Update(path, was); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(path); err != nil || !reflect.DeepEqual(got, &is) {
		t.Errorf("it reads differently: %v", err)
	}
}
