package lint

import (
	"context"
	"sync"
	"testing"

	sdkrpc "github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/tracetest"
)

// A wiretap is a client's transport that adds what passes to a trace.
type wiretap struct {
	mcp.Connection
	inner mcp.Transport
	mu    sync.Mutex
	trace *tracetest.Builder
}

func (w *wiretap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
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
	for _, revision := range []string{session.Rev20241105, session.Rev20250618, session.LastLegacy, session.FirstModern} {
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
			search := func(ctx context.Context, r *mcp.CallToolRequest, q query) (*mcp.CallToolResult, query, error) {
				for n := range 2 {
					_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: float64(n)})
				}
				return nil, q, nil
			}
			server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, &mcp.ServerOptions{PageSize: 1})
			mcp.AddTool(server, &mcp.Tool{Name: "search", Description: "Searches."}, search)
			mcp.AddTool(server, &mcp.Tool{Name: "find", Description: "Finds."}, search)
			near, far := mcp.NewInMemoryTransports()
			must(server.Connect(ctx, far, nil))

			tap := &wiretap{inner: near, trace: tracetest.New("notes")}
			changed := make(chan struct{}, 8)
			client, err := mcp.NewClient(&mcp.Implementation{Name: "probe", Version: "1"}, &mcp.ClientOptions{
				ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
			}).Connect(ctx, tap, &mcp.ClientSessionOptions{ProtocolVersion: revision})
			must(client, err)
			for tool, err := range client.Tools(ctx, nil) {
				must(tool, err)
				params := &mcp.CallToolParams{Name: tool.Name, Arguments: query{"invoice"}}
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
				if skip.Rule == "progress-invalid" || skip.Rule == "pagination-loop" || skip.Rule == "subscription-violation" && modern(revision) {
					t.Errorf("%+v", skip)
				}
			}
		})
	}
}
