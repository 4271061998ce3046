//go:build unix

package doctor_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPythonOutsideItsEnvironment(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine) entry{
		".venv": func(m *machine) entry { return command("python3", m.pythonProject("notes", ".venv")) },
		"other name": func(m *machine) entry {
			return command(python, "-u", m.pythonProject("my notes", "env311"))
		},
		"script below the project": func(m *machine) entry {
			return command("python3", m.Write("notes/src/notes/main.py", m.read(m.pythonProject("notes", "venv")), 0o644))
		},
		"first line": func(m *machine) entry {
			return command(m.Write("notes/serve", "#!/usr/bin/env python3\n"+m.read(m.pythonProject("notes", ".venv")), 0o755))
		},
		"module": func(m *machine) entry {
			return command("python3", "-m", "server").with("PYTHONPATH", filepath.Dir(m.pythonProject("notes", ".venv")))
		},
		"uv run -m": func(m *machine) entry {
			uv, script := m.uvProject("notes")
			return command(uv, "run", "-m", "server").with("PYTHONPATH", filepath.Dir(script))
		},
		"uv run python": func(m *machine) entry {
			uv, script := m.uvProject("notes")
			return command(uv, "run", "python", script)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.configure(launch(m))
			m.says(m.cures("python-environment"), "project")
		})
	}
}

func TestPythonModuleThatNoEnvironmentHas(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(python, m.Write("notes/server.py", "import noteslib\n", 0o644)))
	m.says(m.names("python-environment"), "noteslib")
}

func TestServerThatNeedsItsOwnFolder(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine) entry{
		"python": func(m *machine) entry {
			return command(python, m.Write("notes/server.py", "open('settings.json')\n"+pythonServer, 0o644))
		},
		"node": func(m *machine) entry {
			m.Write("notes/package.json", "{}", 0o644)
			script := m.Write("notes/dist/index.js", "require('fs').readFileSync('./settings.json');\n"+nodeServer, 0o644)
			return command(m.node("new", "node")+"/node", script)
		},
		"in its own words": func(m *machine) entry {
			return command(m.server("notes/serve", `[ -f settings.json ] || { echo "not configured" >&2; exit 1; }`))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.Write("notes/settings.json", "{}", 0o644)
			m.configure(launch(m))
			before := m.config()
			m.says(m.fix("working-folder"), "Sightglass")
			m.undo(before)
		})
	}
}

func TestUnwrapWarnsAfterAFixThatNeedsTheProxy(t *testing.T) {
	t.Parallel()
	for cause, test := range map[string]struct{ fault, warning string }{
		"working-folder": {"cat settings.json >/dev/null || exit 1", "folder"},
		"stdout-banner":  {"echo Notes is ready", "stdout"},
	} {
		t.Run(cause, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.Write("notes/settings.json", "{}", 0o644)
			m.configure(command(m.server("notes/serve", test.fault)))
			m.fix(cause)
			m.holds(m.succeed("unwrap", "notes"), test.warning)
			m.cannotConnect()
		})
	}
}

func TestBannerOnStdout(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.server("notes", "echo Notes is ready")))
	before := m.config()
	m.says(m.fix("stdout-banner"), "Notes is ready", "stdout")
	m.expect(m.doctor(), "ok")
	m.undo(before)
}

func TestDotenvBannerIsSilencedWithoutTheProxy(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.server("notes", `[ "$DOTENV_CONFIG_QUIET" = true ] || echo "[dotenv@17.2.1] injecting env (2) from .env"`)))
	m.says(m.cures("stdout-banner"), "dotenv")
}

func TestFirstDownloadOutlastsTheLimit(t *testing.T) {
	m := newMachine(t, "cursor")
	npx := m.server("bin/npx", `[ -e "$HOME/cached" ] || { echo "npm warn exec The following package was not found and will be installed: notes-server@1.0.0" >&2; sleep 4; : >"$HOME/cached"; }`)
	m.configure(command(npx, "-y", "notes-server"))
	m.flags, m.client.limit = []string{"--timeout", "3s"}, 3*time.Second
	before := m.config()
	m.says(m.fix("slow-start"), "still installing", "3.0s")
	m.unchanged(before)
}

func TestServerThatIsAlwaysSlowIsNotCalledFixed(t *testing.T) {
	m := newMachine(t, "claude-code")
	m.configure(command(m.server("notes", "sleep 1")))
	m.Env, m.client.limit = append(m.Env, "MCP_TIMEOUT=500"), 500*time.Millisecond
	m.says(m.names("slow-start"), "MCP_TIMEOUT")
}

func TestDamagedNpxCache(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) error{
		"lost":      os.Remove,
		"cut short": func(path string) error { return os.WriteFile(path, []byte("function serve() {\n"), 0o644) },
	} {
		t.Run(name, func(t *testing.T) { damageNpxCache(newMachine(t, "cursor"), damage) })
	}
}

func damageNpxCache(m *machine, damage func(string) error) {
	t, bin := m.t, m.node("new", "node")
	m.npmRegistry()
	m.configure(command("npx", "-y", "notes-server").with("PATH", bin+":/usr/bin:/bin"))
	m.connects()
	cached, _ := filepath.Glob(m.Path(".npm/_npx/*/node_modules/notes-server/serve.js"))
	if len(cached) != 1 {
		t.Fatalf("npx cached %v", cached)
	}
	m.must(damage(cached[0]))
	m.Write(".npm/_npx/0123456789abcdef/package.json", "{}", 0o644)
	before := m.config()

	m.expect(m.doctor("--fix"), "broken", "package-cache")
	m.fix("package-cache")
	m.unchanged(before)
	if !m.exists(".npm/_npx/0123456789abcdef/package.json") {
		t.Error("another package's cache is gone")
	}
}

func TestPackageThatDoesNotExist(t *testing.T) {
	m := newMachine(t, "cursor")
	npx := m.server("bin/npx", `echo "npm error code E404
npm error 404  'notes-servr@*' is not in this registry." >&2; exit 1`)
	m.configure(command(npx, "-y", "notes-servr"))
	m.says(m.names("no-such-package"), "notes-servr")
}

func TestRequiredVariableThatNobodyHas(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine) entry{
		"python": func(m *machine) entry {
			return command(python, m.Write("server.py", "import os\nos.environ['NOTES_API_KEY']\n", 0o644))
		},
		"shell": func(m *machine) entry { return command(m.server("notes", `: "${NOTES_API_KEY:?}"`)) },
		"required": func(m *machine) entry {
			return command(m.server("notes", `echo "Error: NOTES_API_KEY environment variable is required" >&2; exit 1`))
		},
		"please set": func(m *machine) entry {
			return command(m.server("notes", `echo "FATAL: Please set NOTES_API_KEY" >&2; exit 1`))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.configure(launch(m))
			m.says(m.names("missing-variable"), "NOTES_API_KEY")
		})
	}
}

func TestRequiredVariableThatTheTerminalHas(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.profile(`export NOTES_DIR="$HOME"`)
	m.configure(command(python, m.Write("server.py", "import os\nos.environ['NOTES_DIR']\n"+pythonServer, 0o644)))
	m.says(m.cures("missing-variable"), "NOTES_DIR")
}

func TestUnknownCauseShowsTheEvidence(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.server("notes", `echo "the flux is too low" >&2; exit 7`)))
	m.names("unknown")
	stdout, _, status := m.run("doctor")
	m.holds(stdout, "status 7", "the flux is too low")
	if status != 1 {
		t.Errorf("exit %d, want 1", status)
	}
}
