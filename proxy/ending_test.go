//go:build unix

package proxy_test

import (
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"sightglass/internal/process/proctree"
	"sightglass/internal/testkit/product"
)

// promisedEnd is how soon after the proxy's end no part of a server is left.
const promisedEnd = 2 * time.Second

// announced reads the process id that a server prints.
func announced(t *testing.T, from io.Reader) (alive func() bool) {
	t.Helper()
	var pid int
	_, err := fmt.Fscanln(from, &pid)
	must(t, err)
	first, found := proctree.Lookup(pid)
	alive = func() bool {
		p, ok := proctree.Lookup(pid)
		return found && ok && p.Started == first.Started
	}
	t.Cleanup(func() {
		if pid > 1 && alive() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return alive
}

func TestServerTwoLevelsDownEndsWithTheProxy(t *testing.T) {
	const server = `echo $$; exec sleep 100` // it never reads, so EOF means nothing to it
	for name, scripts := range map[string][2]string{
		"plain":                   {`sh -c "$0"; :`, server},
		"its launcher has exited": {`exec 3<&0; sh -c "$0" <&3 &`, `sleep 0.5; ` + server},
		"it is detached":          {`python3 -c 'import subprocess as s, sys; s.run(["sh", "-c", sys.argv[1]], start_new_session=True)' "$0"`, server},
		"the server ignores it":   {`sh -c "$0"; :`, `trap '' TERM; ` + server},
		"in a group of its own":   {`bash -mc 'sh -c "$0" & wait' "$0"; :`, server},
	} {
		for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			t.Run(name+", "+proctree.SignalName(sig), func(t *testing.T) {
				t.Parallel()
				p := startLive(t, product.NewHome(t), "sh", "-c", scripts[0], scripts[1])
				alive := announced(t, p.stdout)
				if !alive() {
					t.Fatal("the server did not start")
				}
				must(t, p.Process.Signal(sig))
				since := time.Now()
				waitFor(t, "the proxy to end", p.ended)
				if name != "plain" {
					since = time.Now() // the proxy outlives the signal while it gives the tree time to obey
				}
				for ; alive(); time.Sleep(5 * time.Millisecond) {
					if time.Since(since) > promisedEnd {
						t.Fatal("the server outlived the proxy")
					}
				}
			})
		}
	}
}

func (p live) ended() bool {
	_, alive := proctree.Lookup(p.Process.Pid)
	return !alive
}

func TestSIGTERMEndsTheProxyThoughTheClientStoppedReading(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	// The output overflows the client's pipe, but fits in that and the server's together.
	p := startLive(t, h, "sh", "-c", `head -c 100000 /dev/zero; : >written; exec sleep 100`)
	waitFor(t, "the server's output", func() bool {
		_, err := os.Stat(h.Path("written"))
		return err == nil
	})
	must(t, p.Process.Signal(syscall.SIGTERM))
	waitFor(t, "the proxy to end", p.ended)
	if ending := onlyTrace(t, h).ending; ending.Signal != "SIGTERM" || ending.Asked != "SIGTERM" {
		t.Errorf("the ending is %+v", ending)
	}
}

func TestServerBelowAShellThatSitsOnSIGTERMEndsWhenTheClientKills(t *testing.T) {
	t.Parallel()
	p := startLive(t, product.NewHome(t), "sh", "-c", `trap : TERM; sh -c 'echo $$; exec sleep 100'; :`)
	alive := announced(t, p.stdout)
	must(t, p.Process.Signal(syscall.SIGTERM))
	must(t, p.Process.Kill())
	waitFor(t, "the server to end", func() bool { return !alive() })
}

func TestServerInAGroupOfItsOwnEndsWhenTheProxysGroupIsKilled(t *testing.T) {
	t.Parallel()
	cmd := product.NewHome(t).Command("run", "--", "/usr/bin/python3", "-c", `import os, time; os.setsid(); print(os.getpid(), flush=True); time.sleep(100)`)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p := startCommand(t, cmd)
	alive := announced(t, p.stdout)
	waitFor(t, "the server and the watcher to be outside the group", func() bool {
		inside := func(child proctree.Process) bool {
			return child.Parent != p.Process.Pid || child.Group == p.Process.Pid
		}
		return len(slices.DeleteFunc(proctree.Table(), inside)) == 2
	})
	must(t, syscall.Kill(-p.Process.Pid, syscall.SIGKILL))
	waitFor(t, "the server to end", func() bool { return !alive() })
}

func TestSignalToTheWholeGroupIsNoCrash(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	cmd := h.Command("run", "--", "cat")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p := startCommand(t, cmd)
	p.exchange(t, ping)
	must(t, syscall.Kill(-p.Process.Pid, syscall.SIGTERM))
	_ = p.Wait()
	if ending := onlyTrace(t, h).ending; ending.Asked != "SIGTERM" || ending.Failed() {
		t.Errorf("the ending is %+v", ending)
	}
}

func TestCrashIsToldFromAnEndThatWasAskedFor(t *testing.T) {
	for script, failed := range map[string]bool{"exit 3": true, "cat; exit 3": false} {
		h := product.NewHome(t)
		p := startLive(t, h, "sh", "-c", script)
		if !failed {
			p.stdin.Close()
		}
		_ = p.Wait()
		if ending := onlyTrace(t, h).ending; p.ProcessState.ExitCode() != 3 || ending.String() != "exited with status 3" || ending.Failed() != failed {
			t.Errorf("%s: the proxy ended with %v, and the trace with %+v", script, p.ProcessState, ending)
		}
	}
}

func TestClosedStdoutReachesTheClientWhileTheServerLives(t *testing.T) {
	p := startLive(t, product.NewHome(t), "sh", "-c", `echo bye; exec cat >/dev/null`)
	if out, err := io.ReadAll(p.stdout); err != nil || string(out) != "bye\n" || p.ended() {
		t.Errorf("got %q, %v; the proxy has ended: %t", out, err, p.ended())
	}
}
