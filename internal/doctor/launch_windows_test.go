package doctor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

// shim writes a batch file that runs some lines and then serves, and puts its folder on PATH.
func (m *machine) shim(name string, first ...string) string {
	lines := append(append([]string{"@echo off"}, first...), `"`+product.Binary(m.t)+`" demo-server`, "")
	path := m.Write(name, strings.Join(lines, "\r\n"), 0o644)
	m.client.path = []string{filepath.Dir(path)}
	m.Env = append(m.Env, "PATH="+filepath.Dir(path)+";"+filepath.Join(os.Getenv("SystemRoot"), "System32"))
	return path
}

func TestWindowsScriptNeedsNoCmdInClaudeCode(t *testing.T) {
	m := newMachine(t, "claude-code")
	m.shim("nodejs/npx.cmd")
	m.configure(command("npx", "-y", "notes-server"))
	m.expect(m.doctor(), "ok")
}

func TestWindowsScriptThatTheClientCanStart(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.shim("nodejs/npx.cmd")
	m.configure(command("npx", "-y", "notes-server"))
	m.passes()
}

func TestWindowsSlashCSavedAsADrive(t *testing.T) {
	m := newMachine(t, "claude-code")
	m.shim("nodejs/npx.cmd")
	m.flags = []string{"--timeout", "5s"}
	m.configure(command("cmd", "C:/", "npx", "-y", "notes-server"))
	m.cures("windows-script")
}

func TestWindowsSpacesInTwoPaths(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.shim("Program Files/nodejs/npx.cmd")
	m.configure(command("npx", "-y", "notes-server", m.Path("My Notes")))
	before := m.config()
	m.says(m.fix("windows-spaces"), "Program Files")
	m.undo(before)
}

func TestWindowsWholeCommandLineKeepsItsPaths(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	program := m.Write("My Tools/notes.exe", m.read(product.Binary(t)), 0o755)
	m.configure(command(program + " demo-server"))
	m.cures("command-line")
}

func TestWindowsMissingAppData(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.shim("nodejs/npx.cmd", `if not "%APPDATA%"=="" goto serve`, `echo npm error enoent ENOENT: lstat 'C:\app\${APPDATA}' 1>&2`, "exit /b 1", ":serve")
	m.configure(command("cmd", "/c", "npx", "-y", "notes-server"))
	m.succeed("wrap", "notes") // only a recorded launch shows that this client drops it
	m.says(m.cures("windows-appdata"), "APPDATA")
}

func TestWindowsServerInTheFileThatTheMSIXBuildIgnores(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.configure(command(product.Binary(t), "demo-server"))
	m.client.config = m.Write("AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json", "{}\n", 0o644)
	m.says(m.cures("wrong-file"), "two config files")
}
