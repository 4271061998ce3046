package diff

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/jsonrpc"
	"sightglass/internal/session"
	"sightglass/internal/trace"
)

// A CallDiff is one row of a comparison, in full.
type CallDiff struct {
	Kind   Kind      `json:"status"`
	Method string    `json:"method"`
	Name   string    `json:"name"`
	Before *CallSide `json:"before"` // null for a call that was added
	After  *CallSide `json:"after"`
	Changes
}

// A CallSide is a call as one session had it.
type CallSide struct {
	Row       int            `json:"row"` // session.Call.Index
	Status    session.Status `json:"status"`
	Arguments string         `json:"arguments"` // their start, for a person
	Took      float64        `json:"durationMs"`
}

// Len returns the number of rows.
func (c *Comparison) Len() int { return len(c.pairs) }

// KindAt returns what became of a row's call, without reading it.
func (c *Comparison) KindAt(row int) Kind { return c.pairs[row].kind }

// Hides reports whether some field of a row's call was ignored, or not compared.
func (c *Comparison) Hides(row int) bool { return c.pairs[row].hides }

// Call reads a row from the two files. It is safe for concurrent use.
func (c *Comparison) Call(row int) CallDiff {
	p := c.pairs[row]
	d := CallDiff{Kind: p.kind}
	describe := func(s *side, at int32) *CallSide {
		if at < 0 {
			return nil
		}
		one := &s.calls[at]
		d.Method, d.Name = one.method, one.name
		_, request := s.read(one.asked)
		return &CallSide{int(one.row), one.status, session.PreviewArguments(session.ArgumentsOf(request)), float64(one.took) / float64(time.Millisecond)}
	}
	d.Before, d.After = describe(c.before, p.a), describe(c.after, p.b)
	if p.a >= 0 && p.b >= 0 {
		d.Changes = c.comparePair(p, false)
	}
	d.Changes.Changes, d.Ignored, d.NotCompared = orEmpty(d.Changes.Changes), orEmpty(d.Ignored), orEmpty(d.NotCompared)
	return d
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func text(s string) gjson.Result { return gjson.Parse(strconv.Quote(s)) }

func (c *Comparison) comparePair(p pair, counting bool) Changes {
	a, b := &c.before.calls[p.a], &c.after.calls[p.b]
	w := comparer{Rules: c.rules, counting: counting}
	whole := a.whole && b.whole
	if p.moved && w.Mode != Structural {
		w.mark(path{{name: "order"}}, text("call "+strconv.Itoa(int(p.a)+1)), text("call "+strconv.Itoa(int(p.b)+1)))
	}
	if a.rawArguments != b.rawArguments || !whole {
		recordA, requestA := c.before.read(a.asked)
		recordB, requestB := c.after.read(b.asked)
		if at := (path{{name: "arguments"}}); w.kept(at, recordA, recordB) {
			w.compare(at, argumentsOf(requestA), argumentsOf(requestB))
		}
	}
	lost := a.status == session.Pending && (c.before.Lost > 0 || c.before.Live) || b.status == session.Pending && (c.after.Lost > 0 || c.after.Live)
	switch {
	case lost:
		w.note(listNotCompared, path{{name: "result"}}, gjson.Result{}, gjson.Result{}, "not in the recording")
	case a.status != b.status:
		w.mark(path{{name: "status"}}, text(string(a.status)), text(string(b.status)))
		// A result and an error have nothing in common, so only the error is shown.
		if was, is := c.before.errorOf(a), c.after.errorOf(b); (was.Exists() || is.Exists()) && w.ignoring(path{{name: "status"}}) == "" {
			w.mark(path{{name: "error"}}, was, is)
		}
	case a.rawOutcome != b.rawOutcome || !whole:
		recordA, answerA := c.before.read(a.outcome)
		recordB, answerB := c.after.read(b.outcome)
		if w.kept(path{{name: "result"}}, recordA, recordB) {
			w.outcomes(answerA, answerB)
		}
	}
	return w.Changes
}

// mark notes a change that holds in every mode, unless a pattern ignores it.
func (c *comparer) mark(at path, a, b gjson.Result) {
	if pattern := c.ignoring(at); pattern != "" {
		c.note(listIgnored, at, a, b, "matches "+pattern)
	} else {
		c.note(listChanged, at, a, b, "")
	}
}

func (s *side) errorOf(c *call) gjson.Result {
	if c.status != session.Failed {
		return gjson.Result{}
	}
	_, m := s.read(c.outcome)
	m.Result, m.Error = outcomeOf(m)
	return text(session.ErrorOf(m))
}

// kept reports whether both messages were recorded whole, and notes it if not.
func (c *comparer) kept(at path, a, b trace.Record) bool {
	missing := cmp.Or(a.Payload, b.Payload)
	if missing != trace.Whole {
		c.note(listNotCompared, at, gjson.Result{}, gjson.Result{}, string(missing))
	}
	return missing == trace.Whole
}

func (c *comparer) outcomes(a, b jsonrpc.Message) {
	resultA, errorA := outcomeOf(a)
	resultB, errorB := outcomeOf(b)
	c.compare(path{{name: "error"}}, errorA, errorB)
	at := path{{name: "result"}}
	if !resultA.IsObject() || !resultB.IsObject() || c.ignoring(at) != "" {
		c.compare(at, resultA, resultB)
		return
	}
	inA, inB := c.resultMembers(resultA), c.resultMembers(resultB)
	// Servers repeat structured content as text, and one change must not count twice.
	if c.repeats(resultA) && c.repeats(resultB) {
		isContent := func(m member) bool { return m.name == "content" }
		inA, inB = slices.DeleteFunc(inA, isContent), slices.DeleteFunc(inB, isContent)
		c.alias, c.aliasSteps = at.member("content").element(0).member("text"), 2
	}
	c.members(at, inA, inB)
}

// repeats reports whether a result's only content is its structured content, as text.
func (c *comparer) repeats(result gjson.Result) bool {
	structured := result.Get("structuredContent")
	if !structured.Exists() {
		return false
	}
	content := result.Get("content").Array()
	if len(content) != 1 {
		return false
	}
	inText, isJSON := carried(content[0].Get("text").Str)
	exact := comparer{Rules: Rules{Mode: Strict}}
	return isJSON && (inText.Raw == structured.Raw || exact.digest(nil, inText).hash == exact.digest(nil, structured).hash)
}

// resultMembers leaves out what belongs to the protocol's revision, and not to the answer.
func (c *comparer) resultMembers(result gjson.Result) []member {
	members := membersOf(result)
	for i, m := range members {
		if m.name == "_meta" {
			members[i].value = without(m.value, "io.modelcontextprotocol/serverInfo", "io.modelcontextprotocol/related-task")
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
	var kept []byte
	for name, value := range object.All() {
		if !slices.Contains(names, name.Str) {
			kept = append(kept, ","+name.Raw+":"+value.Raw...)
		}
	}
	return gjson.Parse("{" + string(kept[min(len(kept), 1):]) + "}")
}

// swapConcurrent pairs equal calls that ran at the same time by their outcomes,
// since which of them got which answer is a matter of timing.
func (c *Comparison) swapConcurrent() {
	groups := map[uint64][]int{}
	for row, p := range c.pairs {
		if p.a < 0 || p.b < 0 {
			continue
		}
		if a, b := &c.before.calls[p.a], &c.after.calls[p.b]; (a.concurrent || b.concurrent) && a.rawOutcome != b.rawOutcome && a.identity() == b.identity() {
			groups[a.identity()] = append(groups[a.identity()], row)
		}
	}
	outcome := func(s *side, at int32) uint64 {
		_, m := s.read(s.calls[at].outcome)
		result, failure := outcomeOf(m)
		hasher := comparer{Rules: c.rules}
		return mix(hasher.digest(path{{name: "result"}}, result).hash, hasher.digest(path{{name: "error"}}, failure).hash)
	}
	for _, rows := range groups {
		if len(rows) < 2 {
			continue
		}
		offered, given := map[uint64][]int32{}, map[int32]bool{}
		var calls []int32
		for _, row := range rows {
			b := c.pairs[row].b
			hash := outcome(c.after, b)
			calls, offered[hash] = append(calls, b), append(offered[hash], b)
		}
		rows = slices.DeleteFunc(rows, func(row int) bool {
			hash := outcome(c.before, c.pairs[row].a)
			same := offered[hash]
			if len(same) > 0 {
				c.pairs[row].b, given[same[0]], offered[hash] = same[0], true, same[1:]
			}
			return len(same) > 0
		})
		for i, b := range slices.DeleteFunc(calls, func(b int32) bool { return given[b] }) {
			c.pairs[rows[i]].b = b
		}
	}
}
