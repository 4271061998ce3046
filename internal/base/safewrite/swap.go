package safewrite

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"time"

	"github.com/natefinch/atomic"
)

// busyTries is how often a file that is held open is tried, over about 2 s.
const busyTries = 12

// A fileSystem is how this system renames. Tests put another in its place.
type fileSystem struct {
	windows bool
	rename  func(from, to string) error
	sleep   func(time.Duration)
}

var system = fileSystem{runtime.GOOS == "windows", atomic.ReplaceFile, time.Sleep}

// busy reports whether Windows may have refused only because a program has the
// file open, as clients, proxies and virus scanners do for a moment.
func (s fileSystem) busy(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return s.windows && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}

// swap asks unchanged before each try, since whoever holds the file may be writing it.
func (s fileSystem) swap(temp, path string, unchanged func() error) error {
	for try := 1; ; try++ {
		err := unchanged()
		if err == nil {
			err = s.rename(temp, path)
		}
		if !s.busy(err) {
			return err
		}
		if try == busyTries {
			return fmt.Errorf("another program has it open, or it is protected, so nothing was written: %w", err)
		}
		s.sleep(time.Millisecond << (try - 1))
	}
}
