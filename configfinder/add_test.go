package configfinder

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
)

func (f fixture) userFile() *File {
	files, _ := f.UserFiles(&cursor)
	return files[0]
}

func (f fixture) add() *Edit {
	f.t.Helper()
	e, err := f.Add(f.userFile(), "own", Definition{Command: f.Home.Proxy(), Args: []string{"serve"}})
	f.must(err)
	return e
}

func (f fixture) remove() {
	f.t.Helper()
	e, err := f.Remove(f.userFile().server(&Server{Name: "own"}))
	f.must(err)
	f.must(f.Apply(e))
}

func TestRemovingAnAddedEntryGivesTheBytesBack(t *testing.T) {
	f := newFixture(t)
	for _, text := range []string{
		notesConfig, "", "\n", "// only a comment", "{}", "{ }\r\n", `{"theme":1}`, `{"mcpServers": null}`, `{"mcpServers": []}`, `{"mcpServers": {}}`,
		"\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {\"command\": \"a\"}, // last\r\n\t},\r\n}",
	} {
		f.write(cursorFile, text)
		f.must(f.Apply(f.add()))
		if s := f.userFile().server(&Server{Name: "own"}); s == nil || s.argv[0] != f.Home.Proxy() || strings.Contains(text, "//") != strings.Contains(f.read(cursorFile), "// ") {
			t.Fatalf("%q became %q", text, f.read(cursorFile))
		}
		if f.remove(); f.read(cursorFile) != text {
			t.Errorf("%q came back as %q", text, f.read(cursorFile))
		}
	}
}

func TestRemovingKeepsLaterChanges(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	f.must(f.Apply(f.add()))
	f.write(cursorFile, strings.Replace(f.read(cursorFile), "npx", "bunx", 1))
	if f.remove(); f.read(cursorFile) != strings.Replace(notesConfig, "npx", "bunx", 1) {
		t.Error(f.read(cursorFile))
	}
}

func TestAddingCreatesAMissingFileUnlessOneAppears(t *testing.T) {
	f := newFixture(t)
	if _, installed := f.UserFiles(&cursor); installed {
		t.Error("an empty home has Cursor")
	}
	late := f.add()
	f.must(f.Apply(f.add()))
	info, err := os.Stat(f.path(cursorFile))
	if f.must(err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
	f.write(cursorFile, notesConfig)
	if err := f.Apply(late); !errors.Is(err, ErrChanged) || f.read(cursorFile) != notesConfig {
		t.Errorf("got %v and %s", err, f.read(cursorFile))
	}
}

func TestAddingNeverReplacesAnEntryOrABrokenFile(t *testing.T) {
	f := newFixture(t)
	for text, want := range map[string]string{notesConfig: "already has an entry", `{"mcpServers": {`: "cannot edit"} {
		f.write(cursorFile, text)
		if _, err := f.Add(f.userFile(), "notes", Definition{Command: "x"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestAnAddedEntryKeepsTheStableCopyFresh(t *testing.T) {
	f := newFixture(t)
	f.must(f.Apply(f.add()))
	f.program("installed/sightglass", "a newer proxy")
	f.must(f.RefreshProxy(f.servers()))
	if got, _ := os.ReadFile(f.Home.Proxy()); string(got) != "a newer proxy" {
		t.Errorf("the stable copy is %q", got)
	}
}

func TestAFirstEntryIsLaidOutAsItsFileIs(t *testing.T) {
	const spread = "\"mcpServers\": {\n\t\t\"a\": {\n\t\t\t\"command\": \"cat\"\n\t\t}\n\t}"
	for before, after := range map[string]string{
		"{\n\t\"mcpServers\": {}\n}\n":   "{\n\t" + spread + "\n}\n",
		"{\r\n\t\"theme\": 1\r\n}":       strings.ReplaceAll("{\n\t\"theme\": 1,\n\t"+spread+"\n}", "\n", "\r\n"),
		"{}\n":                           strings.ReplaceAll("{\n\t"+spread+"\n}\n", "\t", "  "),
		`{"theme": 1, "mcpServers": {}}`: `{"theme": 1, "mcpServers": {"a": {"command": "cat"}}}`,
	} {
		f := newFixture(t)
		edit, err := f.Add(f.Open(f.write(desktopFile, before), nil), "a", Definition{Command: "cat"})
		if f.must(err); string(edit.after) != after {
			t.Errorf("%q became %q", before, edit.after)
		}
	}
}
