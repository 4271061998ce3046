package lint

import (
	"slices"
	"strconv"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/testkit/tracetest"
)

func callFixtures() []fixture {
	const (
		counted = `{"type":"object","properties":{"n":{"type":"integer"},"path":{"pattern":"^/"}},"required":["n"]}`
		started = `{"task":{"taskId":"t","status":"working"}}`
		wanting = `{"resultType":"input_required","requestState":"a"}`
	)
	input, output := named("find", `"inputSchema":`+counted), named("find", `"outputSchema":`+counted)
	refused := func(b *tracetest.Builder, method string, code int) *tracetest.Builder {
		return b.Client(request(5, method, `{}`)).Server(failure(5, code, "not here"))
	}
	block := func(block string) *tracetest.Builder { return returning(legacySession(), `{"content":[`+block+`]}`) }
	redacted := func(b *tracetest.Builder, from trace.Side, message string, kinds ...string) *tracetest.Builder {
		return recordedAs(b, from, message, trace.Record{Redacted: kinds})
	}
	leaking := func(kinds ...string) *tracetest.Builder {
		return redacted(calling(legacySession(), `{}`), trace.Server, result(2, `{"content":[]}`), kinds...)
	}
	crowd := []string{input}
	for n := range len(schemaHolders{}.tools) {
		crowd = append(crowd, named("other"+strconv.Itoa(n)))
	}
	hiding := legacySession().Record(trace.Record{Type: trace.Hidden, Tools: &trace.Tools{Hidden: []string{"find"}}})
	fromHome := request(2, "tools/call", `{"name":"find","arguments":{"n":1,"path":"~/notes"}}`)
	return slices.Concat(
		ofRule("call-failed", []fixture{
			{name: "error", trace: refused(legacySession(), "tools/list", -32603), finds: "error -32603: not here", fault: ServerFault},
			{name: "bad parameters", trace: refused(legacySession(), "tools/list", -32602), finds: "not here", fault: ClientFault},
			{name: "isError, twice", trace: returning(returning(legacySession(), `{"isError":true,"content":[{"text":"no row 7"}]}`), `{"isError":true,"content":[{"text":"no row 12"}]}`), finds: "no row 7"},
			{name: "task", trace: returning(legacySession(), started).Server(notification("notifications/tasks/status", `{"taskId":"t","status":"failed","statusMessage":"disk full"}`)), finds: "disk full"},
			{name: "the client's", trace: withRoots().Server(request(1, "roots/list", `{}`)).Client(failure(1, -32603, "broken")),
				finds: "roots/list", fault: ClientFault},
			{name: "declared and not found", trace: refused(legacySession(), "tools/list", -32601), finds: "-32601", fault: ServerFault},
			{name: "a crash on bad arguments", trace: calling(offering(input), `{"n":"1"}`).Server(failure(2, -32603, "NaN")), finds: "NaN"},
			{name: "undeclared", trace: refused(legacySession(), "prompts/list", -32601)},
			{name: "probe", trace: refused(legacySession(), mcp.Discover, -32601)},
			{name: "a URL first", trace: calling(legacySession(), `{}`).Server(failure(2, -32042, "sign in"))},
			{name: "cancelled", trace: calling(legacySession(), `{}`).Client(notification("notifications/cancelled", `{"requestId":2}`)).Server(failure(2, -32800, "cancelled"))},
		}),
		ofRule("tool-arguments-invalid", []fixture{
			{name: "wrong type", trace: calling(offering(input), `{"n":"1"}`), finds: "n has the type string"},
			{name: "one of thousands", trace: calling(offering(crowd...), `{"n":"1"}`), finds: "n has the type string"},
			{name: "unlisted", trace: calling(offering(named("finds")), `{}`), finds: "Did you mean finds?"},
			{name: "absent and required", trace: offering(input).Client(request(2, "tools/call", `{"name":"find"}`)), finds: `lacks "n"`},
			{name: "absent", trace: offering(named("find")).Client(request(2, "tools/call", `{"name":"find"}`))},
			{name: "the list then current", trace: relisting(calling(offering(named("find")), `{}`), input)},
			{name: "after relisting", trace: calling(relisting(offering(input), named("find")), `{}`)},
			{name: "after a change", trace: calling(offering().Server(toolsChanged), `{}`), skips: "may have changed"},
			{name: "first page only", trace: calling(withPage(legacySession(), 1, "", `"nextCursor":"b",`), `{}`), skips: "not in the recording"},
			{name: "hidden", trace: calling(relisting(hiding), `{}`), skips: "not in the recording"},
			{name: "redacted", trace: calling(offering(input), `{"n":"[REDACTED]"}`), skips: "redacted"},
			{name: "redacted, and wrong besides", trace: calling(offering(input), `{"path":"[REDACTED]"}`), finds: `lacks "n"`},
			{name: "home folder", trace: redacted(offering(input), trace.Client, fromHome, "home"), skips: "redacted"},
			{name: "a real tilde", trace: offering(input).Client(fromHome), finds: `path breaks "pattern"`},
			{name: "uncaptured", trace: withoutPayloads(calling(offering(input), `{}`)), skips: "not captured"},
		}),
		ofRule("structured-output-invalid", []fixture{
			{name: "absent", trace: returning(offering(output), `{"content":[]}`), finds: "no structuredContent"},
			{name: "wrong", trace: returning(offering(output), `{"structuredContent":{"n":null}}`), finds: "n has the type null"},
			{name: "right", trace: returning(offering(output), `{"structuredContent":{"n":1}}`)},
			{name: "isError", trace: returning(offering(output), `{"isError":true}`)},
			{name: "wrong beside isError", trace: returning(offering(output), `{"isError":true,"structuredContent":{}}`), finds: `lacks "n"`, severity: Warning},
			{name: "input required", trace: returning(offeringModern(output), wanting), skips: "No result"},
			{name: "task", trace: returning(offering(output), started), skips: "No result"},
			{name: "redacted", trace: returning(offering(output), `{"structuredContent":{"n":"[REDACTED]"}}`), skips: "redacted"},
			{name: "truncated", trace: recordedAs(calling(offering(output), `{}`), trace.Server, result(2, `{}`), trace.Record{Payload: trace.Truncated}), skips: "too large"},
			{name: "old revision", trace: returning(relisting(handshake("2025-03-26", `{}`, `{}`), output), `{}`), skips: "protocol"},
		}),
		ofRule("content-invalid", []fixture{
			{name: "none", trace: returning(legacySession(), `{"content":null}`), finds: "no content list"},
			{name: "unknown type", trace: block(`{"type":"json"}`), finds: `type is "json"`},
			{name: "object as text", trace: block(`{"type":"text","text":{}}`), finds: "not a string"},
			{name: "data URL", trace: block(`{"type":"image","mimeType":"image/png","data":"data:image/png;base64,AAAA"}`), finds: "not base64"},
			{name: "blob", trace: block(`{"type":"resource","resource":{"blob":"AAAAA"}}`), finds: "not base64"},
			{name: "no mimeType", trace: block(`{"type":"audio","data":"AAAA"}`), finds: "no mimeType"},
			{name: "every kind", trace: block(`{"type":"text","text":""},{"type":"image","mimeType":"image/png","data":"AAAA\nAA=="},{"type":"resource","resource":{"text":"?"}},{"type":"resource_link"}`)},
			{name: "input required", trace: returning(modernSession(), wanting), skips: "No tool result"},
			{name: "task", trace: returning(legacySession(), started), skips: "No tool result"},
			{name: "redacted", trace: block(`{"type":"image","mimeType":"image/png","data":"[REDACTED]"}`), skips: "redacted"},
		}),
		ofRule("secret-in-traffic", []fixture{
			{name: "result", trace: leaking("home", "github-token"), finds: "redacted as github-token"},
			{name: "its own variable", trace: leaking("env"), finds: "find"},
			{name: "log", trace: redacted(legacySession(), trace.Server, notification("notifications/message", `{}`), "jwt"), finds: "a log message"},
			{name: "stderr", trace: legacySession().Record(trace.Record{Type: trace.Stderr, Text: "key [REDACTED]", Redacted: []string{"api-key"}}), finds: "its output"},
			{name: "no key's shape", trace: leaking("field", "home", "custom", "request-state")},
			{name: "argument", trace: redacted(legacySession(), trace.Client, request(2, "tools/call", `{}`), "api-key")},
			{name: "the word itself", trace: block(`{"type":"text","text":"[REDACTED]"}`)},
		}),
	)
}
