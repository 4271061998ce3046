package session

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/testkit/tracetest"
)

func TestHTTPScopesIDsAndEndsCalls(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	under := func(revision string) trace.Step {
		return trace.Step{Headers: map[string]string{trace.HeaderVersion: revision}}
	}
	b := tracetest.Remote("notes", "https://notes.example/mcp").
		HTTP(tracetest.Exchange{Conn: 1, Request: under(mcp.LastLegacy), Sent: ping, Break: trace.ClientLeft}).
		HTTP(tracetest.Exchange{Conn: 2, Sent: ping, Response: trace.Step{Status: 200}, Received: `{"jsonrpc":"2.0","id":1,"result":{}}`}).
		HTTP(tracetest.Exchange{Conn: 3, Sent: ping, Response: trace.Step{Status: 401}}).
		HTTP(tracetest.Exchange{Conn: 4, Sent: ping, Break: trace.BadTLS, Error: "expired"}).
		HTTP(tracetest.Exchange{Conn: 5, Request: under(mcp.FirstModern), Sent: ping, Break: trace.ClientLeft}).
		HTTP(tracetest.Exchange{Conn: 6, Sent: ping, Response: trace.Step{Status: 307}}).
		HTTP(tracetest.Exchange{Conn: 7, Sent: ping, Break: trace.ServerLeft, Error: "EOF"})
	var calls []*Call
	s, err := Read(bytes.NewReader(b.Bytes()), "trace", Observer{Started: func(c *Call) { calls = append(calls, c) }})
	if err == nil {
		err = s.ReadAll()
	}
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range calls {
		got = append(got, fmt.Sprintf("%s|%s|%s", c.Status, c.Revision, c.Error))
	}
	want := []string{
		"pending|2025-11-25|The recording stops before any answer", "ok||", "failed||HTTP status 401", "failed||expired", "cancelled|2026-07-28|",
		"cancelled||", "failed||EOF",
	}
	if !slices.Equal(got, want) || len(s.posts) != 0 {
		t.Errorf("the calls are %q, with %d exchanges open; want %q", got, len(s.posts), want)
	}
}
