package diff

import (
	"encoding/base64"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// This file lends the engine's view of a value to those that normalise or replay one.

// A Leaf is a scalar, a member's name, the prose around JSON in a text, or any value that a pattern ignores.
type Leaf struct {
	gjson.Result
	Key     string // the name of the nearest member
	IsName  bool
	Decoded bool // it is the text that a blob holds
	Ignored bool

	at path
}

// Path returns where the leaf is. It is good only during the call that was given the leaf.
func (l Leaf) Path() string { return l.at.String() }

// KindOf returns the kind of candidate for noise that a whole text is under a key, or "".
func KindOf(key, text string) string {
	if spans := noiseIn(make([]noiseSpan, 0, 4), key, text); len(spans) == 1 && spans[0].end-spans[0].start == len(text) {
		return spans[0].name
	}
	return ""
}

// Rewrite returns JSON with each leaf replaced by the JSON that with gives for it,
// within any JSON that a string carries too. Binary data is left alone, as is
// the layout. The names are the path to the value, such as "result".
func (r Rules) Rewrite(json string, with func(Leaf) string, names ...string) string {
	at := make(path, 0, 8)
	for _, name := range names {
		at = at.member(name)
	}
	return (&comparer{Rules: r}).rewrite(at, gjson.Parse(json), with)
}

func (c *comparer) rewrite(at path, v gjson.Result, with func(Leaf) string) string {
	leaf := Leaf{Result: v, Key: at.key(), at: at}
	if leaf.Ignored = c.ignoring(at) != ""; !v.Exists() || len(at) > maxDepth {
		return v.Raw
	} else if leaf.Ignored {
		return with(leaf)
	}
	if v.Type == gjson.JSON {
		var out strings.Builder
		rest, i := v.Raw, 0
		replace := func(raw, by string) {
			before, after, _ := strings.Cut(rest, raw) // only space and punctuation come first
			out.WriteString(before + by)
			rest = after
		}
		rest = rest[1:]
		out.WriteByte(v.Raw[0])
		for name, member := range v.All() {
			below := at.element(i)
			if i++; v.IsObject() {
				replace(name.Raw, with(Leaf{Result: name, IsName: true, at: at.member("")}))
				below = at.member(name.Str)
			}
			replace(member.Raw, c.rewrite(below, member, with))
		}
		return out.String() + rest
	}
	if data, isText, isBinary := binary(at, v); v.Type == gjson.String && isBinary {
		if isText {
			if changed := gjson.Parse(with(Leaf{Result: text(data), Decoded: true, at: at})).Str; changed != data {
				return text(base64.StdEncoding.EncodeToString([]byte(changed))).Raw
			}
		}
		return v.Raw
	}
	if inner, _, isJSON := carried(v.Str); isJSON {
		before, after, _ := strings.Cut(v.Str, inner.Raw)
		prose := func(s string) string { return gjson.Parse(with(Leaf{Result: text(s), at: at})).String() }
		if whole := prose(before) + c.rewrite(at, inner, with) + prose(after); whole != v.Str {
			return text(whole).Raw
		}
		return v.Raw
	}
	return with(leaf)
}

// Carried returns the JSON object or list that a text holds, if it holds one.
func Carried(text string) (gjson.Result, bool) {
	inner, _, isJSON := carried(text)
	return inner, isJSON
}

// ReplacePieces passes each candidate for noise in a text, with its kind, and each word
// outside them, with none. It returns the text with what it got back in their places.
func ReplacePieces(key, text string, with func(piece, kind string) string) string {
	var out strings.Builder
	done := 0
	for _, span := range append(noiseIn(nil, key, text), noiseSpan{start: len(text), end: len(text)}) {
		for plain := text[:span.start]; done < span.start; {
			start, end := nextWord(plain, done)
			out.WriteString(plain[done:start])
			if done = end; done > start {
				out.WriteString(with(plain[start:done], ""))
			}
		}
		if done = span.end; span.name != "" {
			out.WriteString(with(text[span.start:span.end], span.name))
		}
	}
	return out.String()
}

// Outcome returns the JSON of a response's result or error, or of those in a
// task's last status, less what belongs to the protocol's revision.
func Outcome(response jsonrpc.Message) (result, failure string) {
	r, f := outcomeOf(response)
	switch {
	case f.Type == gjson.String:
		return "", jsonrpc.ErrorObject(mcp.CodeInternal, f.Str, "")
	case f.Exists():
		return "", f.Raw
	case !r.IsObject():
		return r.Raw, ""
	}
	var members []string
	for _, m := range (&comparer{Rules: Rules{Mode: Semantic}}).resultMembers(nil, r) {
		members = append(members, text(m.name).Raw+":"+m.value.Raw)
	}
	if r.Get("isError").Type == gjson.False {
		members = append(members, `"isError":false`)
	}
	return "{" + strings.Join(members, ",") + "}", ""
}

// Same reports whether two JSON values are the same as they are written. The name is the root of their paths.
func (r Rules) Same(name, a, b string) bool { return (&comparer{Rules: r}).same(name, a, b) }

// SameButNoise is Same for values of two sessions, with the clock of each.
// A snapshot has no clock, and its samples stand for any value of their kind.
func (r Rules) SameButNoise(name, a, b string, before, after Clock) bool {
	c := comparer{Rules: r, byShape: true, around: [2]time.Time{before.Asked, after.Asked}}
	if !before.Start.IsZero() {
		c.evidence = &evidence{before: before, after: after, sessionEvidence: &sessionEvidence{}}
	}
	return c.same(name, a, b)
}

func (c *comparer) same(name, a, b string) bool {
	if c.counting = true; name == "result" && a != "" && b != "" {
		c.outcomes(jsonrpc.Message{Result: gjson.Parse(a)}, jsonrpc.Message{Result: gjson.Parse(b)})
	} else {
		c.compare(root(name), gjson.Parse(a), gjson.Parse(b))
	}
	return c.counts[listChanged] == 0
}
