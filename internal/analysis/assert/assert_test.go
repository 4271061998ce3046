package assert

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/tracetest"
)

// A script builds a session that begins with a refused probe and a handshake, in rows 0 and 1.
type script struct {
	*tracetest.Builder
	id int
}

func begin() *script {
	return &script{Builder: tracetest.New("notes").
		Client(`{"jsonrpc":"2.0","id":"p","method":"server/discover"}`).
		Server(`{"jsonrpc":"2.0","id":"p","error":{"code":-32601,"message":"Method not found"}}`).
		Client(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{}}`).Wait(time.Minute).
		Server(`{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-06-18"}}`)}
}

func (s *script) askAs(r trace.Record, tool, args string) *script {
	s.id++
	r.Type, r.From = trace.Message, trace.Client
	r.Message = fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, s.id, tool, args)
	s.Record(r)
	return s
}

func (s *script) ask(tool, args string) *script { return s.askAs(trace.Record{}, tool, args) }

func (s *script) reply(body string) *script {
	s.Server(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,%s}`, s.id, body))
	return s
}

func (s *script) ok() *script                    { return s.reply(`"result":{"content":[]}`) }
func (s *script) call(tool, args string) *script { return s.ask(tool, args).ok() }
func (s *script) wait(d time.Duration) *script   { s.Wait(d); return s }

func (s *script) done() *tracetest.Builder {
	return s.EndWith(trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF})
}

func judge(t *testing.T, path, source string) []Result {
	t.Helper()
	rules, err := Parse([]byte(source))
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	results, err := Run(path, rules)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

type want struct {
	rule   string
	status Status
	saw    string
}

// expect also holds the session to its own draft.
func expect(t *testing.T, path string, wants ...want) {
	t.Helper()
	for _, w := range wants {
		if got := judge(t, path, w.rule)[0]; got.Status != w.status || !strings.Contains(got.Saw, w.saw) {
			t.Errorf("%s: %s, %q; want %s, %q", w.rule, got.Status, got.Saw, w.status, w.saw)
		}
	}
	draft, err := Draft(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, got := range judge(t, path, draft) {
		if got.Status != Passed {
			t.Errorf("the draft's %s: %s, %s", got.Rule, got.Status, got.Saw)
		}
	}
}

func TestEachRulePassesAndFails(t *testing.T) {
	good := begin().call("search", `{"q":"a"}`).ask("read", `{"id":1}`).wait(1500*time.Microsecond).ok().call("search", `{"q":"b"}`).done().Write(t, t.TempDir())
	expect(t, good,
		want{"tool_called: read", Passed, "read was called once"},
		want{"tool_called: Read", Failed, "the session called search and read"},
		want{"tool_not_called: delete", Passed, "delete was not called"},
		want{"tool_not_called: search", Failed, "twice"},
		want{"tool_order: [search, search]", Passed, "search, then search"},
		want{"tool_order: [read, search, read]", Failed, "no read after that"},
		want{"tool_order: delete", Failed, "delete was not called"},
		want{"tool_called_times: {tool: search, times: 2}", Passed, "twice"},
		want{"tool_called_times: {tool: delete, times: 0}", Passed, "not called"},
		want{"tool_called_times: {tool: search, times: 1}", Failed, "twice"},
		want{"tool_called_times: {tool: search, times: 3}", Failed, "twice"},
		want{"tool_called_with: {tool: search, args: {q: b}}", Passed, "with these arguments"},
		want{"tool_called_with: {tool: search, args: {q: c}}", Failed, `q is "a"`},
		want{"tool_called_with: {tool: delete, args: {}}", Failed, "not called"},
		want{"max_steps: 3", Passed, "3 tool calls"},
		want{"max_steps: 2", Failed, "3 tool calls"},
		want{"min_steps: 3", Passed, "3 tool calls"},
		want{"min_steps: 4", Failed, "3 tool calls"},
		want{"no_errors", Passed, "no error in 5 calls"},
		want{"no_retries", Passed, "no repeat"},
		want{"max_latency: 1.5", Passed, "read, took 1.5 ms"},
		want{"max_latency: 1.499", Failed, "read, took 1.5 ms"})
	got := judge(t, good, "- min_steps: 1\n\n- max_steps: 1")
	if want := (Result{"max_steps: 1", 3, Failed, "3 tool calls", 3}); got[1] != want || got[0].Row != -1 {
		t.Errorf("got %+v", got)
	}

	expect(t, begin().ask("sync", `{"a":1,"b":2}`).reply(`"result":{"isError":true,"content":[{"type":"text","text":"locked\n- max_steps: 0"}]}`).
		call("sync", `{"b":2,"a":1}`).done().Write(t, t.TempDir()),
		want{"no_errors", Failed, "sync: locked"}, want{"no_retries", Failed, "sync"})
	expect(t, begin().ask("sync", `{}`).reply(`"error":{"code":-32602,"message":"Unknown tool"}`).done().Write(t, t.TempDir()),
		want{"no_errors", Failed, "Unknown tool"})
	s := begin()
	s.Server(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`)
	expect(t, s.done().Write(t, t.TempDir()), want{"no_errors", Failed, "Parse error"})
}

func TestARetryIsFoundHoweverLateItComes(t *testing.T) {
	s := begin()
	for i := range session.RetryWindow + 2 {
		s.call("read", fmt.Sprintf(`{"id":%d}`, i))
	}
	expect(t, s.call("read", `{"id":0}`).done().Write(t, t.TempDir()), want{"no_retries", Failed, "1 call repeated"})
}

func TestArgumentsCompareByValue(t *testing.T) {
	path := begin().call("t", `{"n":1.0,"big":12345678901234567890123,"day":"2026-01-02","hex":16,"a.b":"\u00e9","no":"no",`+
		`"nil":null,"on":true,"deep":{"x":{"y":1e2,"z":0}},"list":[{"a":1,"b":2},"c"],"text":"1","huge":1e999}`).done().Write(t, t.TempDir())
	for args, status := range map[string]Status{
		"n: 1": Passed, "n: 1.00": Passed, "n: '1'": Failed, "n: -1": Failed, "n: 10": Failed, "text: 1": Failed, "text: '1'": Passed,
		"big: 12345678901234567890123": Passed, "big: 12345678901234567890124": Failed, "huge: 10e998": Passed,
		"day: 2026-01-02": Passed, "hex: 0x10": Passed, "a.b: é": Passed, "no: no": Passed,
		"nil: null": Passed, "absent: null": Failed, "on: True": Passed, "on: false": Failed,
		"deep: {x: {y: 100}}": Passed, "deep: {x: {y: 101}}": Failed, "deep: []": Failed, "<<: {n: 2, hex: 16}, n: 1": Passed,
		"list: [{a: 1}, c]": Passed, "list: [c, {a: 1}]": Failed, "list: [{a: 1}]": Failed,
	} {
		expect(t, path, want{"tool_called_with: {tool: t, args: {" + args + "}}", status, ""})
	}
}

func TestEachCallOfABatchHasItsOwnArguments(t *testing.T) {
	s := begin()
	s.Client(`[{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"n":1}}},` +
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"b","arguments":{"n":2}}}]`)
	expect(t, s.done().Write(t, t.TempDir()),
		want{"tool_called_with: {tool: b, args: {n: 2}}", Passed, ""}, want{"tool_called_with: {tool: b, args: {n: 1}}", Failed, ""})
}

func TestHiddenArgumentsNeverPass(t *testing.T) {
	const with = "tool_called_with: {tool: t, args: {%s}}"
	for payload, why := range map[trace.Payload]string{trace.Uncaptured: "not captured", trace.Truncated: "truncated"} {
		expect(t, begin().call("t", `{"q":2}`).askAs(trace.Record{Payload: payload}, "t", "null").ok().done().Write(t, t.TempDir()),
			want{fmt.Sprintf(with, "q: 1"), Skipped, why}, want{fmt.Sprintf(with, "q: 2"), Passed, ""},
			want{"no_retries", Skipped, "not captured whole"}, want{"max_steps: 2", Passed, ""})
	}
	redacted, args := trace.Record{Redacted: []string{"field", "home"}}, `{"token":"[REDACTED]","q":1,"path":"~/a"}`
	expect(t, begin().askAs(redacted, "t", args).ok().askAs(redacted, "t", args).ok().done().Write(t, t.TempDir()),
		want{fmt.Sprintf(with, "token: abc"), Skipped, "token was redacted"},
		want{fmt.Sprintf(with, `token: "[REDACTED]"`), Skipped, "token was redacted"},
		want{fmt.Sprintf(with, "path: /home/sam/a"), Skipped, "home folder"},
		want{fmt.Sprintf(with, "token: abc, q: 2"), Failed, "q is 1"},
		want{fmt.Sprintf(with, "q: 1"), Passed, ""},
		want{"no_retries", Skipped, "redacted"})
}

func TestLostRecordsLeaveOnlyWhatWasSeen(t *testing.T) {
	whole := begin().call("a", `{}`).call("b", `{}`).done().Bytes()
	lines := bytes.SplitAfter(whole, []byte("\n"))
	gap := begin().call("a", `{}`)
	gap.Gap(2)
	for why, text := range map[string][]byte{
		"lost 2 records": gap.done().Bytes(),
		"no ending":      bytes.Join(lines[:7], nil),
		"missing":        bytes.Join(append(lines[:7:7], lines[9]), nil),
		"damaged line":   bytes.Join(append(lines[:7:7], []byte("{oops\n"), lines[9]), nil),
	} {
		path := t.TempDir() + "/trace.jsonl"
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, rule := range []string{
			"tool_called: b", "tool_not_called: b", "tool_order: [a, b]", "tool_called_times: {tool: a, times: 1}",
			"tool_called_with: {tool: a, args: {q: 1}}", "max_steps: 9", "min_steps: 2", "no_errors", "no_retries", "max_latency: 9",
		} {
			expect(t, path, want{rule, Skipped, why})
		}
		expect(t, path, want{"tool_called: a", Passed, ""}, want{"tool_not_called: a", Failed, ""}, want{"max_steps: 0", Failed, ""})
	}
}

func TestCallsWithoutAnAnswer(t *testing.T) {
	live, _, _ := begin().ask("slow", `{}`).wait(time.Second).Stderr("working").Live(t, t.TempDir())
	expect(t, live, want{"no_errors", Skipped, "no answer yet"}, want{"max_latency: 2s", Skipped, "unknown"},
		want{"max_latency: 500", Failed, "after 1000 ms"}, want{"max_steps: 1", Passed, "still running"})

	expect(t, begin().ask("slow", `{}`).done().Write(t, t.TempDir()), want{"no_errors", Failed, "got no answer"})
	expect(t, begin().ask("crash", `{}`).End(3).Write(t, t.TempDir()),
		want{"no_errors", Failed, "exited with status 3"}, want{"max_latency: 1", Skipped, "unknown"}, want{"tool_called: crash", Passed, ""})
	expect(t, tracetest.New("notes").EndWith(trace.Ending{Error: "not found"}).Write(t, t.TempDir()),
		want{"no_errors", Failed, "could not start"}, want{"tool_not_called: a", Skipped, "never answered"}, want{"tool_called: a", Failed, ""})

	s := begin().ask("slow", `{}`).wait(time.Second)
	s.Client(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	expect(t, s.done().Write(t, t.TempDir()), want{"no_errors", Passed, ""}, want{"max_latency: 999", Failed, "until it was cancelled"})

	s = begin().askAs(trace.Record{Blocked: true}, "delete", `{}`)
	s.Record(trace.Record{Type: trace.Message, From: trace.Server, Injected: true, Message: `{"jsonrpc":"2.0","id":1,"result":{"isError":true}}`})
	expect(t, s.done().Write(t, t.TempDir()), want{"tool_not_called: delete", Failed, "blocked"}, want{"no_errors", Passed, "1 call blocked"})
}

func TestWaitingForTheUserIsNoLatencyAndNoRetry(t *testing.T) {
	s := begin().ask("t", `{}`).reply(`"result":{"resultType":"input_required","requestState":"s"}`).wait(time.Hour)
	s.id++
	s.Client(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"t","arguments":{},"requestState":"s"}}`)
	expect(t, s.ok().done().Write(t, t.TempDir()), want{"max_latency: 1", Passed, ""}, want{"no_retries", Passed, ""}, want{"max_steps: 1", Passed, ""})
}

func TestADraftQuotesOddNames(t *testing.T) {
	path := begin().call("a, b", `{}`).call("true", `{}`).call("# x: \n", `{}`).call("12", `{}`).done().Write(t, t.TempDir())
	expect(t, path)
	if draft, _ := Draft(path); !strings.Contains(draft, `  - tool_order: ["a, b", "true", "# x: \n", "12"]`) || !strings.Contains(draft, "\n  - no_errors") {
		t.Error(draft)
	}
}
