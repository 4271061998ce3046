//go:build unix

package doctor_test

import (
	"strings"
	"testing"
)

func TestTildeInsideAWord(t *testing.T) {
	t.Parallel()
	for _, word := range []string{"~/vault:/data", "type=bind,src=~/vault,dst=/data", "--volume=~/vault:/data:ro", "/usr:~/vault"} {
		t.Run(word, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.Write("vault/note.md", "", 0o644)
			m.configure(command(m.server("notes", `case $1 in *"$HOME/vault"*) ;; *) echo "invalid mount: $1" >&2; exit 125 ;; esac`), word))
			m.cures("tilde")
		})
	}
}

func TestShellSyntaxWithNoShell(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine) entry{
		"cd":         func(m *machine) entry { return command("cd " + m.Path("notes") + " && ./serve") },
		"cd in args": func(m *machine) entry { return command("cd", m.Path("notes"), "&&", "./serve") },
		"source": func(m *machine) entry {
			return command("source " + m.Write("activate", "cd ~/notes\n", 0o644) + " && ./serve")
		},
		"script and flag in one": func(m *machine) entry { return command("sh", m.Path("notes/serve")+" --stdio") },
		"quotes that stay":       func(m *machine) entry { return command("sh", `"`+m.Path("notes/serve")+`"`) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.server("notes/serve")
			m.configure(launch(m))
			m.cures("command-line")
		})
	}
}

func TestContainerBehindAnotherCommand(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command("env", "A=1", m.server("bin/docker", fakeDocker), "run", "-it", "notes-image"))
	m.cures("container-stdin")
}

func TestProgramInTheProjectsOwnEnvironment(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{".venv/bin", "node_modules/.bin"} {
		t.Run(folder, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.server("notes/" + folder + "/notes-server")
			m.configure(command("notes-server", "--root", m.Path("notes")))
			m.cures("not-on-path")
		})
	}
}

func TestPythonFailsInItsOwnWordsOutsideItsEnvironment(t *testing.T) {
	m := newMachine(t, "cursor")
	m.pythonProject("notes", ".venv")
	m.configure(command(python, m.Write("notes/main.py", "try:\n    import noteslib\nexcept ImportError:\n    raise SystemExit('install me first')\n"+pythonServer, 0o644)))
	m.cures("python-environment")
}

func TestVariableThatTheServerDoesNotName(t *testing.T) {
	t.Parallel()
	for name, check := range map[string]string{
		"in its source": `[ -n "$NOTES_TOKEN" ] || { echo "cannot sign in" >&2; exit 1; }`,
		"in lower case": `env | grep -qi ^notes_token || { printf '1 validation error for Settings\nnotes_token\n  Field required\n' >&2; exit 1; }`,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.profile("export NOTES_TOKEN=correct-horse OTHER_TOKEN=battery-staple")
			m.configure(command(m.server("notes", check)))
			m.says(m.fix("missing-variable"), "NOTES_TOKEN")
			if strings.Contains(m.config(), "OTHER_TOKEN") {
				t.Errorf("the server is given a variable that it does not need:\n%s", m.config())
			}
		})
	}
}

func TestKindsOfNoiseOnStdout(t *testing.T) {
	t.Parallel()
	for name, noise := range map[string]string{
		"colour": `printf '\033[32mready\033[0m\n'`, "JSON log": `echo '{"level":30,"msg":"ready"}'`, "no line end": `printf 'Starting... '`,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.flags = []string{"--timeout", "5s"}
			m.configure(command(m.server("notes", noise)))
			m.fix("stdout-banner")
		})
	}
}

func TestValuesThatAreNotStrings(t *testing.T) {
	t.Parallel()
	for name, member := range map[string]string{
		"argument": `"args": ["--port", 3000]`, "variable": `"env": {"PORT": 3000, "DEBUG": true}`, "args as one": `"args": "--port 3000"`,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.writeConfig(`{"mcpServers": {"notes": {"command": "` + m.server("notes") + `", ` + member + `}}}`)
			m.cures("invalid-entry")
		})
	}
}

func TestAWarningIsNotTakenForTheCause(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.server("notes", `echo "Warning: LOG_LEVEL is not set, using the default" >&2; echo "the flux is too low" >&2; exit 7`)))
	m.names("unknown")
}

func TestATypoIsNotBlamedOnAnOldNode(t *testing.T) {
	m := newMachine(t, "cursor")
	m.node("new", ".volta")
	m.onTerminalPath(".volta/bin")
	m.configure(command("node", m.Write("notes.js", "let let = ;\n", 0o644)).with("PATH", m.node("old", "old")))
	m.says(m.names("unknown"), "SyntaxError")
}

func TestARepairThatFailedIsNotAdvised(t *testing.T) {
	m := newMachine(t, "cursor")
	m.pythonProject("notes", ".venv")
	m.configure(command(python, m.Write("notes/main.py", "import otherlib\n", 0o644)))
	r := m.names("python-environment")
	m.says(r, "otherlib", "Install")
	if problems := r.results[0].Problems; len(problems) != 1 {
		t.Errorf("one missing module makes %v", problems)
	}
}

func TestAServerThatFailsOnceIsNotEdited(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.configure(command(m.server("notes/serve", `[ -e "$HOME/ran" ] || { : >"$HOME/ran"; exit 1; }`)))
	before := m.config()
	m.says(m.doctor("--fix", "--yes"), "Sightglass does not recognise the cause")
	m.unchanged(before)
}

func TestAPasswordThatStartsWithADollarIsNoPlaceholder(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.configure(command(m.server("notes")).with("DB_PASSWORD", "$ECRET2024"))
	m.passes()
}

func TestSecretInAWholeCommandLineIsNotPrinted(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.configure(command("NOTES_ACCOUNT_KEY=correct-horse " + m.server("notes") + " --token battery-staple"))
	if r := m.cures("command-line"); strings.Contains(r.text, "correct-horse") || strings.Contains(r.text, "battery-staple") {
		t.Errorf("a secret is printed:\n%s", r.text)
	}
}

func TestProgramThatIsNoServer(t *testing.T) {
	t.Parallel()
	for name, e := range map[string]entry{"silent": command("sleep", "100"), "echo": command("cat"), "exits": command("true")} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.flags = []string{"--timeout", "500ms"}
			m.configure(e)
			m.expect(m.doctor("--fix", "--yes"), "broken", "unknown")
		})
	}
}

func TestAPathThatWasUndoneIsNotTakenForTheClients(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.client.path = append([]string{m.node("old", ".nvm/versions/node/v14.20.1")}, m.client.path...)
	m.node("new", ".nvm/versions/node/v22.1.0")
	m.onTerminalPath(".nvm/versions/node/v22.1.0/bin")
	m.configure(command("node", m.Write("notes.js", nodeServer, 0o644)))
	m.succeed("wrap", "notes")
	m.cures("old-runtime")
	m.expect(m.doctor(), "broken", "old-runtime")
}

func TestAServersOwnErrorIsNotBlamedOnTheNpxCache(t *testing.T) {
	t.Parallel()
	for name, stack := range map[string]string{"no stack": "", "stack": "    at main ($HOME/.npm/_npx/0123456789abcdef/node_modules/notes/cli.js:1:1)"} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.Write(".npm/_npx/0123456789abcdef/package.json", "{}", 0o644)
			npx := m.server("bin/npx", `echo "Error: ENOENT: no such file or directory, stat '$3'
`+stack+`" >&2; exit 1`)
			m.configure(command(npx, "-y", "notes", m.Path("vault")))
			m.names("missing-file")
		})
	}
}

func TestMorePlaceholdersThatAServerStartsWith(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		client, want string
		entry        entry
	}{
		"argument":      {"claude-desktop", "--from-shell", entry{Args: []string{"--token", "${NOTES_TOKEN}"}}},
		"default":       {"claude-desktop", `"fast"`, entry{}.with("MODE", "${MODE:-fast}")},
		"set, default":  {"claude-desktop", "--from-shell", entry{}.with("TOKEN", "${NOTES_TOKEN:-none}")},
		"editor's form": {"claude-code", `"${NOTES_TOKEN}"`, entry{}.with("TOKEN", "${env:NOTES_TOKEN}")},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, test.client)
			m.profile("export NOTES_TOKEN=correct-horse")
			test.entry.Command = m.server("notes", `echo "$TOKEN$MODE$2" >"$HOME/seen"`)
			m.configure(test.entry)
			m.expect(m.doctor("--fix", "--yes"), "fixed", "unexpanded-variable")
			m.holds(m.config(), test.want)
			if seen := m.read(m.Path("seen")); seen != "correct-horse\n" && seen != "fast\n" {
				t.Errorf("the server saw %q", seen)
			}
		})
	}
}

func TestServerThatListensForHTTP(t *testing.T) {
	m := newMachine(t, "cursor")
	m.flags = []string{"--timeout", "500ms"}
	m.configure(command(m.server("notes", `echo "Uvicorn running on http://127.0.0.1:8000" >&2; exec sleep 100`)))
	r := m.doctor()
	m.expect(r, "broken", "entry-type")
	m.says(r, "http://127.0.0.1:8000", "stdio")
}

func TestEnvironmentWhosePythonIsGone(t *testing.T) {
	m := newMachine(t, "cursor")
	script := m.pythonProject("notes", ".venv")
	m.configure(command(m.link("notes/.venv/bin/python", "/gone/python3.9"), script))
	m.cannotConnect()
	m.says(m.doctor(), "virtual environment")
}

func TestServersUnderAnotherClientsKey(t *testing.T) {
	m := newMachine(t, "cursor")
	m.writeConfig(strings.Replace(m.healthyConfig(), "mcpServers", "servers", 1))
	m.says(m.cures("config-syntax"), "mcpServers")
}
