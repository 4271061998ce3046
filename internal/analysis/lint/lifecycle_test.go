package lint

import (
	"slices"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/testkit/tracetest"
)

func handshakeFixtures() []fixture {
	const last = mcp.LastLegacy
	asked := func() *tracetest.Builder { return tracetest.New("notes").Client(initializeAs(0, last)) }
	accepted := func() *tracetest.Builder { return asked().Server(initializedAs(0, last)) }
	refused := func() *tracetest.Builder { return asked().Server(failure(0, -32602, "too new")) }
	tried := func(b *tracetest.Builder, method string) *tracetest.Builder {
		return b.Client(request(1, method, `{}`)).Server(failure(1, -32601, "no"))
	}
	elicit := func(ofClient, mode string) *tracetest.Builder {
		return handshake(last, ofClient, `{}`).Server(request(0, "elicitation/create", `{"mode":"`+mode+`"}`))
	}
	needsRoots := result(1, `{"resultType":"input_required","inputRequests":{"a":{"method":"roots/list"}}}`)
	logLine := notification("notifications/message", `{"level":"info"}`)
	return slices.Concat(
		fixturesOf("no-initialize",
			fixture{name: "none", trace: tracetest.New("notes").Client(searchCall(1)), finds: "without a successful"},
			fixture{name: "refused", trace: refused().Client(searchCall(1)), finds: "without a successful"},
			fixture{name: "pipelined", trace: asked().Client(searchCall(1)), finds: "waiting", severity: Info},
			fixture{name: "ping and probe", trace: tracetest.New("notes").Client(probeRequest(1)).Client(request(2, "ping", `{}`)).Client(initializeAs(0, last))},
			fixture{name: "modern", trace: modernSession().Client(modernSearch(1, "")), skips: "handshake"},
			fixture{name: "gap", trace: tracetest.New("notes").Gap(3).Client(searchCall(1)), skips: "missing"},
		),
		fixturesOf("initialized-missing",
			fixture{name: "never", trace: accepted().Client(searchCall(1)), finds: "notifications/initialized"},
			fixture{name: "live", trace: accepted().Client(searchCall(1)).Wait(time.Minute).Client(searchCall(2)), live: true, finds: "notifications/initialized"},
			fixture{name: "overtaken", trace: accepted().Client(searchCall(1)).Client(confirmation)},
			fixture{name: "pipelined", trace: asked().Client(confirmation).Server(initializedAs(0, last)).Client(searchCall(1))},
			fixture{name: "no calls", trace: accepted(), skips: "No call"},
		),
		fixturesOf("version-rejected",
			fixture{name: "initialize", trace: refused(), finds: "too new"},
			fixture{name: "modern", trace: modernSession().Client(modernSearch(1, "")).Server(failure(1, -32022, "no")), finds: "does not speak"},
			fixture{name: "downgrade", trace: refused().Client(initializeAs(1, mcp.Rev20241105)).Server(initializedAs(1, mcp.Rev20241105))},
			fixture{name: "counter-offer", trace: asked().Server(initializedAs(0, mcp.Rev20241105))},
			fixture{name: "unreachable", trace: asked().
				Server(`{"jsonrpc":"2.0","id":0,"error":{"code":-32603,"message":"Sightglass: Connection refused.","data":{"cause":"refused"}}}`)},
			fixture{name: "probe", trace: tracetest.New("notes").Client(probeRequest(0)).Server(failure(0, -32022, "no")), skips: "no request"},
		),
		fixturesOf("list-changed-undeclared",
			fixture{name: "tools", trace: legacySession().Server(notification("notifications/tools/list_changed", `{}`)), finds: "its tools changed"},
			fixture{name: "false", trace: handshake(last, `{}`, `{"prompts":{"listChanged":false},"tools":{"listChanged":true}}`).
				Server(notification("notifications/prompts/list_changed", `{}`)), finds: "its prompts changed"},
			fixture{name: "roots", trace: withRoots().Client(notification("notifications/roots/list_changed", `{}`)), finds: "roots", fault: ClientFault},
			fixture{name: "declared", trace: handshake(last, `{}`, `{"tools":{"listChanged":true}}`).Server(notification("notifications/tools/list_changed", `{}`))},
		),
		fixturesOf("capability-undeclared",
			fixture{name: "refused", trace: tried(legacySession(), "prompts/get"), finds: `"prompts"`, fault: ClientFault},
			fixture{name: "served", trace: handshake(last, `{}`, `{}`).Client(searchCall(1)).Server(result(1, emptyContent)), finds: `"tools"`},
			fixture{name: "listing", trace: tried(legacySession(), "resources/list"), finds: `"resources"`, fault: ClientFault, severity: Warning},
			fixture{name: "old", trace: tried(handshake(mcp.Rev20250326, `{}`, `{}`), "prompts/get"), finds: `"prompts"`, fault: ClientFault, severity: Warning},
			fixture{name: "subscribe", trace: tried(handshake(last, `{}`, `{"resources":{"subscribe":false}}`), "resources/subscribe"), finds: "resources.subscribe", fault: ClientFault},
			fixture{name: "log", trace: legacySession().Server(logLine), finds: `"logging"`},
			fixture{name: "URL mode", trace: elicit(`{"elicitation":{}}`, "url"), finds: "elicitation.url"},
			fixture{name: "input", trace: modernSession().Client(modernSearch(1, "")).Server(needsRoots), finds: `"roots"`},
			fixture{name: "declared in the request", trace: modernSession().Client(declaring(modernSearch(1, ""), `{"roots":{}}`)).Server(needsRoots)},
			fixture{name: "empty object", trace: elicit(`{"elicitation":{}}`, "form")},
			fixture{name: "completion before it had one", trace: tried(handshake(mcp.Rev20241105, `{}`, `{}`), "completion/complete")},
			fixture{name: "no discovery", trace: tracetest.New("notes").Client(modernSearch(1, "")).Server(result(1, completeContent)), skips: "No capabilities"},
		),
	)
}

// declaring gives a modern request other capabilities.
func declaring(message, declared string) string {
	return strings.Replace(message, `clientCapabilities":{}`, `clientCapabilities":`+declared, 1)
}

func modernFixtures() []fixture {
	called := func(value string) *tracetest.Builder {
		return modernSession().Client(modernSearch(1, "")).Server(result(1, value))
	}
	answered := func(method, value string) *tracetest.Builder {
		return modernSession().Client(request(1, method, `{`+modernMeta+`}`)).Server(result(1, value))
	}
	fellBack := func() *tracetest.Builder {
		return modernSession().Client(initializeAs(1, mcp.LastLegacy)).Server(initializedAs(1, mcp.LastLegacy))
	}
	oddProbe := tracetest.New("notes").Client(probeRequest(0)).Server(result(0, `{}`))
	const (
		task      = `{"resultType":"task","taskId":"t","status":"input_required"}`
		withState = `{"resultType":"input_required","requestState":"s1"}`
		noState   = `{"resultType":"input_required","inputRequests":{"a":{"method":"roots/list"}}}`
	)
	return slices.Concat(
		fixturesOf("request-meta-missing",
			fixture{name: "after discovery", trace: modernSession().Client(searchCall(1)), finds: "protocol version"},
			fixture{name: "capabilities", trace: modernSession().Client(declaring(modernSearch(1, ""), "null")), finds: "capabilities"},
			fixture{name: "notification", trace: called(completeContent).Client(notification("notifications/cancelled", `{"requestId":1}`))},
			fixture{name: "fell back", trace: fellBack().Client(searchCall(2)), skips: "2026-07-28"},
		),
		fixturesOf("result-type-invalid",
			fixture{name: "absent", trace: called(emptyContent), finds: "without a resultType"},
			fixture{name: "unknown", trace: called(`{"resultType":"done"}`), finds: `"done"`},
			fixture{name: "undeclared task", trace: called(task), finds: "did not declare"},
			fixture{name: "declared task", trace: modernSession().
				Client(declaring(modernSearch(1, ""), `{"extensions":{"io.modelcontextprotocol/tasks":{}}}`)).Server(result(1, task)).
				Client(request(2, "tasks/get", `{"taskId":"t",`+modernMeta+`}`)).Server(result(2, `{"resultType":"complete","status":"working"}`))},
			fixture{name: "odd answer to a probe", trace: oddProbe, skips: "2026-07-28"},
		),
		fixturesOf("cache-hints-missing",
			fixture{name: "ttl", trace: answered("tools/list", `{"resultType":"complete","ttlMs":-1,"cacheScope":"public"}`), finds: "ttlMs"},
			fixture{name: "scope", trace: answered("resources/read", `{"resultType":"complete","ttlMs":0}`), finds: "cacheScope"},
			fixture{name: "not complete", trace: answered("resources/read", withState)},
			fixture{name: "tool call", trace: called(completeContent)},
			fixture{name: "odd answer to a probe", trace: oddProbe, skips: "2026-07-28"},
		),
		fixturesOf("server-request-forbidden",
			fixture{name: "ping", trace: called(completeContent).Server(request(0, "ping", `{}`)), finds: "ping", severity: Warning},
			fixture{name: "roots", trace: called(completeContent).Server(request(0, "roots/list", `{}`)), finds: "roots/list"},
			fixture{name: "ping", trace: called(completeContent).Server(request(0, "ping", `{}`)), finds: "ping", severity: Warning},
			fixture{name: "both eras", trace: fellBack().Client(modernSearch(2, "")).Server(request(0, "roots/list", `{}`))},
		),
		fixturesOf("input-required-invalid",
			fixture{name: "empty", trace: called(`{"resultType":"input_required","inputRequests":{}}`), finds: "no requests and no state"},
			fixture{name: "method", trace: answered("tools/list", withState), finds: "tools/list"},
			fixture{name: "state", trace: called(withState)},
			fixture{name: "requests", trace: called(noState)},
			fixture{name: "task status", trace: called(task)},
		),
		fixturesOf("request-state-mismatch",
			fixture{name: "altered", trace: called(withState).Client(modernSearch(2, `"requestState":"s2",`)), finds: "altered"},
			fixture{name: "dropped", trace: called(withState).Client(modernSearch(2, `"inputResponses":{},`)), finds: "dropped"},
			fixture{name: "invented", trace: called(noState).Client(modernSearch(2, `"requestState":"s1",`)), finds: "invented"},
			fixture{name: "echoed", trace: called(withState).Client(modernSearch(2, `"requestState":"s1",`))},
			fixture{name: "fresh call", trace: called(withState).Client(modernSearch(2, ""))},
			fixture{name: "ambiguous", trace: called(withState).Client(modernSearch(2, "")).Server(result(2, noState)).Client(modernSearch(3, `"requestState":"s3",`)), skips: "for certain"},
		),
	)
}

func notificationFixtures() []fixture {
	listening := func(b *tracetest.Builder, id int) *tracetest.Builder {
		return b.Client(request(id, mcp.Listen, `{"notifications":{"toolsListChanged":true},`+modernMeta+`}`))
	}
	about := func(method, id string) string {
		return notification(method, `{"_meta":{"io.modelcontextprotocol/subscriptionId":`+id+`}}`)
	}
	const changed = "notifications/tools/list_changed"
	subscribed := func() *tracetest.Builder { return listening(modernSession(), 1).Server(about(mcp.Acknowledged, "1")) }
	tracked := func(b *tracetest.Builder, id int) *tracetest.Builder {
		return b.Client(request(id, "tools/call", `{"name":"search","_meta":{"progressToken":"p"}}`))
	}
	at := func(n string) string {
		return notification("notifications/progress", `{"progressToken":"p","progress":`+n+`}`)
	}
	// pages takes pairs: the cursor that is asked with, and the one that is given.
	pages := func(cursors ...string) *tracetest.Builder {
		b := legacySession()
		for i := 0; i < len(cursors); i += 2 {
			b.Client(request(i+1, "tools/list", `{"cursor":`+cursors[i]+`}`)).Server(result(i+1, `{"tools":[],"nextCursor":`+cursors[i+1]+`}`))
		}
		return b
	}
	return slices.Concat(
		fixturesOf("subscription-violation",
			fixture{name: "early", trace: listening(modernSession(), 1).Server(about(changed, "1")), finds: "before it acknowledged"},
			fixture{name: "no id", trace: subscribed().Server(notification(changed, `{}`)), finds: "without a subscriptionId"},
			fixture{name: "unknown", trace: subscribed().Server(about(changed, "7")), finds: "does not exist"},
			fixture{name: "unrequested", trace: subscribed().Server(about("notifications/prompts/list_changed", "1")), finds: "did not ask"},
			fixture{name: "another is unacknowledged", trace: listening(subscribed(), 2).Server(about(changed, "1"))},
			fixture{name: "crosses a cancel", trace: subscribed().Client(notification("notifications/cancelled", `{"requestId":1}`)).Server(about(changed, "1"))},
			fixture{name: "injected", trace: subscribed().Record(trace.Record{Type: trace.Message, From: trace.Server, Message: notification(changed, `{}`), Injected: true})},
			fixture{name: "before falling back", trace: modernSession().Server(notification(changed, `{}`)).Client(initializeAs(1, mcp.LastLegacy)), skips: "2026-07-28"},
		),
		fixturesOf("progress-invalid",
			fixture{name: "unknown", trace: legacySession().Client(searchCall(1)).Server(at("1")), finds: "no request gave"},
			fixture{name: "flat", trace: tracked(legacySession(), 1).Server(at("1")).Server(at("1")), finds: "does not increase"},
			fixture{name: "late", trace: tracked(legacySession(), 1).Server(result(1, emptyContent)).Server(at("1")), finds: "had ended"},
			fixture{name: "recurs", trace: tracked(tracked(legacySession(), 1).Server(at("5")).Server(result(1, emptyContent)), 2).Server(at("0")).Server(at("0.5"))},
			fixture{name: "task", trace: tracked(legacySession(), 1).Server(result(1, `{"task":{"taskId":"t","status":"working"}}`)).Server(at("1"))},
			fixture{name: "crosses a cancel", trace: tracked(legacySession(), 1).Client(notification("notifications/cancelled", `{"requestId":1}`)).Server(at("1"))},
		),
		fixturesOf("pagination-loop",
			fixture{name: "same", trace: pages(`null`, `""`, `""`, `""`), finds: "never ends"},
			fixture{name: "cycle", trace: pages(`null`, `"a"`, `"a"`, `"b"`, `"b"`, `"a"`), finds: `"a"`},
			fixture{name: "retried page", trace: pages(`null`, `"a"`, `"a"`, `"b"`, `"a"`, `"b"`, `"b"`, `null`)},
			fixture{name: "new listing", trace: pages(`null`, `"a"`, `"a"`, `"b"`, `null`, `"b"`)},
		),
	)
}
