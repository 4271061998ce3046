package mcpserver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/generated"
)

// TestGeneratedTools describes the tools as a client is told of them.
func TestGeneratedTools(t *testing.T) {
	near, far := mcp.NewInMemoryTransports()
	go func() { _ = Serve(t.Context(), Options{MayRestart: func() bool { return true }}, far) }() // a failure shows in the listing
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	var page strings.Builder
	for tool, err := range client.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		rows := [][]string{{"Argument", "Meaning"}}
		for name, schema := range gjson.GetBytes(jsonrpc.Encode(tool.InputSchema), "properties").All() {
			rows = append(rows, []string{generated.Code(name.Str), schema.Get("description").Str})
		}
		fmt.Fprintf(&page, "### %s\n\n%s\n\n%s\n", tool.Name, tool.Description, generated.Table(rows))
	}
	generated.Page(t, "agents.md", generated.Blocks{"tools": page.String()})
}
