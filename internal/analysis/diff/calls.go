package diff

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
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
	Row       int            `json:"row"` // the call's position in the session, from 0
	Status    session.Status `json:"status"`
	Arguments string         `json:"arguments"` // the start of the arguments, for a person to read
	Took      float64        `json:"durationMs"`
}

// Len returns the number of rows.
func (c *Comparison) Len() int { return len(c.pairs) }

// KindAt returns what became of a row's call, without reading it.
func (c *Comparison) KindAt(row int) Kind { return c.pairs[row].kind }

// Hides reports whether some field of a row's call was ignored, and whether some was not compared.
func (c *Comparison) Hides(row int) (ignored, notCompared bool) {
	return c.pairs[row].ignored, c.pairs[row].notCompared
}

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
		d.Changes = c.comparePair(row, nil, c.before, c.after)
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

// comparer returns one for values that the two sessions had at these times.
func (c *Comparison) comparer(row int, before, after Clock, met *[]idPair) *comparer {
	w := &comparer{Rules: c.rules, written: c.before.isSnapshot() || c.after.isSnapshot(), around: [2]time.Time{before.Asked, after.Asked}}
	if !w.written {
		w.evidence = &evidence{before, after, int32(row), &c.evidence, met}
	}
	return w
}

// comparePair only counts if it is given a list for the ids that it meets.
func (c *Comparison) comparePair(row int, met *[]idPair, before, after source) Changes {
	p := c.pairs[row]
	a, b := &c.before.calls[p.a], &c.after.calls[p.b]
	w := c.comparer(row, c.before.clock(a), c.after.clock(b), met)
	w.counting, w.Call = met != nil, a.name
	whole := a.whole && b.whole
	if p.moved && w.Mode != Structural {
		w.mark(path{{name: "order"}}, text("call "+strconv.Itoa(int(p.a)+1)), text("call "+strconv.Itoa(int(p.b)+1)))
	}
	if a.rawArguments != b.rawArguments || !whole {
		requestA, requestB := c.readBoth(a.asked, b.asked, before, after)
		if at := root("arguments"); w.kept(at, requestA.payload, requestB.payload) {
			w.compare(at, argumentsOf(requestA.Message), argumentsOf(requestB.Message))
		}
	}
	switch {
	case c.before.mayLack(a) || c.after.mayLack(b):
		w.note(listNotCompared, path{{name: "result"}}, gjson.Result{}, gjson.Result{}, "not in the recording")
	case a.status != b.status:
		w.statuses(a.status, b.status, c.before.errorOf(a), c.after.errorOf(b))
	case a.rawOutcome != b.rawOutcome || !whole:
		answerA, answerB := c.readBoth(a.outcome, b.outcome, before, after)
		if w.kept(path{{name: "result"}}, answerA.payload, answerB.payload) {
			w.outcomes(answerA.Message, answerB.Message)
		}
	}
	return w.Changes
}

// statusPattern ignores a call's status. A bare "status" is a common field, and
// ignoring that must not hide that a call now fails.
const statusPattern = "call.status"

func (c *comparer) statuses(a, b session.Status, errorA, errorB gjson.Result) {
	own := c.scoped(statusPattern)
	if at := slices.IndexFunc(c.Ignore, func(p Pattern) bool { return p.text == statusPattern || p.text == own }); at >= 0 {
		c.note(listIgnored, root("status"), text(string(a)), text(string(b)), "matches "+c.Ignore[at].text)
		return
	}
	if change := c.note(listChanged, root("status"), text(string(a)), text(string(b)), ""); change != nil {
		change.Pattern = own
	}
	// A result and an error have nothing in common, so only the error is shown.
	if errorA.Exists() || errorB.Exists() {
		c.mark(root("error"), errorA, errorB)
	}
}

// mayLack reports whether a call's answer may be missing only from the recording.
func (s *side) mayLack(c *call) bool {
	return c.status == session.Pending && (s.Live || s.Lost+s.Damaged > 0)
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
func (c *comparer) kept(at path, a, b trace.Payload) bool {
	missing := cmp.Or(a, b)
	if missing != trace.Whole {
		c.note(listNotCompared, at, gjson.Result{}, gjson.Result{}, string(missing))
	}
	return missing == trace.Whole
}
