package product

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// hangLimit ends a command that hangs. It is far above what a busy machine needs.
const hangLimit = 2 * time.Minute

// A Home is a scratch home folder, removed when its test ends.
type Home struct {
	Dir string
	// Env is all that commands get: HOME, a desktop's small PATH, and a plain
	// shell. Append to it; of two values for one name the last counts.
	Env []string

	t testing.TB
}

// NewHome returns an empty home.
func NewHome(t testing.TB) *Home {
	t.Helper()
	dir := TempDir(t)
	env := []string{"HOME=" + dir, "PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	if runtime.GOOS == "windows" {
		system := os.Getenv("SystemRoot")
		env = []string{"USERPROFILE=" + dir, "SystemRoot=" + system, "PATH=" + filepath.Join(system, "System32")}
		env = append(env, "APPDATA="+filepath.Join(dir, "AppData", "Roaming"), "LOCALAPPDATA="+filepath.Join(dir, "AppData", "Local"))
	}
	env = append(env, "SIGHTGLASS_KEYRING=off") // the keyring is outside any home
	return &Home{Dir: dir, Env: env, t: t}
}

// Path returns the place of a name, written with forward slashes, in the home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, filepath.FromSlash(name)) }

// Write makes a file and the folders above it, and returns its path.
func (h *Home) Write(name, text string, mode os.FileMode) string {
	h.t.Helper()
	path := h.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), mode); err != nil {
		h.t.Fatal(err)
	}
	return path
}

// Command returns sightglass with the given arguments, set to run in the home.
// It is killed if it hangs, or outlives the test.
func (h *Home) Command(args ...string) *exec.Cmd {
	h.t.Helper()
	binary := Binary(h.t)
	ctx, cancel := context.WithTimeout(h.t.Context(), hangLimit)
	h.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.Dir, h.Env, 10*time.Second
	return cmd
}

// Traces returns the paths of the sessions in the default folder.
func (h *Home) Traces() []string {
	folder := h.Path(".sightglass/sessions")
	entries, _ := os.ReadDir(folder)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}
