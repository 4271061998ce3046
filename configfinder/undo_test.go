package configfinder

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func (f fixture) undo(edit *Edit) *Edit {
	f.t.Helper()
	undo, err := f.Undo(edit)
	f.must(err)
	f.must(f.Apply(undo))
	return undo
}

func TestUndoAndRedo(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	edit := f.wrap()
	wrapped := f.read(cursorFile)
	undo := f.undo(edit)
	f.wantFile(cursorFile, notesConfig)

	f.must(os.Remove(f.Home.Proxy()))
	f.undo(undo)
	f.wantFile(cursorFile, wrapped)
	if _, err := os.Stat(f.Home.Proxy()); err != nil {
		t.Errorf("the entry is wrapped again, but: %v", err)
	}
}

func TestUndoAfterTheClientRewroteTheFile(t *testing.T) {
	f := newFixture(t)
	f.write(codeFile, notesConfig)
	edit := f.wrap()
	var config map[string]any
	f.must(json.Unmarshal([]byte(f.read(codeFile)), &config))
	config["numStartups"] = 2
	rewritten, _ := json.MarshalIndent(config, "", "  ")
	f.write(codeFile, string(rewritten))

	f.undo(edit)
	f.wantFile(codeFile, `{
  "mcpServers": {
    "notes": {"command": "npx", "args": ["-y", "notes-server"]}
  },
  "numStartups": 2
}`)
}

func TestUndoRefusesAChangedEntry(t *testing.T) {
	for _, change := range [][2]string{{"notes-server", "other-server"}, {`"notes":`, `"renamed":`}} {
		f := newFixture(t)
		f.write(cursorFile, notesConfig)
		edit := f.wrap()
		f.write(cursorFile, strings.Replace(f.read(cursorFile), change[0], change[1], 1))
		_, err := f.Undo(edit)
		wantError(t, err, "notes has been changed since", edit.Backup)
	}
}

func TestUndoBesideAFaultyProject(t *testing.T) {
	f := newFixture(t)
	const config = `{"mcpServers": {"notes": {"command": "npx"}}, "projects": {"/gone": {"mcpServers": 3}}}`
	edits, err := f.Wrap(f.Open(f.write(codeFile, config), nil).Servers...)
	f.must(err)
	f.must(f.Apply(edits[0]))
	f.undo(edits[0])
	f.wantFile(codeFile, config)
}
