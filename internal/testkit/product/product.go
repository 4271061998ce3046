// Package product gives tests the real sightglass binary, and a scratch home to
// run it in, so that no test can reach the user's own configs or sessions.
package product

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"sightglass/internal/base/home"
)

const mainPackage = "sightglass/cmd/sightglass"

// The go command runs in the setting that the test binary began with, since
// tests move HOME and the working folder.
var (
	startEnv    = os.Environ()
	startDir, _ = os.Getwd()
	goTool, _   = exec.LookPath("go")
	prebuilt    = os.Getenv("SIGHTGLASS_TEST_BINARY")
)

// Binary returns the path of cmd/sightglass, which is built once for each test binary.
// Under Wine there is no go command, so SIGHTGLASS_TEST_BINARY names one that is built already.
func Binary(t testing.TB) string {
	t.Helper()
	if prebuilt != "" {
		return filepath.Clean(prebuilt)
	}
	path, err := build()
	if err != nil {
		t.Fatalf("cannot build %s: %v", mainPackage, err)
	}
	return path
}

// build leaves the binary in the ignored build folder, so that no test has to
// remove it. Test binaries take turns, and all but the first find it up to date.
var build = sync.OnceValues(func() (string, error) {
	listing, err := runGo("list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Module.Dir}}\t{{.Dir}}\n{{end}}", mainPackage)
	if err != nil {
		return "", err
	}
	var root, sources string
	for line := range strings.Lines(listing) {
		root, sources, _ = strings.Cut(strings.TrimSpace(line), "\t")
		// go test reuses a result until something that the test has read changes.
		_, _ = os.ReadDir(sources)
	}
	folder := filepath.Join(root, "build", "tools", "product")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(folder, home.ProxyName())
	turn := flock.New(path + ".lock")
	if err := turn.Lock(); err != nil {
		return "", err
	}
	defer turn.Close()
	_, err = runGo("build", "-buildvcs=false", "-o", path, mainPackage)
	return path, err
})

func runGo(args ...string) (string, error) {
	cmd := exec.Command(goTool, args...)
	cmd.Dir, cmd.Env = startDir, slices.Concat(startEnv, []string{"CGO_ENABLED=0"})
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w\n%s", err, failed.Stderr)
	}
	return string(out), err
}
