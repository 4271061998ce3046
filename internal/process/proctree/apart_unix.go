//go:build unix

package proctree

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// StartApart runs argv through a shell that exits at once, at a low priority if idle is set.
// It is then in no tree that a client ends, and has none of the client's pipes.
func StartApart(argv, env []string, dir string, idle bool) error {
	// A client may have left the proxy more of its pipes than the standard three.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	script := `"$@" &`
	if idle {
		script = `PATH=/usr/bin:/bin; if command -v nice; then nice -n 19 "$@" & else "$@" & fi`
	}
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, argv...)...)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = append([]string{}, env...), dir, &syscall.SysProcAttr{Setsid: true}
	return cmd.Run()
}
