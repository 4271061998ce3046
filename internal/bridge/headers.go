package bridge

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/jsonrpc"
)

// A mirror is an argument that a header repeats.
type mirror struct{ path, header string }

// mirrors holds, by tool, what the server's listings have marked with x-mcp-header.
type mirrors struct{ byTool sync.Map }

func (ms *mirrors) learn(listing gjson.Result) {
	for tool := range listing.Get("tools").Values() {
		ms.byTool.Store(strings.Clone(tool.Get("name").Str), mirrorsIn(tool.Get("inputSchema"), "", 0))
	}
}

func mirrorsIn(schema gjson.Result, prefix string, depth int) (found []mirror) {
	const deepest = 16
	if depth == deepest || !strings.Contains(schema.Raw, "x-mcp-header") {
		return nil
	}
	for name, property := range schema.Get("properties").All() {
		path := prefix + gjson.Escape(name.Str)
		if header := property.Get("x-mcp-header").Str; header != "" && !strings.ContainsFunc(header, notInToken) {
			found = append(found, mirror{strings.Clone(path), "Mcp-Param-" + header})
		}
		found = append(found, mirrorsIn(property, path+".", depth+1)...)
	}
	return found
}

func notInToken(c rune) bool {
	return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
}

// describe sets the headers by which a message of 2026-07-28 repeats its body.
func (ms *mirrors) describe(h http.Header, m jsonrpc.Message) {
	h.Set("Mcp-Method", headerValue(m.Method))
	name := ""
	switch {
	case m.Method == "tools/call", m.Method == "prompts/get", m.Method == "resources/read":
		name = cmp.Or(m.Params.Get("name").Str, m.Params.Get("uri").Str)
	case strings.HasPrefix(m.Method, "tasks/"):
		name = m.Params.Get("taskId").Str
	}
	if name != "" {
		h.Set("Mcp-Name", headerValue(name))
	}
	stored, _ := ms.byTool.Load(name)
	marked, _ := stored.([]mirror)
	if m.Method != "tools/call" {
		return
	}
	for _, mirror := range marked {
		switch value := m.Params.Get("arguments." + mirror.path); value.Type {
		case gjson.Number:
			h.Set(mirror.header, strconv.FormatFloat(value.Num, 'f', -1, 64))
		case gjson.String, gjson.True, gjson.False:
			h.Set(mirror.header, headerValue(value.String()))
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
