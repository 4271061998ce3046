package trace

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// Windows locks keep readers out of the bytes they cover, so the lock is on one
// byte far past any trace's end. That is why gofrs/flock, which locks the first
// byte, is not used here.
func lockedByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1 << 30} }

// tryLock returns false only if someone else holds the lock.
func tryLock(f *os.File, exclusive bool) bool {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	err := windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, lockedByte())
	return !errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

func unlock(f *os.File) { _ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, lockedByte()) }
