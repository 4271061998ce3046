package replay

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/mcpclient"
	"sightglass/internal/redact"
)

// responses answers the questions whose keys are not among those given.
func (c *call) responses(questions gjson.Result, given map[string]bool) string {
	all := "{}"
	for name, question := range questions.All() {
		if key := name.Str; questions.IsObject() && !given[key] {
			result, _ := c.answer(question.Get("method").Str, question.Get("params").Raw)
			all, given[key] = jsonrpc.With(all, key, cmp.Or(result, "{}")), true
		}
	}
	return all
}

// answer replies as the client did to the same question. It declines any other,
// since a yes to one question is no yes to the next.
func (p *Player) answer(method, params string) (result, failure string) {
	if found := p.asked(method, jsonrpc.Except(params, "_meta", "elicitationId")); found >= 0 {
		a := p.script.asks[found]
		if result, err := p.fill(nil, p.handles.remap(a.Result)); err == nil {
			return result, a.Error
		}
	}
	if method == mcp.ListRoots {
		return `{"roots":[]}`, ""
	}
	p.note(fmt.Sprintf("The server's %s request was declined, because the recording has no answer to it.", jsonrpc.Clip(method, 80)))
	if method == mcp.Elicit {
		return `{"action":"decline"}`, ""
	}
	return "", mcpclient.NotFound()
}

// asked returns the index of the first such question that is yet to be answered, or else of the last, or -1.
func (p *Player) asked(method, params string) int {
	homeless, _, _ := redact.New(redact.Rules{Home: p.script.home()}).JSON([]byte(params))
	p.handles.mu.Lock()
	defer p.handles.mu.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	rules := diff.Rules{Mode: diff.Semantic, Handles: p.handles.used}
	live := diff.LiveClock(p.began, time.Now())
	matches := func(i int) bool {
		a := p.script.asks[i]
		same := func(params string) bool {
			return rules.SameButNoise("params", jsonrpc.Except(a.Params, "elicitationId"), params, p.script.Clock(a.during), live)
		}
		return a.Method == method && (same(params) || same(string(homeless)))
	}
	for i := range p.script.asks {
		if !p.answered[i] && matches(i) {
			p.answered[i] = true
			return i
		}
	}
	for i := range slices.Backward(p.script.asks) {
		if p.answered[i] && matches(i) {
			return i
		}
	}
	return -1
}
