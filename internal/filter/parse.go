// Package filter is the one language in which calls are picked, in the window
// and on the command line: is:failed tool:search took:>2s "some text".
package filter

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"sightglass/internal/phrase"
	"sightglass/internal/session"
)

// maxLength bounds a filter, each of whose terms can cost a read of the session.
const maxLength = 2000

// A Subject is a call, and the way to what is stored of it.
type Subject struct {
	*session.Call
	Server string
	// Any reports whether one of the call's texts in the scope satisfies has.
	Any func(in Scope, has func(text string) bool) bool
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
	texts []predicate // the plain words alone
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
func (f Filter) Words() Filter {
	var words Filter
	for _, holds := range f.texts {
		words.terms = append(words.terms, term{holds, true})
	}
	return words
}

// Parse reads a filter. A call is slow from the given duration up. An error is a
// sentence that says how to write the term.
func Parse(text string, slow time.Duration) (Filter, error) {
	if len(text) > maxLength {
		return Filter{}, fmt.Errorf("a filter can have at most %d characters", maxLength)
	}
	var f Filter
	for _, word := range split(text) {
		if strings.Count(word, `"`)%2 == 1 {
			return Filter{}, fmt.Errorf("%s lacks its closing quote", word)
		}
		body, negated := strings.CutPrefix(word, "-")
		if negated = negated && body != "" && body[0] != '-'; !negated {
			body = word
		}
		t, plain, err := parseTerm(body, slow)
		if err != nil {
			return Filter{}, err
		}
		if holds := t.holds; negated {
			t.holds = func(s *Subject) bool { return !holds(s) }
		}
		if f.terms = append(f.terms, t); plain {
			f.texts = append(f.texts, t.holds)
		}
	}
	// What is in memory is asked first.
	slices.SortStableFunc(f.terms, func(a, b term) int { return strings.Compare(fmt.Sprint(a.reads), fmt.Sprint(b.reads)) })
	return f, nil
}

// split cuts at the spaces that are outside double quotes, and keeps the quotes.
func split(text string) []string {
	quoted := false
	return strings.FieldsFunc(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), func(c rune) bool {
		quoted = quoted != (c == '"')
		return !quoted && unicode.IsSpace(c)
	})
}

func unquote(word string) string { return strings.ReplaceAll(word, `"`, "") }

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
	has := containing(unquote(word))
	return term{func(s *Subject) bool { return has(s.Name) || has(s.Method) || s.Any(Everything, has) }, true}, true, nil
}
