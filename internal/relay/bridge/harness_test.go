package bridge_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"sightglass/internal/testkit/product"
)

const (
	// hangLimit is far above what a busy machine needs.
	hangLimit = time.Minute
	serveFlag = "--serve-tools"

	hello    = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	greeted  = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	meta     = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
	probe    = `{"jsonrpc":"2.0","id":"probe","method":"server/discover","params":{"_meta":{` + meta + `}}}`
	toolCall = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"pay"}}`
)

// TestMain lets the test binary stand in as a stdio server.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == serveFlag {
		_ = newServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func receive[T any](t *testing.T, c <-chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-c:
	case <-time.After(hangLimit):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(hangLimit); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// want checks values in JSON, given as a path and its text in turn.
func want(t *testing.T, json string, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := gjson.Get(json, pairs[i]).String(); got != pairs[i+1] {
			t.Errorf("%s is %q, want %q, in %s", pairs[i], got, pairs[i+1], json)
		}
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + "/mcp"
}

// A piped bridge is `run --url` with its streams in the test's hands.
type piped struct {
	*exec.Cmd
	t     *testing.T
	stdin io.WriteCloser
	lines chan string
}

func startPiped(t *testing.T, h *product.Home, args ...string) *piped {
	t.Helper()
	p := &piped{Cmd: h.Command(append([]string{"run"}, args...)...), t: t, lines: make(chan string, 64)}
	var err error
	p.stdin, err = p.StdinPipe()
	must(t, err)
	stdout, err := p.StdoutPipe()
	must(t, err)
	must(t, p.Start())
	go func() {
		defer close(p.lines)
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			p.lines <- lines.Text()
		}
	}()
	return p
}

func (p *piped) send(lines ...string) {
	p.t.Helper()
	_, err := io.WriteString(p.stdin, strings.Join(lines, "\n")+"\n")
	must(p.t, err)
}

func (p *piped) next() string {
	p.t.Helper()
	return receive(p.t, p.lines, "a line")
}

func (p *piped) ask(lines ...string) string {
	p.t.Helper()
	p.send(lines...)
	return p.next()
}

// end closes the input, and wants no more output and a clean exit.
func (p *piped) end() {
	p.t.Helper()
	p.stdin.Close()
	if line := p.next(); line != "" {
		p.t.Errorf("unexpected line %s", line)
	}
	must(p.t, p.Wait())
}

func wantCleanChecks(t *testing.T, h *product.Home) {
	t.Helper()
	if len(h.Traces()) == 0 {
		t.Error("nothing was recorded")
	}
	for _, path := range h.Traces() {
		if out, err := h.Command("check", path).CombinedOutput(); err != nil {
			text, _ := os.ReadFile(path)
			t.Errorf("check: %v\n%s\n%s", err, out, text)
		}
	}
}
