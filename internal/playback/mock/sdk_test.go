//nolint:staticcheck // sampling is deprecated in the newest revision, and must still be played
package mock

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/testkit/product"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func realServer(t *testing.T, stateless bool) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "fixture", Version: "1"}, &mcp.ServerOptions{PageSize: 1})
	add := func(name string, run func(*mcp.CallToolRequest) *mcp.CallToolResult) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return run(r), nil
		})
	}
	add("picture", func(*mcp.CallToolRequest) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: []byte(strings.Repeat("\x89PNG\x00\xff", 30_000))}}}
	})
	add("fail", func(*mcp.CallToolRequest) *mcp.CallToolResult {
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: "no"}}}
	})
	add("sample", func(r *mcp.CallToolRequest) *mcp.CallToolResult {
		if answer, ok := r.Params.InputResponses["q"].(*mcp.CreateMessageWithToolsResult); ok {
			return &mcp.CallToolResult{Content: answer.Content}
		}
		question := []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "Capital?"}}}
		return &mcp.CallToolResult{RequestState: "opaque", InputRequests: mcp.InputRequestMap{"q": &mcp.CreateMessageParams{Messages: question, MaxTokens: 9}}}
	})
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: stateless}))
	t.Cleanup(listener.Close)
	return listener.URL
}

// transcript is all that the SDK's client is told and asked. It opens with a probe, as clients of both eras do.
func transcript(t *testing.T, transport mcp.Transport) string {
	t.Helper()
	asked := make(chan any, 1)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		CreateMessageHandler: func(_ context.Context, r *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			asked <- r.Params.Messages
			return &mcp.CreateMessageResult{Role: "assistant", Model: "m", Content: &mcp.TextContent{Text: "Paris"}}, nil
		},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {},
	})
	session, err := client.Connect(t.Context(), transport, nil)
	must(t, err)
	defer session.Close()
	heard := []any{session.InitializeResult()}
	for tool, err := range session.Tools(t.Context(), nil) {
		must(t, err)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool.Name})
		must(t, err)
		heard = append(heard, tool, result)
	}
	if len(asked) == 0 {
		t.Fatal("the client was not asked to sample")
	}
	return encode(append(heard, <-asked))
}

func listenOn(t *testing.T, h *product.Home, recording string) string {
	cmd := h.Command("mock", recording, "--listen", "0")
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(line), "listening on ")
	return address
}

func TestTheSDKGetsTheSameAnswersInBothEras(t *testing.T) {
	for revision, refusal := range map[string]string{"2025-11-25": "-32601", "2026-07-28": "-32020"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			h := product.NewHome(t)
			real := transcript(t, &mcp.CommandTransport{Command: h.Command("run", "--url", realServer(t, revision == "2026-07-28"))})
			wantText(t, real, revision, "image/png", "Paris", `"isError":true`)
			address := listenOn(t, h, h.Traces()[0])
			for name, transport := range map[string]mcp.Transport{
				"stdio": &mcp.CommandTransport{Command: h.Command("mock", h.Traces()[0])}, "HTTP": &mcp.StreamableClientTransport{Endpoint: address},
			} {
				if got := transcript(t, transport); got != real {
					t.Errorf("over %s the mock gave\n%.3000s\nwant\n%.3000s", name, got, real)
				}
			}

			probe := func(header, value string) string {
				r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(request(1, "server/discover", modernMeta)))
				must(t, err)
				r.Header.Set(header, value)
				response, err := http.DefaultClient.Do(r)
				must(t, err)
				defer response.Body.Close()
				body, _ := io.ReadAll(response.Body)
				return response.Status + string(body)
			}
			wantText(t, probe("Mcp-Method", "tools/list"), "400 Bad Request", refusal)
			wantText(t, probe("Origin", "https://elsewhere.example"), "403 Forbidden")
		})
	}
}
