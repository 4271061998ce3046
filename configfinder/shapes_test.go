package configfinder

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	codexFile = ".codex/config.toml"
	gooseFile = ".config/goose/config.yaml"
)

func TestEveryClientReadsBackWhatIsAdded(t *testing.T) {
	pairs := [][2]string{{"B", "true"}, {"A", "a: b"}}
	lacks := map[string][]string{HTTP: {"claude-desktop"}, SSE: {"claude-desktop", "codex", "zed", "goose"}}
	for _, c := range clients {
		for _, d := range []Definition{
			{Transport: Stdio, Command: "/my tools/x", Args: []string{"-y", "007", ""}, Env: pairs},
			{Transport: HTTP, URL: "http://127.0.0.1:1/mcp", Headers: pairs},
			{Transport: SSE, URL: "http://127.0.0.1:1/sse"},
		} {
			f := newFixture(t)
			files, _ := f.UserFiles(c)
			edit, err := f.Add(files[0], "my.notes", d)
			if slices.Contains(lacks[d.Transport], c.ID) {
				wantError(t, err, c.Name)
				continue
			}
			f.must(err)
			f.must(f.Apply(edit))
			if d.Transport == SSE && c.shape.detects {
				d.Transport = HTTP
			}
			s := f.servers()[0]
			if got := s.Definition(); s.Name != "my.notes" || s.Disabled || !reflect.DeepEqual(got, d) {
				t.Errorf("%s: got %+v from\n%s", c.ID, got, s.File.text)
			}
			removal, err := f.Remove(s)
			if f.must(err); len(removal.result().Servers) > 0 {
				t.Errorf("%s still has it:\n%s", c.ID, removal.after)
			}
		}
	}
}

func TestAddingThenRemovingGivesEverySampleItsBytesBack(t *testing.T) {
	for name, rows := range sampleHomes(t) {
		f := sampleHome(t, name)
		files, _ := f.UserFiles(ClientByID(rows[0].Client))
		edit, err := f.Add(files[0], "own", Definition{Command: "x", Args: []string{"serve"}})
		f.must(err)
		removal, err := f.Remove(edit.added[0])
		if f.must(err); string(removal.after) != string(files[0].text) {
			t.Errorf("%s came back as\n%s", name, removal.after)
		}
	}
}

func TestAddingSparesAnEntryThatIsNotListed(t *testing.T) {
	f := sampleHome(t, "goose-yaml")
	_, err := f.Add(f.servers()[0].File, "developer", Definition{Command: "x"})
	wantError(t, err, "already has an entry")
}

func TestUnwrapAndUndoAfterARewrite(t *testing.T) {
	const flags = `"run", "--name", "a", "--client", "ID", "--", "x"`
	for path, c := range map[string]struct{ rewritten, want string }{
		codexFile: {
			"[mcp_servers]\na = { args = [" + flags + ", 'new'], command = '/p/sightglass', cwd = '/n' }\n",
			"[mcp_servers]\na = { args = ['new'], command = \"x\", cwd = '/n' }\n",
		},
		gooseFile: {
			"extensions:\n  a:\n    args:\n    - run\n    - --\n    - x\n    - new # mine\n    cmd: /p/sightglass\n",
			"extensions:\n  a:\n    args:\n    - new # mine\n    cmd: x\n",
		},
		".config/opencode/opencode.json": {
			`{"mcp":{"a":{"command":["/p/sightglass",` + flags + `,"new"],"enabled":false}}}`,
			`{"mcp":{"a":{"command":["x","new"],"enabled":false}}}`,
		},
	} {
		f := newFixture(t)
		f.write(path, c.rewritten)
		edits, err := f.Unwrap(f.servers()...)
		f.must(err)
		f.must(f.Apply(edits[0]))
		f.wantFile(path, c.want)

		f.write(path, "\n"+c.want)
		undo, err := f.Undo(edits[0])
		f.must(err)
		f.must(f.Apply(undo))
		f.wantFile(path, "\n"+c.rewritten)
	}
}

func TestASharedAnchorRefusesOnlyItsEntries(t *testing.T) {
	f := newFixture(t)
	f.write(gooseFile, "extensions:\n  a: {cmd: x, args: &common [-y]}\n  b: {cmd: y, args: *common}\n  c: {cmd: z}\n")
	servers := f.servers()
	wantError(t, servers[0].Wrappable(), "common")
	_, err := f.Wrap(servers[1])
	wantError(t, err, "cannot wrap b", "common")
	if edit := f.wrap(); len(edit.Servers) != 1 || edit.Servers[0].Name != "c" {
		t.Errorf("the edit is\n%s", edit.Diff())
	}
}

func TestAPlaceholderInTheCommandIsLeftToTheClient(t *testing.T) {
	for path, text := range map[string]string{
		".config/opencode/opencode.json": `{"mcp": {"a": {"command": ["{env:TOOL}"]}}}`,
		".gemini/settings.json":          `{"mcpServers": {"a": {"command": "$TOOL"}}}`,
		".config/Code/User/mcp.json":     `{"servers": {"a": {"command": "~/bin/tool"}}}`,
		".continue/config.yaml":          "mcpServers:\n  - name: a\n    command: ${{ secrets.TOOL }}\n",
	} {
		f := newFixture(t)
		f.write(path, text)
		was := f.servers()[0]
		now := f.wrap().entries[0]
		if !slices.Equal(now.argv, was.argv) || now.options.Exec != "" || len(f.Warnings(was)) > 0 {
			t.Errorf("%s became %s, with the warnings %q", path, now.text, f.Warnings(was))
		}
		f.unwrap()
		f.wantFile(path, text)
	}
}

func TestGeminiKeepsItsCommentsWhenMended(t *testing.T) {
	file := gemini.parse("settings.json", "", []byte("\uFEFF{ // a,}\n\"mcpServers\": {\"a\": {\"args\": [\"x\" , ], \"command\": \"x\"},/* b */}}"))
	if got, want := string(file.Mended().text), "{ // a,}\n\"mcpServers\": {\"a\": {\"args\": [\"x\"  ], \"command\": \"x\"}/* b */}}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrongShapesNameTheirLine(t *testing.T) {
	for path, c := range map[string][2]string{
		codexFile:                    {"\n[mcpServers.a]\ncommand = 'x'\n", `line 2, column 1: Codex reads only the spelling "mcp_servers"`},
		".continue/config.yaml":      {"name: x\nmcpServers: {a: {command: x}}\n", "line 2, column 1: mcpServers must be a list"},
		".config/Code/User/mcp.json": {notesConfig, `line 1, column 2: VS Code reads only the spelling "servers"`},
	} {
		f := newFixture(t)
		wantError(t, f.Open(f.write(path, c[0]), nil).Err, c[1])
	}
}

func TestOpenGuessesTheClientFromTheText(t *testing.T) {
	f := newFixture(t)
	for path, text := range map[string]string{
		"codex.toml": "[mcp_servers.a]\ncommand = 'x'", "goose.yml": "extensions: {a: {cmd: x}}", "continue.yaml": "mcpServers: [{name: a, command: x}]",
		"vscode.json": `{"servers": {"a": {"command": "x"}}}`, "zed.json": `{"context_servers": {"a": {"command": "x"}}}`,
	} {
		if file := f.Open(f.write(path, text), nil); !strings.HasPrefix(path, file.Client.ID+".") || len(file.Servers) != 1 {
			t.Errorf("%s is taken for %s's", path, file.Client.ID)
		}
	}
}

func TestClinesLock(t *testing.T) {
	f := sampleHome(t, "cline-nested")
	edit := f.planWrap()
	folder := edit.File.Path + ".lock"
	unlock, err := f.lock(edit.File)
	f.must(err)
	if owners, _ := os.ReadDir(folder); len(owners) != 1 {
		t.Error("the lock is empty, which Cline takes for none")
	}
	unlock()

	f.write(".cline/data/"+clineFile+".lock/owner.1", "")
	done := make(chan error)
	go func() { done <- f.Apply(edit) }()
	select {
	case err := <-done:
		t.Fatalf("the edit ignored the lock, with error %v", err)
	case <-time.After(200 * time.Millisecond):
	}
	abandoned := time.Now().Add(-2 * cline.lock.stale)
	f.must(os.Chtimes(folder, abandoned, abandoned))
	f.must(<-done)
	if left, _ := os.ReadDir(filepath.Dir(folder)); len(left) != 1 || !f.servers()[0].Wrapped {
		t.Errorf("the folder holds %v", left)
	}
}

func TestDiffOfTwoFilesShowsNothingPrivate(t *testing.T) {
	for _, c := range []struct {
		client *Client
		text   string
	}{
		{&claudeCode, `{"history": "VALUE", "mcpServers": {"a": {"command": "WORD", "env": {"A": "VALUE"}}}}`},
		{&cline, `{"x": "VALUE", "mcpServers": {"a": {"transport": {"command": "WORD", "env": {"A": "/VALUE"}, "args": ["--token", "VALUE"]}}}}`},
		{&opencode, `{"x": "VALUE", "mcp": {"a": {"command": ["WORD", "--password", "VALUE"], "environment": {"A": "VALUE"}}}}`},
		{&codex, "x = 'VALUE'\n[mcp_servers.a] # VALUE\ncommand = 'WORD'\nbearer_token = 'VALUE'\nenv.A = 'VALUE'\n[mcp_servers.a.http_headers]\nB = 'VALUE'"},
		{&goose, "x: &v VALUE\nextensions:\n  a:\n    cmd: WORD # VALUE\n    args: [--api-key, *v]\n    envs:\n      A: |\n        VALUE\n"},
	} {
		version := func(word, value string) *File {
			return c.client.parse("config", "", []byte(strings.NewReplacer("WORD", word, "VALUE", value).Replace(c.text)))
		}
		diff := diffFiles(version("first", "zq7a"), version("second", "zq7b"))
		if strings.Contains(diff, "zq7") || !strings.Contains(diff, "first") || !strings.Contains(diff, "second") || !strings.Contains(diff, "other settings differ") {
			t.Errorf("%s:\n%s", c.client.ID, diff)
		}
	}
}
