// Package opener lets a proxy open the window. A proxy runs from a copy of its
// own, in a client's bare environment, so the window leaves word of where it is.
package opener

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sightglass/internal/base/home"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
)

// quiet is how long after one proxy starts the window no other does. It covers
// the time that the window takes to claim its lock, and a client to start its servers.
const quiet = 30 * time.Second

// ErrOpen means that another window holds the claim.
var ErrOpen = errors.New("the window is open already")

// variables are what a window needs from the desktop, and needs to find the user's shell and configs.
var variables = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP",
	"XDG_DATA_DIRS", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS", "GDK_BACKEND", "GDK_SCALE", "GTK_THEME",
	"WEBKIT_DISABLE_DMABUF_RENDERER", "WEBKIT_DISABLE_COMPOSITING_MODE", "LANG", "PATH", "SHELL",
}

// inherited are taken only from the proxy. Its other variables are the server's, and may be secret.
var inherited = []string{
	"HOME", "USER", "LOGNAME", "TMPDIR",
	"USERPROFILE", "USERNAME", "APPDATA", "LOCALAPPDATA", "SystemRoot", "SystemDrive", "ProgramFiles", "ComSpec", "PATHEXT", "TEMP", "TMP",
}

// A note says how to start the window.
type note struct {
	Program string   `json:"program"`
	Env     []string `json:"env"`
}

func path(dir home.Dir, name string) string { return filepath.Join(string(dir), "window", name) }

func pick(system launch.System, names []string) (env []string) {
	for _, name := range names {
		if value, set := system.Lookup(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// RememberWindow leaves word of the window's program and display.
func RememberWindow(dir home.Dir, system launch.System, program string) error {
	text, err := json.Marshal(note{system.Abs(program), pick(system, variables)})
	if err != nil {
		return err
	}
	return safewrite.Create(path(dir, "launch.json"), text, 0o600)
}

// Claim remembers the window and marks it as open, until release is called or
// the process ends. The error is ErrOpen if another window is. Release is never nil.
func Claim(dir home.Dir, system launch.System, program string) (release func(), err error) {
	lock := flock.New(path(dir, "open.lock"))
	release = func() { _ = lock.Close() }
	if err := RememberWindow(dir, system, program); err != nil {
		return release, err
	}
	// A proxy holds the lock for a moment, to see whether it is free.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	if _, err = lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		err = ErrOpen
	}
	return release, err
}

// IsOpen reports whether a window holds the claim.
func IsOpen(dir home.Dir) bool {
	lock := flock.New(path(dir, "open.lock"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryLock()
	return !free && err == nil
}

// Open starts the window, apart from this process and its streams, unless it
// is open or was started a moment ago.
func Open(dir home.Dir, system launch.System) error {
	var n note
	if text, err := os.ReadFile(path(dir, "launch.json")); err != nil || json.Unmarshal(text, &n) != nil {
		return errors.New("the place where the app is installed is not known; open it once yourself")
	}
	lock := flock.New(path(dir, "open.lock"))
	defer lock.Close()
	if free, err := lock.TryLock(); !free {
		return err
	}
	stamp := path(dir, "started")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < quiet {
		return nil
	}
	if err := os.WriteFile(stamp, []byte("\n"), 0o600); err != nil {
		return err
	}
	if _, err := exec.LookPath(n.Program); err != nil {
		return errors.New(n.Program + " is gone; open the window once yourself")
	}
	_ = lock.Close()
	// Of two values the last counts. The client's display is that of this login, and the note's may be of an earlier one.
	env := append(pick(system, variables), n.Env...)
	env = append(env, pick(system, []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"})...)
	env = append(append(env, pick(system, inherited)...), home.Variable+"="+string(dir))
	return proctree.StartApart([]string{n.Program}, env, string(dir), false)
}
