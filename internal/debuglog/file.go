package debuglog

import (
	"bytes"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/base/wait"
)

const (
	// maxSize is the size at which the file is renamed to NAME.old, in place of the last one.
	maxSize = 4 << 20
	// patience is how long a line may wait for the disk.
	patience = time.Second
)

// A file appends to the log that all processes share. It opens it for each line, so that any of them can rename it.
// It never fails, since the log must not change what Sightglass does. slog makes one Write at a time.
type file struct {
	dir    home.Dir
	busy   atomic.Bool // an earlier line still waits for the disk, so later ones are dropped
	closed atomic.Bool
}

func (f *file) Write(line []byte) (int, error) {
	if f.dir != "" && !f.closed.Load() && f.busy.CompareAndSwap(false, true) {
		line, done := bytes.Clone(line), make(chan struct{})
		go func() {
			defer close(done)
			defer f.busy.Store(false)
			f.append(line)
		}()
		wait.For(done, patience)
	}
	return len(line), nil
}

func (f *file) append(line []byte) {
	folder, path := string(f.dir), f.dir.DebugLog()
	// Under sudo, files that root makes would lock the user out of their own folder.
	if safewrite.AnotherUsers(folder) || safewrite.AnotherUsers(filepath.Dir(folder)) {
		return
	}
	// Windows refuses the rename while another process writes. The line is dropped, and the next one tries again.
	if info, err := os.Stat(path); err == nil && info.Size() >= maxSize && os.Rename(path, path+".old") != nil {
		return
	}
	_ = os.MkdirAll(folder, 0o700) // opening the file fails too
	if out, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = out.Write(line) // there is nowhere to report it
		out.Close()
	}
}
