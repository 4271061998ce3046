package mend

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/jsonedit"
)

// The kinds of token, beside the signs that stand for themselves.
const (
	endOfText = 0
	quoted    = '"'
	word      = 'w'
)

type token struct {
	kind       byte
	start, end int
	line       int
	indent     int  // of its line
	first      bool // on its line
}

func (t token) isScalar() bool { return t.kind == quoted || t.kind == word }
func (t token) isCloser() bool { return t.kind == '}' || t.kind == ']' }

// lookalikes are typed or pasted in the place of JSON's signs.
var lookalikes = map[rune]byte{'，': ',', ';': ',', '：': ':', '=': ':'}

// closers has, for each opening quote, those that may close it.
var closers = map[rune]string{'"': `"`, '“': `”“"`, '”': `”“"`, '„': `“”"`, '‘': "’‘'", '’': "’'", '\'': "'", '`': "`"}

var (
	// A colon ends a word, except in an address or a path.
	bareWord = lazy.Regexp(`^(?:[^\s{}\[\],;:，：="'“”‘’` + oddSpaces + `]|:[/\\]|:\d+/)+`)
	// leftovers are a code block's fence and label, and the dots that stand for the rest of a README's example.
	leftovers = lazy.Regexp("^(?:(?:```+|~~~+)[\\w-]*|(?i:jsonc?|copy(?: code)?)[ \t]*\r?\n|\\.\\.\\.|…)")
)

// scan splits the text into tokens, and mends what can be told from one token alone.
func (p *parser) scan() {
	text, line, lineStart, first := p.text, 1, 0, true
	indent := 0
	for at := 0; at < len(text) && !p.failed; {
		char, width := utf8.DecodeRuneInString(text[at:])
		t := token{start: at, end: at + width, line: line, first: first}
		switch rest := text[at:]; {
		case strings.ContainsRune(" \t\r\n", char):
		case strings.ContainsRune(oddSpaces, char):
			p.replace(t, " ", "replaced an invisible space")
		case strings.HasPrefix(rest, "/*"):
			_, after, closed := strings.Cut(rest[2:], "*/")
			t.end, p.failed = len(text)-len(after), !closed
		case strings.HasPrefix(rest, "//") || char == '#':
			if char == '#' {
				p.replace(t, "//", "made a # comment a // comment")
			}
			t.end = at + len(lineOf(rest))
		case strings.ContainsRune("{}[],:", char):
			t.kind = byte(char)
		case lookalikes[char] != 0:
			t.kind = lookalikes[char]
			p.replace(t, string(t.kind), "replaced "+string(char)+" with "+string(t.kind))
		case leftovers.Get().MatchString(rest[:min(len(rest), 40)]):
			t.end = at + len(strings.TrimRight(leftovers.Get().FindString(rest[:min(len(rest), 40)]), "\r\n"))
			p.drop(t, "took out text that was copied along from a README")
		case closers[char] != "":
			t.kind = quoted
			p.scanString(&t, char)
		default:
			t.kind, t.end = word, at+max(len(bareWord.Get().FindString(rest[:min(len(rest), 1000)])), width)
		}
		if t.kind != endOfText {
			if first {
				indent = utf8.RuneCountInString(text[lineStart:at])
			}
			t.indent, first = indent, false
			p.tokens = append(p.tokens, t)
		}
		if breaks := strings.Count(text[at:t.end], "\n"); breaks > 0 {
			line, lineStart, first = line+breaks, at+strings.LastIndexByte(text[at:t.end], '\n')+1, true
		}
		at = t.end
	}
}

func lineOf(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSuffix(line, "\r")
}

// scanString finds where the string that starts at t ends, and writes it as JSON does.
func (p *parser) scanString(t *token, opener rune) {
	from := t.end
	length, closer := closing(p.text[from:], closers[opener])
	repair := "straightened the quotes"
	if closer == 0 { // it runs to the end of its line, or to a curly quote
		line := p.text[from : from+length]
		if length, closer = closing(line, "”“"); closer == 0 {
			length, repair = len(strings.TrimRight(line, ",]} \t")), "added a missing quote"
			p.failed = from+len(line) == len(p.text) || length == 0 // the file was cut off
		}
	}
	inside := p.text[from : from+length]
	if t.end = from + length; closer != 0 {
		t.end += utf8.RuneLen(closer)
	}
	typed := inside
	if opener != '"' {
		inside = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`, `\'`, `'`).Replace(inside)
	}
	if opener == '"' && closer == '"' {
		repair = ""
	}
	if strings.Contains(inside, "\t") {
		inside, repair = strings.ReplaceAll(inside, "\t", `\t`), "escaped a tab"
	} else if strings.Contains(typed, `\`) && (windowsPath.Get().MatchString(typed) || !json.Valid([]byte(`"`+inside+`"`))) {
		inside, repair = strings.ReplaceAll(doubled(strings.ReplaceAll(typed, `\"`, `"`)), `"`, `\"`), `doubled each \ in a path`
	}
	if repair != "" {
		p.replace(*t, `"`+inside+`"`, repair)
	}
}

// closing returns the length of a string's inside, and the quote that closes it. That is 0 if its line ends first.
func closing(text, quotes string) (length int, closer rune) {
	escaped := false
	for i, char := range text {
		switch {
		case char == '\n' || char == '\r':
			return i, 0
		case strings.ContainsRune(quotes, char) && (!escaped || endsPath(text[:i], text[i+1:])):
			return i, char
		}
		escaped = char == '\\' && !escaped
	}
	return len(text), 0
}

// endsPath reports whether a backslash before a quote is the last of a path, as in "C:\notes\".
func endsPath(before, after string) bool {
	const longestPath = 1000
	next := strings.TrimLeft(after[:min(len(after), 20)], " \t")
	return len(before) < longestPath && next != "" && strings.ContainsRune(",]}\r\n", rune(next[0])) && windowsPath.Get().MatchString(before)
}

var (
	foreignWords = map[string]string{"True": "true", "False": "false", "None": "null", "TRUE": "true", "FALSE": "false"}
	plainWord    = lazy.Regexp(`^[\w@./~\\$%<-][^\s]*$`)
)

// quote puts quotes round a word, unless it is a value that needs none.
func (p *parser) quote(t token, isKey bool) {
	switch text := p.text[t.start:t.end]; {
	case t.kind != word || !isKey && json.Valid([]byte(text)):
	case !isKey && foreignWords[text] != "":
		p.replace(t, foreignWords[text], "wrote "+foreignWords[text]+" as JSON does")
	case plainWord.Get().MatchString(text):
		p.replace(t, jsonedit.Quote(text), "added missing quotes")
	default:
		p.failed = true
	}
}
