//go:build unix

package doctor_test

import (
	"slices"
	"testing"
)

const needsFolder = `[ -d "$1" ] || { echo "cannot open $1: No such file or directory" >&2; exit 1; }`

func TestTilde(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine) entry{
		"command":  func(m *machine) entry { m.server("notes"); return command("~/notes") },
		"argument": func(m *machine) entry { return command(m.server("notes", needsFolder), "~/my vault") },
		"flag": func(m *machine) entry {
			return command(m.server("notes", `set -- "${1#--vault=}"`, needsFolder), "--vault=~/my vault")
		},
		"variable": func(m *machine) entry {
			return command(m.server("notes", `set -- "$VAULT"`, needsFolder)).with("VAULT", "~/my vault")
		},
		"uv": func(m *machine) entry {
			uv, _ := m.uvProject("demo")
			return command(uv, "--directory", "~/demo", "run", "server.py")
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.Write("my vault/note.md", "", 0o644)
			m.configure(launch(m))
			m.says(m.cures("tilde"), "~")
		})
	}
}

func TestVariableThatStaysText(t *testing.T) {
	t.Parallel()
	for name, folder := range map[string]string{
		"bare": "$HOME/vault", "braces": "${HOME}/vault", "env": "${env:HOME}/vault", "editor": "${userHome}/vault", "own": "${VAULT}",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.Write("vault/note.md", "", 0o644)
			m.profile(`export VAULT="$HOME/vault"`)
			m.configure(command(m.server("notes", needsFolder), folder))
			m.cures("unexpanded-variable")
		})
	}
}

func TestWholeCommandLineInCommand(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine) entry{
		"quotes": func(m *machine) entry {
			return command(m.server("notes", needsFolder) + ` "` + m.Path("my vault") + `"`)
		},
		"with args": func(m *machine) entry {
			return command("sh "+m.server("notes", needsFolder), m.Path("my vault"))
		},
		"assignment": func(m *machine) entry {
			return command("MODE=fast " + m.server("notes", `[ "$MODE" = fast ] || exit 1`))
		},
		"trailing space": func(m *machine) entry { return command(m.server("notes") + " ") },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.Write("my vault/note.md", "", 0o644)
			m.configure(launch(m))
			m.cures("command-line")
		})
	}
}

// fakeDocker treats stdin and terminals as docker run does, with no engine behind it.
const fakeDocker = `[ "$1" = run ] || exit 0
shift
for word; do
  case $word in
  --interactive) stdin=1 ;; --tty) tty=1 ;; --detach) detach=1 ;; --*) ;;
  -*) case $word in *i*) stdin=1 ;; esac; case $word in *t*) tty=1 ;; esac; case $word in *d*) detach=1 ;; esac ;;
  notes-image) break ;;
  esac
done
[ -z "$detach" ] || { echo 4f6c1b0e9a7d; exit 0; }
[ -z "$tty" ] || [ -z "$stdin" ] || { echo "the input device is not a TTY" >&2; exit 1; }
[ -n "$stdin" ] || exec </dev/null`

func TestContainerFlags(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"-it": {"-it"}, "-ti": {"-ti"}, "apart": {"-i", "-t"}, "long": {"--interactive", "--tty"},
		"no -i": {"-e", "MODE=fast"}, "detached": {"-d", "-i"}, "all": {"-dit"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			// The last -t belongs to the server.
			m.configure(command(m.server("bin/docker", fakeDocker), slices.Concat([]string{"run", "--rm"}, flags, []string{"notes-image", "-t"})...))
			before := m.config()
			m.fix("container-stdin")
			if e, _ := m.client.entry("notes"); !slices.Equal(e.Args[len(e.Args)-2:], []string{"notes-image", "-t"}) {
				t.Errorf("the server's own arguments changed: %q", e.Args)
			}
			m.undo(before)
		})
	}
}

func TestContainerEngineIsOff(t *testing.T) {
	m := newMachine(t, "cursor")
	docker := m.server("bin/docker", `echo "docker: Cannot connect to the Docker daemon at unix://$HOME/docker.sock. Is the docker daemon running?" >&2; exit 125`)
	m.configure(command(docker, "run", "-i", "--rm", "notes-image"))
	m.says(m.names("container-engine"), "Docker")
}

func TestRelativePathInAProject(t *testing.T) {
	t.Parallel()
	for name, e := range map[string]entry{"command": command("./bin/notes"), "script": command("sh", "bin/notes")} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.server("code/notes/bin/notes")
			m.flags = []string{"--project", m.Path("code/notes")}
			m.configure(e)
			m.says(m.cures("relative-path"), "bin/notes")
		})
	}
}

func TestRelativeArgumentBesideTheScript(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.Write("code/notes/vault/note.md", "", 0o644)
	m.configure(command(m.server("code/notes/serve", needsFolder), "./vault"))
	m.cures("relative-path")
}

func TestScriptThatIsMissing(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(python, m.Path("code/server.py")))
	m.says(m.names("missing-file"), "server.py")
}

func TestStackedFaults(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.server(".local/bin/notes-server", needsFolder)
	m.onTerminalPath(".local/bin")
	m.Write("vault/note.md", "", 0o644)
	m.writeConfig("\ufeff" + configText(map[string]entry{"notes": command("notes-server ~/vault")}))
	m.cures("config-bom", "command-line", "not-on-path", "tilde")
}

func TestNothingIsWrittenWhileTheLastFaultRemains(t *testing.T) {
	m := newMachine(t, "cursor")
	m.server(".local/bin/notes-server", `echo "the flux is too low" >&2; exit 7`)
	m.onTerminalPath(".local/bin")
	m.configure(command("notes-server"))
	m.names("not-on-path", "unknown")
}
