package safewrite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// tempName holds the id of the process that is writing, and then a random number.
	tempName = ".sightglass-%d-"
	// abandoned is the age at which a temporary file's process id must have passed to another process.
	abandoned = time.Hour
)

// Sweep removes the temporary files that killed writers left beside path, or beside
// the file that it links to. They may hold secrets. Every write does this first.
func Sweep(path string) {
	dir := filepath.Dir(Resolve(path))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".sightglass-") {
			continue
		}
		var pid, random int64
		if _, err := fmt.Sscanf(entry.Name(), tempName+"%d\n", &pid, &random); err != nil || !entry.Type().IsRegular() {
			continue
		}
		if info, err := entry.Info(); !running(int(pid)) || err == nil && time.Since(info.ModTime()) > abandoned {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// running reports whether a process has the id. On Windows, finding it is the proof.
func running(pid int) bool {
	if pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// Resolve follows symbolic links to where the file is, or would be if it existed.
func Resolve(path string) string {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}
