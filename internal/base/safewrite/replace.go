// Package safewrite replaces a file that belongs to someone else: wholly or
// not at all, and only if it still holds what the caller read.
package safewrite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged means that something else wrote the file first.
var ErrChanged = errors.New("it changed after it was read, so nothing was written")

// Replace swaps the contents of path from before to after. The file keeps its
// mode and owner, and its links, symbolic or hard, stay links.
func Replace(path string, before, after []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	// A rename would succeed, but read-only means that its owner wants it left alone.
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only, so nothing was written")
	}
	if links(target, info) > 1 {
		return overwrite(target, before, after)
	}
	return write(target, after, func(temp *os.File) error {
		if err := copyOwner(temp, info); err != nil {
			return fmt.Errorf("its owner cannot be kept, so nothing was written: %w", err)
		}
		return temp.Chmod(info.Mode().Perm())
	}, func() error {
		same, err := holds(target, before)
		if system.busy(err) || err == nil && same {
			return err
		}
		return ErrChanged
	})
}

// holds reports whether a file has just that text, without a second copy of it in memory.
func holds(path string, text []byte) (bool, error) {
	f, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	for piece := make([]byte, 32<<10); ; {
		n, err := f.Read(piece)
		rest, same := bytes.CutPrefix(text, piece[:n])
		if text = rest; errors.Is(err, io.EOF) {
			return same && len(text) == 0, nil
		} else if err != nil || !same {
			return false, err
		}
	}
}

// Recreate writes a file that does not exist, through a symbolic link if one is left.
func Recreate(path string, data []byte, mode fs.FileMode) error {
	target := Resolve(path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return write(target, data, func(temp *os.File) error { return temp.Chmod(mode) }, func() error {
		if _, err := os.Lstat(target); err == nil {
			return ErrChanged
		}
		return nil
	})
}

// Create writes a file of our own, in an owner-only folder, replacing any that is there.
func Create(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return write(path, data, func(temp *os.File) error { return temp.Chmod(mode) }, func() error { return nil })
}

// write calls ready when the data is on disk, and unchanged just before the rename.
// The library's WriteFile has no such steps, in which to set the owner and look again.
func write(path string, data []byte, ready func(*os.File) error, unchanged func() error) error {
	Sweep(path)
	temp, err := os.CreateTemp(filepath.Dir(path), fmt.Sprintf(tempName, os.Getpid()))
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := ready(temp); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return system.swap(temp.Name(), path, unchanged)
}
