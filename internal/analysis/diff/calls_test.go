package diff

import (
	"fmt"
	"strings"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/testkit/tracetest"
)

// A script builds a session. Its request ids start where it is told, so that no two need agree.
type script struct {
	*tracetest.Builder
	id   int
	meta string // what each request carries
}

var firstID int

func blank() *script {
	firstID += 100_000
	return &script{Builder: tracetest.New("shop"), id: firstID}
}

func legacy() *script { return blank().opens("1.4.2", `{"tools":{}}`) }

func modern() *script {
	s := blank()
	s.meta = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}}`
	return s
}

func (s *script) opens(version, capabilities string) *script {
	s.reply(s.ask("initialize", `"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}`),
		`{"protocolVersion":"2025-11-25","capabilities":`+capabilities+`,"serverInfo":{"name":"shop","version":"`+version+`"}}`)
	s.Client(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

func (s *script) request(method, params string) string {
	s.id++
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, s.id, method, strings.TrimPrefix(params+s.meta, ","))
}

func (s *script) ask(method, params string) int {
	s.Client(s.request(method, params))
	return s.id
}

func (s *script) send(tool, arguments string) int {
	return s.ask("tools/call", fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments))
}

func response(id int, result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":%s}`, id, result)
}

func (s *script) reply(id int, result string) *script {
	if s.meta != "" && !strings.Contains(result, "resultType") {
		result = `{"resultType":"complete",` + result[1:]
	}
	s.Server(response(id, result))
	return s
}

func says(text string) string { return `{"content":[{"type":"text","text":` + quoted(text) + `}]}` }

func fails(text string) string { return `{"isError":true,` + says(text)[1:] }

func (s *script) call(tool, arguments, result string) *script {
	return s.reply(s.send(tool, arguments), result)
}

func (s *script) lists(tools ...string) *script {
	return s.reply(s.ask("tools/list", ""), `{"tools":[`+strings.Join(tools, ",")+`]}`)
}

// plays makes calls written as tool, tool:argument or tool:argument=answer. Those
// joined by & are sent together, and answered last first. Every answer has noise in it.
func (s *script) plays(calls string) *script {
	for burst := range strings.FieldsSeq(calls) {
		var answers []func()
		for one := range strings.SplitSeq(burst, "&") {
			one, answer, _ := strings.Cut(one, "=")
			tool, argument, _ := strings.Cut(one, ":")
			id := s.send(tool, `{"q":`+quoted(strings.ReplaceAll(argument, "_", " "))+`}`)
			answers = append(answers, func() { s.reply(id, says(answer+" for "+uuid(id))) })
		}
		for i := range answers {
			answers[len(answers)-1-i]()
		}
	}
	return s
}

func (s *script) write(t *testing.T) string {
	return s.EndWith(trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF}).Write(t, t.TempDir())
}

func compareFiles(t *testing.T, a, b string, rules Rules) *Comparison {
	t.Helper()
	c, err := Compare(t.Context(), a, b, Options{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func compare(t *testing.T, a, b *script, ignore ...string) *Comparison {
	t.Helper()
	return compareFiles(t, a.write(t), b.write(t), rulesOf(Semantic, ignore...))
}

// story writes each row that has something to show.
func story(c *Comparison) string {
	var rows []string
	for row := range c.Len() {
		if d := c.Call(row); d.Kind != Unchanged || len(d.Changes.Changes)+len(d.NotCompared) > 0 {
			rows = append(rows, strings.TrimSuffix(marks[d.Kind]+d.Name+"("+brief(d.Changes)+")", "()"))
		}
	}
	return strings.Join(rows, " ")
}

func expect(t *testing.T, c *Comparison, want string) {
	t.Helper()
	if got := story(c); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if different := strings.ContainsAny(want, "+-~"); c.Different() != different {
		t.Errorf("Different is %v: %+v %+v %+v", c.Different(), c.Definitions, c.Facts, c.Findings)
	}
}

const inText = "result.content[0].text"

func TestAlignment(t *testing.T) {
	for name, c := range map[string][3]string{
		"the same":                          {"a b c", "a b c", ""},
		"inserted":                          {"a b c", "a x b c", "+x"},
		"removed":                           {"a b c", "b c", "-a"},
		"another tool":                      {"a b c", "a x c", "-b +x"},
		"an argument":                       {"a b:1 c", "a b:2 c", "~b(~arguments.q)"},
		"an answer":                         {"a=1 b=10", "a=1 b=9999", "~b(~" + inText + ")"},
		"moved":                             {"a b c d", "b c d a", "~a(~order)"},
		"one more poll":                     {"p=1 p=2 p=3", "p=1 p=9 p=2 p=3", "+p"},
		"one more round":                    {"p=1 q p=2 q", "p=0 q p=1 q p=2 q", "+p +q"},
		"answers in turn have an order":     {"p=1 p=2", "p=2 p=1", "~p(~" + inText + ") ~p(~" + inText + ")"},
		"arguments that recur by chance":    {"p:1 q p:2 r", "p:2 q p:3 r", "~p(~arguments.q) ~p(~arguments.q)"},
		"changed beside an inserted one":    {"s:red_running_shoes=1", "s:blue_hat=2 s:red_running_boots=1", "+s ~s(~arguments.q)"},
		"changed before an inserted one":    {"s:red_running_shoes=1", "s:red_running_boots=1 s:blue_hat=2", "~s(~arguments.q) +s"},
		"told from the new one by answer":   {"s:1=x", "s:2=y s:3=x", "+s ~s(~arguments.q)"},
		"concurrent, in another order":      {"a&b&c d", "c&a&b d", ""},
		"concurrent in one run only":        {"a&b&c d", "c b a d", ""},
		"concurrent and equal":              {"p=1&p=2&p=3", "p=3&p=1&p=2", ""},
		"concurrent, equal and one changed": {"p=1&p=2&p=3", "p=3&p=1&p=4", "~p(~" + inText + ")"},
		"concurrent with changed arguments": {"a&b:1&c", "b:2&c&a", "~b(~arguments.q)"},
		"concurrent and both changed":       {"s:red_shoes=1&s:blue_hat=2", "s:blue_cap=2&s:red_boots=1", "~s(~arguments.q) ~s(~arguments.q)"},
	} {
		for era, start := range map[string]func() *script{"legacy": legacy, "modern": modern} {
			t.Run(name+"/"+era, func(t *testing.T) { expect(t, compare(t, start().plays(c[0]), start().plays(c[1])), c[2]) })
		}
	}
}

func TestManyInsertionsAmongRepeats(t *testing.T) {
	c := compare(t, legacy().plays(strings.Repeat("a b c ", 3000)), legacy().plays(strings.Repeat("a b c a b c a b b c ", 1000)))
	if want := (Summary{Added: 1000, Unchanged: 9000, Ignored: 9000}); c.Summary != want {
		t.Errorf("got %+v", c.Summary)
	}
}

func TestAWideBurstOfChangedCalls(t *testing.T) {
	burst := func(word string) *script {
		var calls []string
		for i := range 60 {
			calls = append(calls, fmt.Sprintf("s:%s_%d=%d", word, i, i))
		}
		return legacy().plays(strings.Join(calls, "&"))
	}
	expect(t, compare(t, burst("old"), burst("new")), strings.TrimSpace(strings.Repeat("~s(~arguments.q) ", 60)))
}

func TestErasAndBatchesAreNoChange(t *testing.T) {
	plain := func(s *script) *script { return s.call("a", `{"x":1,"y":2}`, says("1")).call("b", "{}", says("2")) }
	expect(t, compare(t, plain(legacy()), plain(modern())), "")

	batched := func(answer string) *script {
		s := legacy()
		s.Client("[" + s.request("tools/call", `"name":"b"`) + "," + s.request("tools/call", `"name":"a","arguments":{"y":2,"x":1}`) + "]")
		s.Server("[" + response(s.id, says("1")) + "," + response(s.id-1, says(answer)) + "]")
		return s
	}
	if got := story(compare(t, plain(legacy()), batched("2"))); got != "" {
		t.Errorf("a batch gives %q", got)
	}
	expect(t, compare(t, batched("2"), batched("3")), "~b(~"+inText+")")
}

func TestTasksAndRoundsAreOneCall(t *testing.T) {
	task := func(s *script, polls int, last string) *script {
		id := fmt.Sprint("task", s.id)
		status := func(word string) string { return fmt.Sprintf(`"taskId":%q,"status":%s`, id, word) }
		if s.meta == "" {
			s.call("a", "{}", `{"task":{`+status(`"working"`)+`}}`)
		} else {
			s.call("a", "{}", `{"resultType":"task",`+status(`"working"`)+`}`)
		}
		for range polls {
			s.reply(s.ask("tasks/get", `"taskId":`+quoted(id)), "{"+status(`"working"`)+"}")
		}
		if answer, fetched := strings.CutPrefix(last, "fetch "); fetched {
			s.reply(s.ask("tasks/result", `"taskId":`+quoted(id)), `{"_meta":{"io.modelcontextprotocol/related-task":{"taskId":`+quoted(id)+`}},`+says(answer)[1:])
		} else if last != "" {
			s.reply(s.ask("tasks/get", `"taskId":`+quoted(id)), "{"+status(last)+"}")
		}
		return s
	}
	rounds := func(answer string) *script {
		s := modern()
		state := quoted(fmt.Sprint("state", s.id))
		s.call("a", "{}", `{"resultType":"input_required","requestState":`+state+`}`)
		return s.reply(s.ask("tools/call", `"name":"a","arguments":{},"requestState":`+state), says(answer))
	}
	const changed = "~a(~" + inText + ")"
	expect(t, compare(t, task(legacy(), 1, "fetch 1"), task(legacy(), 4, "fetch 1")), "")
	expect(t, compare(t, task(legacy(), 1, "fetch 1"), task(modern(), 2, `"completed","result":`+says("1"))), "")
	expect(t, compare(t, task(legacy(), 1, "fetch 1"), task(modern(), 2, `"completed","result":`+says("2"))), changed)
	expect(t, compare(t, task(legacy(), 1, "fetch 1"), task(legacy(), 1, `"completed"`)), "=a(?result)")
	expect(t, compare(t, task(legacy(), 1, `"failed","statusMessage":"full"`), task(legacy(), 1, `"failed","statusMessage":"locked"`)), "~a(~error)")
	expect(t, compare(t, task(legacy(), 1, ""), task(legacy(), 2, "")), "")
	expect(t, compare(t, rounds("1"), modern().call("a", "{}", says("1"))), "")
	expect(t, compare(t, rounds("1"), rounds("2")), changed)

	business := func(answer string) *script {
		return legacy().call("a", "{}", `{"taskId":"T-1","status":"open",`+says(answer)[1:])
	}
	expect(t, compare(t, business("1"), business("2")), changed)
}

func TestStatuses(t *testing.T) {
	ending := map[string]func(s *script, id int){
		"ok":     func(s *script, id int) { s.reply(id, says("fine")) },
		"failed": func(s *script, id int) { s.reply(id, fails("no \x01 stock at "+uuid(id))) },
		"error": func(s *script, id int) {
			s.Server(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"error":{"code":-32603,"message":"no stock"}}`, id))
		},
		"pending": func(*script, int) {},
		"cancelled": func(s *script, id int) {
			s.Client(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
		},
	}
	run := func(how string) *script {
		s := legacy()
		if how == "blocked" {
			s.Record(trace.Record{Type: trace.Message, From: trace.Client, Blocked: true, Message: s.request("tools/call", `"name":"a"`)})
			s.Record(trace.Record{Type: trace.Message, From: trace.Server, Injected: true, Message: response(s.id, fails("blocked"))})
		} else {
			ending[how](s, s.send("a", "{}"))
		}
		return s
	}
	for how, fromOK := range map[string]string{
		"failed": "~a(~status +error)", "error": "~a(~status +error)", "pending": "~a(~status)", "cancelled": "~a(~status)", "blocked": "~a(~status)",
	} {
		t.Run(how, func(t *testing.T) {
			expect(t, compare(t, run(how), run(how)), "")
			expect(t, compare(t, run("ok"), run(how)), fromOK)
		})
	}
	late := run("cancelled")
	expect(t, compare(t, run("cancelled"), late.reply(late.id, says("late"))), "")
	expect(t, compare(t, run("pending").plays("w x y z"), run("pending").plays("w y z x")), "~x(~order)")
	expect(t, compare(t, run("ok"), run("failed"), "status"), "~a(~status +error)")
	expect(t, compare(t, run("ok"), run("failed"), statusPattern), "")

	lossy := run("pending")
	lossy.Gap(1)
	expect(t, compare(t, run("ok"), lossy), "=a(?result)")
	live, _, _ := run("pending").Live(t, t.TempDir())
	expect(t, compareFiles(t, run("ok").write(t), live, Rules{}), "=a(?result)")
}

func TestWhatIsMissingIsNotCompared(t *testing.T) {
	// partial keeps the metadata alone, as a proxy does with what it cannot keep.
	partial := func(s *script, why trace.Payload, from trace.Side, message string) {
		kept, dropped := mcp.Metadata(message)
		s.Record(trace.Record{Type: trace.Message, From: from, Message: kept, Payload: []trace.Payload{trace.Whole, why}[btoi(dropped)]})
	}
	uncaptured := func(results ...string) *script {
		s := legacy()
		s.Header.Capture = trace.Metadata
		for _, result := range results {
			partial(s, trace.Uncaptured, trace.Client, s.request("tools/call", `"name":"a","arguments":{"q":1}`))
			partial(s, trace.Uncaptured, trace.Server, response(s.id, result))
		}
		return s
	}
	const unknown = "=a(?arguments ?result)"
	full := func() *script { return legacy().call("a", `{"q":1}`, says("1")).call("a", "{}", says("2")) }
	expect(t, compare(t, full(), uncaptured(says("1"), says("2"))), unknown+" "+unknown)
	expect(t, compare(t, uncaptured(says("1")), uncaptured(says("2"))), unknown)
	expect(t, compare(t, uncaptured(says("1")), uncaptured(fails("no"))), "~a(~status +error ?arguments)")

	cut := func() *script {
		s := legacy()
		partial(s, trace.Truncated, trace.Client, s.request("tools/call", `"name":"a","arguments":{"q":1}`))
		partial(s, trace.Truncated, trace.Server, response(s.id, says("1")))
		return s.call("a", "{}", says("2"))
	}
	expect(t, compare(t, full(), cut()), unknown)
	expect(t, compare(t, cut(), cut()), unknown)

	redacted := func() *script {
		s := legacy()
		s.Record(trace.Record{Type: trace.Message, From: trace.Client, Redacted: []string{"field"}, Message: s.request("tools/call", `"name":"a","arguments":{"q":"[REDACTED]"}`)})
		return s.reply(s.id, says("1")).call("a", "{}", says("2"))
	}
	expect(t, compare(t, full(), redacted()), "=a(?arguments.q)")
	expect(t, compare(t, redacted(), redacted()), "=a(?arguments.q)")
}

func TestStructuredContentRepeatedAsTextCountsOnce(t *testing.T) {
	run := func(price int, block string) *script {
		data := fmt.Sprintf(`{"price":%d}`, price)
		return legacy().call("a", "{}", `{"structuredContent":`+data+`,"content":[{"type":"text","text":`+quoted(data)+block+`}]}`)
	}
	expect(t, compare(t, run(10, ""), run(9999, "")), "~a(~result.structuredContent.price)")
	expect(t, compare(t, run(10, ""), run(10, `,"annotations":{"priority":1}`)), "~a(+result.content[0].annotations)")
	for _, pattern := range []string{"price", "result.price", inText + ".price"} {
		expect(t, compare(t, run(10, ""), run(9999, ""), pattern), "")
	}
}
