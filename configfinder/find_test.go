package configfinder

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/config/jsonedit"
)

func TestPathsOnEachSystem(t *testing.T) {
	const desktop = "/Claude/claude_desktop_config.json"
	for _, c := range []struct{ os, variable, client, path string }{
		{"linux", "", "claude-desktop", ".config" + desktop},
		{"linux", "XDG_CONFIG_HOME", "claude-desktop", "moved" + desktop},
		{"darwin", "", "claude-desktop", "Library/Application Support" + desktop},
		{"windows", "", "claude-desktop", "AppData/Roaming" + desktop},
		{"windows", "AppData", "claude-desktop", "moved" + desktop},
		{"windows", "", "claude-desktop", "AppData/Local/Packages/Claude_abc123/LocalCache/Roaming" + desktop},
		{"windows", "LOCALAPPDATA", "claude-desktop", "moved/Packages/Claude_abc123/LocalCache/Roaming" + desktop},
		{"linux", "", "claude-code", ".claude.json"},
		{"darwin", "", "claude-code", ".claude.json"},
		{"windows", "", "claude-code", ".claude.json"},
		{"linux", "CLAUDE_CONFIG_DIR", "claude-code", "moved/.claude.json"},
		{"linux", "", "claude-code", "project/.mcp.json"},
		{"linux", "", "cursor", ".cursor/mcp.json"},
		{"darwin", "", "cursor", ".cursor/mcp.json"},
		{"windows", "", "cursor", ".cursor/mcp.json"},
		{"linux", "", "cursor", "project/.cursor/mcp.json"},
		{"linux", "", "windsurf", ".codeium/windsurf/mcp_config.json"},
		{"windows", "", "windsurf", ".codeium/windsurf/mcp_config.json"},
		{"linux", "", "windsurf", ".config/devin/config.json"},
		{"darwin", "", "windsurf", ".config/devin/mcp_config.json"},
		{"windows", "", "windsurf", "AppData/Roaming/devin/mcp_config.json"},
		{"linux", "", "windsurf", "project/.devin/mcp_config.json"},
		{"linux", "", "vscode", ".config/Code/User/mcp.json"},
		{"darwin", "", "vscode", "Library/Application Support/Code/User/profiles/-1a/mcp.json"},
		{"windows", "", "vscode", "AppData/Roaming/Code - Insiders/User/mcp.json"},
		{"windows", "VSCODE_PORTABLE", "vscode", "moved/user-data/User/mcp.json"},
		{"linux", "", "vscode", ".config/Code/User/settings.json"},
		{"linux", "", "vscode", "project/.vscode/mcp.json"},
		{"windows", "", "opencode", ".config/opencode/opencode.json"},
		{"darwin", "XDG_CONFIG_HOME", "opencode", "moved/opencode/opencode.jsonc"},
		{"linux", "OPENCODE_CONFIG", "opencode", "moved"},
		{"linux", "OPENCODE_CONFIG_DIR", "opencode", "moved/opencode.json"},
		{"linux", "", "opencode", "project/opencode.json"},
		{"linux", "", "opencode", "project/.opencode/opencode.jsonc"},
		{"windows", "", "codex", ".codex/config.toml"},
		{"linux", "CODEX_HOME", "codex", "moved/config.toml"},
		{"linux", "", "codex", "project/.codex/config.toml"},
		{"darwin", "", "gemini", ".gemini/settings.json"},
		{"linux", "GEMINI_CLI_HOME", "gemini", "moved/.gemini/settings.json"},
		{"linux", "", "gemini", "project/.gemini/settings.json"},
		{"darwin", "", "zed", ".config/zed/settings.json"},
		{"windows", "", "zed", "AppData/Roaming/Zed/settings.json"},
		{"linux", "", "zed", "project/.zed/settings.json"},
		{"linux", "", "cline", ".cline/data/" + clineFile},
		{"linux", "CLINE_DIR", "cline", "moved/data/" + clineFile},
		{"darwin", "", "cline", "Library/Application Support/Code/User/globalStorage/saoudrizwan.claude-dev/" + clineFile},
		{"windows", "", "continue", ".continue/config.yaml"},
		{"linux", "CONTINUE_GLOBAL_DIR", "continue", "moved/mcpServers/a.yml"},
		{"linux", "", "continue", "project/.continue/mcpServers/a.yaml"},
		{"linux", "", "continue", "project/.continue/mcpServers/a.json"},
		{"darwin", "", "goose", ".config/goose/config.yaml"},
		{"windows", "", "goose", "AppData/Roaming/Block/goose/config/config.yaml"},
		{"linux", "GOOSE_PATH_ROOT", "goose", "moved/config/config.yaml"},
		{"linux", "CODEX_HOME", "", ".codex/config.toml"},
		{"linux", "", "", "Library/Application Support" + desktop},
		{"darwin", "", "", ".config" + desktop},
	} {
		t.Run(c.os+" "+c.path, func(t *testing.T) {
			f := newFixture(t)
			f.System.OS, f.Projects = c.os, []string{f.path("project")}
			if c.variable != "" {
				f.System.Env = []string{c.variable + "=" + f.path("moved")}
			}
			path := f.write(c.path, notesConfig)
			if client := ClientByID(c.client); client != nil {
				edit, err := f.Add(client.parse(path, "", nil), "notes", Definition{Command: "npx"})
				f.must(err)
				f.write(c.path, string(edit.after))
			}
			var got, want []string
			for _, s := range f.servers() {
				got = append(got, s.File.Client.ID, s.File.Path)
			}
			if c.client != "" {
				want = []string{c.client, path}
				if file := f.Open(path, nil); file.Client.ID != c.client || (file.Project != "") != strings.HasPrefix(c.path, "project/") {
					t.Errorf("by its path it is %s's, in the project %q", file.Client.ID, file.Project)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("found %q, want %q", got, want)
			}
		})
	}
}

func TestClaudeCodeScopes(t *testing.T) {
	f := newFixture(t)
	const servers = `"mcpServers": {"notes": {"command": "npx"}}`
	user := `{` + servers + `, "projects": {` + jsonedit.Quote(f.path("shop")) + `: {` + servers + `, "disabledMcpServers": ["notes"]}}}`
	f.write(codeFile, user)
	f.write("shop/.mcp.json", `{`+servers+`}`)
	scopes := []Scope{ScopeUser, ScopeLocal, ScopeProject}
	for i, scope := range scopes {
		s := f.servers()[i]
		if s.Scope != scope || (s.Project == f.path("shop")) != (scope != ScopeUser) || s.Disabled != (scope != ScopeUser) {
			t.Errorf("server %d has scope %s, project %q, disabled %t", i, s.Scope, s.Project, s.Disabled)
		}
		edits, err := f.Wrap(s)
		f.must(err)
		f.must(f.Apply(edits[0]))
		for j, other := range f.servers() {
			if other.Wrapped != (j <= i) {
				t.Errorf("after wrapping the %s entry, the %s one has Wrapped %t", scope, other.Scope, other.Wrapped)
			}
		}
	}
	f.unwrap()
	f.wantFile(codeFile, user)
	f.wantFile("shop/.mcp.json", `{`+servers+`}`)
}

func TestClaudeCodeSwitchesOffProjectServersInTheUserFile(t *testing.T) {
	f := newFixture(t)
	f.write(codeFile, `{"projects": {`+jsonedit.Quote(f.path("shop"))+`: {"disabledMcpjsonServers": ["a"], "disabledMcpServers": ["b"]}}}`)
	f.write("shop/.mcp.json", `{"mcpServers": {"a": {"command": "x"}, "b": {"command": "x"}, "c": {"command": "x", "disabled": true}}}`)
	f.write("shop/.cursor/mcp.json", `{"mcpServers": {"a": {"command": "x"}}}`)
	var got []bool
	for _, s := range f.servers() {
		got = append(got, s.Disabled)
	}
	if want := []bool{true, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("disabled: %v, want %v", got, want)
	}
}

func TestHomeAsAProjectIsListedOnce(t *testing.T) {
	f := newFixture(t)
	f.Projects = []string{f.UserHome}
	f.write(cursorFile, notesConfig)
	if servers := f.servers(); len(servers) != 1 || servers[0].Scope != ScopeUser {
		t.Errorf("found %d servers, want one of the user's", len(servers))
	}
}

func TestUnreadableConfigNamesLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":         "line 3, column 1: a comma is missing",
		"\n[]":                           "line 2, column 1: the file must hold an object",
		"{\n\"mcpServers\": [{}]}":       "line 2, column 15: mcpServers must be an object",
		"{\r\n\r\n\"mcp_servers\": {}}":  "line 3, column 1: Claude Desktop reads only the spelling",
		"\xff\xfe{\x00}\x00":             "UTF-16",
		"{\"mcpServers\": {\n\"a\": {\n": "ends too early",
	} {
		f := newFixture(t)
		path := f.write(desktopFile, text)
		f.write(cursorFile, notesConfig)
		files, _ := f.Find()
		if len(files) != 2 || files[0].Path != path || len(files[1].Servers) != 1 {
			t.Fatalf("%q: want the broken file, and the good one still listed", text)
		}
		wantError(t, files[0].Err, want)
	}
}

func TestFolderInPlaceOfAConfig(t *testing.T) {
	f := newFixture(t)
	f.must(os.MkdirAll(f.path(cursorFile), 0o755))
	files, _ := f.Find()
	wantError(t, files[0].Err, "not a regular file")
}

func TestConfigsWithoutServers(t *testing.T) {
	for _, text := range []string{"", " \r\n", jsonedit.BOM, "// none yet", "{}", `{"mcpServers": null}`, `{"mcpServers": []}`} {
		f := newFixture(t)
		f.write(cursorFile, text)
		if servers := f.servers(); len(servers) > 0 {
			t.Errorf("%q has %d servers", text, len(servers))
		}
	}
}

func TestEntriesThatCannotBeWrapped(t *testing.T) {
	for text, want := range map[string]string{
		`"npx"`:                             "must be an object",
		`{}`:                                "neither",
		`{"Command": "npx"}`:                "spelling",
		`{"command": ["npx"]}`:              "as a string",
		`{"command": "npx", "args": "-y"}`:  "must be a list",
		`{"serverUrl": "docs.example/mcp"}`: "must start with http",
		`{"command":"sightglass","args":["run"]}`: "already runs through",
	} {
		f := newFixture(t)
		f.write(cursorFile, entry(text))
		_, err := f.Wrap(f.servers()...)
		wantError(t, err, "cannot wrap notes", want)
	}
}

func TestOpenGuessesClientAndScope(t *testing.T) {
	f := newFixture(t)
	for path, want := range map[string]string{
		cursorFile:                        "cursor user",
		"shop/.cursor/mcp.json":           "cursor project",
		"shop/.mcp.json":                  "claude-code project",
		"copy/claude_desktop_config.json": "claude-desktop user",
		"elsewhere/not.mcp.json":          "custom user",
	} {
		file := f.Open(f.write(path, notesConfig), nil)
		if got := fmt.Sprint(file.Client.ID, " ", file.Servers[0].Scope); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestTargetHidesSecretsAndTheProxy(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, entry(`{"command": "notes", "args": ["--token", "hunter2-value", "my file"]}`))
	f.wrap()
	if got := f.servers()[0].Target(); got != `notes --token [REDACTED] "my file"` || strings.Contains(got, "sightglass") {
		t.Errorf("got %s", got)
	}
}
