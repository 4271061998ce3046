package session

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

// play reads a session from a script. A line that starts with > is the client's
// and with < the server's; a second passes after each.
func play(t *testing.T, script string) (*Stream, []*Call) {
	t.Helper()
	b := tracetest.New("notes")
	for line := range strings.Lines(strings.TrimSpace(script)) {
		switch line = strings.TrimSpace(line); line[0] {
		case '>':
			b.Client(line[1:])
		case '<':
			b.Server(line[1:])
		default:
			t.Fatalf("bad line %q", line)
		}
		b.Wait(time.Second)
	}
	return readAll(t, b.End(0))
}

func readAll(t *testing.T, b *tracetest.Builder) (*Stream, []*Call) {
	t.Helper()
	var rows []*Call
	var settled, failed int64
	s, err := Read(bytes.NewReader(b.Bytes()), "test", Observer{
		Started: func(c *Call) { rows = append(rows, c) },
		Settled: func(c *Call) {
			if settled++; c.Status == Failed {
				failed++
			}
		},
	})
	if err == nil {
		err = s.ReadAll()
	}
	if err != nil {
		t.Fatal(err)
	}
	if settled != int64(len(rows)) || failed != s.Failed {
		t.Errorf("%d rows, %d settled; %d failed, counted as %d", len(rows), settled, failed, s.Failed)
	}
	return s, rows
}

func describe(rows []*Call) string {
	var all []string
	for _, c := range rows {
		text := c.Title() + " " + c.Verdict()
		if c.Status == Failed {
			text += ": " + c.Error
		}
		if c.Late {
			text += ", late"
		}
		if c.Rounds > 1 {
			text += fmt.Sprintf(", %d rounds", c.Rounds)
		}
		if c.Progress > 0 {
			text += fmt.Sprintf(", %d progress", c.Progress)
		}
		all = append(all, text)
	}
	return strings.Join(all, " | ")
}

const (
	call       = `> {"id":1,"method":"tools/call","params":{"name":"a","_meta":{"progressToken":1}}}` + "\n"
	cancel     = `> {"method":"notifications/cancelled","params":{"requestId":1}}` + "\n"
	discover   = `> {"id":1,"method":"server/discover"}` + "\n"
	subscribe  = `> {"id":1,"method":"subscriptions/listen"}` + "\n"
	poll       = `> {"id":2,"method":"tasks/get","params":{"taskId":"t"}}` + "\n"
	legacyTask = call + `< {"id":1,"result":{"task":{"taskId":"t","status":"working"}}}` + "\n"
	modernTask = call + `< {"id":1,"result":{"resultType":"task","taskId":"t","status":"working"}}` + "\n"
	toolError  = `{"content":[{"type":"text","text":"no"}],"isError":true}`
)

func TestPairing(t *testing.T) {
	for _, c := range []struct{ name, want, script string }{
		{"isError is a failure", "a Tool error: no", call + `< {"id":1,"result":` + toolError + `}`},
		{"an error's data is part of its cause", "a Error: Internal error: disk", call + `< {"id":1,"error":{"message":"Internal error","data":"disk"}}`},
		{"a null error is none", "a OK", call + `< {"id":1,"result":{},"error":null}`},
		{"a string id is not a number", "a No answer | response Unmatched", call + `< {"id":"1","result":{}}`},
		{"a second answer is unmatched", "a OK | response Unmatched", call + `< {"id":1,"result":{}}
			< {"id":1,"error":{}}`},
		{"ids are scoped by side", "a OK | roots/list Error: no", call + `< {"id":1,"method":"roots/list"}
			> {"id":1,"error":{"message":"no"}}
			< {"id":1,"result":{}}`},
		{"an id used twice is answered in order", "a OK | a Error: no", call + call + `< {"id":1,"result":{}}
			< {"id":1,"error":{"message":"no"}}`},
		{"a batch is answered in any order", "ping OK | file:///a Error: no", `
			> [{"id":0,"method":"ping"},{"method":"note"},{"id":1,"method":"resources/read","params":{"uri":"file:///a"}}]
			< [{"id":1,"error":{"message":"no"}},{"id":0,"result":{}}]`},
		{"progress stops at the answer", "a OK, 1 progress", call + `< {"method":"notifications/progress","params":{"progressToken":1}}
			< {"method":"notifications/progress","params":{"progressToken":"1"}}
			> {"method":"notifications/progress","params":{"progressToken":1}}
			< {"id":1,"result":{}}
			< {"method":"notifications/progress","params":{"progressToken":1}}`},

		{"cancelled", "a Cancelled", call + cancel},
		{"an answer after cancelling is late", "a Cancelled, late", call + cancel + `< {"id":1,"error":{}}`},
		{"cancelling after the answer changes nothing", "a OK", call + `< {"id":1,"result":{}}` + "\n" + cancel},
		{"only the asker cancels", "a No answer", call + "<" + cancel[1:]},
		{"a cancelled id can be used again", "a Cancelled | a OK", call + cancel + call + `< {"id":1,"result":{}}`},

		{"a refused probe is no failure", "server/discover OK", discover + `< {"id":1,"error":{"code":-32601}}`},
		{"nor is an ignored one, whose id is free again", "server/discover OK | initialize Error: no", discover + `> {"id":1,"method":"initialize"}
			< {"id":1,"error":{"message":"no"}}`},
		{"a server that answers nothing has not refused", "server/discover No answer", discover},
		{"the server ends a subscription both ways", "subscriptions/listen OK", subscribe + "<" + cancel[1:] + `< {"id":1,"result":{}}`},

		{"rounds link by state", "a OK, 2 rounds", call + `< {"id":1,"result":{"resultType":"input_required","requestState":"s"}}
			> {"id":2,"method":"tools/call","params":{"name":"a","requestState":"s"}}
			< {"id":2,"result":{"resultType":"complete"}}`},
		{"or by arguments and keys", "a Tool error: no, 2 rounds", `> {"id":1,"method":"tools/call","params":{"name":"a","arguments":{"x":1,"y":2}}}
			< {"id":1,"result":{"resultType":"input_required","inputRequests":{"k":{}}}}
			> {"id":2,"method":"tools/call","params":{"name":"a","arguments":{"y":2,"x":1},"inputResponses":{"k":{}}}}
			< {"id":2,"result":` + toolError + `}`},
		{"but not when ambiguous", "a No answer | a No answer | a OK",
			strings.Repeat(call+`< {"id":1,"result":{"resultType":"input_required","inputRequests":{"k":{}}}}`+"\n", 2) +
				`> {"id":2,"method":"tools/call","params":{"name":"a","inputResponses":{"k":{}}}}
				< {"id":2,"result":{}}`},

		{"a task is open until it ends", "a No answer", legacyTask + poll + `< {"id":2,"result":{"taskId":"t","status":"working"}}`},
		{"a 2025 task's result overrules its status", "a Tool error: no", legacyTask + poll + `< {"id":2,"result":{"taskId":"t","status":"completed"}}
			> {"id":3,"method":"tasks/result","params":{"taskId":"t"}}
			< {"id":3,"result":` + toolError + `}`},
		{"a 2025 task fails by notification", "a Task failed: no", legacyTask + `< {"method":"notifications/tasks/status","params":{"taskId":"t","status":"failed","statusMessage":"no"}}`},
		{"a 2025 task is cancelled", "a Cancelled", legacyTask + `> {"id":2,"method":"tasks/cancel","params":{"taskId":"t"}}
			< {"id":2,"result":{"taskId":"t","status":"cancelled"}}`},
		{"a completed 2026 task can hold isError", "a Tool error: no", modernTask + poll + `< {"id":2,"result":{"status":"completed","result":` + toolError + `}}`},
		{"a 2026 task fails", "a Error: no", modernTask + poll + `< {"id":2,"result":{"status":"failed","error":{"message":"no"}}}`},
		{"a 2026 task can outrun its cancelling", "a OK", modernTask + `> {"id":3,"method":"tasks/cancel","params":{"taskId":"t"}}
			< {"id":3,"result":{"resultType":"complete"}}
			` + poll + `< {"id":2,"result":{"status":"completed","result":{}}}`},
		{"a task that the server has lost fails", "a Error: unknown", modernTask + poll + `< {"id":2,"error":{"message":"unknown"}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, rows := play(t, c.script); describe(rows) != c.want {
				t.Errorf("\n got %s\nwant %s", describe(rows), c.want)
			}
		})
	}
}

func TestEachRevisionNamesItsPeers(t *testing.T) {
	const meta = `"io.modelcontextprotocol/`
	probe := `> {"id":0,"method":"server/discover","params":{"_meta":{` + meta + `protocolVersion":"2026-07-28",` + meta + `clientInfo":{"name":"c"}}}}` + "\n"
	scripts := map[string]string{
		"2026-07-28": strings.Replace(probe, "server/discover", "tools/list", 1) + `< {"id":0,"result":{"_meta":{` + meta + `serverInfo":{"name":"s"}}}}`,
	}
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		scripts[revision] = probe + `< {"id":0,"error":{"code":-32601}}
			> {"id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"c"}}}
			< {"id":1,"result":{"protocolVersion":"` + revision + `","serverInfo":{"name":"s"}}}`
	}
	for revision, script := range scripts {
		if s, _ := play(t, script); s.Protocol != revision || s.Client.Name != "c" || s.Server.Name != "s" || s.Failed != 0 {
			t.Errorf("%s: %+v", revision, s.Facts)
		}
	}
}

func TestTimeSpentWaitingForTheUserIsKeptApart(t *testing.T) {
	_, rows := play(t, call+`< {"id":1,"result":{"resultType":"input_required","requestState":"s"}}
		> {"id":2,"method":"tools/call","params":{"name":"a","requestState":"s"}}
		< {"id":2,"result":{}}`)
	if c := rows[0]; c.Took() != 3*time.Second || c.Wait != time.Second || c.Outcome != 3 {
		t.Errorf("%+v", c)
	}
}

func TestACallThatACrashCutOffCountsAsFailed(t *testing.T) {
	for want, ending := range []trace.Ending{{Signal: "SIGTERM", Asked: "SIGTERM"}, {Signal: "SIGSEGV"}} {
		if s, _ := readAll(t, tracetest.New("notes").Client(call[1:]).EndWith(ending)); s.FailedCalls() != int64(want) {
			t.Errorf("after %+v, %d calls failed", ending, s.FailedCalls())
		}
	}
}

func TestAnUnansweredCallSaysWhy(t *testing.T) {
	asked := func() *tracetest.Builder { return tracetest.New("notes").Client(call[1:]) }
	for want, b := range map[string]*tracetest.Builder{
		"exited with status 3 before": asked().End(3),
		"was ended by SIGKILL":        asked().EndWith(trace.Ending{Signal: "SIGKILL"}),
		"recording stops":             asked(),
		"records that were lost":      asked().Gap(2).End(0),
	} {
		if s, rows := readAll(t, b); rows[0].Status != Pending || s.Unanswered != 1 || !strings.Contains(rows[0].Error, want) {
			t.Errorf("want %q: %+v", want, rows[0])
		}
	}
}

func TestWhatIsNoCallIsShownAndCounted(t *testing.T) {
	s, rows := readAll(t, tracetest.New("notes").Stray("hello").Server(`{"jsonrpc":"2.0"}`).Gap(3).Stderr("oops").End(1))
	if got := describe(rows); got != "stdout Not JSON-RPC | stdout Not JSON-RPC | gap Lost" {
		t.Error(got)
	}
	if s.Calls != 0 || s.Stray != 2 || s.Lost != 3 || !slices.Equal(s.Stderr, []string{"oops"}) || len(s.Notices()) != 1 {
		t.Errorf("%+v, notices %q", s.Facts, s.Notices())
	}
}

func TestAnsweredCallsAreNotHeld(t *testing.T) {
	p := NewPairer(Observer{})
	for line := range strings.Lines(modernTask + poll + `< {"id":2,"result":{"status":"completed","result":{}}}` + "\n" + call + cancel + `< {"id":1,"result":{}}`) {
		p.add(&prepared{Record: trace.Record{Type: trace.Message, From: map[byte]trace.Side{'>': trace.Client, '<': trace.Server}[line[0]], Message: line[2:]}})
	}
	if held := len(p.open) + len(p.tokens) + len(p.tasks) + p.active.Len(); held != 0 || p.Calls != 2 {
		t.Errorf("%d things are held after %d calls", held, p.Calls)
	}
}

func TestPreviewArguments(t *testing.T) {
	for raw, want := range map[string]string{
		`{"q":"caf\u00e9","n":10}`: `q: "café", n: 10`, `{"q":"a long…`: `q: "a long…`, `{}`: "", ``: "", `[1]`: "[1]",
		`{"q":"a\…`: `q: "a…`, `{"n":12…`: `n: 12…`, `{"n":1,"long…`: `n: 1…`, `{"q":{"a":["b…`: `q: {"a":["b…`,
	} {
		if got := PreviewArguments(raw); got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}
