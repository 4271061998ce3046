//go:build unix

package proxy_test

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/opener"
	"sightglass/internal/testkit/product"
)

// The window stands until its test's home is removed, so a proxy that shared a pipe with it would hang.
const fakeWindow = "#!/bin/sh\necho noise; echo \"$DISPLAY $API_TOKEN.\" >>\"$HOME/opened\"\nwhile [ -e \"$0\" ]; do sleep 0.1; done\n"

func TestTheWindowOpensOnceAndOnlyWhenWanted(t *testing.T) {
	h := product.NewHome(t)
	h.Env = append(h.Env, "API_TOKEN=secret")
	dir, desktop := home.Default(h.Dir), launch.System{Env: []string{"DISPLAY=:7"}}
	program := h.Write("window", fakeWindow, 0o700)
	wantNoStart := func(when string, args ...string) {
		t.Helper()
		run(t, h, ping, append(args, "--", "cat")...).want(t, ping)
		if _, err := os.Stat(h.Path(".sightglass/window/started")); err == nil {
			t.Fatalf("the window was started %s", when)
		}
	}
	must(t, opener.RememberWindow(dir, desktop, program))
	wantNoStart("by default")
	sightglass(t, h, "settings", "open_window", "true")
	wantNoStart("for a trial", "--out", os.DevNull)
	release, err := opener.Claim(dir, desktop, program)
	must(t, err)
	if _, err := opener.Claim(dir, desktop, program); !errors.Is(err, opener.ErrOpen) {
		t.Errorf("a second claim gave %v", err)
	}
	wantNoStart("while it was open")
	release()

	var proxies sync.WaitGroup
	for range 10 {
		proxies.Go(func() { run(t, h, ping, "--", "cat").want(t, ping) })
	}
	proxies.Wait()
	var opened []byte
	waitFor(t, "the window", func() bool {
		opened, _ = os.ReadFile(h.Path("opened"))
		return strings.HasSuffix(string(opened), "\n")
	})
	if string(opened) != ":7 .\n" {
		t.Errorf("the windows saw %q", opened)
	}
}

func TestAWindowThatLeftNoWordCostsAWarning(t *testing.T) {
	h := product.NewHome(t)
	sightglass(t, h, "settings", "open_window", "true")
	got := run(t, h, ping, "--", "cat")
	if got.wantOneLine(t, "open it once"); got.stdout != ping {
		t.Errorf("got %q", got.stdout)
	}
}
