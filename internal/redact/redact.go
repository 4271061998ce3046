// Package redact takes secrets out of a copy of the traffic before it is stored
// or shown. It finds the places to replace and leaves every other byte alone.
//
// A secret is known in one of four ways: by a name near it (near.go in text, json.go
// and siblings.go in JSON), by its shape (shapes.go), by its place in a command or
// a URL (commands.go, urls.go), or by having been seen before (known.go).
package redact

import (
	"cmp"
	"hash"
	"regexp"
	"slices"
	"strings"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// The kinds of redaction that do not come from a known shape.
const (
	KindField   = "field"         // the value beside a secret's name, or after a password flag
	KindEnv     = "env"           // one of the server's own secrets, from its variables or arguments, wherever it turns up
	KindSeen    = "seen"          // a value that was removed earlier in the session, or elsewhere in the same message
	KindCustom  = "custom"        // a match of one of the patterns in the settings
	KindHome    = "home"          // the user's home folder, replaced by ~
	KindState   = "request-state" // a `requestState`, replaced by its hash so that the rounds of a call still link
	kindURL     = "url-password"  // the password in a URL or a DSN, or a key in the user's place
	kindURLKey  = "url-key"       // a key in the path of a webhook's or an MCP server's address
	kindBearer  = "bearer-token"  // the word after `Bearer`
	kindPrivate = "private-key"   // a PEM private key, even over several lines of stderr
)

// Rules adds to what is always redacted.
type Rules struct {
	Fields   []string         // more names whose values are secret
	Keep     []string         // names that do not make their values secret
	Patterns []*regexp.Regexp // more shapes
	Home     string           // a folder to replace by ~; empty to keep paths
	Env      []string         // the server's environment, as NAME=value
	// Key returns the key under which removals are hashed. It is called at the first removal. Without it, removals have no hash.
	Key func() []byte
}

// A Redactor applies one set of rules to one session, and remembers the secrets that it
// meets. It reuses its buffers, so a result is valid until the next call, and it is not
// safe for concurrent use.
type Redactor struct {
	fields, keep map[string]bool // by their words, joined
	patterns     []*regexp.Regexp
	homes        [][]byte
	known        known
	inputs       []string // the references of the password fields on the last page seen

	key   func() []byte
	mac   hash.Hash
	keyID string

	shapes   *shapeSieve
	stems    *stemSieve
	resume   []int              // for each shape, where findShapes looks for it next
	names    map[string]verdict // what was said of the names seen so far
	recent   *recentNames
	harmless *recentTexts
	spans    []span
	decoded  [maxLevel + 1][]byte // a buffer for each level of text within text
	out      []byte
	kinds    []string
	removed  []Removal
}

// A span is a run of bytes to replace.
type span struct {
	start, end int
	kind, with string
	name       string // that gave the secret away, if any did
	escapes    int    // how many times the bytes have been escaped as a JSON string
	// unsure marks a value that goes where it stands, but is too likely to be an
	// ordinary word to be looked for elsewhere.
	unsure bool
}

// New returns a Redactor for the built-in rules and those given.
func New(rules Rules) *Redactor {
	r := &Redactor{
		fields: nameSet(rules.Fields), keep: nameSet(rules.Keep), patterns: rules.Patterns, key: rules.Key,
		shapes: sharedShapes(), stems: stemsFor(rules.Fields), names: map[string]verdict{}, recent: new(recentNames), harmless: new(recentTexts),
	}
	if home := strings.TrimRight(rules.Home, `/\`); len(home) > len("C:") {
		r.homes = append(r.homes, []byte(home))
		if slashed := strings.ReplaceAll(home, `\`, "/"); slashed != home {
			r.homes = append(r.homes, []byte(slashed), []byte(strings.ReplaceAll(home, `\`, `\\`)))
		}
	}
	r.LearnEnv(rules.Env)
	return r
}

func nameSet(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[strings.Join(words(name), "")] = true
	}
	return set
}

// JSON redacts one JSON value, checking it in the same pass, and names the
// kinds of secret that it found. The result is valid JSON unless err is set.
func (r *Redactor) JSON(src []byte) (out []byte, kinds []string, err error) {
	if err := r.walk(src); err != nil {
		return nil, nil, err
	}
	if r.remember(src) {
		_ = r.walk(src) // a new secret may be elsewhere in the same message, which has just proved valid
	}
	out, kinds = r.replace(src)
	return out, kinds, nil
}

func (r *Redactor) walk(src []byte) error {
	r.spans = r.spans[:0]
	w := walker{r: r, src: src, envelope: true}
	end, err := w.value(skipSpace(src, 0), 0, place{})
	if err == nil && skipSpace(src, end) < len(src) {
		return ErrSyntax
	}
	return err
}

// Text redacts free text, which may hold JSON, whole or broken.
func (r *Redactor) Text(src []byte) (out []byte, kinds []string) {
	r.spans = r.spans[:0]
	if r.scan(src, 0); r.remember(src) {
		r.findKnown(src, false)
	}
	return r.replace(src)
}

// String is Text for a string. Its result stays valid.
func (r *Redactor) String(s string) string {
	out, _ := r.Text([]byte(s))
	return string(out)
}

func (r *Redactor) add(start, end int, kind string) {
	r.spans = append(r.spans, span{start: start, end: end, kind: kind, with: Marker})
}

// addNamed adds the value that a name stands for.
func (r *Redactor) addNamed(start, end int, name []byte) *span {
	r.spans = append(r.spans, span{start: start, end: end, kind: KindField, with: Marker, name: string(name)})
	return &r.spans[len(r.spans)-1]
}

// merge sorts the spans from index first on, and joins those that overlap.
func (r *Redactor) merge(first int) []span {
	spans := r.spans[first:]
	if len(spans) < 2 {
		return spans
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	kept := spans[:1]
	for _, s := range spans[1:] {
		last := &kept[len(kept)-1]
		if s.start >= last.end {
			kept = append(kept, s)
			continue
		}
		if last.kind == KindSeen && s.name != "" && s.start == last.start && s.end == last.end {
			*last = s // a name is the better reason, and is how the value came to be remembered
		}
		if last.kind == KindHome && s.kind != KindHome {
			last.kind, last.with = s.kind, s.with
		}
		last.end = max(last.end, s.end)
	}
	r.spans = r.spans[:first+len(kept)]
	return kept
}

func (r *Redactor) replace(src []byte) ([]byte, []string) {
	r.release()
	if r.removed = r.removed[:0]; len(r.spans) == 0 {
		return src, nil
	}
	r.out, r.kinds = r.out[:0], r.kinds[:0]
	done := 0
	for _, s := range r.merge(0) {
		r.out = append(append(r.out, src[done:s.start]...), s.with...)
		r.noteMarkers(src[done:s.start])
		r.noteRemoval(src, s)
		done = s.end
		if !slices.Contains(r.kinds, s.kind) {
			r.kinds = append(r.kinds, s.kind)
		}
	}
	r.out = append(r.out, src[done:]...)
	r.noteMarkers(src[done:])
	return r.out, r.kinds
}

// release lets go of buffers that one huge message grew.
func (r *Redactor) release() {
	const keep = 4 << 20
	if cap(r.out) > keep || cap(r.decoded[0]) > keep {
		r.out, r.removed, r.decoded = nil, nil, [maxLevel + 1][]byte{}
	}
}
