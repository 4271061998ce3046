package bridge_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/testkit/product"
)

// A remote is a scripted server with sessions. It answers what its script does not.
type remote struct {
	script  func(w http.ResponseWriter, r *http.Request, method string) bool
	session atomic.Int64
	mu      sync.Mutex
	heard   []string
}

func (s *remote) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	method, id, session := gjson.GetBytes(body, "method").Str, gjson.GetBytes(body, "id").Raw, r.Header.Get("Mcp-Session-Id")
	if r.Method != http.MethodPost {
		method = r.Method
	}
	if method != http.MethodGet {
		s.mu.Lock()
		s.heard = append(s.heard, strings.TrimSuffix(method+"@"+session, "@"))
		s.mu.Unlock()
	}
	w.Header().Set("Content-Type", "application/json")
	switch {
	case s.script != nil && s.script(w, r, method):
	case method == "initialize":
		w.Header().Set("Mcp-Session-Id", strconv.FormatInt(s.session.Add(1), 10))
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}}`, id)
	case session == "" || r.Header.Get("Mcp-Protocol-Version") != "2025-06-18":
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"Server not initialized"}}`)
	case session != strconv.FormatInt(s.session.Load(), 10):
		w.WriteHeader(http.StatusNotFound)
	case method == http.MethodGet:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case id == "":
		w.WriteHeader(http.StatusAccepted)
	default:
		fmt.Fprintf(w, "{\r\n  \"jsonrpc\": \"2.0\",\n  \"id\": %s,\n  \"result\": {}\n}\n", id)
	}
}

func (s *remote) wantHeard(t *testing.T, messages string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if got := strings.Join(s.heard, " "); got != messages {
		t.Errorf("the server heard\n%s, want\n%s", got, messages)
	}
}

func (s *remote) greet(t *testing.T) *piped {
	t.Helper()
	p := startPiped(t, product.NewHome(t), "--url", serve(t, s))
	want(t, p.ask(hello, greeted), "result.protocolVersion", "2025-06-18")
	return p
}

func asking(id int, method string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{"uri":"a:b"}}`, id, method)
}

func stream(w http.ResponseWriter, events string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, events)
	_ = http.NewResponseController(w).Flush()
}

func TestPipedInputIsAnsweredInOrderAndTheSessionDeleted(t *testing.T) {
	t.Parallel()
	s, h := new(remote), product.NewHome(t)
	p := startPiped(t, h, "--url", serve(t, s))
	want(t, p.ask(probe), "id", "probe", "error.code", "-32601")
	p.send(hello, greeted, asking(1, "ping"))
	p.stdin.Close()
	want(t, p.next(), "id", "0")
	if got := p.next(); got != `{"jsonrpc":"2.0","id":1,"result":{}}` {
		t.Errorf("pretty JSON became %q", got)
	}
	p.end()
	s.wantHeard(t, "server/discover initialize notifications/initialized@1 ping@1 DELETE@1")
	wantCleanChecks(t, h)
}

func TestRequestsAreConcurrentAndASignalEndsTheSession(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("there is no SIGTERM")
	}
	arrived := make(chan bool, 1)
	s := &remote{script: func(_ http.ResponseWriter, r *http.Request, method string) bool {
		if method == "tools/call" {
			arrived <- true
			<-r.Context().Done()
		}
		return method == "tools/call"
	}}
	p := s.greet(t)
	p.send(toolCall)
	receive(t, arrived, "the call")
	want(t, p.ask(asking(1, "ping")), "id", "1")
	must(t, p.Process.Signal(syscall.SIGTERM))
	if err := p.Wait(); err == nil || err.Error() != "signal: terminated" {
		t.Errorf("the proxy ended with %v", err)
	}
	s.wantHeard(t, "initialize notifications/initialized@1 tools/call@1 ping@1 DELETE@1")
}

func TestACutToolCallIsSentOnce(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]string{"before the status": "", "in the stream": ": working\n\n", "and cannot be resumed": "id: 1\nretry: 1\n\n"} {
		t.Run(name, func(t *testing.T) {
			s := &remote{script: func(w http.ResponseWriter, _ *http.Request, method string) bool {
				if method != "tools/call" {
					return false
				} else if before != "" {
					stream(w, before)
				}
				panic(http.ErrAbortHandler)
			}}
			p := s.greet(t)
			want(t, p.ask(toolCall), "id", "7", "error.data.cause", "cut")
			want(t, p.ask(asking(8, "ping")), "result", "{}")
			p.end()
			s.wantHeard(t, "initialize notifications/initialized@1 tools/call@1 ping@1 DELETE@1")
		})
	}
}

func TestAStreamIsResumedWithoutRepeats(t *testing.T) {
	t.Parallel()
	const first = "id: a\nretry: 1\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\n\n"
	s := &remote{script: func(w http.ResponseWriter, r *http.Request, method string) bool {
		switch {
		case method == "tools/call":
			stream(w, first)
		case r.Header.Get("Last-Event-ID") == "a" && r.Header.Get("Mcp-Session-Id") == "1":
			stream(w, first+"id: b\ndata: {\"jsonrpc\":\"2.0\",\ndata: \"id\":7,\"result\":{}}\n\n")
		default:
			return false
		}
		return true
	}}
	p := s.greet(t)
	want(t, p.ask(toolCall), "method", "notifications/message")
	want(t, p.next(), "id", "7", "result", "{}")
	p.end()
	s.wantHeard(t, "initialize notifications/initialized@1 tools/call@1 DELETE@1")
}

func TestTheServersOwnStreamIsReopened(t *testing.T) {
	t.Parallel()
	p := (&remote{script: func(w http.ResponseWriter, r *http.Request, method string) bool {
		last := r.Header.Get("Last-Event-ID")
		if method != http.MethodGet || last == "xx" {
			return false
		}
		stream(w, fmt.Sprintf("id: %sx\nretry: 1\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"after-%s\"}\n\n", last, last))
		return true
	}}).greet(t)
	want(t, p.next(), "method", "after-")
	want(t, p.next(), "method", "after-x")
	p.end()
}

func TestAnExpiredSessionIsRenewed(t *testing.T) {
	t.Parallel()
	s := new(remote)
	p := s.greet(t)
	want(t, p.ask(asking(1, "resources/subscribe")), "result", "{}")
	s.session.Add(1)
	want(t, p.ask(asking(2, "tools/list")), "id", "2", "result", "{}")
	s.session.Add(1)
	want(t, p.ask(toolCall), "id", "7", "error.data.cause", "session-expired")
	want(t, p.ask(asking(8, "tools/call")), "id", "8", "result", "{}")
	p.end()
	s.wantHeard(t, "initialize notifications/initialized@1 resources/subscribe@1 "+
		"tools/list@1 initialize notifications/initialized@3 resources/subscribe@3 tools/list@3 "+
		"tools/call@3 initialize notifications/initialized@5 resources/subscribe@5 tools/call@5 DELETE@5")
}

func TestA400EndsTheSessionOnlyIfAPingGetsOneToo(t *testing.T) {
	t.Parallel()
	s := new(remote)
	s.script = func(w http.ResponseWriter, r *http.Request, method string) bool {
		session := r.Header.Get("Mcp-Session-Id")
		refused := method == "prompts/list" || session != "" && session != strconv.FormatInt(s.session.Load(), 10)
		if refused {
			w.WriteHeader(http.StatusBadRequest)
		}
		return refused
	}
	p := s.greet(t)
	want(t, p.ask(asking(1, "prompts/list")), "error.data.cause", "http-status")
	s.session.Add(1)
	want(t, p.ask(asking(2, "tools/list")), "id", "2", "result", "{}")
	s.session.Add(1)
	want(t, p.ask(toolCall), "id", "7", "error.data.cause", "session-expired")
	p.end()
	s.wantHeard(t, "initialize notifications/initialized@1 prompts/list@1 ping@1 "+
		"tools/list@1 ping@1 initialize notifications/initialized@3 tools/list@3 "+
		"tools/call@3 ping@3 initialize notifications/initialized@5 DELETE@5")
}

func TestTheOlderTransportIsReopenedAfterItsStreamEnds(t *testing.T) {
	t.Parallel()
	var streams, calls atomic.Int64
	answers := make(chan string, 8)
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch id := gjson.GetBytes(body, "id").Raw; {
		case r.Method == http.MethodGet:
			stream(w, fmt.Sprintf("event: endpoint\ndata: /messages?n=%d\n\n", streams.Add(1)))
			for {
				select {
				case <-r.Context().Done():
					return
				case answer := <-answers:
					if answer == "" {
						return
					}
					stream(w, "data: "+answer+"\n\n")
				}
			}
		case r.URL.Path != "/messages":
			w.WriteHeader(http.StatusMethodNotAllowed)
		case strings.Contains(string(body), "tools/call"):
			calls.Add(1)
			answers <- ""
		case id != "":
			answers <- `{"jsonrpc":"2.0","id":` + id + `,"result":{"protocolVersion":"2024-11-05","on":` + r.URL.Query().Get("n") + `}}`
		}
	}))
	p := startPiped(t, product.NewHome(t), "--url", url)
	want(t, p.ask(hello, greeted), "result.on", "1")
	want(t, p.ask(toolCall), "id", "7", "error.data.cause", "cut")
	want(t, p.ask(asking(8, "ping")), "id", "8", "result.on", "2")
	p.end()
	if calls.Load() != 1 {
		t.Errorf("the tool was called %d times", calls.Load())
	}
}

func TestAFailureIsAnErrorThatNamesItsCause(t *testing.T) {
	t.Parallel()
	const token = "s3cr3t-t0ken-value"
	for _, c := range []struct {
		status                    int
		header, cause, says, rule string
	}{
		{401, `Www-Authenticate: Bearer error="invalid_token", error_description="not ` + token + `"`, "unauthorized", "invalid_token", "http-auth-rejected"},
		{403, `Www-Authenticate: Bearer scope="files"`, "forbidden", `scope="files"`, "http-auth-rejected"},
		{404, "Content-Type: text/html", "wrong-path", "Check the path", "http-failure"},
		{502, "Content-Type: text/html", "http-status", "502 Bad Gateway", "http-failure"},
		{200, "Content-Type: text/html", "wrong-transport", "text/html", ""},
		{307, "Location: http://127.0.0.1:1/other?key=1", "redirected", "http://127.0.0.1:1/other ", ""},
	} {
		t.Run(c.cause, func(t *testing.T) {
			h := product.NewHome(t)
			h.Env = append(h.Env, "MINE="+token)
			p := startPiped(t, h, "--bearer-env", "MINE", "--url", serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				name, value, _ := strings.Cut(c.header, ": ")
				w.Header().Set(name, value)
				w.WriteHeader(c.status)
				fmt.Fprint(w, "<html>")
			})))
			reply := p.ask(hello)
			want(t, reply, "id", "0", "error.data.cause", c.cause, "error.data.status", strconv.Itoa(c.status))
			if !strings.Contains(gjson.Get(reply, "error.message").Str, c.says) {
				t.Errorf("%s does not say %q", reply, c.says)
			}
			p.end()
			recorded, err := os.ReadFile(h.Traces()[0])
			must(t, err)
			if strings.Contains(reply+string(recorded), token) {
				t.Errorf("the token is in %s\n%s", reply, recorded)
			}
			if c.rule != "" {
				report, _ := h.Command("check", "--json").Output() // it fails, as it should
				want(t, string(report), `findings.#(rule="`+c.rule+`").severity`, "error")
			}
		})
	}
}

func TestAModernRefusalKeepsItsCode(t *testing.T) {
	t.Parallel()
	p := startPiped(t, product.NewHome(t), "--url", serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"jsonrpc":"2.0","error":{"code":-32022,"message":"no","data":{"supported":["2027-01-01"]}}}`)
	})))
	want(t, p.ask(probe), "id", "probe", "error.code", "-32022", "error.data.supported.0", "2027-01-01")
	p.end()
}

func TestRulesHoldForARemoteServer(t *testing.T) {
	t.Parallel()
	s, h := new(remote), product.NewHome(t)
	must(t, h.Command("block", "shop", "pay").Run())
	p := startPiped(t, h, "--name", "shop", "--url", serve(t, s))
	p.ask(hello, greeted)
	want(t, p.ask(toolCall), "id", "7", "result.isError", "true")
	p.end()
	s.wantHeard(t, "initialize notifications/initialized@1 DELETE@1")
}
