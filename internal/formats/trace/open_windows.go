package trace

import (
	"os"

	"golang.org/x/sys/windows"
)

// Open opens a trace for reading. Unlike os.Open, it lets the file be deleted or renamed meanwhile.
func Open(path string) (*os.File, error) {
	if name, err := windows.UTF16PtrFromString(path); err == nil {
		const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		if h, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0); err == nil {
			return os.NewFile(uintptr(h), path), nil
		}
	}
	return os.Open(path) // for its errors, and for a path of over 260 characters
}
