package transfer

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sightglass/configfinder"
	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
	"sightglass/internal/testkit/product"
)

type desk struct {
	*testing.T
	*product.Home
	finder *configfinder.Finder
}

// newDesk has a secret in its environment, which no copy may hold.
func newDesk(t *testing.T) desk {
	h := product.NewHome(t)
	system := launch.System{OS: "linux", Env: []string{"KEY=expanded-secret"}}
	return desk{t, h, &configfinder.Finder{System: system, UserHome: h.Dir, Home: home.Default(h.Dir), Projects: []string{h.Path("shop")}}}
}

func (d desk) server(client, name string) *configfinder.Server {
	d.Helper()
	files, _ := d.finder.Find()
	for _, file := range files {
		for _, s := range file.Servers {
			if file.Client.ID == client && s.Name == name {
				return s
			}
		}
	}
	d.Fatalf("%s has no %s", client, name)
	return nil
}

func (d desk) copy(s *configfinder.Server, to, name string) *Copy {
	d.Helper()
	c, err := Plan(d.finder, s, to, name)
	if err == nil {
		err = d.finder.Apply(c.Edit)
	}
	if err != nil {
		d.Fatal(err)
	}
	return c
}

// sources gives a file for a server named s, whose entry is JSON, which YAML reads too.
var sources = map[string][3]string{
	"cursor":         {"cursor", ".cursor/mcp.json", `{"mcpServers": {"s": %s}}`},
	"project":        {"cursor", "shop/.cursor/mcp.json", `{"mcpServers": {"s": %s}}`},
	"claude-code":    {"claude-code", ".claude.json", `{"mcpServers": {"s": %s}}`},
	"claude-desktop": {"claude-desktop", ".config/Claude/claude_desktop_config.json", `{"mcpServers": {"s": %s}}`},
	"windsurf":       {"windsurf", ".codeium/windsurf/mcp_config.json", `{"mcpServers": {"s": %s}}`},
	"vscode":         {"vscode", ".config/Code/User/mcp.json", `{"servers": {"s": %s}}`},
	"gemini":         {"gemini", ".gemini/settings.json", `{"mcpServers": {"s": %s}}`},
	"continue":       {"continue", ".continue/config.yaml", "mcpServers:\n  - %s\n"},
	"goose":          {"goose", ".config/goose/config.yaml", "extensions:\n  s: %s\n"},
	"codex":          {"codex", ".codex/config.toml", "[mcp_servers]\ns = %s\n"},
}

func (d desk) source(kind, entry string) *configfinder.Server {
	d.Write(sources[kind][1], fmt.Sprintf(sources[kind][2], entry), 0o600)
	return d.server(sources[kind][0], "s")
}

func TestAServerSurvivesATourOfEveryClient(t *testing.T) {
	d := newDesk(t)
	s := d.source("cursor", `{"command": "npx", "args": ["-y", "two words", "say \"hi\"", "C:\\dir", "007", "true"], "env": {"KEY": "hunter2: #1"}}`)
	want := s.Definition()
	for _, id := range configfinder.ClientIDs() {
		c := d.copy(s, id, "toured")
		if s = d.server(id, "toured"); !reflect.DeepEqual(s.Definition(), want) || s.Disabled || len(s.Extras()) > 0 {
			t.Fatalf("%s has %+v and %q", id, s.Definition(), s.Extras())
		}
		if diff := c.Diff(); strings.Contains(diff, "hunter2") || !strings.Contains(diff, "two words") {
			t.Errorf("%s: the preview is %s", id, diff)
		}
	}
}

func brief(d configfinder.Definition) string {
	return strings.Join(strings.Fields(strings.NewReplacer("[", " ", "]", " ").Replace(
		fmt.Sprintln(d.Command, d.Args, d.URL, d.Env, d.Headers, d.Cwd, d.EnvFile, tag("pass", d.PassEnv...), tag("bearer", d.BearerVariable)))), " ")
}

func tag(name string, values ...string) string {
	if text := strings.Join(values, ","); text != "" {
		return name + "=" + text
	}
	return ""
}

func TestConversions(t *testing.T) {
	const keyed, bearing = `{"command": "x", "env": {"KEY": "${env:KEY}"}}`, `{"url": "https://h.test", "headers": {"Authorization": "Bearer ${env:KEY}"}}`
	for _, c := range []struct{ from, entry, to, want, note string }{
		{"cursor", keyed, "claude-code", "x KEY ${KEY}", ""},
		{"cursor", keyed, "opencode", "x KEY {env:KEY}", ""},
		{"cursor", keyed, "vscode", "x KEY ${env:KEY}", ""},
		{"cursor", keyed, "codex", "x pass=KEY", ""},
		{"cursor", keyed, "goose", "x pass=KEY", ""},
		{"cursor", keyed, "continue", "x KEY ${{ secrets.KEY }}", "from its own secrets"},
		{"cursor", keyed, "claude-desktop", "x KEY ${env:KEY}", "no placeholder like the placeholder for KEY"},
		{"cursor", `{"command": "x", "env": {"OTHER": "${env:KEY}"}}`, "codex", "x OTHER ${env:KEY}", "stays as plain text in the value of OTHER"},
		{"cursor", bearing, "codex", "https://h.test bearer=KEY", ""},
		{"cursor", bearing, "gemini", "https://h.test Authorization Bearer ${KEY}", ""},
		{"claude-code", `{"type": "http", "url": "https://h.test/${KEY}"}`, "goose", "https://h.test/${KEY} pass=KEY", ""},
		{"codex", `{url = "https://h.test", bearer_token_env_var = "KEY"}`, "cursor", "https://h.test Authorization Bearer ${env:KEY}", ""},
		{"codex", `{url = "https://h.test", bearer_token_env_var = "KEY"}`, "zed", "https://h.test", "no Authorization header"},
		{"codex", `{command = "x", env_vars = ["KEY"]}`, "claude-code", "x KEY ${KEY}", ""},
		{"codex", `{command = "x", env_vars = ["KEY"]}`, "claude-desktop", "x", "pass on the variable KEY"},
		{"goose", `{"type": "stdio", "cmd": "x", "env_keys": ["KEY"], "enabled": true}`, "codex", "x pass=KEY", "its own store"},
		{"claude-code", `{"command": "x", "args": ["${KEY:-hunter2}"]}`, "gemini", "x ${KEY:-hunter2}", ""},
		{"claude-code", `{"command": "x", "args": ["${KEY:-hunter2}"]}`, "cursor", "x ${env:KEY}", "no defaults"},
		{"claude-code", `{"command": "x", "args": ["${HOME}/a"]}`, "zed", "x HOME/a", ""},
		{"gemini", `{"command": "x", "args": ["$KEY/a"]}`, "claude-code", "x ${KEY}/a", ""},
		{"claude-desktop", `{"command": "x", "env": {"PW": "a$hunter2"}}`, "gemini", "x PW a$hunter2", "part of the value of PW for a placeholder"},
		{"claude-desktop", `{"command": "x", "env": {"PW": "a$hunter2"}}`, "cursor", "x PW a$hunter2", ""},
		{"vscode", `{"command": "x", "args": ["${input:api-key}"]}`, "cursor", "x ${env:API_KEY}", "Only VS Code knows"},
		{"vscode", `{"command": "x", "args": ["~/a", "${userHome}/b"]}`, "zed", "x HOME/a HOME/b", ""},
		{"vscode", `{"command": "x", "args": ["${workspaceFolder}"]}`, "zed", "x ${workspaceFolder}", "no placeholder like ${workspaceFolder}"},
		{"project", `{"command": "x", "args": ["${workspaceFolder}"]}`, "vscode", "x SHOP", "applies in every project"},
		{"continue", `{"name": "s", "command": "x", "args": ["${{ secrets.KEY }}"]}`, "opencode", "x {env:KEY}", "Only Continue knows"},
		{"windsurf", `{"command": "x", "args": ["${file:~/key}"]}`, "opencode", "x {file:~/key}", ""},
		{"windsurf", `{"command": "x", "disabled": true}`, "cursor", "x", "switched off"},
		{"gemini", `{"command": "x", "cwd": "/srv"}`, "codex", "x /srv", ""},
		{"gemini", `{"command": "x", "cwd": "/srv"}`, "claude-code", "x", "has no cwd"},
		{"claude-code", `{"command": "x", "cwd": "/srv"}`, "codex", "x", "so these are left out: cwd."},
		{"gemini", `{"command": "x", "trust": true, "timeout": 5, "includeTools": []}`, "cursor", "x", "so these are left out: trust and timeout."},
		{"cursor", `{"command": "x", "envFile": "/srv/.env"}`, "zed", "x", "has no envFile"},
		{"cursor", `{"command": "x", "env": {"PATH": "/opt"}}`, "goose", "x", "ignores an entry's PATH"},
		{"cursor", `{"command": "node", "args": ["./a.js"]}`, "zed", "node ./a.js", "relative path"},
		{"cursor", `{"command": "/bin/sightglass", "args": ["run", "--name", "s", "--client", "cursor", "--", "x", "-y"]}`, "zed", "x -y", ""},
		{"cursor", `{"command": "/bin/sightglass", "args": ["run", "--name", "s", "--divert-stdout", "--", "x"]}`, "zed", "x", "--divert-stdout"},
	} {
		d := newDesk(t)
		copied := d.copy(d.source(c.from, c.entry), c.to, "")
		got := strings.NewReplacer(d.Path("shop"), "SHOP", d.Dir, "HOME").Replace(brief(d.server(c.to, "s").Definition()))
		notes := strings.Join(copied.Notes[:len(copied.Notes)-1], " ") // the last says that the target is not installed
		if got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" || strings.Contains(notes, "hunter2") {
			t.Errorf("%s to %s: %s\nbecame %s\nwith %q", c.from, c.to, c.entry, got, notes)
		}
	}
}

func TestRefusals(t *testing.T) {
	d := newDesk(t)
	d.source("gemini", `{"command": "theirs"}`)
	s := d.source("claude-code", `{"type": "sse", "url": "https://h.test"}`)
	for to, want := range map[string]string{"claude-desktop": "no remote servers", "goose": "SSE", "gemini": "already has", "custom": "not a client"} {
		if _, err := Plan(d.finder, s, to, ""); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrTaken) != (to == "gemini") {
			t.Errorf("%s: got %v", to, err)
		}
	}
	got := map[string]string{}
	for _, target := range Targets(d.finder, s) {
		got[target.Client.ID] = fmt.Sprint(target.Installed, target.Taken, target.Refusal != nil)
	}
	if got["gemini"] != "true true false" || got["claude-desktop"] != "false false true" || got["claude-code"] != "" {
		t.Errorf("the targets are %v", got)
	}
}
