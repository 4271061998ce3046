package product

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// requireVariable is set by .ci/run. e2e/support/runtime.ts and build/runtimes.sh read it too.
const requireVariable = "SIGHTGLASS_REQUIRE_RUNTIMES"

// Runtime returns the path of a real program that a test needs: one on PATH, or for a name with slashes
// one in the repository. If it is missing the test is skipped, but in .ci/run it fails.
func Runtime(t testing.TB, name string) string {
	t.Helper()
	if strings.Contains(name, "/") {
		name = filepath.Join(repository(), name)
	}
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv(requireVariable) != "" {
		t.Fatalf("%s is missing, though `make test-go` should have installed it", name)
	} else if err != nil {
		t.Skipf("%s is missing; `make test-go` installs it", name)
	}
	return path
}

// repository returns the nearest folder above the test's own that has a go.mod.
func repository() string {
	dir := startDir
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}
