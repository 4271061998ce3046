//nolint:staticcheck // sampling is deprecated in the newest revision, and must still pass
package bridge_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/testkit/product"
)

const modern = "2026-07-28"

var revisions = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", modern}

func newServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "fixture", Version: "1"}, nil)
	add := func(name, properties string, run func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult) {
		schema := json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)
		server.AddTool(&mcp.Tool{Name: name, Description: "A tool for tests.", InputSchema: schema}, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return run(ctx, r), nil
		})
	}
	text := func(s string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
	}
	add("echo", `"region":{"type":"string","x-mcp-header":"Region"}`, func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		return text(string(r.Params.Arguments))
	})
	add("pid", "", func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult {
		return text(strconv.Itoa(os.Getpid()))
	})
	add("die", "", func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult { os.Exit(3); return nil })
	add("sample", "", func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		if answer, ok := r.Params.InputResponses["q"].(*mcp.CreateMessageWithToolsResult); ok {
			return &mcp.CallToolResult{Content: answer.Content}
		}
		question := []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "Capital?"}}}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.CreateMessageParams{Messages: question, MaxTokens: 9}}}
	})
	add("elicit", "", func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		if answer, ok := r.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return text(answer.Action)
		}
		schema := json.RawMessage(`{"type":"object","properties":{"ok":{"type":"boolean"}}}`)
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{Message: "Sure?", RequestedSchema: schema}}}
	})
	var cancelled atomic.Int64
	add("wait", `"say":{"type":"string"}`, func(ctx context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Message: string(r.Params.Arguments)})
		<-ctx.Done()
		cancelled.Add(1)
		return text("cancelled")
	})
	add("cancelled", "", func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult {
		return text(strconv.FormatInt(cancelled.Load(), 10))
	})
	return server
}

// A peer is the SDK's client, connected.
type peer struct {
	*mcp.ClientSession
	t                 *testing.T
	progress, changed chan any
}

func connect(t *testing.T, transport mcp.Transport, revision string) peer {
	t.Helper()
	p := peer{t: t, progress: make(chan any, 8), changed: make(chan any, 8)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			return &mcp.CreateMessageResult{Role: "assistant", Model: "m", Content: &mcp.TextContent{Text: "Paris"}}, nil
		},
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			p.progress <- r.Params.ProgressToken
		},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { p.changed <- true },
	})
	var err error
	p.ClientSession, err = client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	must(t, err)
	t.Cleanup(func() { p.Close() })
	return p
}

func (p peer) call(name string, arguments map[string]any) string {
	p.t.Helper()
	result, err := p.CallTool(p.t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	must(p.t, err)
	return result.Content[0].(*mcp.TextContent).Text
}

// exercise uses sampling, elicitation, progress and cancellation, and wants the given revision.
func (p peer) exercise(revision string) {
	t := p.t
	t.Helper()
	if got := p.InitializeResult().ProtocolVersion; got != revision {
		t.Errorf("the revision is %s, want %s", got, revision)
	}
	_, err := p.ListTools(t.Context(), nil)
	must(t, err)
	want(t, p.call("echo", map[string]any{"region": "Zürich"}), "region", "Zürich")
	if got := p.call("sample", nil); got != "Paris" {
		t.Errorf("sampling gave %q", got)
	}
	if revision >= "2025-06-18" {
		if got := p.call("elicit", nil); got != "decline" {
			t.Errorf("elicitation gave %q", got)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := p.CallTool(ctx, &mcp.CallToolParams{Name: "wait", Meta: mcp.Meta{"progressToken": "mine"}})
		ended <- err
	}()
	if token := receive(t, p.progress, "progress"); token != "mine" {
		t.Errorf("progress has the token %v", token)
	}
	if got := p.call("cancelled", nil); got != "0" {
		t.Errorf("%s calls were cancelled too soon", got)
	}
	cancel()
	if receive(t, ended, "the cancelled call") == nil {
		t.Error("the cancelled call succeeded")
	}
	waitFor(t, "the server to see the cancellation", func() bool { return p.call("cancelled", nil) == "1" })
}

func TestTheSDKFromStdioToHTTP(t *testing.T) {
	t.Parallel()
	type setting struct{ name, asked, agreed string }
	settings := []setting{{"sessions", modern, "2025-11-25"}, {"json", modern, modern}, {"sse", "2024-11-05", "2024-11-05"}, {"sse", modern, "2025-11-25"}}
	for _, revision := range revisions {
		settings = append(settings, setting{"streams", revision, revision})
	}
	for _, s := range settings {
		t.Run(s.name+"/"+s.asked, func(t *testing.T) {
			server := newServer()
			get := func(*http.Request) *mcp.Server { return server }
			var handler http.Handler = mcp.NewSSEHandler(get, nil)
			if s.name != "sse" {
				handler = mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{
					Stateless: s.agreed == modern, JSONResponse: s.name == "json", PropagateRequestCancellation: true,
				})
			}
			h := product.NewHome(t)
			p := connect(t, &mcp.CommandTransport{Command: h.Command("run", "--url", serve(t, handler))}, s.asked)
			if s.name == "json" {
				want(t, p.call("echo", map[string]any{"n": 1}), "n", "1")
			} else {
				p.exercise(s.agreed)
				server.RemoveTools("die")
				receive(t, p.changed, "the list to change")
			}
			must(t, p.Close())
			wantCleanChecks(t, h)
		})
	}
}
