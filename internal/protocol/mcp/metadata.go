package mcp

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
)

// maxErrorText is how much of a failed tool's text counts as metadata.
const maxErrorText = 1024

// Metadata returns a message or batch without arguments and results. What is
// left is enough to pair and judge calls: names, ids, versions, capabilities,
// error text and tool definitions. dropped reports whether anything was left out.
func Metadata(raw string) (kept string, dropped bool) {
	var f filter
	value := gjson.Parse(raw)
	if value.IsArray() {
		f.array(value, f.message)
	} else {
		f.message(value)
	}
	return string(f.out), f.dropped
}

type filter struct {
	out     []byte
	dropped bool
}

// A keeper writes what is kept of a value. A nil keeper drops the member.
type keeper func(gjson.Result)

func (f *filter) whole(v gjson.Result) { f.out = append(f.out, v.Raw...) }

func (f *filter) object(v gjson.Result, choose func(key string, v gjson.Result) keeper) {
	if !v.IsObject() {
		f.out, f.dropped = append(f.out, "null"...), f.dropped || v.Type != gjson.Null
		return
	}
	f.out = append(f.out, '{')
	start := len(f.out)
	for key, member := range v.All() {
		keep := choose(key.Str, member)
		if keep == nil {
			f.dropped = true
			continue
		}
		if len(f.out) > start {
			f.out = append(f.out, ',')
		}
		f.out = append(append(f.out, key.Raw...), ':')
		keep(member)
	}
	f.out = append(f.out, '}')
}

func (f *filter) array(v gjson.Result, keep keeper) {
	f.out = append(f.out, '[')
	start := len(f.out)
	for element := range v.Values() {
		if len(f.out) > start {
			f.out = append(f.out, ',')
		}
		keep(element)
	}
	f.out = append(f.out, ']')
}

// only keeps the named members of an object.
func (f *filter) only(names ...string) keeper {
	return func(v gjson.Result) {
		f.object(v, func(key string, _ gjson.Result) keeper {
			if slices.Contains(names, key) {
				return f.whole
			}
			return nil
		})
	}
}

// each applies keep to every member of an object whose keys are ids.
func (f *filter) each(keep keeper) keeper {
	return func(v gjson.Result) { f.object(v, func(string, gjson.Result) keeper { return keep }) }
}

func (f *filter) message(v gjson.Result) {
	f.object(v, func(key string, _ gjson.Result) keeper {
		switch key {
		case "jsonrpc", "id", "method":
			return f.whole
		case "params", "result":
			return f.body
		case "error":
			return f.failure
		}
		return nil
	})
}

func (f *filter) failure(v gjson.Result) {
	if v.Type == gjson.String {
		f.text(v)
		return
	}
	f.object(v, func(key string, member gjson.Result) keeper {
		switch {
		case key == "code":
			return f.whole
		case key == "message":
			return f.text
		case key == "data" && member.Get("supported").Exists():
			return f.only("supported", "requested")
		}
		return nil
	})
}

// body keeps the members of params or a result that the protocol itself defines.
func (f *filter) body(v gjson.Result) {
	failed := v.Get("isError").Bool()
	f.object(v, func(key string, member gjson.Result) keeper {
		switch key {
		case "name", "uri", "cursor", "nextCursor", "level", "mode", "reason",
			"protocolVersion", "supportedVersions", "capabilities", "clientInfo", "serverInfo", "instructions",
			"requestId", "progressToken", "progress", "total", "notifications",
			"isError", "resultType", "ttlMs", "cacheScope", "requestState", "taskId", "status", "tools":
			return f.whole
		case "task":
			return f.only("taskId", "status", "ttl")
		case "_meta":
			return f.meta
		case "ref":
			return f.only("type", "name", "uri")
		case "inputRequests":
			return f.each(f.only("method"))
		case "inputResponses":
			return f.each(f.only())
		case "statusMessage":
			if v.Get("status").Str == "failed" {
				return f.text
			}
		case "result": // a task's outcome
			return f.body
		case "error":
			return f.failure
		case "content":
			if failed && member.IsArray() {
				return func(v gjson.Result) { f.array(v, f.errorBlock) }
			}
		}
		return nil
	})
}

func (f *filter) meta(v gjson.Result) {
	f.object(v, func(key string, _ gjson.Result) keeper {
		if key == "progressToken" || strings.HasPrefix(key, MetaPrefix) {
			return f.whole
		}
		return nil
	})
}

func (f *filter) errorBlock(v gjson.Result) {
	f.object(v, func(key string, _ gjson.Result) keeper {
		if key == "type" || key == "text" {
			return f.text
		}
		return nil
	})
}

func (f *filter) text(v gjson.Result) {
	if len(v.Raw) <= maxErrorText {
		f.whole(v)
		return
	}
	f.out, f.dropped = gjson.AppendJSONString(f.out, jsonrpc.Clip(v.String(), maxErrorText)), true
}
