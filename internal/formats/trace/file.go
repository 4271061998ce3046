package trace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"sightglass/internal/debuglog"
)

// ErrInUse means that a running proxy is recording to the file.
var ErrInUse = errors.New("another proxy is recording to it")

// Create makes an owner-only trace file, and the folders above it, replacing
// any finished trace at that path. The file is locked for as long as it is
// open: the lock is how readers tell a live session from one that was killed.
func Create(path string) (Sink, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := claim(f); err != nil {
		f.Close()
		return nil, &fs.PathError{Op: "record to", Path: path, Err: err}
	}
	debuglog.Note("recording", "file", path)
	return file{f}, nil
}

// HoldsOtherWork reports whether a path has a file with something in it other than a trace that this build can read.
func HoldsOtherWork(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	f, err := Open(path)
	if err == nil {
		defer f.Close()
		_, err = NewReader(f)
	}
	return err != nil && !errors.Is(err, ErrEmpty)
}

func claim(f *os.File) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if out, err := os.Stdout.Stat(); err == nil && os.SameFile(info, out) && info.Mode()&fs.ModeCharDevice == 0 {
		return errors.New("it is standard output, which belongs to the server")
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	// A reader holds the lock for an instant when it asks whether the trace is live.
	for tries := 0; !tryLock(f, true); tries++ {
		if tries == 10 {
			return ErrInUse
		}
		time.Sleep(2 * time.Millisecond)
	}
	if info.Mode().Perm() != 0o600 {
		_ = f.Chmod(0o600) // some file systems have no modes
	}
	if info.Size() > 0 {
		return f.Truncate(0)
	}
	return nil
}

// Live reports whether a proxy still has the trace open.
func Live(f *os.File) bool {
	if !tryLock(f, false) {
		return true
	}
	unlock(f)
	return false
}

// Deleted reports whether w writes to a file that no longer has a name.
func (w *Writer) Deleted() bool {
	f, ok := w.sink.(file)
	return ok && f.deleted()
}

// Abandon closes a deleted trace with no ending, and returns its Count.
func (w *Writer) Abandon() int64 {
	_ = w.sink.Close() // nobody can read it
	return w.Count()
}

// Count returns how many records w has been given, or told of as lost.
func (w *Writer) Count() int64 { return w.seq }

type file struct{ *os.File }

func (f file) Cut(n int64) error {
	size, err := f.Seek(-n, io.SeekCurrent)
	if err != nil {
		return err
	}
	return f.Truncate(size)
}

func (f file) Tail(n int64) ([]byte, error) {
	size, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	in, err := os.Open(f.Name())
	if err != nil {
		return nil, err
	}
	defer in.Close()
	tail := make([]byte, min(n, size))
	_, err = in.ReadAt(tail, size-int64(len(tail)))
	return tail, err
}
