// Package rawjson walks JSON text and validates it in the same pass, without allocating.
// It is for code that runs on every message of a session. Elsewhere, gjson is easier to use.
package rawjson

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A Cursor reads a text from left to right. Once it meets something that is not JSON it
// finds nothing more, so a caller needs to ask Failed only at the end. Bytes that are not UTF-8 pass.
type Cursor struct {
	text   string
	at     int
	first  bool // nothing of the object or list that was entered last has been read
	failed bool
}

// New returns a Cursor at the start of text.
func New(text string) Cursor { return Cursor{text: text} }

// Inside returns a Cursor within an object, at an offset where the value of a member ends.
func Inside(text string, offset int) Cursor { return Cursor{text: text, at: offset} }

// Failed reports whether what was read is not JSON.
func (c *Cursor) Failed() bool { return c.failed }

// Finished reports whether what was read is JSON, and only white space follows.
func (c *Cursor) Finished() bool { return !c.failed && skipSpace(c.text, c.at) == len(c.text) }

// Offset returns how much of the text has been read.
func (c *Cursor) Offset() int { return c.at }

// MoveTo goes to an offset, which has to be where a value starts or ends. A negative one is a failure.
func (c *Cursor) MoveTo(offset int) {
	if c.at, c.first = offset, false; offset < 0 {
		c.at, c.failed = len(c.text), true
	}
}

// Peek skips white space, and returns the next byte, or 0 at the end.
func (c *Cursor) Peek() byte {
	if c.at = skipSpace(c.text, c.at); c.at < len(c.text) {
		return c.text[c.at]
	}
	return 0
}

// Enter steps into the next value if it starts with that bracket, and reports whether it does.
func (c *Cursor) Enter(bracket byte) bool {
	if c.Peek() != bracket {
		return false
	}
	c.at, c.first = c.at+1, true
	return true
}

// Element moves to the next element of a list, which the caller must then read. At the list's end it steps out, and returns false.
func (c *Cursor) Element() bool {
	next, first := c.Peek(), c.first
	c.first = false
	switch {
	case next == ']':
		c.at++
		return false
	case first:
		return true
	case next == ',':
		c.at = skipSpace(c.text, c.at+1)
		return true
	}
	c.MoveTo(-1)
	return false
}

// Member is Element for an object. It sets name, unescaped, and moves to the member's value.
func (c *Cursor) Member(name *string) bool {
	text, first := c.text, c.first
	at := skipSpace(text, c.at)
	c.first = false
	switch {
	case at == len(text):
	case text[at] == '}':
		c.at = at + 1
		return false
	case !first && text[at] != ',':
	default:
		if !first {
			at = skipSpace(text, at+1)
		}
		end, escaped := stringEnd(text, at)
		if end < 0 {
			break
		}
		if *name = text[at+1 : end-1]; escaped {
			*name = gjson.Parse(text[at:end]).Str
		}
		if at = skipSpace(text, end); at < len(text) && text[at] == ':' {
			c.at = skipSpace(text, at+1)
			return true
		}
	}
	c.MoveTo(-1)
	return false
}

// Value reads the next value, and returns its text.
func (c *Cursor) Value() string {
	start := skipSpace(c.text, c.at)
	if c.MoveTo(End(c.text, start)); c.failed {
		return ""
	}
	return c.text[start:c.at]
}

// Text reads the next value, which has to be a string, and returns it unescaped.
func (c *Cursor) Text() string {
	start := skipSpace(c.text, c.at)
	end, escaped := stringEnd(c.text, start)
	switch c.MoveTo(end); {
	case c.failed:
		return ""
	case escaped:
		return gjson.Parse(c.text[start:end]).Str
	}
	return c.text[start+1 : end-1]
}

// A Span is where a value lies in a text. The zero Span is no value.
type Span struct{ From, To int32 }

// Exists reports whether there is a value.
func (s Span) Exists() bool { return s.To != 0 }

// Of returns the value's text.
func (s Span) Of(text string) string { return text[s.From:s.To] }

// Fill sets v, which must be zero, to what gjson would give for the value.
func (s Span) Fill(v *gjson.Result, text string) {
	if s.Exists() {
		fill(v, s.Of(text))
		v.Index = int(s.From)
	}
}

func fill(v *gjson.Result, raw string) {
	switch v.Raw = raw; raw[0] {
	case '{', '[':
		v.Type = gjson.JSON
	case '"':
		if v.Type, v.Str = gjson.String, raw[1:len(raw)-1]; strings.IndexByte(raw, '\\') >= 0 {
			v.Str = gjson.Parse(raw).Str
		}
	case 't':
		v.Type = gjson.True
	case 'f':
		v.Type = gjson.False
	case 'n':
	default:
		v.Type = gjson.Number
		v.Num, _ = Number(raw)
	}
}

// Number returns the value of a JSON number, and false if that is too large for a float64.
func Number(raw string) (float64, bool) {
	const exactDigits = 15
	n := 0
	for i := range len(raw) {
		if raw[i]-'0' > 9 || i == exactDigits {
			value, err := strconv.ParseFloat(raw, 64)
			return value, err == nil
		}
		n = n*10 + int(raw[i]-'0')
	}
	return float64(n), true
}
