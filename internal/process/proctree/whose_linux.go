package proctree

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// Whose returns the program and home folder of one of this user's processes; ok is false
// for another user's. The home is "" if the process does not show it.
func Whose(pid int) (program, home string, ok bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	info, err := os.Stat(dir)
	if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", "", false
	}
	program, _ = os.Readlink(dir + "/exe")
	environment, _ := os.ReadFile(dir + "/environ")
	_, home, _ = strings.Cut("\x00"+string(environment), "\x00HOME=")
	home, _, _ = strings.Cut(home, "\x00")
	return strings.TrimSuffix(program, " (deleted)"), home, true
}
