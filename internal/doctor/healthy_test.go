//go:build unix

package doctor_test

import (
	"testing"

	"sightglass/internal/testkit/product"
)

func TestOfficialServersAreLeftAlone(t *testing.T) {
	t.Parallel()
	for name, e := range map[string]entry{
		"everything":            command("mcp-server-everything", "stdio"),
		"memory":                command("mcp-server-memory"),
		"filesystem":            command("mcp-server-filesystem", "/usr"),
		"filesystem with tilde": command("mcp-server-filesystem", "~/vault"),
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.Write("vault/note.md", "", 0o644)
			e.Command = product.Runtime(m.t, "e2e/node_modules/.bin/"+e.Command)
			m.configure(e.with("PATH", m.node("new", "node")))
			m.passes()
		})
	}
}

func TestHealthyEntriesThatLookBroken(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine) entry{
		"space in the path": func(m *machine) entry { return command(m.server("My Tools/notes server"), "--stdio") },
		"shell line": func(m *machine) entry {
			m.server("notes")
			return command("sh", "-c", `cd ~ && X=1 && exec "$HOME/notes" ${X} ~/a`)
		},
		"dollars in values": func(m *machine) entry {
			return command(m.server("notes"), "--price", "$5", "--match", "^a.*$", "50%off%").with("DB_PASSWORD", "pa$Sword")
		},
		"placeholders of its own": func(m *machine) entry {
			return command(m.server("notes"), "--header", "Authorization:${AUTH}", "--template", "${TITLE}", "${name}.md").with("AUTH", "Bearer abc")
		},
		"file that it will create": func(m *machine) entry {
			return command(m.server("notes"), "--db", m.Path("new/notes.db"), "./out.log", "@scope/name")
		},
		"alarming stderr": func(m *machine) entry {
			return command(m.server("notes", `echo "warning: NOTES_KEY is not set; ENOENT; ModuleNotFoundError: No module named 'x'" >&2`))
		},
		"old Node that is enough": func(m *machine) entry {
			m.node("new", ".volta")
			m.onTerminalPath(".volta/bin")
			return command("node", m.Write("notes.js", nodeServer[len("let modern = true;\nmodern &&= true;"):], 0o644)).with("PATH", m.node("old", "old"))
		},
		"system Python beside an environment": func(m *machine) entry {
			m.pythonProject("notes", ".venv")
			return command(python, m.Write("notes/plain.py", pythonServer, 0o644))
		},
		"container with -t for the server": func(m *machine) entry {
			return command(m.server("bin/docker", fakeDocker), "run", "--rm", "-i", "-e", "A", "notes-image", "-t", "-d", "~/data")
		},
		"no tools": func(m *machine) entry {
			return command(m.Write("notes", `#!/bin/sh
while read -r line; do
  id=$(printf %s "$line" | sed -n 's/.*"id":\([^,}]*\).*/\1/p')
  [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"n","version":"1"}}}\n' "$id"
done
`, 0o755))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.configure(launch(m))
			m.passes()
		})
	}
}

func TestVariablesThatTheClientExpandsAreNoProblem(t *testing.T) {
	t.Parallel()
	for id, home := range map[string]string{"cursor": "${userHome}", "windsurf": "${env:HOME}", "claude-code": "${NOTES_HOME:-/nowhere}"} {
		t.Run(id, func(t *testing.T) {
			m := newMachine(t, id)
			m.Env = append(m.Env, "NOTES_HOME="+m.Dir)
			m.server("notes", needsFolder)
			m.configure(command(home+"/notes", home))
			m.expect(m.doctor(), "ok")
		})
	}
}
