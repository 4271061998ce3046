package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/timeline"
)

// Save is Write to an owner-only file, which is replaced only once the export is whole.
func (e *Export) Save(ctx context.Context, path string, t *timeline.Timeline, f *Format) (calls int, err error) {
	if calls, err = e.save(ctx, path, t, f); err != nil {
		return 0, fmt.Errorf("cannot export to %s: %s", path, trace.Cause(err))
	}
	return calls, nil
}

func (e *Export) save(ctx context.Context, path string, t *timeline.Timeline, f *Format) (int, error) {
	existing, missing := os.Stat(path)
	if missing == nil && !existing.Mode().IsRegular() { // a device or a pipe, which a rename would remove
		out, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return 0, err
		}
		calls, err := e.Write(ctx, out, t, f)
		return calls, cmp.Or(err, out.Close())
	} else if missing == nil {
		if err := replaceable(path, existing, t); err != nil {
			return 0, err
		}
	}
	path = safewrite.Resolve(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".sightglass-export-*")
	if err != nil {
		return 0, err
	}
	defer os.Remove(temp.Name())
	calls, err := e.Write(ctx, temp, t, f)
	if err = cmp.Or(err, temp.Close()); err != nil {
		return 0, err
	}
	return calls, atomic.ReplaceFile(temp.Name(), path)
}

func replaceable(path string, existing os.FileInfo, t *timeline.Timeline) error {
	own, err := os.Stat(t.Path)
	if err != nil {
		own, err = os.Stdin.Stat()
	}
	if err == nil && os.SameFile(own, existing) {
		return errors.New("it is the session that is being exported; choose another file")
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	switch {
	case trace.Live(f):
		return errors.New("a session is being recorded to it; choose another file")
	case snapshot.IsFile(path):
		return errors.New("it is a snapshot; choose another file")
	case existing.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only; choose another file")
	}
	return nil
}
