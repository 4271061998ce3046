package proctree

import (
	"os"

	"golang.org/x/sys/unix"
)

// Whose returns the program and home folder of one of this user's processes; ok is false
// for another user's. The home is "" if the process does not show it.
func Whose(pid int) (program, home string, ok bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Eproc.Ucred.Uid) != os.Getuid() {
		return "", "", false
	}
	started := procArgsOf(pid)
	return started.program, started.home(), started.program != ""
}
