// Package filter is the one language in which calls are picked, in the window
// and on the command line: is:failed tool:search took:>2s "some text".
package filter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/session"
)

// maxLength bounds a filter, each of whose terms can cost a read of the session.
const maxLength = 5000

// A Subject is a call, and the way to what is stored of it.
type Subject struct {
	*session.Call
	Server string
	// Lasted is how long it took, or has been open so far.
	Lasted time.Duration
	Texts
}

// Texts are what is stored of a call.
type Texts interface {
	// Any reports whether one of those in the scope satisfies has.
	Any(in Scope, has func(text string) bool) bool
}

// A Scope is a set of the texts of a call.
type Scope uint8

// The scopes.
const (
	Arguments Scope = 1 << iota
	Result
	Stderr
	Everything = Arguments | Result | Stderr
)

type predicate func(*Subject) bool

type term struct {
	holds predicate
	reads bool // it may need the file
}

// A Filter holds when all its terms do. The zero Filter holds for everything.
type Filter struct {
	terms []term
	words []term // the plain words alone
}

// Empty reports whether the filter has no terms.
func (f Filter) Empty() bool { return len(f.terms) == 0 }

// Match reports whether the filter holds.
func (f Filter) Match(s *Subject) bool {
	for _, t := range f.terms {
		if !t.holds(s) {
			return false
		}
	}
	return true
}

// Words returns the filter with only its plain words, for lines that are no call's.
func (f Filter) Words() Filter { return Filter{f.words, f.words} }

// Parse reads a filter. A call is slow from the given duration up. An error is a
// sentence that says how to write the term.
func Parse(text string, slow time.Duration) (Filter, error) {
	if len(text) > maxLength {
		return Filter{}, fmt.Errorf("a filter can have at most %d characters", maxLength)
	}
	var f Filter
	words, afterText := split(straighten(text)), false
	for i, word := range words {
		if strings.Count(word, `"`)%2 == 1 {
			return Filter{}, fmt.Errorf("%s lacks its closing quote", word)
		}
		body, negated := strings.CutPrefix(word, "-")
		// After other text, as in "error -32602", a minus sign belongs to its number.
		isNumber := afterText && strings.IndexAny(body, "0123456789") == 0
		if negated = negated && body != "" && body[0] != '-' && !isNumber; !negated {
			body = word
		}
		// Text is typed as it is shown: a name with its colon, and then a value.
		if name, isLabel := strings.CutSuffix(body, ":"); isLabel && isText(name, i+1 < len(words)) {
			body = `"` + unquote(name) + `"`
		}
		t, plain, err := parseTerm(body, slow)
		if err != nil {
			return Filter{}, err
		}
		if holds := t.holds; negated {
			t.holds = func(s *Subject) bool { return !holds(s) }
		}
		if f.terms, afterText = append(f.terms, t), plain; plain {
			f.words = append(f.words, t)
		}
	}
	// What is in memory is asked first.
	slices.SortStableFunc(f.terms, func(a, b term) int { return strings.Compare(fmt.Sprint(a.reads), fmt.Sprint(b.reads)) })
	return f, nil
}

// isText reports whether what stands before a word's last colon is text, and not a key that is still to get its value.
func isText(name string, followed bool) bool {
	key, _, hasValue := strings.Cut(strings.ToLower(name), ":")
	return name != "" && (!slices.Contains(keyNames(), key) || followed && !hasValue)
}

func parseTerm(word string, slow time.Duration) (t term, plain bool, err error) {
	name, value, hasKey := strings.Cut(word, ":")
	name = strings.ToLower(name)
	if at := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); hasKey && at >= 0 {
		if unquote(value) == "" {
			return t, false, fmt.Errorf("%s: needs a value, as in %s", name, keys[at].example)
		}
		t.holds, err = keys[at].parse(value, slow)
		t.reads = keys[at].reads
		return t, false, err
	}
	// An address, a time or a Windows path is text.
	isWord := name != "" && !strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) })
	if hasKey && isWord && !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, `\`) {
		return t, false, fmt.Errorf("%s: is not a filter. %s To search for that text, put it in quotes", name, phrase.DidYouMean(name, keyNames()))
	}
	word = cmp.Or(strings.TrimSuffix(word, ","), word)
	has := containing(unquote(word))
	if unquoted, asTyped := has, containing(word); strings.Contains(strings.Trim(word, `"`), `"`) { // it may be a piece of JSON
		has = func(text string) bool { return unquoted(text) || asTyped(text) }
	}
	return term{func(s *Subject) bool { return has(s.Name) || has(s.Method) || s.Any(Everything, has) }, true}, true, nil
}
