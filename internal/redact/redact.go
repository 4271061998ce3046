// Package redact takes secrets out of a copy of the traffic before it is stored
// or shown. It finds the places to replace and leaves every other byte alone.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// The kinds of redaction that do not come from a known shape.
const (
	KindField   = "field"         // the value under a secret-looking key
	KindEnv     = "env"           // the value of one of the server's own secrets
	KindCustom  = "custom"        // a pattern from the settings
	KindHome    = "home"          // the user's home folder, replaced by ~
	KindState   = "request-state" // replaced by its hash, so that rounds still link
	kindURL     = "url-password"
	kindBearer  = "bearer-token"
	kindPrivate = "private-key"
)

// Rules adds to what is always redacted.
type Rules struct {
	Fields   []string         // more keys whose values are secret
	Patterns []*regexp.Regexp // more shapes
	Home     string           // a folder to replace by ~; empty to keep paths
	Env      []string         // the server's environment, as NAME=value
}

// A Redactor applies one set of rules. It reuses its buffers, so a result is
// valid until the next call, and it is not safe for concurrent use.
type Redactor struct {
	fields   map[string]bool
	patterns []*regexp.Regexp
	homes    [][]byte
	literals []literal

	sieve   *sieve
	resume  []int              // for each shape, where findShapes looks for it next
	keys    map[string]secrecy // what classify said of the keys seen so far
	recent  *recentNames
	spans   []span
	decoded [maxLevel + 1][]byte // a buffer for each level of text within text
	out     []byte
	kinds   []string
}

// A span is a run of bytes to replace.
type span struct {
	start, end int
	kind, with string
}

// New returns a Redactor for the built-in rules and those given.
func New(rules Rules) *Redactor {
	r := &Redactor{fields: map[string]bool{}, patterns: rules.Patterns, sieve: sharedSieve(), keys: map[string]secrecy{}, recent: new(recentNames)}
	for _, field := range rules.Fields {
		r.fields[strings.Join(words(field), "")] = true
	}
	if home := strings.TrimRight(rules.Home, `/\`); len(home) > len("C:") {
		r.homes = append(r.homes, []byte(home))
		if slashed := strings.ReplaceAll(home, `\`, "/"); slashed != home {
			r.homes = append(r.homes, []byte(slashed), []byte(strings.ReplaceAll(home, `\`, `\\`)))
		}
	}
	r.learnEnv(rules.Env)
	return r
}

// JSON redacts one JSON value, checking it in the same pass, and names the
// kinds of secret that it found. The result is valid JSON unless err is set.
func (r *Redactor) JSON(src []byte) (out []byte, kinds []string, err error) {
	r.spans = r.spans[:0]
	w := walker{r: r, src: src, envelope: true}
	end, err := w.value(skipSpace(src, 0), 0, place{})
	if err == nil && skipSpace(src, end) < len(src) {
		err = ErrSyntax
	}
	if err != nil {
		return nil, nil, err
	}
	out, kinds = r.replace(src)
	return out, kinds, nil
}

// Text redacts free text, which may hold JSON, whole or broken.
func (r *Redactor) Text(src []byte) (out []byte, kinds []string) {
	r.spans = r.spans[:0]
	r.scan(src, 0)
	return r.replace(src)
}

// String is Text for a string. Its result stays valid.
func (r *Redactor) String(s string) string {
	out, _ := r.Text([]byte(s))
	return string(out)
}

// Args redacts a command line, in which a secret can follow its flag as a word
// of its own. The secrets found are redacted from then on wherever they turn up.
func (r *Redactor) Args(argv []string) []string {
	for i, arg := range argv {
		if start, ok := r.secretArg(argv, i); ok {
			r.learn(arg[start:])
		}
		r.learnFrom(arg)
	}
	out := make([]string, len(argv))
	for i, arg := range argv {
		if start, ok := r.secretArg(argv, i); ok {
			out[i] = arg[:start] + Marker
		} else {
			out[i] = r.String(arg)
		}
	}
	return out
}

// secretArg returns where a secret starts that runs to the end of argv[i],
// whatever it holds: after a flag, or in --flag=VALUE or NAME=VALUE.
func (r *Redactor) secretArg(argv []string, i int) (start int, ok bool) {
	arg := []byte(argv[i])
	if i > 0 && r.flagSecrecy([]byte(argv[i-1])).hides(arg) && isFlagValue(arg) {
		return 0, true
	}
	end := runOf(arg, 0, nameByte)
	if end == len(arg) || arg[end] != '=' {
		return 0, false
	}
	name, value := arg[:end], arg[end+1:]
	return end + 1, r.secrecyOf(name).hides(value) && !harmless(value) && !isFolder(name, value) && !aboutAuthorization(value) && !isNonValue(value)
}

func (r *Redactor) add(start, end int, kind string) {
	r.spans = append(r.spans, span{start, end, kind, Marker})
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
	if len(r.spans) == 0 {
		return src, nil
	}
	r.out, r.kinds = r.out[:0], r.kinds[:0]
	done := 0
	for _, s := range r.merge(0) {
		r.out = append(append(r.out, src[done:s.start]...), s.with...)
		done = s.end
		if !slices.Contains(r.kinds, s.kind) {
			r.kinds = append(r.kinds, s.kind)
		}
	}
	r.out = append(r.out, src[done:]...)
	return r.out, r.kinds
}

// release lets go of buffers that one huge message grew.
func (r *Redactor) release() {
	const keep = 4 << 20
	if cap(r.out) > keep || cap(r.decoded[0]) > keep {
		r.out, r.decoded = nil, [maxLevel + 1][]byte{}
	}
}
