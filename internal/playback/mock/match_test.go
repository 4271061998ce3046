package mock

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

func TestCallsMatchByMeaningAndInAnyOrder(t *testing.T) {
	s := serverOf(t, greeted().
		Client(call(1, "add", `{"a":1,"b":{"c":[2,"é"]}}`)).Server(result(1, `{"n":1}`)).
		Client(call(2, "now", `{}`)).Server(result(2, `{"n":2}`)).
		Client(call(3, "get", `{"id":9007199254740993}`)).Server(result(3, `{"n":3}`)))
	want(t, talk(t, s,
		request(1, "tools/call", `"_meta":{"progressToken":4},"name":"now"`),
		call(2, "add", `{"b": {"c": [20e-1, "\u00e9"]}, "a": 1.0}`),
		call(3, "now", `null`),
		call(4, "get", `{"id":9007199254740993}`),
		call(5, "get", `{"id":9007199254740992}`),
		call(6, "add", `{"a":"1","b":{"c":[2,"é"]}}`),
		call(7, "add", `{"a":1,"b":{"c":["é",2]}}`),
	), "result.n", "2 1 2 3 - - -")
}

func TestRepeatsComeInSequenceForEachClient(t *testing.T) {
	b := greeted()
	for n := 1; n <= 3; n++ {
		b.Client(call(n, "count", `{}`)).Server(result(n, fmt.Sprintf(`{"n":%d}`, n)))
	}
	s, again := serverOf(t, b), call(1, "count", `{}`)
	want(t, talk(t, s, again, again, again, again), "result.n", "1 2 3 3")
	want(t, talk(t, s, again), "result.n", "1")
}

func TestAnswersKeepTheirBytes(t *testing.T) {
	const odd, refusal = `{"z":1.50,"id":12345678901234567890,"a":"<\u00e9>\ud83d","isError":true}`, `"error":{"code":-32002,"message":"gone","data":[1]}}`
	s := serverOf(t, greeted().Client(`[`+call(1, "odd", `{}`)+`,`+request(2, "resources/read", `"uri":"a:b"`)+`]`).
		Server(`[{"jsonrpc":"2.0","id":2,`+refusal+`,`+result(1, odd)+`]`))
	got := talk(t, s, call(`"x"`, "odd", `{}`), `[`+request(0, "resources/read", `"uri":"a:b"`)+`,`+notification("initialized", "")+`,`+request(7, "ping", "")+`]`)
	if got[0] != result(`"x"`, odd) || got[1] != `[{"jsonrpc":"2.0","id":0,`+refusal+`,`+result(7, `{}`)+`]` {
		t.Errorf("got %q", got)
	}
	want(t, talk(t, s, "not json", "", "[]", `{"a":1}`), "error.code", "-32700 -32600 -32600")
}

func TestAMissShowsTheNearestCall(t *testing.T) {
	s := serverOf(t, greeted().
		Client(call(1, "weather", `{"city":"Paris"}`)).Server(result(1, `{}`)).
		Client(call(2, "weather", `{"city":"London"}`)).Server(result(2, `{}`)).
		Client(call(3, "map", `{"city":"Londres"}`)).Server(result(3, `{}`)))
	got := talk(t, s, call(1, "weather", `{"city":"Londres"}`), call(2, "wether", `{"city":"Paris"}`), request(3, "prompts/list", ""))
	want(t, got, "error.data.nearest.params.arguments.city", "London Paris -")
	want(t, got, "error.code", "-32602 -32602 -32601")
	wantText(t, gjson.Get(got[0], "error.message").Str, `no tools/call weather {"city":"Londres"}`, `nearest recorded call is tools/call weather {"city":"London"}`)
	wantText(t, got[2], "only initialize and tools/call")
}

func TestWhatWasRedactedMatchesAnything(t *testing.T) {
	s := serverOf(t, greeted().
		Client(call(1, "login", `{"user":"sam","password":"[REDACTED]"}`)).Server(result(1, `{"n":1}`)).
		Client(call(2, "run", `{"line":"curl (-u) [REDACTED] a.example"}`)).Server(result(2, `{"n":2}`)).
		Record(trace.Record{Type: trace.Message, From: trace.Client, Message: call(3, "read", `{"path":"~/a.txt"}`), Redacted: []string{"home"}}).Server(result(3, `{"n":3}`)).
		Client(call(4, "say", `{"text":"~/b ${HOME}"}`)).Server(result(4, `{"n":4}`)))
	want(t, talk(t, s,
		call(1, "login", `{"password":"hunter2","user":"sam"}`), call(1, "login", `{"password":{"pin":1},"user":"sam"}`),
		call(1, "login", `{"password":"hunter2","user":"kim"}`), call(1, "login", `{"user":"sam"}`),
		call(2, "run", `{"line":"curl (-u) a:b a.example"}`), call(2, "run", `{"line":"curl (-u) a:b b.example"}`),
		call(3, "read", `{"path":"/Users/kim/a.txt"}`), call(3, "read", `{"path":"~/a.txt"}`), call(3, "read", `{"path":"/etc/a.txt"}`),
		call(4, "say", `{"text":"/home/kim/b ${HOME}"}`), call(4, "say", `{"text":"~/b x"}`),
	), "result.n", "1 1 - - 2 - 3 3 - - -")
}

func TestRecordingsThatCannotStandInAreRefused(t *testing.T) {
	metadata := greeted()
	metadata.Header.Capture = trace.Metadata
	for advice, b := range map[string]*tracetest.Builder{
		"--capture full":   metadata,
		"--payload-limit":  greeted().Client(call(1, "big", `{}`)).Record(trace.Record{Type: trace.Message, From: trace.Server, Message: result(1, `{}`), Payload: trace.Truncated}),
		"answered nothing": tracetest.New("notes").Client(hello("")),
	} {
		_, err := Load(b.Write(t, t.TempDir()))
		wantText(t, fmt.Sprint(err), advice)
	}
}
