package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// A tool answers with one JSON text. Structured content would repeat it, at twice the tokens.
// Its input schema is derived from In.
type tool[In any] struct {
	name, title, description string
	acts                     bool // it changes something, and may take long
	run                      func(*server, context.Context, In) (any, error)
}

// An anyTool is a tool, whatever its input.
type anyTool interface {
	definition() definition
	call(ctx context.Context, s *server, arguments string) (text string, failed bool)
}

// A definition is a tool as tools/list shows it.
type definition struct {
	Name        string             `json:"name"`
	Title       string             `json:"title"`
	Description string             `json:"description"`
	Input       *jsonschema.Schema `json:"inputSchema"`
	Annotations map[string]bool    `json:"annotations"`
}

func (t tool[In]) definition() definition {
	input, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // In is not a plain struct
	}
	hints := map[string]bool{"readOnlyHint": !t.acts, "idempotentHint": !t.acts, "destructiveHint": t.acts, "openWorldHint": false}
	return definition{t.name, t.title, t.description, input, hints}
}

func (t tool[In]) call(ctx context.Context, s *server, arguments string) (text string, failed bool) {
	var in In
	if err := decode(arguments, t.definition().Input, &in); err != nil {
		return clip(fmt.Sprintf("the arguments do not fit the schema of %s: %v", t.name, err), maxText), true
	}
	if !t.acts {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	if ctx.Err() != nil {
		return "the call was cancelled", true
	}
	reply, err := t.run(s, ctx, in)
	if err != nil {
		return clip(err.Error(), maxText), true
	}
	outcome, has := reply.(interface{ failed() bool })
	// A recording may be older than today's rules.
	return redact.ForDisplay(nil).String(string(jsonrpc.Encode(reply))), has && outcome.failed()
}

// decode goes by way of a map, so that 2.0 is a whole number here as it is to the schema.
func decode(arguments string, schema *jsonschema.Schema, into any) error {
	var given map[string]any
	if err := json.Unmarshal([]byte(cmp.Or(arguments, "null")), &given); err != nil {
		return err
	}
	if given == nil {
		given = map[string]any{}
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(given)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(jsonrpc.Encode(given), into)
}
