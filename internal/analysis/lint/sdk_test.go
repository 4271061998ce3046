package lint

import (
	"context"
	"sync"
	"testing"

	sdkrpc "github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/testkit/tracetest"
)

// A wiretap is a client's transport that adds what passes to a trace.
type wiretap struct {
	sdk.Connection
	inner sdk.Transport
	mu    sync.Mutex
	trace *tracetest.Builder
}

func (w *wiretap) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	w.Connection, err = w.inner.Connect(ctx)
	return w, err
}

func (w *wiretap) note(add func(string) *tracetest.Builder, m sdkrpc.Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	data, _ := sdkrpc.EncodeMessage(m)
	add(string(data))
}

func (w *wiretap) Read(ctx context.Context) (sdkrpc.Message, error) {
	m, err := w.Connection.Read(ctx)
	if err == nil {
		w.note(w.trace.Server, m)
	}
	return m, err
}

func (w *wiretap) Write(ctx context.Context, m sdkrpc.Message) error {
	w.note(w.trace.Client, m)
	return w.Connection.Write(ctx, m)
}

func TestTheOfficialSDKIsFoundHealthy(t *testing.T) {
	for _, revision := range []string{mcp.Rev20241105, mcp.Rev20250618, mcp.LastLegacy, mcp.FirstModern} {
		t.Run(revision, func(t *testing.T) {
			ctx := t.Context()
			must := func(_ any, err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			type query struct {
				Text string `json:"text"`
			}
			search := func(ctx context.Context, r *sdk.CallToolRequest, q query) (*sdk.CallToolResult, query, error) {
				for n := range 2 {
					_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: float64(n)})
				}
				return nil, q, nil
			}
			server := sdk.NewServer(&sdk.Implementation{Name: "notes", Version: "1"}, &sdk.ServerOptions{PageSize: 1})
			sdk.AddTool(server, &sdk.Tool{Name: "search", Description: "Searches."}, search)
			sdk.AddTool(server, &sdk.Tool{Name: "find", Description: "Finds."}, search)
			near, far := sdk.NewInMemoryTransports()
			must(server.Connect(ctx, far, nil))

			tap := &wiretap{inner: near, trace: tracetest.New("notes")}
			changed := make(chan struct{}, 8)
			client, err := sdk.NewClient(&sdk.Implementation{Name: "probe", Version: "1"}, &sdk.ClientOptions{
				ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changed <- struct{}{} },
			}).Connect(ctx, tap, &sdk.ClientSessionOptions{ProtocolVersion: revision})
			must(client, err)
			for tool, err := range client.Tools(ctx, nil) {
				must(tool, err)
				params := &sdk.CallToolParams{Name: tool.Name, Arguments: query{"invoice"}}
				params.SetProgressToken("p")
				must(client.CallTool(ctx, params))
			}
			server.RemoveTools("find")
			<-changed
			must(nil, client.Close())

			tap.mu.Lock()
			defer tap.mu.Unlock()
			report := fixture{trace: tap.trace.EndWith(stdinClosed())}.report(t)
			if report.Count(Error)+report.Count(Warning) > 0 {
				t.Errorf("the findings are %+v", report.Findings)
			}
			for _, skip := range report.Skipped {
				if skip.Rule == "progress-invalid" || skip.Rule == "pagination-loop" || skip.Rule == "subscription-violation" && mcp.IsModern(revision) {
					t.Errorf("%+v", skip)
				}
			}
		})
	}
}
