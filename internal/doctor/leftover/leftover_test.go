//go:build unix

package leftover

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
	"sightglass/internal/testkit/product"
)

func TestServersThatOutliveTheirClientAreGrouped(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	a, b, inUse := newScene(t, h), newScene(t, h), newScene(t, h)
	a.loseClient(t)
	first := wantOne(t, a.find(), true, a.proxy, a.witness, a.server, a.child)
	b.loseClient(t)
	all := []proctree.Process{a.proxy, a.witness, a.server, a.child, b.proxy, b.witness, b.server, b.child}
	both := wantOne(t, a.find(), true, all...)
	if both.Key != first.Key || !both.Since.Equal(a.header.Time) {
		t.Errorf("%+v became %+v", first, both)
	}
	must(t, End(both))
	wantAlive(t, false, all...)
	wantAlive(t, true, inUse.client, inUse.proxy, inUse.server, inUse.child)
}

func TestKilledProxyAndWatcher(t *testing.T) {
	t.Parallel()
	s := newScene(t, product.NewHome(t))
	kill(t, s.watcher, s.witness, s.proxy)
	wantOne(t, s.find(), true, s.server, s.child)
	kill(t, s.server)
	left := wantOne(t, s.find(), true, s.child)

	// A pipe that was opened long after the session may only have the same name.
	older := func(h *trace.Header) {
		h.Launch.Started -= int64(time.Minute / proctree.Process{Started: 1}.StartedAfter(proctree.Process{}))
	}
	wantOne(t, s.findAltered(t, older, ""), false, s.child)

	must(t, End(left))
	wantAlive(t, false, s.child)
}

func TestServerWhoseClientMayLiveIsNotEndable(t *testing.T) {
	t.Parallel()
	s := newScene(t, product.NewHome(t))
	if found := s.find(); found != nil {
		t.Errorf("with the client alive, found %+v", found)
	}
	kill(t, s.client) // a launcher that exits; the test holds the pipes, as the real client would
	if err := End(wantOne(t, s.find(), false, s.proxy, s.witness, s.server, s.child)); !errors.Is(err, ErrUncertain) {
		t.Errorf("End gave %v", err)
	}
	wantAlive(t, true, s.proxy, s.server, s.child)
}

func TestAnotherProcessIsNeverTakenForTheServer(t *testing.T) {
	t.Parallel()
	s := newScene(t, product.NewHome(t))
	kill(t, s.watcher, s.witness, s.proxy)
	left := wantOne(t, s.findAltered(t, func(*trace.Header) {}, ""), true, s.server, s.child)
	for name, alter := range map[string]func(*trace.Header){
		"a reused id":             func(h *trace.Header) { h.Launch.Started-- },
		"another boot or machine": func(h *trace.Header) { h.Recorder.Boot = "0123456789abcdef" },
		"no boot":                 func(h *trace.Header) { h.Recorder.Boot = "" },
		"no start time":           func(h *trace.Header) { h.Launch.Started = 0 },
		"no id":                   func(h *trace.Header) { h.Launch.PID = 0 },
		"a negative id":           func(h *trace.Header) { h.Launch.PID = -1 },
	} {
		if found := s.findAltered(t, alter, ""); found != nil {
			t.Errorf("with %s, found %+v", name, found)
		}
	}
	if found := s.findAltered(t, func(*trace.Header) {}, `{"type":"end","exitCode":0}`); found != nil {
		t.Errorf("with an ending, found %+v", found)
	}

	for i := range left.processes {
		left.processes[i].Started-- // as if the ids were reused between Find and End
	}
	must(t, End(left))
	wantAlive(t, true, s.server, s.child)
}

func TestCommand(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	s := newScene(t, h)
	s.loseClient(t)

	// One orphan, and one process with the same command line whose parent lives.
	seconds := fmt.Sprintf("300.%d", os.Getpid())
	h.Write(".cursor/mcp.json", `{"mcpServers":{"plain":{"command":"sleep","args":["`+seconds+`"]}}}`, 0o644)
	out, err := exec.Command("/bin/sh", "-c", `sleep "$0" >/dev/null 2>&1 & echo $!`, seconds).Output()
	must(t, err)
	pid, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	orphan, inUse := own(t, pid), exec.CommandContext(t.Context(), "sleep", seconds)
	must(t, inUse.Start())
	t.Cleanup(func() { _ = inUse.Wait() })
	waitFor(t, "the orphan to start", func() bool { return slices.Equal(proctree.Args(pid), inUse.Args) })

	leftovers := func(code int, ended bool, flags ...string) {
		t.Helper()
		cmd := h.Command(append([]string{"leftovers", "--json"}, flags...)...)
		out, _ := cmd.Output()
		var list []struct {
			Leftover
			Ended bool
		}
		must(t, json.Unmarshal(out, &list))
		if cmd.ProcessState.ExitCode() != code || len(list) != 2 || list[0].Server != "notes" || list[0].Ended != ended ||
			list[1].Server != "plain" || list[1].Certain || list[1].Ended || !slices.Equal(list[1].PIDs, []int{pid}) {
			t.Errorf("%q gave %v and %s", flags, cmd.ProcessState, out)
		}
		wantAlive(t, !ended, s.proxy, s.server, s.child)
		wantAlive(t, true, orphan)
	}
	if table, err := h.Command("leftovers").Output(); err != nil || !strings.Contains(string(table), strconv.Itoa(s.child.PID)) {
		t.Errorf("the table is %s, %v", table, err)
	}
	leftovers(0, false)
	leftovers(1, false, "--end")
	leftovers(0, true, "--end", "--yes")
}
