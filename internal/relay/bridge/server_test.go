package bridge_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"sightglass/internal/process/proctree"
	"sightglass/internal/testkit/product"
)

// A hosted bridge is `run --listen` in front of a command.
type hosted struct {
	*exec.Cmd
	t    *testing.T
	home *product.Home
	url  string
}

func host(t *testing.T, flags ...string) hosted {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return hostCommand(t, append(flags, "--", self, serveFlag)...)
}

func hostCommand(t *testing.T, args ...string) hosted {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the proxy is stopped with SIGTERM")
	}
	h := hosted{t: t, home: product.NewHome(t)}
	h.Cmd = h.home.Command(append([]string{"run", "--name", "fixture", "--listen", "0"}, args...)...)
	stderr, err := h.StderrPipe()
	must(t, err)
	must(t, h.Start())
	t.Cleanup(h.stop)
	line, err := bufio.NewReader(stderr).ReadString('\n')
	must(t, err)
	h.url = strings.TrimSpace(strings.TrimPrefix(line, "sightglass: listening on "))
	return h
}

func (h hosted) stop() {
	if h.ProcessState == nil {
		_ = h.Process.Signal(syscall.SIGTERM) // the end of the test may have killed it
		_ = h.Wait()
	}
}

func (h hosted) connect(revision string) peer {
	return connect(h.t, &mcp.StreamableClientTransport{Endpoint: h.url}, revision)
}

// An answer is a response whose body is closed when the test ends.
type answer struct{ *http.Response }

func (h hosted) request(ctx context.Context, method, session, body string) answer {
	h.t.Helper()
	request, err := http.NewRequestWithContext(ctx, method, h.url, strings.NewReader(body))
	must(h.t, err)
	request.Header.Set("Accept", "application/json, text/event-stream")
	if session != "" {
		request.Header.Set("Mcp-Session-Id", session)
	}
	response, err := http.DefaultClient.Do(request)
	must(h.t, err)
	h.t.Cleanup(func() { response.Body.Close() })
	return answer{response}
}

// post returns the whole body of the reply, which must have the given status.
func (h hosted) post(session, body string, status int) string {
	h.t.Helper()
	response := h.request(h.t.Context(), http.MethodPost, session, body)
	text, err := io.ReadAll(response.Body)
	must(h.t, err)
	if response.StatusCode != status {
		h.t.Errorf("%s got %s, want %d: %s", body, response.Status, status, text)
	}
	return string(text)
}

func (h hosted) greet() (session string) {
	h.t.Helper()
	session = h.request(h.t.Context(), http.MethodPost, "", hello).Header.Get("Mcp-Session-Id")
	h.post(session, greeted, http.StatusAccepted)
	return session
}

func (h hosted) process(session string) proctree.Process {
	h.t.Helper()
	pid := gjson.Get(h.post(session, calling(1, "pid", ""), http.StatusOK), "result.content.0.text").Int()
	process, ok := proctree.Lookup(int(pid))
	if !ok {
		h.t.Fatalf("there is no process %d", pid)
	}
	return process
}

func calling(id int, tool, meta string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{},"_meta":{%s}}}`, id, tool, meta)
}

func nextEvent(t *testing.T, events *bufio.Reader) string {
	t.Helper()
	for {
		line, err := events.ReadString('\n')
		must(t, err)
		if data, ok := strings.CutPrefix(line, "data:"); ok {
			return data
		}
	}
}

func wantEnded(t *testing.T, process proctree.Process) {
	t.Helper()
	waitFor(t, "the server to end", func() bool { return !process.Alive() })
}

func TestTheSDKFromHTTPToStdio(t *testing.T) {
	t.Parallel()
	h := host(t)
	for _, revision := range revisions {
		p := h.connect(revision)
		p.exercise(revision)
		must(t, p.Close())
	}
	h.stop()
	if traces := h.home.Traces(); len(traces) != len(revisions) {
		t.Errorf("the traces are %q, want one for each client", traces)
	}
	wantCleanChecks(t, h.home)
}

func TestEachSessionHasItsOwnProcessUpToTheLimit(t *testing.T) {
	t.Parallel()
	h := host(t, "--max-sessions", "2", "--out", "trace.jsonl")
	first, second := h.greet(), h.greet()
	one, other := h.process(first), h.process(second)
	if one.Is(other) {
		t.Error("two sessions share a process")
	}
	want(t, h.post("", hello, http.StatusServiceUnavailable), "id", "0", "error.message", "Sightglass: The limit of 2 sessions is reached. End one, or raise --max-sessions.")

	h.request(t.Context(), http.MethodDelete, first, "")
	wantEnded(t, one)
	h.post(first, toolCall, http.StatusNotFound)
	h.post("", toolCall, http.StatusBadRequest)
	third := h.process(h.greet())

	h.stop()
	if other.Alive() || third.Alive() {
		t.Error("a server outlived the proxy")
	}
	for _, name := range []string{"trace.jsonl", "trace-2.jsonl", "trace-3.jsonl"} {
		text, err := os.ReadFile(h.home.Path(name))
		must(t, err)
		want(t, string(text), "..0.altered.0", "http-to-stdio", `..#(type="end").asked`, "eof")
	}
}

func TestAnIdleSessionEnds(t *testing.T) {
	t.Parallel()
	h := host(t, "--idle", "1ms")
	session := h.request(t.Context(), http.MethodPost, "", hello).Header.Get("Mcp-Session-Id")
	waitFor(t, "the trace to end", func() bool {
		traces := h.home.Traces()
		text, _ := os.ReadFile(strings.Join(traces, ""))
		return strings.Contains(string(text), `"type":"end"`)
	})
	h.post(session, toolCall, http.StatusNotFound)
}

func TestServersEndWithAKilledProxy(t *testing.T) {
	t.Parallel()
	h := hostCommand(t, "--", "sh", "-c", `read _; echo '{"jsonrpc":"2.0","id":0,"result":{"pid":'$$'}}'; exec sleep 600`)
	process, ok := proctree.Lookup(int(gjson.Get(h.post("", hello, http.StatusOK), "result.pid").Int()))
	if !ok {
		t.Fatal("the server is not running")
	}
	must(t, h.Process.Kill())
	wantEnded(t, process)
}

func TestAServerThatDiesAnswersItsOpenRequests(t *testing.T) {
	t.Parallel()
	h := host(t)
	session := h.greet()
	waiting := bufio.NewReader(h.request(t.Context(), http.MethodPost, session, calling(1, "wait", `"progressToken":1`)).Body)
	want(t, nextEvent(t, waiting), "method", "notifications/progress")
	const why = "Sightglass: There is no answer, since the server exited with status 3."
	want(t, h.post(session, calling(2, "die", ""), http.StatusOK), "id", "2", "error.message", why)
	want(t, nextEvent(t, waiting), "id", "1", "error.message", why)
	h.post(session, toolCall, http.StatusNotFound)
}

func TestModernClientsWithOneIDNeverMix(t *testing.T) {
	t.Parallel()
	h := host(t)
	var leave []context.CancelFunc
	for i := range 3 {
		ctx, cancel := context.WithCancel(t.Context())
		leave = append(leave, cancel)
		request := strings.Replace(calling(1, "wait", meta+`,"progressToken":1`), "{}", `{"say":"`+strconv.Itoa(i)+`"}`, 1)
		progress := nextEvent(t, bufio.NewReader(h.request(ctx, http.MethodPost, "", request).Body))
		want(t, progress, "params.progressToken", "1", "params.message.@fromstr.say", strconv.Itoa(i))
	}
	for i, cancel := range leave {
		cancel()
		waitFor(t, "one cancellation", func() bool {
			reply := h.post("", calling(1, "cancelled", meta), http.StatusOK)
			want(t, reply, "id", "1")
			return gjson.Get(reply, "result.content.0.text").Str == strconv.Itoa(i+1)
		})
	}
	subscribe := `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},"_meta":{` + meta + `}}}`
	events := bufio.NewReader(h.request(t.Context(), http.MethodPost, "", subscribe).Body)
	want(t, nextEvent(t, events), `params._meta.io\.modelcontextprotocol/subscriptionId`, "1")
}

func TestADeclinedProbeCostsNoSecondProcess(t *testing.T) {
	t.Parallel()
	h := hostCommand(t, "--max-sessions", "1", "--", "sh", "-c", `
		read _; echo '{"jsonrpc":"2.0","id":"sightglass-1","error":{"code":-32601,"message":"no"}}'
		read _; echo 'a stray line'; echo '{"jsonrpc":"2.0","id":0,"result":{}}'
		read _; echo '{"jsonrpc":"2.0","id":0,"method":"roots/list"}'
		read _; echo '[{"jsonrpc":"2.0","id":2,"result":{}},{"jsonrpc":"2.0","id":1,"result":{}}]'; read _`)
	want(t, h.post("", probe, http.StatusNotFound), "id", "probe", "error.code", "-32601")
	session := h.greet()
	want(t, nextEvent(t, bufio.NewReader(h.request(t.Context(), http.MethodGet, session, "").Body)), "method", "roots/list")
	want(t, h.post(session, "[\n"+calling(1, "a", "")+",\n"+calling(2, "b", "")+"]", http.StatusOK), "#.id", "[2,1]")
}

func TestRulesHoldOverHTTP(t *testing.T) {
	t.Parallel()
	h := host(t)
	must(t, h.home.Command("block", "fixture", "die").Run())
	session := h.greet()
	want(t, h.post(session, calling(1, "die", ""), http.StatusOK), "id", "1", "result.isError", "true")
	events := bufio.NewReader(h.request(t.Context(), http.MethodGet, session, "").Body)
	must(t, h.home.Command("hide", "fixture", "echo").Run())
	want(t, nextEvent(t, events), "method", "notifications/tools/list_changed")
	want(t, h.post(session, `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`, http.StatusOK), "result.tools.#.name", `["cancelled","die","elicit","pid","sample","wait"]`)
}
