package auth

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sightglass/internal/base/safewrite"
)

// lockPatience outlasts a holder that waits for both the keyring and the server.
const lockPatience = 2 * time.Minute

// lock takes a lock that every Sightglass process honours.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	l := flock.New(path)
	if _, err := l.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return func() { _ = l.Unlock() }, nil
}

// canReplace finds out, before a refresh token is spent, whether its successor could be kept.
func canReplace(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = file.Close()
	if file, err = os.CreateTemp(filepath.Dir(safewrite.Resolve(path)), ".sightglass-probe-*"); err != nil {
		return err
	}
	_ = file.Close()
	return os.Remove(file.Name())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A stamp tells whether any of some files has changed. A missing file is nil.
type stamp []os.FileInfo

func stampOf(paths []string) stamp {
	s := make(stamp, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			s[i] = info
		}
	}
	return s
}

func (s stamp) equal(other stamp) bool {
	return slices.EqualFunc(s, other, func(a, b os.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
	})
}
