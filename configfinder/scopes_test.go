package configfinder

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/config/jsonedit"
)

func TestWhichEntryWins(t *testing.T) {
	const (
		usual = `{"mcpServers": {"a": {"command": "x"}}}`
		local = `{"mcp": {"a": {"type": "local", "command": ["x"]}}}`
		toml  = "[mcp_servers.a]\ncommand = 'x'\n"
		list  = "mcpServers:\n- {name: a, command: x}\n"
	)
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"local, then project, then user": {
			map[string]string{codeFile: `{"mcpServers": {"a": {"command": "x"}}, "projects": {"SHOP": ` + usual + `}}`, "shop/.mcp.json": usual},
			[]string{"user shadowed in ~/shop", "local", "project shadowed by the local entry"},
		},
		"a rejected project entry is not loaded": {
			map[string]string{codeFile: `{"mcpServers": {"a": {"command": "x"}}, "projects": {"SHOP": {"disabledMcpjsonServers": ["a"]}}}`, "shop/.mcp.json": usual},
			[]string{"user", "project disabled"},
		},
		"clients do not shadow each other": {map[string]string{cursorFile: usual, "shop/.mcp.json": usual}, []string{"project", "user"}},
		"Codex in a trusted project": {
			map[string]string{".codex/config.toml": toml + "[projects.\"SHOP\"]\ntrust_level = 'trusted'\n", "shop/.codex/config.toml": toml},
			[]string{"user shadowed in ~/shop", "project"},
		},
		"Codex in an untrusted one": {
			map[string]string{".codex/config.toml": toml + "[projects.\"SHOP\"]\ntrust_level = 'untrusted'\n", "shop/.codex/config.toml": toml},
			[]string{"user", "project disabled"},
		},
		"OpenCode's layers": {
			map[string]string{".config/opencode/opencode.json": local, ".config/opencode/opencode.jsonc": local},
			[]string{"user", "user shadowed by ~/.config/opencode/opencode.jsonc"},
		},
		"OpenCode's switch in another file": {
			map[string]string{".config/opencode/opencode.json": local, ".config/opencode/opencode.jsonc": `{"mcp": {"a": {"enabled": false}}}`},
			[]string{"user disabled"},
		},
		"Gemini's switches": {
			map[string]string{".gemini/settings.json": usual, ".gemini/mcp-server-enablement.json": `{"a": {"enabled": false}}`},
			[]string{"user disabled"},
		},
		"a project's exclusion stays there": {
			map[string]string{".gemini/settings.json": usual, "shop/.gemini/settings.json": `{"mcp": {"excluded": ["a"]}}`},
			[]string{"user"},
		},
		"VS Code's profiles": {
			map[string]string{".config/Code/User/mcp.json": `{"servers": {"a": {"command": "x"}}}`, ".config/Code/User/profiles/1/mcp.json": `{"servers": {"a": {"command": "x"}}}`},
			[]string{"user", "user"},
		},
		"Continue starts both": {map[string]string{".continue/config.yaml": list, "shop/.continue/mcpServers/a.yaml": list}, []string{"user", "project"}},
	} {
		f := newFixture(t)
		f.Projects = []string{f.path("shop")}
		for path, text := range c.files {
			f.write(path, strings.ReplaceAll(text, `"SHOP"`, jsonedit.Quote(f.path("shop"))))
		}
		var got []string
		for _, s := range f.servers() {
			got = append(got, strings.TrimSpace(string(s.Scope)+" "+filepath.ToSlash(strings.ReplaceAll(s.Standing(), f.UserHome, "~"))))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestProjectsComeFromTheClientsOwnLists(t *testing.T) {
	for path, text := range map[string]string{
		".codex/config.toml":                           "[projects.SHOP]\ntrust_level = 'trusted'\n",
		".gemini/projects.json":                        `{"projects": {SHOP: "shop"}}`,
		".gemini/trustedFolders.json":                  `{SHOP: "TRUST_FOLDER"}`,
		".config/Code/User/globalStorage/storage.json": `{"profileAssociations": {"workspaces": {"ADDRESS": "__default__profile__"}}}`,
	} {
		f := newFixture(t)
		shop := f.path("my shop")
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(shop), "/")}
		f.write(path, strings.NewReplacer("SHOP", jsonedit.Quote(shop), "ADDRESS", address.String()).Replace(text))
		f.write("my shop/"+cursorFile, notesConfig)
		if servers := f.servers(); len(servers) != 1 || servers[0].Project != shop {
			t.Errorf("%s: found %d servers, want the project's one", path, len(servers))
		}
	}
}

func TestExtensionsAreListedAndNeverEdited(t *testing.T) {
	f := newFixture(t)
	f.write(desktopFile, notesConfig)
	f.write(".config/Claude/Claude Extensions/a.b/manifest.json", `{"name": "notes", "server": {"mcp_config": {"command": "node", "args": ["${__dirname}/index.js"]}}}`)
	s := f.servers()[1]
	if !s.ReadOnly || s.ShadowedBy != nil || s.Target() != "node ${__dirname}/index.js" {
		t.Errorf("got %+v", s)
	}
	_, err := f.Wrap(s)
	wantError(t, err, "only Claude Desktop may change")
	removal, err := f.Remove(s)
	f.must(err)
	wantError(t, f.Apply(removal), "only Claude Desktop may change")
	if files, _ := f.Find(); len(f.Ignored(files)) > 0 {
		t.Error("the manifest is taken for a config that is not read")
	}
}
