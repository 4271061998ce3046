package mcpclient

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"testing"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// serverWith returns a client of a server that has the given results by method, and echoes the params of a ping.
func serverWith(t *testing.T, results map[string]string) *Client {
	requests, toServer := io.Pipe()
	fromServer, answers := io.Pipe()
	t.Cleanup(func() { toServer.Close() })
	go func() {
		defer answers.Close()
		for lines := bufio.NewScanner(requests); lines.Scan(); {
			switch m := jsonrpc.One(lines.Text()); {
			case m.Kind != jsonrpc.Request:
			case m.Method == mcp.Ping:
				fmt.Fprintln(answers, jsonrpc.NewResult(m.ID.Raw, m.Params.Raw))
			case results[m.Method] != "":
				fmt.Fprintln(answers, jsonrpc.NewResult(m.ID.Raw, results[m.Method]))
			default:
				fmt.Fprintln(answers, jsonrpc.NewError(m.ID.Raw, mcp.CodeMethodNotFound, "no "+m.Method, ""))
			}
		}
	}()
	return New(toServer, fromServer, nil)
}

func TestHandshakeTriesTheOtherEra(t *testing.T) {
	legacy := map[string]string{mcp.Initialize: `{"protocolVersion":"2025-06-18"}`}
	modern := map[string]string{mcp.Discover: `{"supportedVersions":["2026-07-28"]}`}
	for _, c := range []struct {
		results                         map[string]string
		asked, agreed, carried, refusal string
	}{
		{legacy, "", "2025-06-18", "", ""},
		{legacy, "2026-07-28", "2025-06-18", "", ""},
		{modern, "", "2026-07-28", "2026-07-28", ""},
		{modern, "2026-07-28", "2026-07-28", "2026-07-28", ""},
		{modern, "2030-01-01", "", "", "it does not speak 2030-01-01"},
		{nil, "", "", "", "no initialize"},
	} {
		client := serverWith(t, c.results)
		g, err := client.Handshake(t.Context(), mcp.Hello{Revision: c.asked})
		if c.refusal != "" {
			if refused, is := errors.AsType[*Error](err); !is || refused.Message != c.refusal {
				t.Errorf("%+v: got %v", c, err)
			}
			continue
		}
		echo, _ := client.Call(t.Context(), mcp.Ping, Object{})
		if err != nil || g.Revision != c.agreed || echo.Get(mcp.VersionPath).Str != c.carried {
			t.Errorf("%+v: agreed on %q, then sent %s: %v", c, g.Revision, echo.Raw, err)
		}
	}
}
