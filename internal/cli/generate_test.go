package cli

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/testkit/product"
)

func TestGenerateFromARemoteServerOfEitherEra(t *testing.T) {
	type order struct {
		Item  string `json:"item"`
		Count int    `json:"count"`
	}
	for protocol, stateless := range map[string]bool{"2025-11-25": false, "2026-07-28": true} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, &mcp.ServerOptions{PageSize: 1})
			for _, name := range []string{"buy", "quote", "sell"} {
				mcp.AddTool(server, &mcp.Tool{Name: name}, func(_ context.Context, _ *mcp.CallToolRequest, o order) (*mcp.CallToolResult, order, error) {
					return nil, o, nil
				})
			}
			server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
				return func(ctx context.Context, method string, r mcp.Request) (mcp.Result, error) {
					if stateless && method == "initialize" {
						return nil, errors.New("this server speaks only " + protocol)
					}
					return next(ctx, method, r)
				}
			})
			remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: stateless}))
			defer remote.Close()
			h := product.NewHome(t)
			if out, err := h.Command("generate", "--yes", "--url", remote.URL).CombinedOutput(); err != nil || strings.Count(string(out), "answered") != 3 {
				t.Fatalf("generate: %v\n%s", err, out)
			}
			if text, _ := os.ReadFile(h.Path("snapshots/shop.yaml")); !strings.Contains(string(text), protocol) {
				t.Errorf("the snapshot is not of %s:\n%s", protocol, text)
			}
			if out, err := h.Command("verify", "snapshots", "--url", remote.URL).CombinedOutput(); err != nil {
				t.Errorf("verify: %v\n%s", err, out)
			}
		})
	}
}
