package timeline

import (
	"slices"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// Tools returns the definitions in the server's last listing, over all its pages.
func (t *Timeline) Tools() []gjson.Result {
	var tools []gjson.Result
	for _, r := range slices.Backward(t.rows) {
		if r.Method != mcp.ListTools || r.Status != session.OK || r.From != trace.Client {
			continue
		}
		parts, outcome := t.parts(r, nil)
		_, request := t.Part(parts[0])
		_, response := t.Part(parts[outcome])
		if tools = append(response.Result.Get("tools").Array(), tools...); request.Params.Get("cursor").Str == "" {
			break
		}
	}
	return tools
}

// Names returns the tools or methods that have been called, unsorted.
func (t *Timeline) Names(of func(Called) string) []string {
	var names []string
	for called := range t.names {
		if name := of(called); name != "" {
			names = append(names, name)
		}
	}
	return names
}
