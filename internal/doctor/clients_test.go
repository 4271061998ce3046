//go:build unix

package doctor_test

import (
	"strings"
	"testing"
)

// shapes has, for each client with a shape of its own, its file and an entry in which COMMAND stands for the program.
var shapes = map[string][2]string{
	"vscode":   {appData() + "/Code/User/mcp.json", `{"servers": {"notes": {"command": "COMMAND"}}} // mine`},
	"opencode": {".config/opencode/opencode.json", `{"mcp": {"notes": {"type": "local", "command": ["COMMAND"]}}}`},
	"codex":    {".codex/config.toml", "[mcp_servers.notes] # mine\ncommand = 'COMMAND'\n"},
	"gemini":   {".gemini/settings.json", `{"mcpServers": {"notes": {"command": "COMMAND"}}}`},
	"zed":      {".config/zed/settings.json", `{"context_servers": {"notes": {"command": {"path": "COMMAND", "args": []}}}}`},
	"cline":    {".cline/data/settings/cline_mcp_settings.json", `{"mcpServers": {"notes": {"transport": {"type": "stdio", "command": "COMMAND"}}}}`},
	"continue": {".continue/config.yaml", "mcpServers:\n  - name: notes # mine\n    command: COMMAND\n"},
	"goose":    {".config/goose/config.yaml", "extensions:\n  notes:\n    type: stdio\n    cmd: COMMAND\n    args: []\n"},
}

func appData() string {
	return strings.TrimSuffix(desktopConfig(), "/Claude/claude_desktop_config.json")
}

// shaped writes the client's config, with each of the replacements made in it.
func (m *machine) shaped(program string, replacements ...string) string {
	shape := shapes[m.client.id]
	text := strings.ReplaceAll(strings.NewReplacer(replacements...).Replace(shape[1]), "COMMAND", program)
	m.client.config = m.Write(shape[0], text, 0o600)
	return text
}

// repairs shows that the doctor finds the causes, writes the phrase, and can take it back.
func (m *machine) repairs(before, phrase string, causes ...string) {
	m.t.Helper()
	m.expect(m.doctor("--fix", "--yes"), "fixed", causes...)
	m.holds(m.config(), phrase)
	m.expect(m.doctor(), "ok")
	if proxied := strings.Contains(m.config(), "--client"); proxied != strings.HasPrefix(phrase, "--") || strings.Contains(m.config(), "zq7") {
		m.t.Errorf("the config has a secret, or the wrong means:\n%s", m.config())
	}
	m.holds(m.succeed("doctor", "--undo"), "for this to take effect")
	m.unchanged(before)
}

func TestAFolderGoesIntoCwdWhereTheClientHonoursIt(t *testing.T) {
	t.Parallel()
	for id := range shapes {
		t.Run(id, func(t *testing.T) {
			m := newMachine(t, id)
			m.Write("notes/config.json", "{}", 0o644)
			before := m.shaped(m.server("notes/run", "cat config.json >/dev/null || exit 1"))
			phrase := "cwd"
			if id == "zed" {
				phrase = "--cwd"
			}
			m.repairs(before, phrase, "working-folder")
		})
	}
}

func TestAWithheldVariableIsPassedInTheClientsOwnWay(t *testing.T) {
	t.Parallel()
	for id, phrase := range map[string]string{"codex": "env_vars", "gemini": "${NOTES_TOKEN}", "cline": "${env:NOTES_TOKEN}", "continue": "--from-shell"} {
		t.Run(id, func(t *testing.T) {
			m := newMachine(t, id)
			m.profile("export NOTES_TOKEN=zq7zq7zq7")
			before := m.shaped(m.server("notes", `[ -n "$NOTES_TOKEN" ] || { echo NOTES_TOKEN is not set >&2; exit 1; }`))
			m.repairs(before, phrase, "missing-variable")
		})
	}
}

func TestAFolderGoesOnPathInAWayThatTheClientKeeps(t *testing.T) {
	t.Parallel()
	for id, phrase := range map[string]string{"opencode": "{env:PATH}", "vscode": `"PATH"`, "goose": "--path", "continue": "--path"} {
		t.Run(id, func(t *testing.T) {
			m := newMachine(t, id)
			m.Write(".local/bin/notes-helper", "#!/bin/sh\n", 0o755)
			m.repairs(m.shaped(m.server("notes", "notes-helper || exit 127")), phrase, "not-on-path")
		})
	}
}

func TestOpenCodesOwnWordForALocalEntry(t *testing.T) {
	m := newMachine(t, "opencode")
	m.repairs(m.shaped(m.server("notes"), "local", "stdio"), `"local"`, "entry-type")
}

func TestACwdThatIsGone(t *testing.T) {
	m := newMachine(t, "codex")
	m.shaped(m.server("notes"), "command", "cwd = '/no/such/folder'\ncommand")
	m.says(m.doctor(), "/no/such/folder, which does not exist")
	m.expect(m.doctor(), "broken", "working-folder")
}

func TestAValueThatOnlyTheClientKnowsIsNoFault(t *testing.T) {
	t.Parallel()
	for id, change := range map[string][]string{
		"vscode":   {`"command"`, `"env": {"NOTES_KEY": "${input:key}"}, "command"`},
		"continue": {"command", "env:\n      NOTES_KEY: ${{ secrets.KEY }}\n    command"},
		"goose":    {"args", "env_keys: [NOTES_KEY]\n    args"},
	} {
		t.Run(id, func(t *testing.T) {
			m := newMachine(t, id)
			m.shaped(m.server("notes", `[ "$NOTES_KEY" = right ] || exit 1`), change...)
			r := m.doctor()
			m.expect(r, "unchecked")
			m.holds(r.text, "whose value only")
			m.server("notes")
			m.expect(m.doctor(), "ok")
		})
	}
}
