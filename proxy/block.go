package proxy

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// A blocking is what becomes of a client's line that calls a blocked tool.
type blocking struct {
	rest     []byte // for the server
	withheld string // for the trace
	reply    string // for the client; empty if no call had an id
}

// block reports whether a line calls one of the given tools.
func block(line []byte, tools []string) (b blocking, found bool) {
	text := string(line)
	if !json.Valid(line) || !jsonrpc.IsMessage(text) {
		return blockMalformed(text, tools)
	}
	root := jsonrpc.Root(text)
	messages := root.Messages()
	var withheld, replies []string
	cuts := jsonrpc.Remove(messages, func(m jsonrpc.Node) bool {
		tool, blocked := calledTool(m, tools)
		if blocked {
			withheld, replies = append(withheld, m.Raw), appendRefusal(replies, m, tool)
		}
		return blocked
	})
	if len(cuts) == 0 && strings.Contains(strings.TrimSpace(text), "\r") {
		return blockMalformed(text, tools) // to some servers it is several lines
	} else if len(cuts) == 0 {
		return b, false
	}
	b.withheld, b.reply = strings.Join(withheld, ","), strings.Join(replies, ",")
	if root.IsArray() {
		if b.withheld = "[" + b.withheld + "]"; b.reply != "" {
			b.reply = "[" + b.reply + "]"
		}
	}
	if len(withheld) < len(messages) {
		b.rest = jsonrpc.Without(text, cuts)
	}
	return b, true
}

// blockMalformed withholds the whole of a line that names a blocked tool. A
// lenient server may run it: one that takes NaN, or reads values and not lines.
func blockMalformed(text string, tools []string) (b blocking, found bool) {
	if !namesTool(text, tools) {
		return b, false
	}
	var replies []string
	gjson.ForEachLine(text, func(value gjson.Result) bool {
		for _, m := range (jsonrpc.Node{Result: value}).Messages() {
			if tool, blocked := calledTool(m, tools); blocked {
				replies = appendRefusal(replies, m, tool)
			}
		}
		return true
	})
	return blocking{withheld: strings.TrimRight(text, "\r\n"), reply: strings.Join(replies, "\n")}, true
}

// namesTool reports whether a tool's name is the first string in text, or follows the string "name".
func namesTool(text string, tools []string) bool {
	start, isName := -1, true
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\r':
			start = -1
		case c == '\\' && start >= 0:
			i++
		case c == '"' && start < 0:
			start = i
		case c == '"':
			word := gjson.Parse(text[start : i+1]).Str
			if isName && slices.Contains(tools, word) {
				return true
			}
			start, isName = -1, strings.EqualFold(word, "name")
		}
	}
	return false
}

func calledTool(m jsonrpc.Node, tools []string) (tool string, found bool) {
	if !hasMethod(m, mcp.CallTool) {
		return "", false
	}
	for _, params := range m.Members("params") {
		if tool, found = named(params, tools); found {
			break
		}
	}
	return tool, found
}

func hasMethod(m jsonrpc.Node, method string) bool {
	return slices.ContainsFunc(m.Members("method"), func(v jsonrpc.Node) bool { return v.Str == method })
}

// named returns an object's name, if it is one of those given.
func named(object jsonrpc.Node, names []string) (string, bool) {
	for _, name := range object.Members("name") {
		if name.Type == gjson.String && slices.Contains(names, name.Str) {
			return name.Str, true
		}
	}
	return "", false
}

// appendRefusal adds the answer to a blocked call, unless that is a notification.
func appendRefusal(replies []string, call jsonrpc.Node, tool string) []string {
	ids := call.Members("id")
	if len(ids) == 0 || !gjson.Valid(ids[len(ids)-1].Raw) {
		return replies
	}
	id, text := ids[len(ids)-1].Raw, "The user has blocked the tool "+tool+" in Sightglass, so it was not run. Do not retry; ask the user if you need it."
	resultType := ""
	switch params := call.Get("params"); {
	case params.Get(mcp.VersionPath).Exists():
		resultType = `"complete"`
	case params.Get("task").IsObject(): // the only result that this call may have is a task
		return append(replies, jsonrpc.NewError(id, mcp.CodeInvalidParams, text, ""))
	}
	content := `[{"type":"text","text":` + jsonrpc.Quote(text) + `}]`
	return append(replies, jsonrpc.NewResult(id, jsonrpc.Object("resultType", resultType, "content", content, "isError", "true")))
}
