package proxy_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/product"
)

const (
	ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"
	// hangLimit is far above what a busy machine needs.
	hangLimit = time.Minute
)

type outcome struct {
	stdout, stderr string
	code           int
}

// run gives `sightglass run` its whole input, and waits for it to end.
func run(t *testing.T, h *product.Home, input string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := h.Command(append([]string{"run"}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (o outcome) want(t *testing.T, stdout string) {
	t.Helper()
	if o != (outcome{stdout: stdout}) {
		t.Errorf("got stdout %.300q, stderr %q and status %d; want only stdout %.300q", o.stdout, o.stderr, o.code, stdout)
	}
}

func (o outcome) wantOneLine(t *testing.T, part string) {
	t.Helper()
	if strings.Count(o.stderr, "\n") != 1 || !strings.HasPrefix(o.stderr, "sightglass: ") || !strings.Contains(o.stderr, part) {
		t.Errorf("stderr is %q, want one line with %q", o.stderr, part)
	}
}

// A live proxy has its stdin held open.
type live struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

func startLive(t *testing.T, h *product.Home, server ...string) live {
	t.Helper()
	return startCommand(t, h.Command(append([]string{"run", "--"}, server...)...))
}

func startCommand(t *testing.T, cmd *exec.Cmd) live {
	t.Helper()
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, theirs, err := os.Pipe()
	must(t, err)
	defer theirs.Close()
	cmd.Stdout = theirs
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // the end of the test has killed it
		stdout.Close()
	})
	// Windows pipes take no deadline. There a read ends when the command's own limit kills it.
	if err := stdout.SetReadDeadline(time.Now().Add(hangLimit)); !errors.Is(err, os.ErrNoDeadline) {
		must(t, err)
	}
	return live{cmd, stdin, bufio.NewReader(stdout)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(hangLimit); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

type recording struct {
	trace.Header
	records []trace.Record
	ending  trace.Ending
}

func readTrace(t *testing.T, path string) recording {
	t.Helper()
	f, err := os.Open(path)
	must(t, err)
	defer f.Close()
	in, err := trace.NewReader(f)
	must(t, err)
	r := recording{Header: in.Header}
	for {
		record, err := in.Next()
		if errors.Is(err, io.EOF) {
			t.Fatalf("%s has no ending", path)
		}
		must(t, err)
		if record.Type == trace.End {
			r.ending = *record.Ending
			return r
		}
		r.records = append(r.records, record)
	}
}

func onlyTrace(t *testing.T, h *product.Home) recording {
	t.Helper()
	paths := h.Traces()
	if len(paths) != 1 {
		t.Fatalf("the sessions are %q, want one", paths)
	}
	return readTrace(t, paths[0])
}

func (l live) exchange(t *testing.T, line string) string {
	t.Helper()
	_, err := io.WriteString(l.stdin, line)
	must(t, err)
	reply, err := l.stdout.ReadString('\n')
	must(t, err)
	return reply
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.600v\nwant %.600v", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}
