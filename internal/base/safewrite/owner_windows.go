package safewrite

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner leaves the new file with the access list that its folder gives it.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// AnotherUsers reports false: what an administrator writes in a user's folder stays open to that user.
func AnotherUsers(string) bool { return false }

// links counts a file's names.
func links(path string, _ fs.FileInfo) int {
	file, err := os.Open(path)
	if err != nil {
		return 1
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	_ = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks)
}
