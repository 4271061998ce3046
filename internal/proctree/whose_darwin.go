package proctree

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Whose returns the program and home folder of one of this user's processes; ok is false
// for another user's. The home is "" if the process does not show it.
func Whose(pid int) (program, home string, ok bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Eproc.Ucred.Uid) != os.Getuid() {
		return "", "", false
	}
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return "", "", false
	}
	program, _, _ = strings.Cut(string(raw[4:]), "\x00")
	_, home, _ = strings.Cut(string(raw[4:]), "\x00HOME=")
	home, _, _ = strings.Cut(home, "\x00")
	return program, home, true
}
