package configfinder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockWait is longer than any client leaves an abandoned lock alone.
const lockWait = 20 * time.Second

// lock keeps other copies of Sightglass, and a client that locks, off the file.
func (f *Finder) lock(file *File) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if err := os.MkdirAll(f.Home.Backups(), 0o700); err != nil {
		return nil, fmt.Errorf("it could not be backed up first: %w", err)
	}
	unlockOurs, err := f.lockEdits(ctx)
	if err != nil {
		return nil, err
	}
	theirs := file.Client.lock
	if theirs.stale == 0 || file.Project != "" {
		return unlockOurs, nil
	}
	folder := file.Path + ".lock"
	for ctx.Err() == nil {
		// Any other error will come up again, better explained, at the write.
		if release, err := theirs.take(folder); !errors.Is(err, fs.ErrExist) {
			return func() {
				if err == nil {
					release()
				}
				unlockOurs()
			}, nil
		}
		theirs.clearStale(folder)
		time.Sleep(50 * time.Millisecond)
	}
	unlockOurs()
	return nil, fmt.Errorf("%s holds the lock %s; try again", file.Client.Name, folder)
}

// lockEdits keeps other copies of Sightglass from editing. It goes on without
// the lock where the file system has none. Unlock is never nil.
func (f *Finder) lockEdits(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(filepath.Join(string(f.Home), "edit.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return func() {}, errors.New("another Sightglass is editing configs")
	}
	return func() { lock.Close() }, nil
}

func (l folderLock) take(folder string) (release func(), err error) {
	if !l.filled {
		return func() { os.Remove(folder) }, os.Mkdir(folder, 0o700)
	}
	// The folder is filled under another name, so that it is never seen empty.
	staging, err := os.MkdirTemp(filepath.Dir(folder), filepath.Base(folder)+".sightglass-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	owner := "owner." + filepath.Base(staging)
	if err := os.WriteFile(filepath.Join(staging, owner), nil, 0o600); err != nil {
		return nil, err
	}
	if err := os.Rename(staging, folder); err != nil {
		if _, there := os.Lstat(folder); there == nil {
			return nil, fs.ErrExist
		}
		return nil, err
	}
	return func() {
		os.Remove(filepath.Join(folder, owner))
		os.Remove(folder)
	}, nil
}

// clearStale removes only what it saw in the old lock, so one that is taken meanwhile stays.
func (l folderLock) clearStale(folder string) {
	owners, _ := os.ReadDir(folder)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() || time.Since(info.ModTime()) <= l.stale {
		return
	}
	for _, owner := range owners {
		if l.filled {
			os.Remove(filepath.Join(folder, owner.Name()))
		}
	}
	os.Remove(folder)
}
