package safewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestReplaceOnlyWhatWasRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "config")
	if err := Replace(path, nil, []byte("x")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("replacing a missing file: %v", err)
	}
	if err := Create(path, []byte("first"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		before, want string
		err          error
	}{{"stale", "first", ErrChanged}, {"first", "second", nil}} {
		err := Replace(path, []byte(c.before), []byte("second"))
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(filepath.Dir(path))
		if !errors.Is(err, c.err) || string(got) != c.want || len(entries) != 1 {
			t.Errorf("from %q: error %v, contents %q, folder %v", c.before, err, got, entries)
		}
	}
}

func TestRecreateReplacesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gone", "config")
	first, second := Recreate(path, []byte("first"), 0o640), Recreate(path, []byte("second"), 0o640)
	if got, _ := os.ReadFile(path); first != nil || !errors.Is(second, ErrChanged) || string(got) != "first" {
		t.Errorf("errors %v and %v, contents %q", first, second, got)
	}
}

func TestAWriteClearsOnlyAbandonedTemporaryFiles(t *testing.T) {
	dir, long := t.TempDir(), time.Now().Add(-2*abandoned)
	const nobody = 1<<31 - 2
	ours, dead := fmt.Sprintf(tempName, os.Getpid()), fmt.Sprintf(tempName, nobody)
	stays := map[string]bool{ours + "1": true, ours + "2": false, dead + "3": false, dead + "4.txt": true, ".sightglass-notes": true, ".sightglass.yaml": true}
	for name := range stays {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Chtimes(filepath.Join(dir, ours+"2"), long, long), Create(filepath.Join(dir, "config"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s should stay: %v; got %v", name, want, err)
		}
	}
}
