package lint

import (
	"slices"
	"strings"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/testkit/tracetest"
)

type hop = tracetest.Exchange

// withHeaders takes names and values in turn.
func withHeaders(s trace.Step, pairs ...string) trace.Step {
	s.Headers = map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		s.Headers[pair[0]] = pair[1]
	}
	return s
}

func replied(status int, contentType string) trace.Step {
	return withHeaders(trace.Step{Status: status}, trace.HeaderContentType, contentType)
}

func overHTTP(hops ...hop) *tracetest.Builder {
	b := tracetest.Remote("notes", "https://notes.example/v1/mcp")
	for _, h := range hops {
		b.HTTP(h)
	}
	return b
}

func httpFixtures() []fixture {
	const last = mcp.LastLegacy
	ok := replied(200, "application/json; charset=utf-8")
	inSession := func(method string) trace.Step {
		return withHeaders(trace.Step{Method: method}, trace.HeaderSession, "h1", trace.HeaderVersion, last)
	}
	open := hop{Conn: 1, Sent: initializeAs(0, last), Received: initializedAs(0, last),
		Response: withHeaders(trace.Step{Status: 200}, trace.HeaderContentType, "text/event-stream", trace.HeaderSession, "h1")}
	second := open
	second.Conn = 2
	refused := func(status int) hop {
		return hop{Conn: 1, Sent: initializeAs(0, last), Response: withHeaders(trace.Step{Status: status}, trace.HeaderAuthenticate, "Bearer realm=notes")}
	}
	call := func(response trace.Step, received string) hop {
		return hop{Conn: 1, Request: inSession("POST"), Sent: searchCall(1), Response: response, Received: received}
	}
	good, failed := call(ok, result(1, emptyContent)), func(status int) hop { return call(replied(status, "text/plain"), "") }
	refusedWith := func(message string) hop { return call(replied(400, "application/json"), failure(1, -32000, message)) }
	bare := func(method string, status int) hop {
		return hop{Conn: 1, Request: inSession(method), Response: trace.Step{Status: status}}
	}
	confirm := func(status int) hop {
		return hop{Conn: 1, Request: inSession("POST"), Sent: confirmation, Response: trace.Step{Status: status}}
	}
	stream := hop{Conn: 3, Request: trace.Step{Method: "GET"}, Response: replied(200, "text/event-stream")}
	oldPost := hop{Conn: 3, Sent: initializeAs(0, mcp.Rev20241105), Response: trace.Step{Status: 202}}
	metadata := func(status int, resource string) hop {
		return hop{Request: trace.Step{Method: "GET", Path: "/.well-known/oauth-protected-resource"}, Response: trace.Step{Status: status, Resource: resource}}
	}
	modernCall := func(headers ...string) hop {
		headers = append(headers, trace.HeaderVersion, mcp.FirstModern, trace.HeaderMethod, "tools/call")
		sent := strings.Replace(modernSearch(1, ""), `"arguments":{}`, `"arguments":{"shard":7}`, 1)
		return hop{Conn: 5, Request: withHeaders(trace.Step{}, headers...), Sent: sent, Response: ok, Received: result(1, completeContent)}
	}
	listing := hop{Conn: 4, Request: withHeaders(trace.Step{}, trace.HeaderVersion, mcp.FirstModern, trace.HeaderMethod, "tools/list"),
		Sent: request(1, "tools/list", `{`+modernMeta+`}`), Response: ok,
		Received: result(1, `{"tools":[{"name":"search","inputSchema":{"properties":{"shard":{"type":"integer","x-mcp-header":"Shard"}}}}]}`)}
	unsendable := listing
	unsendable.Received = strings.Replace(listing.Received, `"Shard"`, `"My Shard"`, 1)
	left := func(h hop) hop {
		h.Received, h.Break = "", trace.ClientLeft
		return h
	}
	return slices.Concat(
		fixturesOf("http-auth-rejected",
			fixture{name: "401", trace: overHTTP(refused(401), metadata(200, "")), finds: "Bearer realm=notes"},
			fixture{name: "403", trace: overHTTP(open, failed(403), confirm(202)), finds: "403"},
			fixture{name: "signed in", trace: overHTTP(refused(401), open, failed(401), good), finds: "accepted", severity: Info},
			fixture{name: "more scope", trace: overHTTP(open, failed(403), good), finds: "allowed", severity: Info},
			fixture{name: "other status", trace: overHTTP(refused(400))},
			fixture{name: "stdio", trace: legacySession(), skips: "stdio"},
		),
		fixturesOf("http-failure",
			fixture{name: "unreachable", trace: overHTTP(hop{Sent: probeRequest(0), Break: trace.NoConnection, Error: "connection refused"}), finds: "refused", fault: SetupFault},
			fixture{name: "TLS", trace: overHTTP(hop{Sent: searchCall(1), Break: trace.BadTLS, Error: "expired"}), finds: "secure", fault: SetupFault},
			fixture{name: "5xx", trace: overHTTP(open, failed(502)), finds: "502"},
			fixture{name: "wrong path", trace: overHTTP(refused(404)), finds: "404", fault: SetupFault},
			fixture{name: "web page", finds: "no MCP answer", fault: SetupFault,
				trace: overHTTP(hop{Sent: initializeAs(0, mcp.LastLegacy), Response: replied(200, "text/html")}).
					Server(`{"jsonrpc":"2.0","id":0,"error":{"code":-32603,"message":"Sightglass: It gave no MCP answer.","data":{"cause":"wrong-transport"}}}`)},
			fixture{name: "GET", trace: overHTTP(open, bare("GET", 400)), finds: "GET", severity: Warning},
			fixture{name: "4xx with JSON-RPC", trace: overHTTP(open, call(replied(400, "application/json"), failure(1, -32602, "no")))},
			fixture{name: "405", trace: overHTTP(open, bare("GET", 405), bare("DELETE", 405))},
			fixture{name: "probe", trace: overHTTP(hop{Sent: probeRequest(0), Response: trace.Step{Status: 400}}, open)},
			fixture{name: "fallback", trace: overHTTP(refused(405), stream, oldPost)},
			fixture{name: "expired session", trace: overHTTP(open, failed(404))},
			fixture{name: "client left", trace: overHTTP(open, left(call(trace.Step{}, "")))},
			fixture{name: "no metadata", trace: overHTTP(refused(401), metadata(404, ""))},
		),
		fixturesOf("http-reply-invalid",
			fixture{name: "HTML", trace: overHTTP(open, call(replied(200, "text/html"), "")), finds: "text/html"},
			fixture{name: "notification", trace: overHTTP(open, confirm(200)), finds: "not 202", severity: Warning},
			fixture{name: "charset", trace: overHTTP(open, confirm(202), good)},
			fixture{name: "fallback", trace: overHTTP(refused(405), stream, oldPost), skips: "No Streamable HTTP POST"},
		),
		fixturesOf("session-id-missing",
			fixture{name: "left out", trace: overHTTP(open, hop{Conn: 2, Sent: searchCall(1), Response: trace.Step{Status: 400}}), finds: "session id"},
			fixture{name: "new initialize", trace: overHTTP(open, good, second)},
			fixture{name: "modern", trace: overHTTP(open, modernCall())},
		),
		fixturesOf("session-lost",
			fixture{name: "forgotten", trace: overHTTP(open, refusedWith("Bad Request: No valid session ID provided")), finds: "forgotten the session"},
			fixture{name: "bridged", finds: "forgotten the session", trace: tracetest.Remote("notes", "https://notes.example/mcp").
				Client(initializeAs(0, last)).Server(initializedAs(0, last)).Client(searchCall(1)).
				Server(failure(1, -32603, "Sightglass: The session with notes.example had expired (HTTP 400)."))},
			fixture{name: "another mistake", trace: overHTTP(open, refusedWith("Bad Request: too many notes"))},
			fixture{name: "served", trace: overHTTP(open, good)},
		),
		fixturesOf("header-mismatch",
			fixture{name: "version", trace: overHTTP(open, hop{Conn: 1, Sent: searchCall(1), Response: ok}), finds: "mcp-protocol-version"},
			fixture{name: "no name", trace: overHTTP(modernCall()), finds: "without the header mcp-name"},
			fixture{name: "other name", trace: overHTTP(modernCall(trace.HeaderName, "find")), finds: `"find"`},
			fixture{name: "parameter", trace: overHTTP(listing, modernCall(trace.HeaderName, "search", "mcp-param-shard", "8")), finds: "mcp-param-shard"},
			fixture{name: "initialize", trace: overHTTP(open, good)},
			fixture{name: "a name that no header can have", trace: overHTTP(unsendable, modernCall(trace.HeaderName, "search"))},
			fixture{name: "base64", trace: overHTTP(listing, modernCall(trace.HeaderName, "=?base64?c2VhcmNo?=", "mcp-param-shard", "7"))},
			fixture{name: "redacted", trace: overHTTP(listing, modernCall(trace.HeaderName, "search", "mcp-param-shard", "[REDACTED]")), skips: "redacted"},
		),
		fixturesOf("oauth-resource-mismatch",
			fixture{name: "loopback", trace: overHTTP(refused(401), metadata(200, "http://127.0.0.1:7000/v1/mcp")), finds: "127.0.0.1"},
			fixture{name: "part of a segment", trace: overHTTP(metadata(200, "https://notes.example/v")), finds: "not its address"},
			fixture{name: "parent", trace: overHTTP(refused(401), metadata(200, "https://NOTES.example:443/v1/"))},
		),
		fixturesOf("request-id-reused",
			fixture{name: "another client", trace: overHTTP(open, second)},
			fixture{name: "sent again after 401", trace: overHTTP(open, failed(401), good)},
		),
		fixturesOf("call-failed", fixture{name: "sent again after 401", trace: overHTTP(open, failed(401), good)}),
		fixturesOf("unanswered-request",
			fixture{name: "HTTP error", trace: overHTTP(open, failed(500))},
			fixture{name: "modern client closes the stream", trace: overHTTP(listing, left(modernCall()))},
			fixture{name: "legacy client closes the stream", trace: overHTTP(open, left(good)).EndWith(stdinClosed()), finds: "in flight", fault: ClientFault},
		),
	)
}
