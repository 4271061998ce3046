//go:build unix

package record

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// startApart runs argv at a low priority, through a shell that exits at once. It is
// in no tree that a client ends, and has none of the client's pipes or the server's variables.
func startApart(argv []string, dir string) error {
	// A client may have left the proxy more of its pipes than the standard three.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	const script = `if command -v nice; then nice -n 19 "$@" & else "$@" & fi`
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, argv...)...)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, dir, &syscall.SysProcAttr{Setsid: true}
	return cmd.Run()
}
