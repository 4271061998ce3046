//go:build unix

package doctor_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestProgramOnlyOnTheTerminalsPath(t *testing.T) {
	t.Parallel()
	for owner, folder := range map[string]string{
		"nvm":      ".nvm/versions/node/v22.1.0/bin",
		"fnm":      ".local/share/fnm/node-versions/v22.1.0/installation/bin",
		"Volta":    ".volta/bin",
		"mise":     ".local/share/mise/installs/node/22/bin",
		"asdf":     ".asdf/shims",
		"pyenv":    ".pyenv/shims",
		"Homebrew": ".linuxbrew/bin",
		".local":   ".local/bin",
		"my tools": "my tools",
	} {
		t.Run(owner, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.server(folder + "/notes-server")
			m.onTerminalPath(folder)
			m.configure(command("notes-server", "--stdio"))
			m.says(m.cures("not-on-path"), "notes-server", "Cursor", owner)
		})
	}
}

func TestProgramInAUsualFolderThatNoProfileNames(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{".local/bin", ".cargo/bin", "go/bin", ".bun/bin", ".nvm/versions/node/v22.1.0/bin"} {
		t.Run(folder, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.server(folder + "/notes-server")
			m.configure(command("notes-server"))
			m.cures("not-on-path")
		})
	}
}

func TestRealNpxInAVersionManager(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.node("new", ".local/share/mise/installs/node/22")
	m.onTerminalPath(".local/share/mise/installs/node/22/bin")
	m.configure(command("npx", "-y", "file:"+m.npmPackage()).with("PATH", m.bareFolder()))
	m.says(m.cures("not-on-path"), "npx", "mise")
}

func TestProgramThatIsNotInstalled(t *testing.T) {
	t.Parallel()
	for program, advice := range map[string]string{"uvx": "astral.sh", "bunx": "bun.", "notes-server": "notes-server"} {
		t.Run(program, func(t *testing.T) {
			m := newMachine(t, "cursor")
			for _, folder := range []string{"/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"} {
				if lookUp(program, folder) != "" {
					t.Skipf("%s is installed for every user", program)
				}
			}
			m.configure(command(program, "notes"))
			m.says(m.names("not-installed"), advice)
		})
	}
}

func TestInterpreterOffThePath(t *testing.T) {
	t.Parallel()
	for name, line := range map[string]string{"env": "#!/usr/bin/env node", "env -S": "#!/usr/bin/env -S node --no-warnings"} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.node("new", ".volta")
			m.onTerminalPath(".volta/bin")
			m.configure(command(m.Write("tools/notes", line+"\n"+nodeServer, 0o755)).with("PATH", m.bareFolder()))
			m.says(m.cures("interpreter"), "node", "PATH")
		})
	}
}

func TestInterpreterThatIsGone(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.Write("tools/notes", "#!/opt/gone/bin/snake\n", 0o755)))
	m.says(m.names("interpreter"), "/opt/gone/bin/snake")
}

func TestOldestNodeOfNvmWins(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(m *machine, newer string) entry{
		"node": func(m *machine, _ string) entry { return command("node", m.Write("notes.js", nodeServer, 0o644)) },
		"npx":  func(m *machine, _ string) entry { return command("npx", "-y", "file:"+m.npmPackage()) },
		"full path to npx": func(m *machine, newer string) entry {
			return command(newer+"/npx", "-y", "file:"+m.npmPackage())
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			older, newer := m.node("old", ".nvm/versions/node/v14.20.1"), m.node("new", ".nvm/versions/node/v22.1.0")
			m.Write(".nvm/alias/default", "22\n", 0o644)
			m.onTerminalPath(".nvm/versions/node/v22.1.0/bin")
			m.client.path = append([]string{older, newer}, m.client.path...)
			m.configure(launch(m, newer))
			m.says(m.cures("old-runtime"), "Node 14", "Node 22")
		})
	}
}

func TestOldNodeNamedByItsFullPath(t *testing.T) {
	m := newMachine(t, "cursor")
	m.node("new", ".volta")
	m.onTerminalPath(".volta/bin")
	m.configure(command(m.node("old", "old")+"/node", m.Write("notes.js", nodeServer, 0o644)))
	m.says(m.cures("old-runtime"), "Node 14", "Node 22")
}

func TestPathThatAnUpgradeRemoved(t *testing.T) {
	m := newMachine(t, "cursor")
	m.server(".nvm/versions/node/v22.2.0/bin/notes-server")
	m.onTerminalPath(".nvm/versions/node/v22.2.0/bin")
	m.configure(command(m.Path(".nvm/versions/node/v20.1.0/bin/notes-server")))
	before := m.config()
	m.says(m.fix("stale-path"), "v20.1.0", "upgrade")
	m.undo(before)
}

func TestFileThatIsNotExecutable(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"with-line": "#!" + python + "\n" + pythonServer,
		"plain.py":  pythonServer,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.configure(command(m.Write(name, text, 0o644)))
			m.says(m.cures("not-executable"), name)
		})
	}
}

func TestFixSurvivesTheNextUpgrade(t *testing.T) {
	t.Parallel()
	// Each layout installs a version as its manager does, and returns that version's folder.
	layouts := map[string]func(m *machine, version string) string{
		"Homebrew": func(m *machine, version string) string {
			keg := ".linuxbrew/Cellar/notes/" + version
			m.link(".linuxbrew/bin/notes-server", m.server(keg+"/bin/notes-server"))
			m.link(".linuxbrew/opt/notes", m.Path(keg))
			m.onTerminalPath(".linuxbrew/bin")
			return keg
		},
		"mise": func(m *machine, version string) string {
			const installs = ".local/share/mise/installs/node/"
			m.server(installs + version + "/bin/notes-server")
			for _, alias := range []string{"22", "latest"} {
				m.link(installs+alias, "./"+version)
			}
			m.onTerminalPath(installs + version + "/bin")
			return installs + version
		},
		"fnm": func(m *machine, version string) string {
			folder := ".local/share/fnm/node-versions/v" + version + "/installation"
			m.server(folder + "/bin/notes-server")
			m.must(os.RemoveAll(m.Path(".local/state/fnm_multishells")))
			shell := ".local/state/fnm_multishells/" + version
			m.link(shell, m.link(".local/share/fnm/aliases/default", m.Path(folder)))
			m.onTerminalPath(shell + "/bin")
			return folder
		},
		"nvm": func(m *machine, version string) string {
			folder := ".nvm/versions/node/v" + version
			m.server(folder + "/bin/notes-server")
			m.Write(".nvm/alias/default", "22\n", 0o644)
			m.Write(".nvm/nvm.sh", `export PATH="`+m.Path(folder)+`/bin:$PATH"`+"\n", 0o644)
			m.onTerminalPath(folder + "/bin")
			return folder
		},
	}
	for name, install := range layouts {
		for _, cause := range []string{"not-on-path", "stale-path"} {
			t.Run(name+" "+cause, func(t *testing.T) {
				m := newMachine(t, "cursor")
				e := command("notes-server")
				if cause == "stale-path" {
					first := m.Path(install(m, "22.0.0"))
					e = command(filepath.Join(first, "bin", "notes-server"))
					m.must(os.RemoveAll(first))
				}
				second := install(m, "22.1.0")
				m.configure(e)
				m.fix(cause)

				install(m, "22.2.0")
				if name == "nvm" && cause == "not-on-path" {
					// nvm's upgrade keeps the old version. A user who removes it needs the doctor once more.
					m.connects()
					m.must(os.RemoveAll(m.Path(second)))
					m.fix("stale-path")
					second = ".nvm/versions/node/v22.2.0"
					install(m, "22.3.0")
				}
				m.must(os.RemoveAll(m.Path(second)))
				m.connects()
			})
		}
	}
}
