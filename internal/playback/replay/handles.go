package replay

import (
	"cmp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// A handle is a value that a server makes up and a client sends back: an id, a
// cursor, a task. Handles learns what each recorded one has become, by reading a
// recorded result beside the live one. A name that someone chose is never a
// handle, so that deleting a.txt cannot become deleting b.txt.
type handles struct {
	samples map[string]snapshot.Placeholder
	sent    map[string]bool // see SentIDs

	mu sync.Mutex
	// sure holds those that are known by their looks, wherever they are. Counted holds
	// those such as 17, known only under a key that names an id: by that key, and by "".
	sure    map[string]gjson.Result
	counted map[[2]string]gjson.Result
	secrets map[string]string // by variable
	issues  map[string]int    // how often each of those has been issued
	used    map[string]string // from live to recorded
}

func newHandles(s *Script) *handles {
	return &handles{
		samples: s.samples, sent: s.SentIDs(),
		sure: map[string]gjson.Result{}, counted: map[[2]string]gjson.Result{}, secrets: map[string]string{}, used: map[string]string{},
		issues: map[string]int{},
	}
}

// learn takes the clock of each result.
func (h *handles) learn(recorded, live string, clocks [2]diff.Clock) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if recorded != "" && live != "" {
		l := lesson{h, clocks, sync.OnceValue(func() map[string]bool { return piecesOf(live) })}
		l.values("", gjson.Parse(recorded), gjson.Parse(live), 0)
	}
}

func piecesOf(json string) map[string]bool {
	all := map[string]bool{}
	diff.Rules{}.Rewrite(json, func(leaf diff.Leaf) string {
		all[leaf.String()] = true
		diff.ReplacePieces(leaf.Key, leaf.Str, func(piece, _ string) string { all[piece] = true; return "" })
		return leaf.Raw
	}, "result")
	return all
}

// A lesson reads one pair of results.
type lesson struct {
	*handles
	clocks [2]diff.Clock
	inLive func() map[string]bool
}

// kindOf returns the kind of noise that a candidate may be. A fixed time and a chosen name are none.
func (l lesson) kindOf(piece, kind string) string {
	if kind == diff.KindTime {
		t, _ := diff.ReadTime(piece)
		follows := func(c diff.Clock) bool {
			_, likelihood := c.Offset(t)
			return likelihood != diff.Fixed
		}
		// Without the recording's clock, as in a snapshot, any time of day may have followed it.
		if !follows(l.clocks[0]) && !follows(l.clocks[1]) && (t.IsDate() || !l.clocks[0].Start.IsZero()) {
			return ""
		}
	}
	if kind == diff.KindTemp && l.samples[piece].Number == 0 && !strings.Contains(diff.TempShape(piece), "#") {
		return ""
	}
	return kind
}

func (l lesson) values(key string, was, is gjson.Result, depth int) {
	const deepest = 64
	switch {
	case !is.Exists() || depth > deepest || was.Raw == is.Raw && len(l.counted) == 0:
	case was.IsObject() && is.IsObject():
		l.members(was, is, depth)
	case was.IsArray() && is.IsArray():
		byPlace := depth == 1 // the blocks of a result
		pairUp(elementsOf(was), elementsOf(is), func(json string) string { return l.outline(byPlace, key, json) }, func(a, b string) {
			l.values(key, gjson.Parse(a), gjson.Parse(b), depth+1)
		})
	case was.Str == redact.Marker && issued(key):
		name := secretName(key, 1)
		l.issues[name]++
		l.secrets[name], l.secrets[issue{name, l.issues[name]}.variable()] = is.String(), is.String()
	case was.Type != gjson.JSON && is.Type != gjson.JSON:
		l.scalars(key, was, is, depth)
	}
}

func (l lesson) members(was, is gjson.Result, depth int) {
	inWas, inIs := was.Map(), is.Map()
	var gone, fresh []gjson.Result // names, which may be handles
	for name, member := range was.All() {
		if l.values(name.Str, member, inIs[name.Str], depth+1); !inIs[name.Str].Exists() {
			gone = append(gone, name)
		}
	}
	for name := range is.All() {
		if !inWas[name.Str].Exists() {
			fresh = append(fresh, name)
		}
	}
	pairUp(gone, fresh, func(name gjson.Result) string { return l.outline(false, "", inWas[name.Str].Raw+inIs[name.Str].Raw) }, func(a, b gjson.Result) {
		l.scalars("", a, b, depth)
	})
}

func (l lesson) scalars(key string, was, is gjson.Result, depth int) {
	innerWas, isJSON := diff.Carried(was.Str)
	if innerIs, _ := diff.Carried(is.Str); isJSON {
		l.values(key, innerWas, innerIs, depth+2)
	}
	if was.Type == gjson.String && (!isJSON || innerWas.Raw != strings.TrimSpace(was.Str)) {
		outline := func(line string) string { return l.outline(false, key, jsonrpc.Quote(line)) }
		pairUp(strings.Split(was.Str, "\n"), strings.Split(is.Str, "\n"), outline, func(a, b string) { l.line(key, a, b) })
	}
	// The whole comes last, since it wins over a word of it.
	if whole := was.String(); !strings.ContainsAny(whole, " \n") && (diff.NamesHandle(key) || l.samples[whole].Number > 0 || l.isSent(whole, is.String())) {
		l.pair(key, whole, is, true, false)
	}
}

// isSent reports whether a later call sends a value as an id, and a live one can be its like.
func (l lesson) isSent(was, is string) bool {
	return l.sent[was] && (len(was) == len(is) || diff.Unreadable(is))
}

type piece struct{ text, kind, lead string }

func (l lesson) piecesIn(key, line string) (all []piece) {
	lead := key
	diff.ReplacePieces(key, line, func(text, kind string) string {
		all, lead = append(all, piece{text, l.kindOf(text, kind), lead}), text
		return ""
	})
	return all
}

// line pairs the words of two lines, or if their numbers differ, what is noise in each.
func (l lesson) line(key, was, is string) {
	a, b := l.piecesIn(key, was), l.piecesIn(key, is)
	outline := func(p piece) string {
		if len(a) == len(b) {
			return ""
		} else if p.kind == "" && (l.samples[p.text].Number > 0 || diff.Unreadable(p.text)) {
			return "<id>"
		}
		return cmp.Or(p.kind, p.text)
	}
	pairUp(a, b, outline, func(x, y piece) {
		alike := hasDigit(x.text) && hasDigit(y.text) || len(x.text) >= shortestDrawn && len(x.text) == len(y.text)
		named := alike && diff.Announces(was, x.lead, x.text)
		l.pair(x.lead, x.text, gjson.Parse(jsonrpc.Quote(y.text)), named, x.kind != "" && x.kind != diff.KindElapsed && x.kind == y.kind)
	})
}

// shortestDrawn is the length from which a word without digits may have been drawn by lot.
const shortestDrawn = 6

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

func (l lesson) pair(key, was string, is gjson.Result, named, noise bool) {
	const tooLongForChance = 8
	switch {
	case was != is.String() && len(was) >= tooLongForChance && l.inLive()[was]: // it has only moved
	case noise, l.samples[was].Number > 0, l.isSent(was, is.String()),
		diff.LooksRandom(was) && (named || diff.LooksRandom(is.String())), named && len(was) >= tooLongForChance:
		l.sure[was] = is
	case named:
		l.counted[[2]string{key, was}], l.counted[[2]string{"", was}] = is, is
	}
}

// outline is equal for two values that differ only in their handles and noise.
func (l lesson) outline(byPlace bool, key, json string) string {
	if byPlace {
		return ""
	}
	return diff.Rules{}.Rewrite(canonical(json), func(leaf diff.Leaf) string {
		if l.kindOf(leaf.String(), diff.KindOf(leaf.Key, leaf.String())) != "" || !leaf.IsName && diff.NamesHandle(leaf.Key) || l.samples[leaf.String()].Number > 0 {
			return `""`
		}
		lead := ""
		return jsonrpc.Quote(diff.ReplacePieces(leaf.Key, leaf.String(), func(piece, kind string) string {
			counted := diff.NamesHandle(lead) && hasDigit(piece)
			if lead = piece; l.kindOf(piece, kind) != "" || counted || diff.LooksRandom(piece) || len(l.samples) > 0 && diff.Unreadable(piece) {
				return ""
			}
			return piece
		}))
	}, "result", key)
}

func canonical(json string) string { return gjson.Get(json, `@pretty:{"sortKeys":true}|@ugly`).Raw }

// remap returns params with the live handles in place of the recorded ones.
func (h *handles) remap(params string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.sure)+len(h.counted) == 0 {
		return params
	}
	use := func(was string, is gjson.Result) string {
		if was != is.String() {
			h.used[is.String()] = was
		}
		return is.String()
	}
	return diff.Rules{}.Rewrite(params, func(leaf diff.Leaf) string {
		was := leaf.String()
		is := h.sure[was]
		if !is.Exists() && diff.NamesHandle(leaf.Key) {
			is = firstOf(h.counted[[2]string{leaf.Key, was}], h.counted[[2]string{"", was}])
		}
		switch {
		case is.Exists() && leaf.Type == gjson.Number && gjson.Valid(is.String()):
			return use(was, is)
		case is.Exists():
			return jsonrpc.Quote(use(was, is))
		}
		changed := diff.ReplacePieces(leaf.Key, leaf.Str, func(piece, _ string) string {
			if is := h.sure[piece]; is.Exists() {
				return use(piece, is)
			}
			return piece
		})
		if changed == leaf.Str {
			return leaf.Raw
		}
		return jsonrpc.Quote(changed)
	}, "params")
}

func firstOf(a, b gjson.Result) gjson.Result {
	if a.Exists() {
		return a
	}
	return b
}
