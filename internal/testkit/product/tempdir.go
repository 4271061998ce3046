package product

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// TempDir is t.TempDir with links resolved. It also works under Wine, where
// os.RemoveAll fails, and t.TempDir would fail the test for that.
func TempDir(t testing.TB) string {
	t.Helper()
	var dir string
	var err error
	if runtime.GOOS == "windows" {
		dir, err = os.MkdirTemp("", "sightglass")
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
	} else {
		dir = t.TempDir()
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
