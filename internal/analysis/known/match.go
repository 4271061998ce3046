package known

import (
	"cmp"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
)

// Only this much of the start and of the end of a text is read. A usage message follows its error, and a log comes before it.
const (
	mostOfStart = 8 << 10
	mostOfEnd   = 24 << 10
)

// A Match is an entry of the catalogue that was found in a text.
type Match struct {
	*Entry
	// Message and Fix are the entry's sentences, with their groups filled in. Like Line they may hold secrets if the text did.
	Message, Fix string
	// Found is what the pattern matched, and Line is the line on which that starts.
	Found, Line string
	// Sure is set if the text proves the cause: it is specific, it is no warning, and no other error came after it.
	Sure bool

	groups map[string]string
	end    int
}

// Group returns what a named group caught, or "".
func (m Match) Group(name string) string { return m.groups[name] }

// Fill replaces each {name} in a text by what that group caught.
func (m Match) Fill(text string) string {
	return groupName.Get().ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(m.groups[name[1:len(name)-1]], name) })
}

var groupName = lazy.Regexp(`\{[a-z]+\}`)

// Explain returns the cause that the output of a failed server proves, if there is one.
func Explain(output string) (Match, bool) { return surest(All(output)) }

// ExplainAnswer is Explain for the error in the answer to a request, or in an HTTP reply.
func ExplainAnswer(answer string) (Match, bool) {
	return surest(find(answer, func(e *Entry) bool { return e.Calls }))
}

// All returns every entry that matches the output of a failed server, best first.
func All(output string) []Match { return find(output, func(*Entry) bool { return true }) }

func surest(matches []Match) (Match, bool) {
	if len(matches) == 0 || !matches[0].Sure {
		return Match{}, false
	}
	return matches[0], true
}

func find(text string, wanted func(*Entry) bool) []Match {
	if len(text) > mostOfStart+mostOfEnd {
		text = text[:mostOfStart] + "\n" + text[len(text)-mostOfEnd:]
	}
	text = strings.ReplaceAll(phrase.WithoutColours(text), "\r\n", "\n")
	if text = gutter.Get().ReplaceAllString(text, ""); strings.TrimSpace(text) == "" {
		return nil
	}
	var matches []Match
	lower := strings.ToLower(text)
	for _, e := range catalogue() {
		if !wanted(e) {
			continue
		}
		if m, found := e.last(text, lower); found {
			matches = append(matches, m)
		}
	}
	// Of two errors, the later is the one that ended the server, or the cause of the earlier.
	rank := func(m Match) int { return 2*count(!m.Sure) + count(m.General) }
	line := func(m Match) int { return strings.Count(text[:m.end], "\n") }
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Or(rank(a)-rank(b), line(b)-line(a)) })
	return matches
}

// last returns the entry's last match in a text. One that is sure is preferred.
func (e *Entry) last(text, lower string) (best Match, found bool) {
	const mostRepeats = 20
	for _, pattern := range e.patterns() {
		all := pattern.find(text, lower)
		for _, at := range all[max(len(all)-mostRepeats, 0):] {
			from := strings.LastIndexByte(text[:at[0]], '\n') + 1
			if e.Remark { // its patterns may begin in the stack above the error
				from = strings.LastIndexByte(strings.TrimSuffix(text[:at[1]], "\n"), '\n') + 1
			}
			line, _, _ := strings.Cut(text[from:], "\n")
			_, after, _ := strings.Cut(text[at[1]:], "\n")
			m := Match{Entry: e, Found: text[at[0]:at[1]], Line: strings.TrimSpace(line), groups: map[string]string{}, end: at[1]}
			m.Sure = !e.Unsure && !isWarning(line) && !isSource(text[:from], line, after) && !outlived(line, after) && (!e.Remark || insists(line, after))
			m.Sure = m.Sure && (!e.Last || !hasOwnError(text))
			if found && cmp.Or(count(m.Sure)-count(best.Sure), m.end-best.end) <= 0 {
				continue
			}
			for i, name := range pattern.expression.Get().SubexpNames() {
				if name != "" && at[2*i] >= 0 {
					m.groups[name] = text[at[2*i]:at[2*i+1]]
				}
			}
			m.Message, m.Fix = m.Fill(e.Says), m.Fill(e.Fix)
			best, found = m, true
		}
	}
	return best, found
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
