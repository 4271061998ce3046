package record

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startApart runs argv at a low priority, with none of the client's pipes or the
// server's variables, and outside the client's job if that job allows it.
func startApart(argv []string, dir string) (err error) {
	const apart = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP | windows.IDLE_PRIORITY_CLASS
	for _, flags := range []uint32{apart | windows.CREATE_BREAKAWAY_FROM_JOB, apart} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env, cmd.Dir, cmd.SysProcAttr = []string{}, dir, &syscall.SysProcAttr{CreationFlags: flags}
		if err = cmd.Start(); err == nil {
			return cmd.Process.Release()
		}
	}
	return err
}
