package yamljson

import (
	"bytes"
	"iter"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/lazy"
)

// This file guesses where a text can be cut. A wrong guess gives a piece that the library refuses.

// A collection is a list or a mapping in the text.
type collection struct {
	kind     yaml.Kind
	flow     bool
	from, to int // in flow style, within the brackets
	column   int
}

const quoted = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'`

var (
	blockKey = lazy.Regexp(`^(?:(?:` + quoted + `)[ \t]*|(?:[^\s#&!|>"'\[{?-]|[?-]\S)(?:[^\s]|[ \t]+[^\s#])*?[ \t]*):\s`)
	flowKey  = lazy.Regexp(`^(?:(?:` + quoted + `)[ \t]*:|[^\s,\[\]{}#"'][^\n,\[\]{}#]*?:\s)`)
	anchor   = lazy.Regexp(`^(&[\w-]+)[ \t]*[\r\n#\[{]`)
)

// nearby is the text in which a key must end.
func nearby(text []byte, at int) []byte { return text[at:min(at+1100, len(text))] }

func isBlank(text []byte, at int) bool {
	return at >= len(text) || text[at] == ' ' || text[at] == '\t' || text[at] == '\r' || text[at] == '\n'
}

// hasMark reports whether a mark such as a dash stands alone at a place.
func hasMark(text []byte, at int, mark string) bool {
	return bytes.HasPrefix(text[at:], []byte(mark)) && isBlank(text, at+len(mark))
}

func nextLine(text []byte, at int) int {
	if end := bytes.IndexByte(text[at:], '\n'); end >= 0 {
		return at + end + 1
	}
	return len(text)
}

func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

// skip passes over space and comments.
func skip(text []byte, at int) int {
	for at < len(text) && (isBlank(text, at) || text[at] == '#') {
		if text[at] == '#' {
			at = nextLine(text, at)
		} else {
			at++
		}
	}
	return at
}

// valueOf returns where the value begins in an entry that starts at from and ends with the text, or -1.
func (c collection) valueOf(text []byte, from int) int {
	key := blockKey
	switch from = skip(text, from); {
	case c.kind == yaml.SequenceNode && c.flow:
		return from
	case c.kind == yaml.SequenceNode:
		return from + len("-")
	case c.flow:
		key = flowKey
	case hasMark(text, from, "?"):
		mark := append(append([]byte("\n"), bytes.Repeat([]byte(" "), c.column)...), ':')
		if at := bytes.Index(text[from:], mark); at >= 0 {
			return from + at + len(mark)
		}
	}
	if found := key.Get().Find(nearby(text, from)); found != nil {
		return from + len(found)
	}
	return -1
}

// collectionAt returns the value that starts after a place and ends with the text. Its kind is 0 for a scalar.
func collectionAt(text []byte, at int, inFlow bool) collection {
	at = skip(text, at)
	if found := anchor.Get().FindSubmatch(nearby(text, at)); found != nil {
		at = skip(text, at+len(found[1]))
	}
	c := collection{from: at, to: len(text)}
	switch {
	case at == len(text):
		return c
	case text[at] == '[':
		return collection{kind: yaml.SequenceNode, flow: true, from: at + 1, to: len(text)}
	case text[at] == '{':
		return collection{kind: yaml.MappingNode, flow: true, from: at + 1, to: len(text)}
	case inFlow:
		return c
	case hasMark(text, at, "-"):
		c.kind = yaml.SequenceNode
	case hasMark(text, at, "?") || blockKey.Get().Match(nearby(text, at)):
		c.kind = yaml.MappingNode
	}
	c.column = at - (bytes.LastIndexAny(text[:at], "\r\n") + 1) // a carriage return ends a line by itself too
	return c
}

// ends yields where each entry ends. In flow style the last place is that of the closing bracket, if there is one.
func (c collection) ends(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		if text = text[:c.to]; c.flow {
			c.flowEnds(text, yield)
			return
		}
		for line := nextLine(text, c.from); line < len(text); line = nextLine(text, line) {
			if c.startsEntry(text, line) && !yield(line) {
				return
			}
		}
		yield(len(text))
	}
}

func (c collection) startsEntry(text []byte, line int) bool {
	at := line + c.column
	if isBlank(text, at) || len(bytes.TrimLeft(text[line:at], " ")) > 0 {
		return false
	} else if isItem := hasMark(text, at, "-"); isItem || c.kind == yaml.SequenceNode {
		return isItem && c.kind == yaml.SequenceNode
	}
	return bytes.IndexByte([]byte("#:,]}"), text[at]) < 0
}

func (c collection) flowEnds(text []byte, yield func(int) bool) {
	depth, inWord := 0, false // a quote within a plain scalar opens nothing
	for at := c.from; at < len(text); at++ {
		switch char := text[at]; {
		case isBlank(text, at):
		case char == '#' && (!inWord || isBlank(text, at-1)):
			at = nextLine(text, at) - 1
		case (char == '"' || char == '\'') && !inWord:
			for at++; at < len(text) && text[at] != char; at++ {
				if char == '"' && text[at] == '\\' {
					at++
				}
			}
		case char == '[' || char == '{':
			depth, inWord = depth+1, false
		case char == ']' || char == '}':
			if depth, inWord = depth-1, false; depth < 0 {
				yield(at)
				return
			}
		case char == ',':
			if inWord = false; depth == 0 && !yield(at+1) {
				return
			}
		case (char == '&' || char == '!') && !inWord:
			for !isBlank(text, at+1) && bytes.IndexByte([]byte(",[]{}"), text[at+1]) < 0 {
				at++
			}
		default:
			inWord = char != ':' || inWord && !isBlank(text, at+1)
		}
	}
}

// brackets returns what must go before and after some of the collection's entries, for them to be one of its kind.
func (c collection) brackets() (before, after string) {
	switch {
	case !c.flow:
		return "", ""
	case c.kind == yaml.SequenceNode:
		return "[", "]"
	}
	return "{", "}"
}

// stub is the shortest text that can follow the collection's start and end it.
func (c collection) stub() string {
	if _, closing := c.brackets(); c.flow {
		return closing
	} else if c.kind == yaml.SequenceNode {
		return "- 0"
	}
	return "k: 0"
}

// breaks counts the ends of lines as the library does.
func breaks(text []byte) int {
	count := -bytes.Count(text, []byte("\r\n"))
	for _, ending := range []string{"\n", "\r", "\u0085", "\u2028", "\u2029"} {
		count += bytes.Count(text, []byte(ending))
	}
	return count
}

// firstDocument returns where the content of a text's first document begins, and where the marker after it is.
func firstDocument(text []byte) (from, to int) {
	if from = skip(text, 0); from == lineStart(text, from) && hasMark(text, from, "---") {
		from += len("---")
	}
	for to = nextLine(text, from); to < len(text) && !hasMark(text, to, "---") && !hasMark(text, to, "..."); {
		to = nextLine(text, to)
	}
	return from, to
}
