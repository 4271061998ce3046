//go:build unix

package trace

import "syscall"

// deleted is false for a file that was only moved, since that still takes every record.
func (f file) deleted() bool {
	var info syscall.Stat_t
	return syscall.Fstat(int(f.Fd()), &info) == nil && info.Mode&syscall.S_IFMT == syscall.S_IFREG && info.Nlink == 0
}
