//go:build unix

package proxy_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A remoteKind is one way in which the SDK serves HTTP.
type remoteKind struct {
	name, revision string
	options        *mcp.StreamableHTTPOptions // nil for HTTP+SSE
}

var remoteKinds = []remoteKind{
	{"sse", "2024-11-05", nil},
	{"first", "2025-03-26", &mcp.StreamableHTTPOptions{}},
	{"json", "2025-06-18", &mcp.StreamableHTTPOptions{JSONResponse: true}},
	{"resumable", "2025-11-25", &mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}},
	{"modern", "2026-07-28", &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}},
}

func (k remoteKind) connect(t *testing.T, server *mcp.Server, options *mcp.ClientOptions) (*front, *mcp.ClientSession) {
	t.Helper()
	serve := func(*http.Request) *mcp.Server { return server }
	var handler http.Handler = mcp.NewSSEHandler(serve, nil)
	if k.options != nil {
		handler = mcp.NewStreamableHTTPHandler(serve, k.options)
	}
	f := startFront(t, upstream(t, handler.ServeHTTP)+"/mcp")
	var transport mcp.Transport = &mcp.SSEClientTransport{Endpoint: f.url}
	if k.options != nil {
		transport = &mcp.StreamableClientTransport{Endpoint: f.url}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: k.revision})
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return f, session
}

func addRemoteTool(server *mcp.Server, name string, handle mcp.ToolHandler) {
	server.AddTool(&mcp.Tool{Name: name, Description: "Does " + name + " for the test.", InputSchema: &jsonschema.Schema{Type: "object"}}, handle)
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func awaitSignal(t *testing.T, what string, c <-chan struct{}) {
	t.Helper()
	select {
	case <-c:
	case <-time.After(hangLimit):
		t.Fatalf("gave up waiting for %s", what)
	}
}

//nolint:staticcheck // sampling is deprecated, and still in use
func TestReverseWithTheSDK(t *testing.T) {
	for _, kind := range remoteKinds {
		t.Run(kind.name, func(t *testing.T) {
			progressed, started, cancelled := make(chan struct{}), make(chan struct{}), make(chan struct{})
			server := mcp.NewServer(&mcp.Implementation{Name: "files", Version: "1"}, nil)
			addRemoteTool(server, "ask", func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				if answers := r.Params.InputResponses; len(answers) > 0 {
					return textResult(fmt.Sprint(len(answers), " answers")), nil
				}
				asks := mcp.InputRequestMap{"model": &mcp.CreateMessageParams{MaxTokens: 9, Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "Hi"}}}}}
				if kind.revision >= "2025-06-18" {
					asks["user"] = &mcp.ElicitParams{Message: "Go on?", RequestedSchema: &jsonschema.Schema{Type: "object"}}
				}
				return &mcp.CallToolResult{InputRequests: asks}, nil
			})
			addRemoteTool(server, "work", func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				err := r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1})
				select {
				case <-progressed: // a proxy that buffers never gets here
				case <-ctx.Done():
				}
				return textResult("done"), err
			})
			addRemoteTool(server, "wait", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				close(started)
				select {
				case <-ctx.Done():
					close(cancelled)
				case <-t.Context().Done():
				}
				return nil, context.Canceled
			})
			f, session := kind.connect(t, server, &mcp.ClientOptions{
				CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
					return &mcp.CreateMessageResult{Model: "m", Role: "assistant", Content: &mcp.TextContent{Text: "Hello"}}, nil
				},
				ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					return &mcp.ElicitResult{Action: "accept"}, nil
				},
				ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { close(progressed) },
			})
			call := func(params *mcp.CallToolParams) string {
				t.Helper()
				result, err := session.CallTool(t.Context(), params)
				must(t, err)
				text, _ := result.Content[0].(*mcp.TextContent)
				return text.Text
			}
			want := "1 answers"
			if kind.revision >= "2025-06-18" {
				want = "2 answers"
			}
			same(t, "sampling and elicitation", call(&mcp.CallToolParams{Name: "ask"}), want)
			same(t, "progress", call(&mcp.CallToolParams{Name: "work", Meta: mcp.Meta{"progressToken": "p"}}), "done")

			ctx, cancel := context.WithCancel(t.Context())
			go func() { <-started; cancel() }()
			_, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "wait"})
			same(t, "the call is given up", err != nil, true)
			awaitSignal(t, "the cancellation", cancelled)
			session.Close()
			f.stop()
			same(t, "the calls", fmt.Sprint(f.statuses()), "[ask:ok work:ok wait:cancelled]")
			same(t, "the findings", fmt.Sprint(f.findings()), "[]")
		})
	}
}

func TestReverseWithTheSDKUnderRules(t *testing.T) {
	for _, kind := range remoteKinds {
		t.Run(kind.name, func(t *testing.T) {
			server, changed := mcp.NewServer(&mcp.Implementation{Name: "files", Version: "1"}, nil), make(chan struct{}, 8)
			for _, name := range []string{"ls", "mv", "rm"} {
				addRemoteTool(server, name, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
					same(t, "the blocked tool ran", name == "rm", false)
					return textResult("done"), nil
				})
			}
			f, session := kind.connect(t, server, &mcp.ClientOptions{
				ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
			})
			tools := func() string {
				var names []string
				for tool, err := range session.Tools(t.Context(), nil) {
					must(t, err)
					names = append(names, tool.Name)
				}
				return strings.Join(names, " ")
			}
			same(t, "the tools", tools(), "ls mv rm")
			waitFor(t, "the subscription", func() bool {
				paths := f.Traces()
				if len(paths) == 0 {
					return false
				}
				text, _ := os.ReadFile(paths[0])
				return kind.name != "modern" || strings.Contains(string(text), "subscriptions/acknowledged")
			})
			for _, step := range [][2]string{{"hide", "ls rm"}, {"unhide", "ls mv rm"}} {
				sightglass(t, f.Home, step[0], "files", "mv")
				awaitSignal(t, "a notification after "+step[0], changed)
				same(t, "the tools after "+step[0], tools(), step[1])
			}
			sightglass(t, f.Home, "block", "files", "rm")
			for _, name := range []string{"rm", "ls"} {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name})
				must(t, err)
				same(t, name+" is refused", result.IsError, name == "rm")
			}
			session.Close()
			f.stop()
			same(t, "the calls", fmt.Sprint(f.statuses()), "[rm:blocked ls:ok]")
			same(t, "the findings", fmt.Sprint(f.findings()), "[]")
		})
	}
}
