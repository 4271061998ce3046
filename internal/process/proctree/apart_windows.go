package proctree

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// StartApart runs argv with none of the client's pipes, at a low priority if idle
// is set, and outside the client's job if that job allows it.
func StartApart(argv, env []string, dir string, idle bool) (err error) {
	var apart uint32 = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	if idle {
		apart |= windows.IDLE_PRIORITY_CLASS
	}
	for _, flags := range []uint32{apart | windows.CREATE_BREAKAWAY_FROM_JOB, apart} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env, cmd.Dir, cmd.SysProcAttr = append([]string{}, env...), dir, &syscall.SysProcAttr{CreationFlags: flags}
		if err = cmd.Start(); err == nil {
			return cmd.Process.Release()
		}
	}
	return err
}
