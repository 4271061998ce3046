package bridge

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// mirrors holds, by tool, what the server's listings have marked with x-mcp-header.
type mirrors struct{ byTool sync.Map }

func (ms *mirrors) learn(listing gjson.Result) {
	for tool := range listing.Get("tools").Values() {
		ms.byTool.Store(strings.Clone(tool.Get("name").Str), mcp.Mirrors(tool.Get("inputSchema")))
	}
}

// describe sets the headers by which a message of 2026-07-28 repeats its body.
func (ms *mirrors) describe(h http.Header, m jsonrpc.Message) {
	h.Set(mcp.HeaderMethod, headerValue(m.Method))
	name := ""
	switch {
	case mcp.IsWork(m.Method):
		name = cmp.Or(m.Params.Get("name").Str, m.Params.Get("uri").Str)
	case mcp.IsAboutTask(m.Method):
		name = m.Params.Get("taskId").Str
	}
	if name != "" {
		h.Set(mcp.HeaderName, headerValue(name))
	}
	stored, _ := ms.byTool.Load(name)
	marked, _ := stored.([]mcp.Mirror)
	if m.Method != mcp.CallTool {
		return
	}
	for _, mirror := range marked {
		switch value := m.Params.Get("arguments." + mirror.Path); value.Type {
		case gjson.Number:
			h.Set(mcp.HeaderParamPrefix+mirror.Name, strconv.FormatFloat(value.Num, 'f', -1, 64))
		case gjson.String, gjson.True, gjson.False:
			h.Set(mcp.HeaderParamPrefix+mirror.Name, headerValue(value.String()))
		case gjson.Null, gjson.JSON:
		}
	}
}

// headerValue encodes a value that a header cannot carry as it is.
func headerValue(s string) string {
	const start, end = "=?base64?", "?="
	unsafe := strings.ContainsFunc(s, func(c rune) bool { return c < ' ' || c > '~' })
	if unsafe || strings.TrimSpace(s) != s || strings.HasPrefix(s, start) && strings.HasSuffix(s, end) {
		return start + base64.StdEncoding.EncodeToString([]byte(s)) + end
	}
	return s
}
