//go:build unix

package leftover

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
	"sightglass/internal/sessions/library"
	"sightglass/internal/testkit/product"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// own returns a process that the test started, and ends it with the test.
func own(t *testing.T, pid int) proctree.Process {
	t.Helper()
	p, ok := proctree.Lookup(pid)
	if !ok || pid <= 1 {
		t.Fatalf("process %d is not running", pid)
	}
	t.Cleanup(func() { must(t, proctree.EndProcesses([]proctree.Process{p})) })
	return p
}

func kill(t *testing.T, processes ...proctree.Process) {
	t.Helper()
	for _, p := range processes {
		handle, err := os.FindProcess(p.PID)
		must(t, err)
		must(t, handle.Kill())
		waitFor(t, p.Name+" to end", func() bool { return !p.Alive() })
	}
}

// A scene is a client, its proxy, and a server and its child that ignore EOF and SIGTERM.
type scene struct {
	*product.Home
	stdin                                          *os.File
	header                                         trace.Header
	client, proxy, watcher, witness, server, child proctree.Process
}

func newScene(t *testing.T, h *product.Home) *scene {
	t.Helper()
	s, earlier := &scene{Home: h}, h.Traces()
	client := exec.Command("/bin/sh", "-c", `"$@"; :`, "client", product.Binary(t), "run", "--name", "notes", "--client", "cursor",
		"--", "sh", "-c", `trap '' TERM; sleep 300 & echo $!; wait`)
	theirs, stdin, err := os.Pipe()
	must(t, err)
	defer theirs.Close()
	client.Dir, client.Env, client.Stdin, s.stdin = h.Dir, h.Env, theirs, stdin
	stdout, err := client.StdoutPipe()
	must(t, err)
	must(t, client.Start())
	t.Cleanup(func() {
		stdin.Close()
		_ = client.Wait() // it was killed
	})
	s.client = own(t, client.Process.Pid)
	var child int
	_, err = fmt.Fscanln(stdout, &child)
	must(t, err)
	waitFor(t, "the trace", func() bool {
		for _, path := range h.Traces() {
			if text, _ := os.ReadFile(path); !slices.Contains(earlier, path) && slices.Contains(text, '\n') {
				return json.Unmarshal(text[:slices.Index(text, '\n')], &s.header) == nil
			}
		}
		return false
	})
	s.child, s.server, s.proxy = own(t, child), own(t, s.header.Launch.PID), own(t, s.header.Recorder.PID)
	waitFor(t, "the proxy's watcher and witness", func() bool {
		for _, p := range proctree.Table() {
			switch {
			case p.Parent != s.proxy.PID || p.PID == s.server.PID:
			case p.Group == s.proxy.Group:
				s.witness = own(t, p.PID)
			default:
				s.watcher = own(t, p.PID)
			}
		}
		return s.watcher.PID != 0 && s.witness.PID != 0
	})
	return s
}

// loseClient does what a client's death does: its process ends, and its pipe closes.
func (s *scene) loseClient(t *testing.T) {
	t.Helper()
	kill(t, s.client)
	s.stdin.Close()
	waitFor(t, "a certain leftover", func() bool {
		found := s.find()
		return len(found) > 0 && found[0].Certain && slices.Contains(found[0].PIDs, s.proxy.PID)
	})
}

func (s *scene) find() []Leftover {
	var sessions []library.Summary
	for _, path := range s.Traces() {
		sessions = append(sessions, library.Summary{Path: path})
	}
	return Find(sessions)
}

// findAltered looks at a trace that is only the scene's header, changed.
func (s *scene) findAltered(t *testing.T, alter func(*trace.Header), records string) []Leftover {
	t.Helper()
	h := s.header
	alter(&h)
	text, err := json.Marshal(h)
	must(t, err)
	return Find([]library.Summary{{Path: s.Write("altered.jsonl", string(text)+"\n"+records, 0o600)}})
}

func wantOne(t *testing.T, found []Leftover, certain bool, processes ...proctree.Process) Leftover {
	t.Helper()
	var pids []int
	for _, p := range processes {
		pids = append(pids, p.PID)
	}
	slices.Sort(pids)
	if len(found) != 1 || found[0].Certain != certain || found[0].Server != "notes" || found[0].Client != "cursor" || !slices.Equal(found[0].PIDs, pids) {
		t.Fatalf("found %+v, want %v, certain %t", found, pids, certain)
	}
	return found[0]
}

func wantAlive(t *testing.T, alive bool, processes ...proctree.Process) {
	t.Helper()
	for _, p := range processes {
		if p.Alive() != alive {
			t.Errorf("%s (%d): alive is %t", p.Name, p.PID, !alive)
		}
	}
}
