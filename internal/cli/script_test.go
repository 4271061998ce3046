package cli

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sightglass/internal/testkit/product"
)

// TestScripts runs the real binary through testdata/*.txtar, each in a home of its own.
func TestScripts(t *testing.T) {
	binary := product.Binary(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = []string{
				"WORK=" + env.WorkDir, "HOME=" + env.WorkDir, "SHELL=/bin/sh", "TZ=UTC",
				"PATH=" + filepath.Dir(binary) + ":/usr/bin:/bin",
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS COMMAND... is exec for a command that must end with that status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				err := ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status = exit.ExitCode()
				} else {
					ts.Check(err)
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("the exit status is %d, want %s", status, args[0])
				}
			},
		},
	})
}
