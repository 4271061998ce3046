package mock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

const (
	// mostCompared is how many recorded requests are read to find the nearest.
	mostCompared = 20_000
	// mostShown is how much of a request a sentence quotes.
	mostShown = 600
)

// miss returns the error for a request that was never recorded.
func (r *Recording) miss(q question) *fault {
	sentence := "The recording of " + r.Name + " has no " + q.String() + "."
	nearest, found := r.nearest(q)
	if !found {
		var methods []string
		for t := range r.index.topics {
			if t.modern == q.modern && !strings.HasPrefix(t.method, "notifications/") {
				methods = append(methods, t.method)
			}
		}
		slices.Sort(methods)
		f := &fault{Code: mcp.CodeMethodNotFound, Message: sentence + " It has only " + phrase.List(methods) + "."}
		if mcp.IsWork(q.method) {
			f.Code = mcp.CodeInvalidParams
		}
		return f
	}
	return &fault{
		Code: mcp.CodeInvalidParams, Message: sentence + " The nearest recorded call is " + nearest.String() + ".",
		Data: map[string]any{"nearest": map[string]any{"method": nearest.method, "params": nearest.params}},
	}
}

// nearest prefers the likest name, and among its calls the likest arguments.
func (r *Recording) nearest(q question) (best question, found bool) {
	candidates := slices.Clone(r.index.topics[q.topic])
	name, byName := pairsIn(q.name()), map[string]float64{q.name(): 2}
	for _, s := range candidates {
		if _, known := byName[s.name]; !known {
			byName[s.name] = likeness(name, pairsIn(s.name))
		}
	}
	slices.SortStableFunc(candidates, func(a, b *series) int { return cmp.Compare(byName[b.name], byName[a.name]) })
	wanted, highest := pairsIn(q.json()), -1.0
	for _, s := range candidates[:min(len(candidates), mostCompared)] {
		if byName[s.name] < byName[candidates[0].name] {
			break
		}
		other := newQuestion(r.read(s.exchanges[0].request), q.modern)
		if score := likeness(wanted, pairsIn(other.json())); score > highest {
			best, highest, found = other, score, true
		}
	}
	return best, found
}

// pairsIn counts each two bytes that stand together in a text.
func pairsIn(text string) map[string]int {
	pairs := map[string]int{}
	for i := 2; i <= len(text); i++ {
		pairs[text[i-2:i]]++
	}
	return pairs
}

// likeness is the Dice coefficient: 1 for the same pairs, and 0 for none in common.
func likeness(a, b map[string]int) float64 {
	shared, all := 0, 0
	for pair, n := range a {
		shared, all = shared+min(n, b[pair]), all+n
	}
	for _, n := range b {
		all += n
	}
	return 2 * float64(shared) / float64(max(all, 1))
}

func (q question) json() string { return encode(q.params) }

// String shows the question as a person would write the call.
func (q question) String() string {
	words, params := []string{q.method}, gjson.Parse(q.json())
	switch arguments := params.Get("arguments"); {
	case q.name() != "" && len(q.params) == 2 && arguments.Exists():
		words = append(words, q.name(), arguments.Raw)
	case q.name() != "" && len(q.params) == 1:
		words = append(words, q.name())
	case len(q.params) > 0:
		words = append(words, params.Raw)
	}
	return jsonrpc.Clip(strings.Join(words, " "), mostShown)
}

func encode(v any) string { return string(jsonrpc.Encode(v)) }
