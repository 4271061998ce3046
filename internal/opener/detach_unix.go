//go:build unix

package opener

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detach starts program through a shell that exits at once. The window is then
// in no tree that a client ends, and has a session of its own.
func detach(program string, env []string, dir string) error {
	// A client may have left the proxy more of its pipes than the standard three.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	cmd := exec.Command("/bin/sh", "-c", `"$0" &`, program)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = env, dir, &syscall.SysProcAttr{Setsid: true}
	return cmd.Run()
}
