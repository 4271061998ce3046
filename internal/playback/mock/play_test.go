package mock

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/testkit/tracetest"
)

func TestEachEraOpensInItsOwnWay(t *testing.T) {
	list := request(1, "tools/list", modernMeta)
	want(t, talk(t, serverOf(t, greeted()), request(1, "server/discover", modernMeta), list, hello(""), request(2, "logging/setLevel", `"level":"debug"`)),
		"error.code", "-32601 -32600 - -")

	modern := serverOf(t, tracetest.New("notes").Client(list).Server(result(1, `{"tools":[],"ttlMs":60000,"cacheScope":"public"}`)))
	got := talk(t, modern, request(1, "server/discover", modernMeta), hello(""), request(1, "tools/list", ""), strings.Replace(list, "2026", "2027", 1), list)
	want(t, got, "error.code", "- -32022 -32602 -32022 -")
	want(t, got, "error.data.supported.0", "- 2026-07-28 - 2026-07-28 -")
	want(t, got, "result.ttlMs", "0 - - - 0")
	wantText(t, got[0], `"supportedVersions":["2026-07-28"]`, `"capabilities":{"tools":{}}`)
}

func TestProgressFollowsTheLiveTokenAndNewsIsToldOnce(t *testing.T) {
	work := func(meta string) string { return request(1, "tools/call", `"name":"work"`+meta) }
	s := serverOf(t, greeted().Client(work(`,"_meta":{"progressToken":1}`)).
		Server(notification("progress", `"progressToken":1,"progress":5`)).Server(notification("tools/list_changed", "")).Server(result(1, `{}`)).
		Server(notification("message", `"data":"idle"`)))
	got := talk(t, s, work(""), work(`,"_meta":{"progressToken":"mine"}`))
	want(t, got, "method", "notifications/tools/list_changed - notifications/progress -")
	want(t, got, "params.progressToken", "- - mine -")
}

func TestTheServersRequestsAreAwaitedIfTheClientCanAnswer(t *testing.T) {
	s := serverOf(t, greeted().Client(call(1, "ask", `{}`)).Server(request(1, "sampling/createMessage", `"maxTokens":9`)).
		Client(result(1, `{}`)).Server(result(1, `{"n":1}`)))
	want(t, talk(t, s, hello(""), call(5, "ask", `{}`)), "id", "0 5")

	say, hear, _ := converse(t, s)
	say(hello(`"sampling":{}`))
	say(call(5, "ask", `{}`))
	want(t, []string{hear(), hear()}, "params.maxTokens", "- 9")
	say(request(6, "ping", ""))
	want(t, []string{hear()}, "id", "6")
	say(result(1, `{}`))
	want(t, []string{hear()}, "id", "5")
}

func TestTimingKeepsDelaysAndACancelStopsTheAnswer(t *testing.T) {
	s := serverOf(t, greeted().Client(call(1, "slow", `{}`)).Wait(time.Minute).Server(result(1, `{}`)).
		Client(call(2, "quick", `{}`)).Wait(time.Second).Server(result(2, `{}`)).
		Client(call(3, "hang", `{}`)).Client(notification("cancelled", `"requestId":3`)))
	wantText(t, talk(t, s, call(3, "hang", `{}`))[0], "no answer in the recording", "cancelled")
	s.Timing = true
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		want(t, talk(t, s, call(1, "slow", `{}`), call(2, "quick", `{}`), call(3, "slow", `{}`), notification("cancelled", `"requestId":3`)), "id", "2 1")
		if took := time.Since(start); took != time.Minute {
			t.Errorf("it took %s", took)
		}
	})
}

func TestATaskAdvancesWithEachPollAndEnds(t *testing.T) {
	start, poll := request(1, "tools/call", `"name":"job","task":{"ttl":5}`), request(2, "tasks/get", `"taskId":"t"`)
	fetch := request(3, "tasks/result", `"taskId":"t"`)
	s := serverOf(t, greeted().Client(start).Server(result(1, `{"task":{"taskId":"t","status":"working"}}`)).
		Client(poll).Server(result(2, `{"taskId":"t","status":"working"}`)).
		Client(fetch).Server(result(3, `{"content":[],"status":"fetched"}`)))
	want(t, talk(t, s, strings.Replace(start, "5", "9", 1), poll, poll, poll, fetch), "result.status", "- working completed completed fetched")

	able := strings.Replace(modernMeta, "{}", `{"extensions":{"io.modelcontextprotocol/tasks":{}}}`, 1)
	start, poll = request(1, "tools/call", `"name":"job",`+able), request(2, "tasks/get", `"taskId":"t",`+able)
	s = serverOf(t, tracetest.New("notes").Client(start).Server(result(1, `{"resultType":"task","taskId":"t","status":"working"}`)).
		Client(poll).Server(result(2, `{"resultType":"complete","taskId":"t","status":"completed","result":{"n":1}}`)))
	want(t, talk(t, s, start, poll, poll), "result.result.n", "- 1 1")
	want(t, talk(t, s, request(1, "tools/call", `"name":"job",`+modernMeta)), "error.code", "-32021")
}

func TestRoundsAreKeyedOnTheirState(t *testing.T) {
	able := strings.Replace(modernMeta, "{}", `{"elicitation":{}}`, 1)
	round := func(more string) string { return request(1, "tools/call", `"name":"buy",`+more) }
	s := serverOf(t, tracetest.New("shop").
		Client(round(able)).Server(result(1, `{"resultType":"input_required","requestState":"a","inputRequests":{"q":{"method":"elicitation/create"}}}`)).
		Client(round(`"requestState":"a","inputResponses":{"q":1},`+able)).Server(result(1, `{"resultType":"complete"}`)).
		Client(round(`"requestState":"a","inputResponses":{"q":0},`+able)).Server(result(1, `{"resultType":"declined"}`)))
	want(t, talk(t, s, round(`"requestState":"a","inputResponses":{"q":0},`+able)), "result.resultType", "declined")
	got := talk(t, s, round(able), round(`"requestState":"a","inputResponses":{"q":2},`+able), round(`"requestState":"b","inputResponses":{"q":1},`+able), round(modernMeta))
	want(t, got, "result.resultType", "input_required complete - -")
	want(t, got, "error.code", "- - -32602 -32021")
}

func TestASubscriptionHearsOfWhatACallChanges(t *testing.T) {
	const id = `"_meta":{"io.modelcontextprotocol/subscriptionId":1}`
	subscribe := func(id int, kind string) string {
		return request(id, "subscriptions/listen", `"notifications":{"`+kind+`ListChanged":true},`+modernMeta)
	}
	add := request(2, "tools/call", `"name":"add",`+modernMeta)
	s := serverOf(t, tracetest.New("notes").Client(subscribe(1, "tools")).Server(notification("subscriptions/acknowledged", id)).
		Client(add).Server(result(2, `{}`)).Server(notification("tools/list_changed", id)))
	got := talk(t, s, subscribe(8, "tools"), subscribe(9, "prompts"), add)
	want(t, got, "params."+mcp.SubscriptionPath, "8 9 - 8")
	want(t, got[3:], "method", "notifications/tools/list_changed")
}

func TestConnectionsThatShareIDsAreKeptApart(t *testing.T) {
	b := tracetest.Remote("notes", "http://127.0.0.1/mcp")
	add := func(conn int64, from trace.Side, message string) {
		b.Record(trace.Record{Type: trace.Message, From: from, Conn: conn, Message: message})
	}
	add(1, trace.Client, hello(""))
	add(1, trace.Server, result(0, `{"protocolVersion":"2025-11-25"}`))
	add(1, trace.Client, call(1, "who", `{}`))
	add(2, trace.Client, request(1, "tools/call", `"name":"who",`+modernMeta))
	add(2, trace.Server, result(1, `{"era":"modern"}`))
	add(1, trace.Server, result(1, `{"era":"legacy"}`))
	s := serverOf(t, b)
	want(t, talk(t, s, hello(""), call(1, "who", `{}`)), "result.era", "- legacy")
	want(t, talk(t, s, request(1, "tools/call", `"name":"who",`+modernMeta)), "result.era", "modern")
}
