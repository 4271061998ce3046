package golden

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/protocol/mcp"
)

// A live value is written as the snapshot has it wherever it fits what is written there.
// The two files then differ in just the values that do not fit.

// An expectation holds a snapshot's texts by where they are. Its keys are hashes, which take less room than the paths.
type expectation struct {
	want  *snapshot.File
	seed  maphash.Seed
	calls map[uint64]int32 // the index of each, by scope
	// listed holds the texts of the capabilities and the listings by scope and path, and current those of the call in hand.
	listed, current map[uint64]string
	under           map[[2]string][]string // those with placeholders, by call and key, for a value in a new place
	literal         map[uint64]struct{}    // those without, by call, key and text
}

func (e *expectation) hash(a, b, c string) uint64 {
	return maphash.Comparable(e.seed, [3]string{a, b, c})
}

// note adds a leaf to listed or current.
func (e *expectation) note(texts map[uint64]string, scope string, leaf diff.Leaf) {
	if !leaf.IsName {
		texts[e.hash(scope, leaf.Path(), "")] = textOf(leaf)
	}
}

// turnTo fills current.
func (e *expectation) turnTo(scope string) {
	e.current = nil
	if i, is := e.calls[e.hash(scope, "", "")]; is {
		e.current = map[uint64]string{}
		note := func(leaf diff.Leaf) { e.note(e.current, scope, leaf) }
		eachLeaf(e.want.Calls[i].Error, note, "error")
		eachLeaf(e.want.Calls[i].Result, note, "result")
	}
}

func (e *expectation) at(scope string, leaf diff.Leaf) (text string, isThere bool) {
	key := e.hash(scope, leaf.Path(), "")
	if text, isThere = e.current[key]; !isThere {
		text, isThere = e.listed[key]
	}
	return text, isThere
}

func eachLeaf(json string, each func(diff.Leaf), names ...string) {
	diff.Rules{}.Rewrite(json, func(leaf diff.Leaf) string { each(leaf); return leaf.Raw }, names...)
}

// scopes names each call of a session, so that the nth call of a tool has the same name in another.
type scopes map[string]int

func (s scopes) next(method, name string) string {
	if snapshot.ListingOf(method) != nil {
		return method
	} else if method == mcp.ReadResource {
		name = "" // it may hold a handle
	}
	s[method+" "+name]++
	return method + " " + name + " " + strconv.Itoa(s[method+" "+name])
}

func callOf(scope string) string { return strings.TrimRight(scope, "0123456789") }

// keyOf is the same for every name that is itself noise.
func keyOf(leaf diff.Leaf) string {
	if leaf.IsName {
		return "*name"
	} else if snapshot.HasPlaceholder(leaf.Key) || diff.Scrub(leaf.Key) != leaf.Key {
		return "*"
	}
	return leaf.Key
}

func textOf(leaf diff.Leaf) string {
	if leaf.Type == gjson.Number {
		return leaf.Raw
	}
	return leaf.Str
}

// expect has the normaliser write values as a snapshot does, and number new ones after the snapshot's.
func (n *normaliser) expect(want *snapshot.File) {
	const mostTried = 32
	e := &expectation{
		want: want, seed: maphash.MakeSeed(), calls: map[uint64]int32{}, listed: map[uint64]string{}, under: map[[2]string][]string{}, literal: map[uint64]struct{}{},
	}
	read := func(scope, json string, names ...string) {
		_, isCall := e.calls[e.hash(scope, "", "")]
		eachLeaf(json, func(leaf diff.Leaf) {
			text, key := textOf(leaf), [2]string{callOf(scope), keyOf(leaf)}
			if leaf.IsName {
				text, _, _ = strings.Cut(text, " #")
			} else if !isCall {
				e.note(e.listed, scope, leaf)
			}
			_, placeholders := snapshot.Split(text)
			for _, p := range placeholders {
				n.counts[counter(p)] = max(n.counts[counter(p)], p.Number)
			}
			if placeholders == nil {
				e.literal[e.hash(key[0], key[1], text)] = struct{}{}
			} else if len(e.under[key]) < mostTried && !slices.Contains(e.under[key], text) {
				e.under[key] = append(e.under[key], text)
			}
		}, names...)
	}
	entries := func(l *snapshot.Listing, entries []string) {
		for _, entry := range entries {
			read(l.Method, entry, l.Member, gjson.Get(entry, l.Key).String())
		}
	}
	read("", want.Capabilities, "capabilities")
	for _, l := range snapshot.Listings {
		entries(&l, *l.In(want))
	}
	seen := scopes{}
	for i, c := range want.Calls {
		scope := seen.next(c.Method, c.Name)
		if snapshot.ListingOf(c.Method) == nil {
			e.calls[e.hash(scope, "", "")] = int32(i)
		}
		if read(scope, c.Error, "error"); snapshot.ListingOf(c.Method) == nil {
			read(scope, c.Result, "result")
		} else {
			entries(snapshot.ListingOf(c.Method), entriesOf(c.Result, snapshot.ListingOf(c.Method)))
		}
	}
	n.expected, n.masksAreSecrets = e, want.Version == 1
}

// asExpected returns a leaf's text as the snapshot writes it, if it fits. If not, it returns what the snapshot has in its place.
func (n *normaliser) asExpected(leaf diff.Leaf, text string) (written string, fits bool) {
	if n.expected == nil {
		return "", false
	}
	call, key := callOf(n.scope), keyOf(leaf)
	written, isThere := n.expected.at(n.scope, leaf)
	if isThere = isThere && !leaf.IsName; isThere && n.fits(leaf, written, text) {
		return written, true
	} else if _, is := n.expected.literal[n.expected.hash(call, key, text)]; is {
		return text, true
	} else if isThere {
		return written, false
	}
	for _, other := range n.expected.under[[2]string{call, key}] {
		if n.fits(leaf, other, text) {
			return other, true
		}
	}
	return "", false
}

// fits reports whether a text is what is written, with a value of its kind for each placeholder.
// If so, the numbered ones stand for those values from now on.
func (n *normaliser) fits(leaf diff.Leaf, written, text string) bool {
	literals, placeholders := snapshot.Split(written)
	rest, ok := strings.CutPrefix(text, literals[0])
	var bound []string
	for i := 0; ok && i < len(placeholders); i++ {
		p := placeholders[i]
		piece, found := n.pieceFor(leaf, p, rest, literals[i+1], i == len(placeholders)-1)
		if ok = found; !ok {
			break
		}
		if _, known := n.handles[piece]; p.Number > 0 && !known {
			n.bind(piece, p)
			bound = append(bound, piece)
		}
		rest = rest[len(piece)+len(literals[i+1]):]
	}
	if ok && rest == "" {
		return true
	}
	for _, piece := range bound {
		delete(n.taken, identity(n.handles[piece]))
		delete(n.handles, piece)
	}
	return false
}

// pieceFor returns the longest start of a text that a placeholder can stand for, and that the next literal follows.
func (n *normaliser) pieceFor(leaf diff.Leaf, p snapshot.Placeholder, text, next string, last bool) (string, bool) {
	if last {
		piece, ok := strings.CutSuffix(text, next)
		return piece, ok && n.standsFor(leaf, p, piece)
	}
	const longestPhrase, longestWord = 120, 4096 // a time or a path may hold spaces
	word := strings.IndexAny(text[:min(len(text), longestWord)]+" ", " \n")
	for end := min(max(word, longestPhrase), len(text)); end > 0; end-- {
		if strings.HasPrefix(text[end:], next) && n.standsFor(leaf, p, text[:end]) {
			return text[:end], true
		}
	}
	return "", false
}

// standsFor reports whether a live value is one that a placeholder allows.
func (n *normaliser) standsFor(leaf diff.Leaf, p snapshot.Placeholder, piece string) bool {
	own, isBound := n.handles[piece]
	rule, isClock := snapshot.ParseClockRule(p.Detail)
	switch {
	case piece == p.String():
		return true
	case piece == "" || (p.Kind == snapshot.Number) != (leaf.Type == gjson.Number):
		return false
	case p.Number > 0 && isBound && identity(own) != identity(p):
		return false
	case p.Number > 0 && !isBound && (n.taken[identity(p)] || n.supplied[piece] || leaf.IsName):
		return false
	case isClock:
		return n.keepsTo(rule, piece)
	case p.IsMeasured():
		return n.clock.Measures(leaf.Key, piece) || p.Detail == snapshot.MeasuredOr(piece)
	}
	switch kind := diff.KindOf("", piece); p.Kind {
	case diff.KindTime, snapshot.Epoch:
		t, _ := diff.ReadTime(piece)
		return kind == diff.KindTime && !t.IsDate() && pieceKind(piece, kind) == p.Kind
	case diff.KindElapsed:
		return diff.IsAmount(piece)
	case diff.KindUUID:
		return kind == diff.KindUUID && (p.Detail == "" || diff.FitsID(p.Detail, piece)) && (p.Number == 0 && !isBound || p.Number > 0 && !diff.IsBlank(piece))
	case diff.KindTemp:
		isPiece := kind == diff.KindTemp || !strings.ContainsAny(piece, "/\\ \n")
		shape, recorded := p.TempName()
		return isPiece && (shape == "" || diff.FitsTemp(shape, piece)) && (recorded == "" || diff.DrawnApart(recorded, piece))
	case diff.KindCursor, diff.KindToken:
		isWhole := piece == leaf.Str && p.Number == 0
		return (isWhole || isBound || diff.LooksIssued(piece) && isOneWord(piece)) && diff.IsPlainID(piece) || isWhole && kind != ""
	case snapshot.Number:
		return p.Number == 0 || isBound
	}
	return isBound && p.Number > 0 && (diff.IsPlainID(piece) || !diff.IsBlank(piece)) // a counter may start at 0
}

func isOneWord(text string) bool { return !strings.ContainsAny(text, " \n\t\"'<>,;()[]{}&") }
