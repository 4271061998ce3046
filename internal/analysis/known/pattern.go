package known

import (
	"regexp/syntax"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
)

// A pattern is one of an entry's regular expressions. Few texts match any, so it is run only on one that has one of its keywords.
type pattern struct {
	keywords   []string // in lower case; each match has at least one
	expression *lazy.Pattern
}

func (e *Entry) parse() []pattern {
	patterns := make([]pattern, len(e.Match))
	for i, source := range e.Match {
		source = strings.ReplaceAll(source, "{VARIABLE}", `(?P<variable>(?-i:[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+))`)
		source = "(?m)" + strings.ReplaceAll(source, " ", `(?:\s+)`)
		tree, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			panic(err) // the catalogue is part of the program
		}
		patterns[i] = pattern{keywords(tree), lazy.Regexp(source)}
	}
	return patterns
}

// keywords returns texts of which every match of an expression has one. The empty text is in any match.
func keywords(tree *syntax.Regexp) []string {
	shortest := func(words []string) int {
		return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
	}
	best := []string{""}
	switch tree.Op {
	case syntax.OpLiteral:
		best = []string{strings.ToLower(string(tree.Rune))}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if words := keywords(part); shortest(words) > shortest(best) {
				best = words
			}
		}
	case syntax.OpAlternate:
		best = nil
		for _, choice := range tree.Sub {
			best = append(best, keywords(choice)...)
		}
	default:
	}
	return best
}

// find returns the places of all the matches in a text, which is given in lower case too.
func (p pattern) find(text, lower string) [][]int {
	if !slices.ContainsFunc(p.keywords, func(word string) bool { return strings.Contains(lower, word) }) {
		return nil
	}
	return p.expression.Get().FindAllStringSubmatchIndex(text, -1)
}
