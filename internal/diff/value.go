package diff

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"sightglass/internal/jsonrpc"
	"sightglass/internal/phrase"
	"sightglass/internal/redact"
)

// Mode says what counts as a difference.
type Mode string

// The modes.
const (
	Structural Mode = "structural" // keys, types and shapes
	Semantic   Mode = "semantic"   // values, without noise
	Strict     Mode = "strict"     // everything but request ids and the order of keys
)

// ParseMode reads a mode's name.
func ParseMode(name string) (Mode, error) {
	modes := []string{string(Structural), string(Semantic), string(Strict)}
	if !slices.Contains(modes, strings.ToLower(name)) {
		return "", fmt.Errorf("%q is not a mode. %s", name, phrase.DidYouMean(name, modes))
	}
	return Mode(strings.ToLower(name)), nil
}

// Rules say how values are compared.
type Rules struct {
	Mode   Mode
	Ignore []Pattern
}

// Kind is what became of a call, a tool or a value.
type Kind string

// The kinds.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Changed   Kind = "changed"
	Unchanged Kind = "unchanged"
)

// A Change is one value that differs, or that could not be compared.
type Change struct {
	Path   string `json:"path"`
	Kind   Kind   `json:"kind"`
	Before string `json:"before"` // JSON, cut if it is long; empty if there was none
	After  string `json:"after"`
	// Lines is the line and word diff of a long text.
	Lines []TextLine `json:"lines,omitempty"`
	// Reason says why it was ignored, or not compared.
	Reason string `json:"reason,omitempty"`
	// Pattern is what would ignore this field.
	Pattern string `json:"pattern,omitempty"`
}

// Changes is the outcome of comparing values. Each list holds at most maxChanges.
type Changes struct {
	Changes     []Change `json:"changes"`
	Ignored     []Change `json:"ignored"`
	NotCompared []Change `json:"notCompared"`
	// More is how many changes there were besides.
	More int `json:"more,omitempty"`

	counts [3]int // of each list, in full
}

const (
	maxChanges = 200
	maxShown   = 400 // bytes of a value
	// maxDepth is where two values stop being taken apart, since each level reads all below it again.
	maxDepth = 64
)

// A comparer walks two values.
type comparer struct {
	Rules
	Changes
	// counting is set when only the counts are wanted.
	counting bool
	// alias is a second name for the first steps of every path, for patterns to match.
	alias      path
	aliasSteps int
}

const (
	listChanged = iota
	listIgnored
	listNotCompared
)

func (c *comparer) note(list int, at path, a, b gjson.Result, reason string) *Change {
	c.counts[list]++
	to := [...]*[]Change{&c.Changes.Changes, &c.Ignored, &c.NotCompared}[list]
	if c.counting || len(*to) == maxChanges {
		c.More += btoi(list == listChanged)
		return nil
	}
	change := Change{Path: at.String(), Kind: Changed, Before: shown(a), After: shown(b), Reason: reason}
	if !a.Exists() && b.Exists() {
		change.Kind = Added
	} else if a.Exists() && !b.Exists() {
		change.Kind = Removed
	}
	if list == listChanged {
		change.Pattern = at.pattern()
	}
	*to = append(*to, change)
	return &(*to)[len(*to)-1]
}

func shown(v gjson.Result) string {
	if v.Type == gjson.JSON && len(v.Raw) < 16*maxShown {
		return jsonrpc.Clip(v.Get("@ugly").Raw, maxShown)
	}
	return jsonrpc.Clip(v.Raw, maxShown)
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// ignoring returns the pattern that matches a path, or "".
func (c *comparer) ignoring(at path) string {
	for _, p := range c.Ignore {
		if p.matches(at) || c.alias != nil && len(at) >= c.aliasSteps && p.matches(slices.Concat(c.alias, at[c.aliasSteps:])) {
			return p.text
		}
	}
	return ""
}

func (c *comparer) compare(at path, a, b gjson.Result) {
	if a.Raw == b.Raw && !strings.Contains(a.Raw, redact.Marker) {
		return
	}
	if pattern := c.ignoring(at); pattern != "" {
		if a.Raw != b.Raw {
			c.note(listIgnored, at, a, b, "matches "+pattern)
		}
		return
	}
	switch noise := c.noiseOf(at, a, b); {
	case a.Exists() && b.Exists() && (a.Str == redact.Marker || b.Str == redact.Marker):
		c.note(listNotCompared, at, a, b, "redacted")
	case noise != "":
		c.note(listIgnored, at, a, b, noise)
	case typeOf(a) != typeOf(b):
		c.note(listChanged, at, a, b, "")
	case len(at) > maxDepth:
		if a.Raw != b.Raw {
			c.note(listChanged, at, a, b, "")
		}
	case a.IsObject():
		c.objects(at, a, b)
	case a.IsArray():
		c.arrays(at, a, b)
	case a.Type == gjson.String:
		c.strings(at, a, b)
	case c.Mode != Structural && (a.Type != gjson.Number || canonicalNumber(a.Raw) != canonicalNumber(b.Raw)):
		c.note(listChanged, at, a, b, "")
	}
}

func (c *comparer) noiseOf(at path, a, b gjson.Result) string {
	if c.Mode != Semantic {
		return ""
	}
	if noise := noisyValue(at.key(), a); noise != "" && noise == noisyValue(at.key(), b) {
		return noise
	}
	return ""
}

func typeOf(v gjson.Result) byte {
	switch {
	case !v.Exists():
		return 0
	case v.Type == gjson.Number:
		return '0'
	case v.Type == gjson.False:
		return 't'
	}
	return v.Raw[0]
}

type member struct {
	name  string
	value gjson.Result
}

func membersOf(object gjson.Result) []member {
	var members []member
	for name, value := range object.All() {
		members = append(members, member{name.Str, value})
	}
	return members
}

func (c *comparer) objects(at path, a, b gjson.Result) { c.members(at, membersOf(a), membersOf(b)) }

func (c *comparer) members(at path, inA, inB []member) {
	if slices.EqualFunc(inA, inB, func(a, b member) bool { return a.name == b.name }) {
		for i, m := range inA {
			c.compare(at.member(m.name), m.value, inB[i].value)
		}
		return
	}
	// Names can be noise too, as in an object of things by their UUIDs.
	partner, taken := make([]gjson.Result, len(inA)), make([]bool, len(inB))
	for _, normal := range []func(string) string{strings.Clone, Scrub}[:1+btoi(c.Mode != Strict)] {
		waiting := map[string][]int{}
		for j, m := range inB {
			if !taken[j] {
				waiting[normal(m.name)] = append(waiting[normal(m.name)], j)
			}
		}
		for i, m := range inA {
			if name := normal(m.name); !partner[i].Exists() && len(waiting[name]) > 0 {
				j := waiting[name][0]
				partner[i], taken[j], waiting[name] = inB[j].value, true, waiting[name][1:]
			}
		}
	}
	for i, m := range inA {
		c.compare(at.member(m.name), m.value, partner[i])
	}
	for j, m := range inB {
		if !taken[j] {
			c.compare(at.member(m.name), gjson.Result{}, m.value)
		}
	}
}

type element struct {
	index int
	value gjson.Result
	digest
}

func (c *comparer) elementsOf(at path, values []gjson.Result) (elements []element, tokens []uint64) {
	seen := map[uint64]bool{}
	for i, v := range values {
		// To a structure, a list is the set of the shapes in it.
		if d := c.digest(at.element(i), v); c.Mode != Structural || !seen[d.hash] {
			elements, tokens, seen[d.hash] = append(elements, element{i, v, d}), append(tokens, d.hash), c.Mode == Structural
		}
	}
	if c.Mode == Structural {
		slices.SortFunc(elements, func(a, b element) int { return cmp.Compare(a.hash, b.hash) })
		slices.Sort(tokens)
	}
	return elements, tokens
}

func (c *comparer) arrays(at path, a, b gjson.Result) {
	valuesA, valuesB := a.Array(), b.Array()
	switch {
	case len(valuesA) == 1 && len(valuesB) == 1:
		c.compare(at.element(0), valuesA[0], valuesB[0])
		return
	case c.Mode == Structural && (len(valuesA) == 0 || len(valuesB) == 0):
		return // an empty list shows no shape
	}
	inA, tokensA := c.elementsOf(at, valuesA)
	inB, tokensB := c.elementsOf(at, valuesB)
	gaps(common(tokensA, tokensB), len(inA), len(inB), func(fromA, toA, fromB, toB int, next link) {
		c.unmatched(at, inA[fromA:toA], inB[fromB:toB])
		if next.a >= 0 {
			c.compare(at.element(inB[next.b].index), inA[next.a].value, inB[next.b].value)
		}
	})
}

// unmatched takes elements that stand in each other's place as changed, the most alike first.
func (c *comparer) unmatched(at path, a, b []element) {
	var links []link
	if len(a) != len(b) && len(a)*len(b) <= maxLikest {
		links = likest(len(a), len(b), func(i, j int) int { return 1 + bits.OnesCount64(a[i].sketch&b[j].sketch) })
	} else {
		for i := range int32(min(len(a), len(b))) {
			links = append(links, link{i, i})
		}
	}
	gaps(links, len(a), len(b), func(fromA, toA, fromB, toB int, next link) {
		for _, e := range a[fromA:toA] {
			c.compare(at.element(e.index), e.value, gjson.Result{})
		}
		for _, e := range b[fromB:toB] {
			c.compare(at.element(e.index), gjson.Result{}, e.value)
		}
		if next.a >= 0 {
			c.compare(at.element(b[next.b].index), a[next.a].value, b[next.b].value)
		}
	})
}

// carried returns the JSON object or list that a string holds, if it holds one.
func carried(text string) (gjson.Result, bool) {
	text = strings.TrimSpace(text)
	if text == "" || text[0] != '{' && text[0] != '[' || !json.Valid([]byte(text)) {
		return gjson.Result{}, false
	}
	return gjson.Parse(text), true
}

// binary returns the bytes of an image, a sound or a blob, and whether they are text.
func binary(at path, v gjson.Result) (data string, isText, ok bool) {
	if key := at.key(); key != "data" && key != "blob" || len(at) < 3 || at[0].name != "result" || slices.Contains(at, step{name: "text"}) || at[1].name == "structuredContent" {
		return "", false, false
	}
	decoded, err := base64.StdEncoding.DecodeString(v.Str)
	isText = utf8.Valid(decoded) && !strings.ContainsFunc(string(decoded), func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	return string(decoded), isText && at.key() == "blob", err == nil
}

func (c *comparer) strings(at path, a, b gjson.Result) {
	textA, textB := a.Str, b.Str
	if dataA, readableA, ok := binary(at, a); ok {
		dataB, readableB, ok := binary(at, b)
		switch {
		case ok && readableA && readableB:
			textA, textB = dataA, dataB
		case ok && c.Mode != Structural && dataA != dataB:
			if change := c.note(listChanged, at, a, b, ""); change != nil {
				change.Before, change.After = hashNote(dataA), hashNote(dataB)
			}
			return
		case ok:
			return
		}
	}
	jsonA, isA := carried(textA)
	jsonB, isB := carried(textB)
	switch {
	case isA && isB:
		c.compare(at, jsonA, jsonB)
	case c.Mode == Structural && isA == isB:
	case sameButRedacted(textA, textB, c.Mode):
		c.note(listNotCompared, at, a, b, "partly redacted")
	case textA == textB:
	case c.Mode == Semantic && Scrub(textA) == Scrub(textB):
		c.note(listIgnored, at, a, b, noiseIn(textA + " " + textB)[0].name)
	default:
		if change := c.note(listChanged, at, a, b, ""); change != nil && (isLong(textA) || isLong(textB) || textA != a.Str) {
			change.Lines = diffText(textA, textB, c.Mode == Semantic)
		}
	}
}

func hashNote(data string) string {
	return fmt.Sprintf("%s, sha256 %.12x", phrase.Size(int64(len(data))), sha256.Sum256([]byte(data)))
}

// sameButRedacted reports whether a text has secrets taken out, and the other
// text could be the same with them in.
func sameButRedacted(a, b string, mode Mode) bool {
	if !strings.Contains(a, redact.Marker) && !strings.Contains(b, redact.Marker) {
		return false
	}
	if mode == Semantic {
		a, b = Scrub(a), Scrub(b)
	}
	fits := func(redacted, whole string) bool {
		parts := strings.Split(redacted, redact.Marker)
		rest, ok := strings.CutPrefix(whole, parts[0])
		for i := 1; ok && i < len(parts); i++ {
			// A secret is one word, and cannot stand for a sentence.
			secret, after, found := rest, "", parts[i] == ""
			if !found {
				secret, after, found = strings.Cut(rest, parts[i])
			}
			rest, ok = after, found && !strings.ContainsAny(secret, " \n")
		}
		return ok && rest == ""
	}
	return a == b || fits(a, b) || fits(b, a)
}
