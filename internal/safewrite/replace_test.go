package safewrite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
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
