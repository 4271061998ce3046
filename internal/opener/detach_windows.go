package opener

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach starts program outside the client's job, if that job allows it.
func detach(program string, env []string, dir string) (err error) {
	const apart = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	for _, flags := range []uint32{apart | windows.CREATE_BREAKAWAY_FROM_JOB, apart} {
		cmd := exec.Command(program)
		cmd.Env, cmd.Dir, cmd.SysProcAttr = env, dir, &syscall.SysProcAttr{CreationFlags: flags}
		if err = cmd.Start(); err == nil {
			return cmd.Process.Release()
		}
	}
	return err
}
