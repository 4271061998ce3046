package manual

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/generated"
	"sightglass/internal/testkit/product"
)

// TestGeneratedAgentTools describes the tools that `sightglass serve` lists to a real client.
func TestGeneratedAgentTools(t *testing.T) {
	home := product.NewHome(t)
	if output, err := home.Command("settings", "agent_restart", "true").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	transport := &mcp.CommandTransport{Command: home.Command("serve")}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "manual", Version: "1"}, nil).Connect(t.Context(), transport, nil)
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
