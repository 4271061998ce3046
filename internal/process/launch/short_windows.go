package launch

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// Spaceless returns a path with the short name of each folder that has a space, if the volume keeps such names.
func Spaceless(path string) string {
	folder := filepath.Dir(path)
	if !strings.Contains(path, " ") || folder == path {
		return path
	}
	name, short := filepath.Base(path), make([]uint16, windows.MAX_LONG_PATH)
	if long, err := windows.UTF16PtrFromString(path); err == nil && strings.Contains(name, " ") {
		if _, err := windows.GetShortPathName(long, &short[0], uint32(len(short))); err == nil {
			name = filepath.Base(windows.UTF16ToString(short))
		}
	}
	return filepath.Join(Spaceless(folder), name)
}
