package proxy_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/restart"
)

func TestRestartRepeatsWhatTheClientSetUp(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.connect()
	for _, step := range [][2]string{
		{mcp.ListTools, ""}, {mcp.SetLogLevel, `{"level":"debug"}`},
		{mcp.Subscribe, `{"uri":"a"}`}, {mcp.Subscribe, `{"uri":"b"}`}, {mcp.Unsubscribe, `{"uri":"a"}`},
	} {
		b.send(jsonrpc.NewRequest("1", step[0], step[1]))
		b.next()
	}
	b.send(callOf(2, "hang"), callOf(3, "ask"))
	same(t, "the server's request", b.next().Get("id").Raw, "0")
	half := callOf(4, "one")
	_, err := io.WriteString(b.stdin, half[:30])
	must(t, err)

	b.edit("one two")
	r := b.restart(0)
	same(t, "the tools", fmt.Sprint(*r.Tools, r.Notified), "{[two] [] []} true")
	same(t, "the cancelled request", b.next().Get("params.requestId").Raw, "0")
	for _, id := range []string{"2", "3"} {
		answer := b.next()
		same(t, "the call in flight", answer.Get("id").Raw, id)
		contains(t, "its error", answer.Get("error.message").Str, "restarted")
	}
	same(t, "the notification", b.next().Get("method").Str, mcp.ToolsChanged)
	b.send(half[30:])
	same(t, "the call that was cut in two", b.next().Get("[id,result.code]").Raw, `[4,"one two"]`)

	// The new server uses the id 0 too, and the answer to the old one comes first.
	b.send(callOf(5, "ask"))
	b.send(jsonrpc.NewResult("0", `"stale"`), jsonrpc.NewResult(b.next().Get("id").Raw, `"fresh"`))
	same(t, "the answer", b.next().Get("[id,result]").Raw, `[5,"fresh"]`)

	var second []string
	for _, m := range b.heard("") {
		if second = append(second, m.Get("method").Str+m.Get("params.clientInfo.name").Str+m.Get("params.uri").Str); m.Get("method").Str == "start" {
			second = nil
		}
	}
	same(t, "what the new server got", strings.Join(second, " "),
		"initializetester notifications/initialized logging/setLevel resources/subscribeb tools/list tools/call tools/call ")

	b.stdin.Close()
	must(t, b.Wait())
	sessions := map[string]recording{}
	for _, path := range b.home.Traces() {
		s := readTrace(t, path)
		sessions[s.ID] = s
	}
	same(t, "the first ending", sessions[r.Previous].ending.Asked, trace.AskedRestart)
	same(t, "the link", *sessions[r.Session].Restart, trace.Restart{Of: r.Previous, Cause: trace.OnRequest})
}

func TestASecretFromBeforeARestartStaysRedacted(t *testing.T) {
	t.Parallel()
	const secret = "Zq8rT1xW4mK9vB2nP"
	b := newBench(t)
	b.connect()
	b.send(jsonrpc.NewRequest("1", mcp.Ping, `{"password":"`+secret+`"}`))
	b.next()
	b.restart(0)
	b.restart(0)
	b.send(jsonrpc.NewRequest("2", mcp.Ping, `{"note":"it was `+secret+`"}`))
	b.next()
	b.stdin.Close()
	must(t, b.Wait())
	var all []byte
	for _, path := range b.home.Traces() {
		text, err := os.ReadFile(path)
		must(t, err)
		all = append(all, text...)
	}
	contains(t, "the traces", string(all), "it was [REDACTED]")
	same(t, "copies of the secret", strings.Count(string(all), secret), 0)
}

func TestAFailedRestartCanBeMended(t *testing.T) {
	t.Parallel()
	const secret = "invented-0123456789abcdef"
	b := newBench(t)
	b.home.Env = append(b.home.Env, "API_TOKEN="+secret, "STATIC=1")
	same(t, "listChanged", b.connect().Get("result.capabilities.tools.listChanged").Bool(), false)
	b.edit("broken")
	for range 2 {
		r := b.restart(1)
		reason := b.call(1, "one").Get("error.message").Str
		contains(t, "the outcome", fmt.Sprint(r), "failed", "status 3", "SyntaxError")
		contains(t, "the call's error", reason, "status 3", "SyntaxError", "Fix: ")
		if strings.Contains(fmt.Sprint(r)+reason, secret) {
			t.Errorf("the secret is in %v or %s", r, reason)
		}
	}
	b.edit("two")
	r := b.restart(0)
	same(t, "the tools", fmt.Sprint(*r.Tools, r.Notified), "{[two] [one] []} false")
	contains(t, "the notes", fmt.Sprint(r.Notes), "will not notice")
	same(t, "the code", b.call(2, "two").Get("result.code").Str, "two")
	paths := b.home.Traces()
	out, _ := os.ReadFile(paths[slices.IndexFunc(paths, func(path string) bool { return strings.Contains(path, r.Session) })])
	contains(t, "the next session", string(out), `"refused":true`, `"name":"one"`, "Calls will fail until")

	b.send(callOf(3, "crash"))
	_ = b.Wait()
	same(t, "the status after a crash", b.ProcessState.ExitCode(), 7)
}

func TestAServerThatHangsInMidLineLeavesNoBrokenLine(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.connect()
	b.send(callOf(1, "stall"))
	_, err := b.stdout.Peek(1)
	must(t, err)
	b.restart(0)
	var completed struct{ ID any }
	must(t, json.Unmarshal([]byte(b.next().Raw), &completed))
	contains(t, "the completed line's id", fmt.Sprint(completed.ID), "sightglass-")
	contains(t, "the call's answer", b.next().Get("[id,error.message]").Raw, "[1,", "restarted")
}

func TestARestartDuringARestartIsNoFailure(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.connect()
	b.edit("mute")
	first := b.home.Command("restart", "notes")
	must(t, first.Start())
	waitFor(t, "the second server", func() bool { return len(b.heard("start")) == 2 })
	b.edit("two")
	b.restart(0)
	must(t, first.Wait())
	same(t, "the notification", b.next().Get("method").Str, mcp.ToolsChanged)
	same(t, "the code", b.call(1, "two").Get("result.code").Str, "two")
	if out, _ := b.home.Command("failures").CombinedOutput(); strings.Contains(string(out), "failed to start") {
		t.Errorf("the failures are %s", out)
	}
}

// connectEntry wraps the entry in a config, and starts it with the given variables as its client would.
func (b *bench) connectEntry(config, client, env string, given ...string) (rewrite func(old, now string)) {
	path := b.home.Write(config, `{"mcpServers":{"notes":{"command":`+jsonrpc.Quote(self(b.t))+`,"args":["first"],"env":`+env+`}}}`, 0o600)
	if out, err := b.home.Command("wrap", "notes", "--client", client, "--yes").CombinedOutput(); err != nil {
		b.t.Fatalf("%v: %s", err, out)
	}
	text, err := os.ReadFile(path)
	must(b.t, err)
	var args []string
	for _, arg := range gjson.GetBytes(text, "mcpServers.notes.args").Array() {
		args = append(args, arg.Str)
	}
	b.start(args, given...)
	return func(old, now string) {
		text = []byte(strings.Replace(string(text), old, now, 1))
		must(b.t, os.WriteFile(path, text, 0o600))
	}
}

func TestRestartReadsTheEntryAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	rewrite := b.connectEntry(".cursor/mcp.json", "cursor", `{"KEY":"old","GONE":"1","KEPT":"x-${env:ONLY_THERE}"}`, "KEY=old", "GONE=1", "KEPT=x-filled")
	rewrite(`"first"`, `"second"`)
	rewrite(`"KEY":"old","GONE":"1"`, `"KEY":"new"`)
	same(t, "what was applied", fmt.Sprint(b.restart(0).Applied), "[its command KEY GONE]")
	got := b.call(1, "one").Get("result")
	contains(t, "the launch", got.Raw, `"args":["second"]`, `"KEY=new"`, `"KEPT=x-filled"`)
	same(t, "GONE is set", strings.Contains(got.Raw, "GONE="), false)

	rewrite(`{"mcpServers"`, `{"mcpServers" oops`)
	contains(t, "the outcome", fmt.Sprint(b.restart(1)), "kept", "cannot be read")
	same(t, "the starts", len(b.heard("start")), 2)
}

func TestAChangedProjectFileNeedsConsent(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	rewrite := b.connectEntry(".mcp.json", "claude-code", `{}`)
	b.restart(0)
	rewrite(`"first"`, `"second"`)
	same(t, "the status", b.restart(1).Status, restart.NeedsConsent)
	same(t, "the arguments", b.call(1, "one").Get("result.args").Raw, `["first"]`)
	b.restart(0, "--yes")
	same(t, "the arguments", b.call(2, "one").Get("result.args").Raw, `["second"]`)
}

func TestKeepAliveRestartsAndThenGivesUp(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.home.Env = append(b.home.Env, "STATIC=1")
	same(t, "listChanged", b.connect("--keep-alive").Get("result.capabilities.tools.listChanged").Bool(), true)
	b.send(jsonrpc.NewRequest("1", mcp.ListTools, ""))
	b.next()
	contains(t, "the error", b.call(1, "crash").Get("error.message").Str, "status 7", "restart", "panic: on purpose")
	same(t, "the code", b.call(2, "one").Get("result.code").Str, "one")
	out, _ := b.home.Command("failures").CombinedOutput()
	contains(t, "the failures", string(out), "status 7")

	b.edit("broken")
	b.call(3, "crash")
	contains(t, "the error", b.call(4, "one").Get("error.message").Str, "status 3", "stopped restarting")
	b.edit("one")
	b.restart(0)
	same(t, "the code", b.call(5, "one").Get("result.code").Str, "one")
	first := readTrace(t, slices.Min(b.home.Traces()))
	same(t, "the alterations", fmt.Sprint(first.Altered), "[keep-alive declare-list-changed]")
}

func TestWatchBuildsFirst(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.home.Write("src/main.txt", "one", 0o600)
	build := "cp src/main.txt code.txt"
	if runtime.GOOS == "windows" {
		build = `copy /y "src\main.txt" code.txt`
	}
	b.connect("--watch", "src", "--build", build)
	b.restart(0) // by its end the files are watched
	must(t, os.Rename(b.home.Write("src/main.txt~", "two", 0o600), b.home.Path("src/main.txt")))
	same(t, "the notification", b.next().Get("method").Str, mcp.ToolsChanged)
	same(t, "the code", b.call(1, "two").Get("result.code").Str, "two")

	must(t, os.Remove(b.home.Path("src/main.txt")))
	r := b.restart(1)
	if r.Status != restart.Kept || len(r.Stderr) == 0 {
		t.Errorf("a build that fails gave %+v", r)
	}
	same(t, "the code", b.call(2, "two").Get("result.code").Str, "two")
	same(t, "the starts", len(b.heard("start")), 3)
}

func TestRestartOpensANewRemoteSession(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var seen []string
	sessions := 0
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		m, session := jsonrpc.One(string(body)), r.Header.Get("Mcp-Session-Id")
		switch {
		case r.Method == http.MethodDelete:
			seen = append(seen, "closed "+session)
		case r.Method == http.MethodGet:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case m.Kind != jsonrpc.Request:
			w.WriteHeader(http.StatusAccepted)
		default:
			if m.Method == mcp.Initialize {
				sessions++
				w.Header().Set("Mcp-Session-Id", fmt.Sprint("s", sessions))
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, jsonrpc.NewResult(m.ID.Raw, `{"protocolVersion":"2025-11-25","capabilities":{},"in":"`+session+`"}`))
		}
	}))
	defer remote.Close()
	b := newBench(t)
	b.start([]string{"run", "--name", "notes", "--url", remote.URL})
	same(t, "the session", b.call(1, "one").Get("result.in").Str, "s1")
	b.restart(0)
	same(t, "the session", b.call(2, "one").Get("result.in").Str, "s2")
	mu.Lock()
	defer mu.Unlock()
	same(t, "what was closed", fmt.Sprint(seen), "[closed s1]")
}

func TestAnOlderProxyIsLeftAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	sink, err := trace.Create(b.home.Path(".sightglass/sessions/old.jsonl"))
	must(t, err)
	defer sink.Close()
	_, err = fmt.Fprintf(sink, `{"sightglass":1,"type":"start","id":"0123456789ab","name":"notes","recorder":{"pid":%d}}`+"\n", os.Getpid())
	must(t, err)
	contains(t, "the outcome", fmt.Sprint(b.restart(1)), "kept", "older Sightglass")
}
