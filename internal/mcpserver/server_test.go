package mcpserver

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"sightglass/internal/actions"
	"sightglass/internal/base/home"
	"sightglass/internal/config/jsonedit"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/workspace"
	"sightglass/internal/testkit/tracetest"
)

// lists names the member of each tool's reply that is paged.
var lists = map[string]string{
	"get_failures": "failures", "get_problems": "findings", "get_trace": "calls", "get_session_stats": "tools", "list_sessions": "sessions", "get_overview": "rows",
}

type args = map[string]any

type agent struct {
	*mcp.ClientSession
	t   *testing.T
	dir string
}

func connect(t *testing.T) agent {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data", "sessions")
	requests, toServer := io.Pipe()
	fromServer, answers := io.Pipe()
	near := &mcp.IOTransport{Reader: fromServer, Writer: toServer}
	done := make(chan error, 1)
	caller := actions.Caller{Workspace: &workspace.Workspace{Home: home.Dir(filepath.Dir(dir)), Sessions: dir, UserHome: filepath.Dir(filepath.Dir(dir))}}
	go func() {
		done <- Serve(context.Background(), Options{Sessions: dir, Slow: time.Second, Caller: caller}, requests, answers)
		answers.Close()
	}()
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		client.Close()
		if err := <-done; err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	return agent{client, t, dir}
}

func (a agent) try(tool string, in args) (text string, failed bool) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: in})
	if err != nil {
		a.t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (a agent) call(tool string, in args) gjson.Result {
	a.t.Helper()
	text, failed := a.try(tool, in)
	if failed || !gjson.Valid(text) {
		a.t.Fatalf("%s %v: %s", tool, in, text)
	}
	return gjson.Parse(text)
}

func (a agent) expect(tool string, in args, path, want string) {
	a.t.Helper()
	if reply := a.call(tool, in); reply.Get(path).Raw != want {
		a.t.Errorf("%s %v: %s is not %s in %s", tool, in, path, want, reply.Raw)
	}
}

func greeted(name string, minute int) *tracetest.Builder {
	return tracetest.New(name).At(tracetest.Epoch.Add(time.Duration(minute) * time.Minute)).
		Client(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`).
		Server(`{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}}`).
		Client(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func called(b *tracetest.Builder, id int, tool, query, answer string, failed bool) *tracetest.Builder {
	return b.Client(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%s,"arguments":{"q":%s}}}`, id, jsonedit.Quote(tool), jsonedit.Quote(query))).
		Wait(20 * time.Millisecond).
		Server(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"isError":%t,"content":[{"type":"text","text":%s}]}}`, id, failed, jsonedit.Quote(answer)))
}

func (a agent) write(b *tracetest.Builder) {
	b.EndWith(trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF}).Write(a.t, a.dir)
}

func TestEveryToolIsReadOnly(t *testing.T) {
	a := connect(t)
	listed, err := a.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != len(lists) {
		t.Fatalf("%+v, %v", listed, err)
	}
	for _, tool := range listed.Tools {
		if lists[tool.Name] == "" || !tool.Annotations.ReadOnlyHint || *tool.Annotations.OpenWorldHint {
			t.Errorf("%s: %+v", tool.Name, tool.Annotations)
		}
	}
}

func TestAFailureInAClientsLogIsGiven(t *testing.T) {
	a := connect(t)
	log := filepath.Join(a.dir, "../../.config/Claude/logs/mcp-server-notes.log")
	line := time.Now().Add(-time.Minute).UTC().Format(time.RFC3339) + " [notes] "
	text := line + "[info] Initializing server...\nError: Cannot find module 'flour'\n" + line + "[error] Server disconnected.\n"
	if os.MkdirAll(filepath.Dir(log), 0o700) != nil || os.WriteFile(log, []byte(text), 0o600) != nil {
		t.Fatal("cannot write the log")
	}
	a.expect("get_failures", args{"server": "notes"}, "failures.#.[kind,client]", `[["start","claude-desktop"]]`)
	failure := a.call("get_failures", args{"include_payloads": true}).Get("failures.0")
	if !strings.Contains(failure.Get("message").Str, "flour") || failure.Get("session").Str == "" {
		t.Errorf("got %s", failure.Raw)
	}
	a.expect("get_failures", args{"session": failure.Get("session").Str}, "total", "1")
	a.expect("get_problems", args{"session": failure.Get("session").Str}, "findings.0.rule", `"server-crashed"`)
}

func TestEachToolAnswers(t *testing.T) {
	a := connect(t)
	a.expect("list_sessions", nil, "sessions", "[]")
	a.expect("get_failures", nil, "failures", "[]")
	a.write(called(called(greeted("notes", 0).ID("abc123").Stray("Listening"), 1, "search", "x", "found", false), 2, "sync", "y", "Locked", true))
	a.write(greeted(actions.OwnServer, 1).ID("abd456"))
	a.expect("list_sessions", nil, "sessions.#.[id,calls,failed]", `[["abd456",1,0],["abc123",3,1]]`)
	a.expect("list_sessions", args{"server": "Notes"}, "total", "1")
	a.expect("get_failures", nil, "failures.#.[kind,session,row]", `[["call","abc123",3],["problem","abc123",1]]`)
	a.expect("get_failures", args{"session": "abd"}, "total", "0")
	a.expect("get_problems", nil, "findings.0.[rule,fault,rows]", `["stdout-pollution","server",[1]]`)
	a.expect("get_trace", args{"session": "abc", "filter": "is:failed"}, "calls.#.[row,name,error,took_ms]", `[[3,"sync","Locked",20]]`)
	a.expect("get_session_stats", args{"session": "notes"}, "[calls,failed,tools.#.tool]", `[3,1,["search","sync"]]`)

	for want, in := range map[string]args{
		"several sessions": {"session": "ab"}, "list_sessions": {"session": "mail"}, "Did you mean failed": {"filter": "is:faild"},
		"not a cursor": {"cursor": a.call("list_sessions", args{"limit": 1}).Get("next_cursor").Str}, "limit must": {"limit": -1}, "from 0": {"row": -1},
	} {
		if text, failed := a.try("get_trace", in); !failed || !strings.Contains(text, want) {
			t.Errorf("%v gave %s", in, text)
		}
	}
}

func TestPayloadsAppearOnlyWhenAskedFor(t *testing.T) {
	a := connect(t)
	b := greeted("notes", 0).Client(`{"jsonrpc":"2.0","id":9,"method":"tools/list"}`).
		Server(`{"jsonrpc":"2.0","id":9,"result":{"tools":[{"name":"search","description":"d",` +
			`"inputSchema":{"type":"object","properties":{"q":{"type":"integer"}}},"outputSchema":{"type":"object","properties":{"n":{"type":"integer"}}}}]}}`).
		Stray(`{"id":1,"result":"PRIVATE line`).Stderr("PRIVATE log").
		Client(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"search","arguments":{"q":1}}}`).
		Server(`{"jsonrpc":"2.0","id":3,"result":{"content":[{"type":"PRIVATE"}],"structuredContent":{"n":"PRIVATE"}}}`).
		Server(`{"jsonrpc":"1.0","id":77,"result":"PRIVATE orphan"}`)
	a.write(called(called(b, 1, "search", "PRIVATE query", "PRIVATE result", false), 2, "search", "PRIVATE again", "Locked", true))
	for tool := range lists {
		in := map[string]args{"get_overview": {"since": "100y"}}[tool]
		if reply := a.call(tool, in); strings.Contains(reply.Raw, "PRIVATE") || len(reply.Get(lists[tool]).Array()) == 0 {
			t.Errorf("%s: %s", tool, reply.Raw)
		}
	}
	for tool, wants := range map[string][]string{"get_trace": {"query", "result", "line", "log"}, "get_failures": {"again"}, "get_problems": {"line"}} {
		for _, want := range wants {
			if reply := a.call(tool, args{"include_payloads": true}); !strings.Contains(reply.Raw, "PRIVATE "+want) {
				t.Errorf("%s lacks the %s: %s", tool, want, reply.Raw)
			}
		}
	}
}

func TestNothingOutsideTheFolderIsRead(t *testing.T) {
	a := connect(t)
	a.write(greeted("notes", 0))
	outside := called(greeted("outside", 1).ID("feed00"), 1, "t", "", "No", true).End(1).Write(t, filepath.Dir(a.dir))
	if err := os.Symlink(outside, filepath.Join(a.dir, "link.jsonl")); err != nil && runtime.GOOS == "windows" {
		t.Skip("Windows lets only some users make a link")
	} else if err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Dir(a.dir))
	a.expect("list_sessions", nil, "sessions.#.server", `["notes"]`)
	a.expect("get_failures", nil, "total", "0")
	for _, ref := range []string{outside, "../feed00.jsonl", "feed00.jsonl", "link.jsonl", "feed00", "outside", "-"} {
		for _, tool := range []string{"get_trace", "get_problems", "get_session_stats", "get_failures"} {
			for _, in := range []args{{"session": ref}, {"session": "notes", "cursor": cursor{Tool: tool, Session: ref}.String()}} {
				if text, failed := a.try(tool, in); !failed {
					t.Errorf("%s %v gave %s", tool, in, text)
				}
			}
		}
	}
}

func TestPagesAreSmallAndMissNothing(t *testing.T) {
	const calls, sessions = 60, 30
	a := connect(t)
	huge := strings.Repeat("\x01\"é", 3000)
	b := greeted("notes", sessions)
	for i := range calls {
		called(b.Stderr(huge), i+1, strings.Repeat("t", i+1)+huge, huge, huge, true)
	}
	a.write(b)
	for i := range sessions - 1 {
		a.write(greeted(fmt.Sprint(i, huge), i))
	}
	// On a busy machine one call may not have the time to read them all, and says so.
	for more := true; more; {
		more = strings.Contains(a.call("get_failures", nil).Get("note").Str, "still unread")
	}
	totals := map[string]int{
		"get_failures": calls, "get_trace": calls + 1, "get_session_stats": calls, "list_sessions": sessions,
		"get_problems": int(a.call("get_problems", nil).Get("total").Int()),
	}
	for tool, total := range totals {
		in := args{"limit": 1000}
		if tool != "list_sessions" && tool != "get_session_stats" {
			in["include_payloads"] = true
		}
		seen := 0
		for more := true; more; more = in["cursor"] != "" {
			reply := a.call(tool, in)
			if len(reply.Raw) > pageSize*3/2 {
				t.Errorf("a reply of %s has %d bytes", tool, len(reply.Raw))
			}
			seen, in["cursor"] = seen+len(reply.Get(lists[tool]).Array()), reply.Get("next_cursor").Str
		}
		if seen != total {
			t.Errorf("%s gave %d items, want %d", tool, seen, total)
		}
	}
}

func TestANewSessionDoesNotShiftAPage(t *testing.T) {
	a := connect(t)
	a.write(greeted("older", 0))
	a.write(called(greeted("notes", 1), 1, "search", "", "", false))
	sessions, calls := a.call("list_sessions", args{"limit": 1}), a.call("get_trace", args{"limit": 1})
	a.write(greeted("newer", 2))
	a.expect("list_sessions", args{"cursor": sessions.Get("next_cursor").Str}, "sessions.#.server", `["older"]`)
	a.expect("get_trace", args{"cursor": calls.Get("next_cursor").Str}, "calls.#.name", `["search"]`)
}

func TestALongPayloadCanBeReadInPieces(t *testing.T) {
	a := connect(t)
	answer := strings.Repeat("é\n☃", 5000)
	a.write(called(greeted("notes", 0), 1, "read", "", answer, false))
	var pieces []string
	for offset := int64(0); offset > 0 || pieces == nil; {
		piece := a.call("get_trace", args{"row": 1, "limit": 1, "include_payloads": true, "payload_offset": offset}).Get("calls.0.response")
		pieces, offset = append(pieces, piece.Get("text").Str), piece.Get("next_offset").Int()
	}
	if got := gjson.Get(strings.Join(pieces, ""), "content.0.text").Str; got != answer || len(pieces) < 2 || slices.Contains(pieces, "") {
		t.Errorf("%d pieces gave %d bytes of %d", len(pieces), len(got), len(answer))
	}
}
