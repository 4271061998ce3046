package mock

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// A question is a client's message without what differs each time that it is sent.
type question struct {
	topic
	params map[string]any
}

// A topic is what two questions must share for one to be compared with the other.
type topic struct {
	method string
	modern bool
}

func newQuestion(m jsonrpc.Message, modern bool) question {
	q := question{topic: topic{strings.Clone(m.Method), modern}}
	decoder := json.NewDecoder(strings.NewReader(m.Params.Raw))
	decoder.UseNumber()
	var params any
	_ = decoder.Decode(&params) // absent params are empty ones
	if q.params, _ = params.(map[string]any); q.params == nil && params != nil {
		q.params = map[string]any{"": params}
	}
	maps.DeleteFunc(q.params, func(name string, value any) bool {
		object, is := value.(map[string]any)
		return name == "_meta" || value == nil || name == "arguments" && is && len(object) == 0 || m.Method == mcp.Initialize
	})
	if _, has := q.params["task"]; has { // that one is wanted matters, and not for how long
		q.params["task"] = map[string]any{}
	}
	return q
}

// A leaf is a value that has no parts, or one whose parts do not matter.
type leaf struct {
	path  string
	value any
}

// leaves returns the question's values in a fixed order, however its keys were ordered. It does not look inside holes.
func (q question) leaves(holes []string) (all []leaf) {
	var walk func(path string, v any, depth int)
	walk = func(path string, v any, depth int) {
		before := len(all)
		if depth <= redact.MaxDepth && !slices.Contains(holes, path) { // nothing deeper is ever recorded
			switch v := v.(type) {
			case map[string]any:
				for _, name := range slices.Sorted(maps.Keys(v)) {
					walk(path+strconv.Quote(name), v[name], depth+1)
				}
			case []any:
				for i, item := range v {
					walk(path+"["+strconv.Itoa(i)+"]", item, depth+1)
				}
			}
		}
		if len(all) == before {
			all = append(all, leaf{path, v})
		}
	}
	walk("", q.params, 0)
	return all
}

// text is equal for two values that mean the same.
func (l leaf) text() string {
	switch v := l.value.(type) {
	case string:
		return `"` + v
	case json.Number:
		return jsonrpc.CanonicalNumber(string(v))
	case bool:
		return strconv.FormatBool(v)
	case map[string]any:
		return "{}"
	case []any:
		return "[]"
	}
	return "null"
}

// A sum is equal for questions that differ only in their holes.
type sum [2]uint64

func (x *index) sum(q question, holes []string) sum {
	var text strings.Builder
	text.WriteString(q.method + "\n" + strconv.FormatBool(q.modern))
	for _, l := range q.leaves(holes) {
		value := "*"
		if !slices.Contains(holes, l.path) {
			value = l.text()
		}
		text.WriteString("\n" + l.path + " " + strconv.Itoa(len(value)) + " " + value)
	}
	return sum{maphash.String(x.seeds[0], text.String()), maphash.String(x.seeds[1], text.String())}
}
