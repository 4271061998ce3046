//go:build unix

package safewrite

import (
	"io/fs"
	"os"
	"syscall"
)

func copyOwner(to *os.File, from fs.FileInfo) error {
	info, err := to.Stat()
	if err != nil {
		return err
	}
	have, want := info.Sys().(*syscall.Stat_t), from.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	return to.Chown(int(want.Uid), int(want.Gid))
}

// AnotherUsers reports whether path belongs to a user who is neither this one nor root.
func AnotherUsers(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	owner := int(info.Sys().(*syscall.Stat_t).Uid)
	return owner != 0 && owner != os.Geteuid()
}

// links counts a file's names.
func links(_ string, info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }
