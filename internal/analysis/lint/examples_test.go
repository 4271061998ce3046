package lint

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/product"
)

// An exampleServer is one of the Go SDK's examples that speak stdio.
type exampleServer struct {
	name     string
	calls    [][2]string // tools and their arguments, in order; any other tool is given a name
	warnings []string    // the rules that are right to warn of it
}

var exampleServers = []exampleServer{
	{name: "hello"},
	{name: "toolschemas", warnings: []string{"tool-name-portability", "tool-no-description"}},
	// Its tools ping and ask the client in ways that 2026-07-28 has dropped.
	{name: "everything", warnings: []string{"tool-name-portability", "tool-no-description", "server-request-forbidden"}},
	{name: "sequentialthinking", calls: [][2]string{
		{"start_thinking", `{"problem":"tea","sessionId":"a"}`},
		{"continue_thinking", `{"sessionId":"a","thought":"boil water"}`},
		{"review_thinking", `{"sessionId":"a"}`},
	}},
	{name: "memory", calls: [][2]string{
		{"create_entities", `{"entities":[{"name":"tea","entityType":"drink","observations":["hot"]}]}`},
		{"create_relations", `{"relations":[{"from":"tea","to":"tea","relationType":"is"}]}`},
		{"add_observations", `{"observations":[{"entityName":"tea","contents":["green"]}]}`},
		{"search_nodes", `{"query":"tea"}`},
		{"open_nodes", `{"names":["tea"]}`},
		{"delete_observations", `{"deletions":[]}`},
		{"delete_relations", `{"relations":[]}`},
		{"delete_entities", `{"entityNames":["tea"]}`},
		{"read_graph", `{}`},
	}},
}

func TestTheGoSDKsExamplesGiveNoError(t *testing.T) {
	programs := product.TempDir(t)
	build := []string{"build", "-o", programs}
	for _, server := range exampleServers {
		build = append(build, "github.com/modelcontextprotocol/go-sdk/examples/server/"+server.name)
	}
	if out, err := exec.Command("go", build...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, server := range exampleServers {
		for _, revision := range []string{mcp.LastLegacy, mcp.FirstModern} {
			t.Run(server.name+"/"+revision, func(t *testing.T) {
				home := product.NewHome(t)
				failed := server.exercise(t, home.Command("run", "--name", server.name, "--", filepath.Join(programs, server.name)), revision)
				c, err := Open(home.Traces()[0], Options{}, session.Observer{})
				if err != nil {
					t.Fatal(err)
				}
				defer c.Close()
				if err := c.ReadAll(); err != nil || c.Protocol != revision {
					t.Fatalf("the protocol is %s, and the error %v", c.Protocol, err)
				}
				report := c.Report()
				for _, f := range report.Findings {
					t.Log(f.Severity, f.Rule, f.Message)
					expected := slices.Contains(server.warnings, f.Rule) || f.Rule == "call-failed" && slices.Contains(failed, f.Tool) ||
						f.Rule == "slow-start" || f.Rule == "slow-call" // true on a busy machine
					if f.Severity == Error || f.Severity == Warning && !expected {
						t.Errorf("%+v", f)
					}
				}
				if !slices.Contains(report.Ran, "tool-arguments-invalid") || !slices.Contains(report.Ran, "content-invalid") {
					t.Errorf("the calls were not judged: %v", report.Skipped)
				}
			})
		}
	}
}

// exercise uses all that the server offers, and returns the tools that the client saw fail.
func (e exampleServer) exercise(t *testing.T, cmd *exec.Cmd, revision string) (failed []string) {
	ctx := t.Context()
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	//nolint:staticcheck // sampling is deprecated, and the examples still use it
	client := sdk.NewClient(&sdk.Implementation{Name: "example-client", Version: "1"}, &sdk.ClientOptions{
		CreateMessageHandler: func(context.Context, *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
			return &sdk.CreateMessageResult{Role: "assistant", Model: "none", Content: &sdk.TextContent{Text: "Hello."}}, nil
		},
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"random": "seven"}}, nil
		},
	})
	s, err := client.Connect(ctx, &sdk.CommandTransport{Command: cmd}, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	must(nil, err)
	defer s.Close()
	calls := slices.Clone(e.calls)
	for tool, err := range s.Tools(ctx, nil) {
		if must(nil, err); !slices.ContainsFunc(calls, func(call [2]string) bool { return call[0] == tool.Name }) {
			calls = append(calls, [2]string{tool.Name, `{"name":"you"}`})
		}
	}
	for _, call := range calls {
		if r, err := s.CallTool(ctx, &sdk.CallToolParams{Name: call[0], Arguments: json.RawMessage(call[1])}); err != nil || r.IsError {
			failed = append(failed, call[0])
		}
	}
	offers := s.InitializeResult().Capabilities
	if offers.Prompts != nil {
		for prompt, err := range s.Prompts(ctx, nil) {
			must(nil, err)
			must(s.GetPrompt(ctx, &sdk.GetPromptParams{Name: prompt.Name}))
		}
	}
	if offers.Resources != nil {
		for resource, err := range s.Resources(ctx, nil) {
			must(nil, err)
			must(s.ReadResource(ctx, &sdk.ReadResourceParams{URI: resource.URI}))
		}
	}
	return failed
}
