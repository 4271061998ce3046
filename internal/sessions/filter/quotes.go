package filter

import (
	"strings"
	"unicode"
)

// straighten turns the curly quotes that some keyboards type into straight ones,
// except between straight quotes, where they are text.
func straighten(text string) string {
	pieces := strings.Split(text, `"`)
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = strings.ReplaceAll(strings.ReplaceAll(pieces[i], "“", `"`), "”", `"`)
	}
	return strings.Join(pieces, `"`)
}

// split cuts at the spaces that are outside double quotes, and keeps the quotes.
func split(text string) []string {
	var words []string
	start, quoted := -1, false
	for i, c := range text + " " {
		quoted = quoted != (c == '"')
		switch between := i == len(text) || !quoted && unicode.IsSpace(c); {
		case between && start >= 0:
			words, start = append(words, text[start:i]), -1
		case !between && start < 0:
			start = i
		}
	}
	return words
}

// unquote takes the quotes away. Between quotes, two in a row stand for one.
func unquote(word string) string {
	var text strings.Builder
	pieces := strings.Split(word, `"`)
	for i, piece := range pieces {
		if piece == "" && i%2 == 0 && i > 0 && i < len(pieces)-1 {
			piece = `"`
		}
		text.WriteString(piece)
	}
	return text.String()
}
