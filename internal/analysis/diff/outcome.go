package diff

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// outcomeOf returns a response's result or error, or those in a task's last status.
func outcomeOf(m jsonrpc.Message) (result, failure gjson.Result) {
	if result, failure = m.Result, m.Error; m.Kind == jsonrpc.Notification {
		result = m.Params
	}
	if !strings.Contains(result.Raw, `"taskId"`) || result.Get("content").Exists() {
		return result, failure
	}
	task := result
	if inner := result.Get("task"); inner.IsObject() {
		task = inner
	}
	if !task.Get("taskId").Exists() || !task.Get("status").Exists() {
		return result, failure
	}
	if result, failure = task.Get("result"), task.Get("error"); !result.Exists() && !failure.Exists() && task.Get("status").Str == "failed" {
		failure = text(task.Get("statusMessage").Str)
	}
	return result, failure
}

// outcomeHash is equal for two outcomes that are the same but for noise. It is not safe for concurrent use.
func (s *side) outcomeHash(c *call) uint64 {
	if c.plainOutcome != 0 {
		return c.plainOutcome
	}
	_, m := s.read(c.outcome)
	result, failure := outcomeOf(m)
	hasher, at := s.hasher(c), root("result")
	h := mix(xxhash.Sum64String(string(c.status)), hasher.digest(root("error"), failure).hash)
	for _, m := range hasher.resultMembers(nil, result) {
		if below := at.member(m.name); hasher.ignoring(below) == "" {
			h += mix(xxhash.Sum64String(m.name), hasher.digest(below, m.value).hash)
		}
	}
	c.plainOutcome = h
	return h
}

func (c *comparer) outcomes(a, b jsonrpc.Message) {
	resultA, errorA := outcomeOf(a)
	resultB, errorB := outcomeOf(b)
	at := root("result")
	if errorA.Exists() || errorB.Exists() {
		c.compare(root("error"), errorA, errorB)
	} else if resultA.Exists() != resultB.Exists() {
		c.note(listNotCompared, at, gjson.Result{}, gjson.Result{}, "the task's result was never fetched")
		return
	}
	if !resultA.IsObject() || !resultB.IsObject() || c.ignoring(at) != "" {
		c.compare(at, resultA, resultB)
		return
	}
	inA, inB := c.resultMembers(make([]member, 0, 4), resultA), c.resultMembers(make([]member, 0, 4), resultB)
	// Servers repeat structured content as text, and one change must not count twice.
	if repeats(inA) && repeats(inB) {
		isContent := func(m member) bool { return m.name == "content" }
		inA, inB = slices.DeleteFunc(inA, isContent), slices.DeleteFunc(inB, isContent)
		c.repeated = true
	}
	c.members(at, inA, inB)
}

// repeats reports whether a result's only content is its structured content, as text.
func repeats(result []member) bool {
	var structured, content gjson.Result
	for _, m := range result {
		switch m.name {
		case "structuredContent":
			structured = m.value
		case "content":
			content = m.value
		}
	}
	if !structured.Exists() {
		return false
	}
	blocks := content.Array()
	if len(blocks) != 1 || blocks[0].Get("type").Str != "text" || len(membersOf(make([]member, 0, 2), blocks[0])) > 2 {
		return false
	}
	inText, prose, isJSON := carried(blocks[0].Get("text").Str)
	exact := comparer{Rules: Rules{Mode: Strict}}
	return isJSON && prose == "" && (inText.Raw == structured.Raw || exact.digest(nil, inText).hash == exact.digest(nil, structured).hash)
}

// resultMembers is membersOf without what belongs to the protocol's revision, and not to the answer.
func (c *comparer) resultMembers(members []member, result gjson.Result) []member {
	members = membersOf(members, result)
	for i, m := range members {
		if m.name == "_meta" {
			members[i].value = without(m.value, mcp.MetaServerInfo, mcp.MetaRelatedTask)
		}
		if m.name == "_meta" && c.Mode != Strict {
			members[i].value = without(members[i].value, "traceparent", "tracestate", "baggage")
		}
	}
	return slices.DeleteFunc(members, func(m member) bool {
		return m.name == "_meta" && m.value.Raw == "{}" || c.Mode != Strict &&
			(m.name == "resultType" || m.name == "ttlMs" || m.name == "cacheScope" || m.name == "isError" && m.value.Type != gjson.True)
	})
}

// without returns an object less some of its members.
func without(object gjson.Result, names ...string) gjson.Result {
	if !object.IsObject() {
		return object
	}
	return gjson.Parse(jsonrpc.Except(object.Raw, names...))
}
