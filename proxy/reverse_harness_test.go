//go:build unix

package proxy_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/product"
)

const pong = `{"jsonrpc":"2.0","id":1,"result":{}}`

// A front is a running `run --listen --url`.
type front struct {
	*product.Home
	t           *testing.T
	cmd         *exec.Cmd
	url, origin string
	stderr      *bufio.Reader
	client      *http.Client
}

func upstream(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func startFront(t *testing.T, url string, flags ...string) *front {
	t.Helper()
	h := product.NewHome(t)
	f := &front{Home: h, t: t, cmd: h.Command(append([]string{"run", "--name", "files", "--listen", "0", "--url", url}, flags...)...)}
	f.client = &http.Client{
		Transport: &http.Transport{DisableCompression: true}, Timeout: hangLimit,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	stderr, err := f.cmd.StderrPipe()
	must(t, err)
	must(t, f.cmd.Start())
	t.Cleanup(func() { _ = f.cmd.Wait() })      // the end of the test has killed it
	lines, early := bufio.NewReader(stderr), "" // a warning can come before the address
	for f.url == "" {
		line, err := lines.ReadString('\n')
		must(t, err)
		if _, f.url, _ = strings.Cut(strings.TrimSpace(line), "listening on "); f.url == "" {
			early += line
		}
	}
	f.stderr = bufio.NewReader(io.MultiReader(strings.NewReader(early), lines))
	f.origin = "http://" + strings.Split(f.url, "/")[2]
	return f
}

// A received response is closed when its test ends.
type received struct{ *http.Response }

// send makes a request with headers given as pairs of name and value.
func (f *front) send(method, url, body string, headers ...string) received {
	f.t.Helper()
	req, err := http.NewRequestWithContext(f.t.Context(), method, url, strings.NewReader(body))
	must(f.t, err)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := f.client.Do(req)
	must(f.t, err)
	f.t.Cleanup(func() { resp.Body.Close() })
	return received{resp}
}

// post returns the status and the body of the reply, with a space between them.
func (f *front) post(body string, headers ...string) string {
	f.t.Helper()
	return f.whole(f.send(http.MethodPost, f.url, body, headers...))
}

func (f *front) whole(resp received) string {
	f.t.Helper()
	body, err := io.ReadAll(resp.Body)
	must(f.t, err)
	return fmt.Sprint(resp.StatusCode, " ", string(body))
}

// stop ends the proxy as a user would, and returns its trace.
func (f *front) stop() recording {
	f.t.Helper()
	must(f.t, f.cmd.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, f.stderr) // until the proxy has gone
	must(f.t, f.cmd.Wait())
	return onlyTrace(f.t, f.Home)
}

// findings returns the rules that report an error or a warning, sorted.
func (f *front) findings() (rules []string) {
	f.t.Helper()
	out, _ := f.Command("check", "--json").Output() // a finding is status 1
	var report struct {
		Findings []struct{ Rule, Severity, Message string }
	}
	must(f.t, json.Unmarshal(out, &report))
	for _, finding := range report.Findings {
		if f.t.Log(finding); finding.Severity != "info" {
			rules = append(rules, finding.Rule)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// statuses returns the status of each call of a tool, as "name:status".
func (f *front) statuses() (all []string) {
	f.t.Helper()
	var calls []struct{ Method, Name, Status string }
	must(f.t, json.Unmarshal([]byte(sightglass(f.t, f.Home, "calls", "--json")), &calls))
	for _, c := range calls {
		if c.Method == "tools/call" {
			all = append(all, c.Name+":"+c.Status)
		}
	}
	return all
}

// story tells the records in a few words each.
func (r recording) story() string {
	var words []string
	for _, record := range r.records {
		word := string(record.Type) + ":" + string(record.From)
		if step := record.HTTP; step != nil {
			word = step.Method + string(step.Break)
			if step.Status != 0 {
				word = fmt.Sprint(step.Status)
			} else if word == "" {
				word = string(step.Phase)
			}
		} else if record.Type == trace.Message {
			word = string(record.From)
		}
		if record.Redelivered {
			word += ":again"
		}
		if record.Payload != trace.Whole {
			word += ":" + string(record.Payload)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func sendJSON(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, body)
}

func sendEvents(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, text)
	_ = http.NewResponseController(w).Flush() // the client may have left
}

// wantNext reads as many bytes as it expects.
func wantNext(t *testing.T, r io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	_, err := io.ReadFull(r, got)
	must(t, err)
	same(t, "the stream", string(got), want)
}

func toolCall(id int, name string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, name)
}
