package redact

import (
	"bytes"
	"strings"
)

// A class is a set of bytes, as a bit in classes.
type class uint8

const (
	alnumByte  class = 1 << iota
	upperByte        // capitals and digits
	tokenByte        // base64url
	nameByte         // a key in free text
	bearerByte       // what RFC 6750 allows in a token
	base64Byte
	spaceByte
)

const digits = "0123456789"

const (
	lo = alnumByte | tokenByte | nameByte | bearerByte | base64Byte
	up = lo | upperByte
)

// classes is written out, so that it costs nothing at start.
var classes = [256]class{
	'0': up, up, up, up, up, up, up, up, up, up,
	'A': up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up, up,
	'a': lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo, lo,
	'_': tokenByte | nameByte | bearerByte,
	'-': tokenByte | nameByte | bearerByte,
	'.': nameByte | bearerByte,
	'~': bearerByte,
	'+': bearerByte | base64Byte, '/': bearerByte | base64Byte, '=': bearerByte | base64Byte,
	' ': spaceByte, '\t': spaceByte, '\r': spaceByte, '\n': spaceByte,
}

func is(b byte, c class) bool { return classes[b]&c != 0 }

// runOf returns where the run of bytes in class c that starts at i ends.
func runOf(text []byte, i int, c class) int {
	for i < len(text) && is(text[i], c) {
		i++
	}
	return i
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' && is(text[i], spaceByte) {
		i++
	}
	return i
}

// nextByte returns the offset of the first c from i on, or -1.
func nextByte(text []byte, i int, c byte) int {
	if n := bytes.IndexByte(text[i:], c); n >= 0 {
		return i + n
	}
	return -1
}

// A sign is a set of the punctuation marks that searches start from.
type sign uint8

const (
	hyphen sign = 1 << iota
	bracket
)

var signOf = [256]sign{'-': hyphen, '{': bracket, '[': bracket}

// signsIn returns the signs that text may hold. In a short text one look at
// each byte costs less than starting a search for each sign.
func signsIn(text []byte) (signs sign) {
	const short = 48
	if len(text) > short {
		return ^sign(0)
	}
	for _, c := range text {
		signs |= signOf[c]
	}
	return signs
}

// skipBlanks is skipSpace within one line.
func skipBlanks(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

// lineStart returns where the line that holds i starts, or failing that, the offset limit bytes before i.
func lineStart(text []byte, i, limit int) int {
	from := max(i-limit, 0)
	return from + bytes.LastIndexByte(text[from:i], '\n') + 1
}

// lineEnd returns where the line that holds i ends, or failing that, the offset limit bytes after i.
func lineEnd(text []byte, i, limit int) int {
	line := text[i:min(len(text), i+limit)]
	if n := bytes.IndexByte(line, '\n'); n >= 0 {
		line = bytes.TrimSuffix(line[:n], []byte("\r"))
	}
	return i + len(line)
}

// byteAt returns a line feed for any offset outside the text, whose ends are those of a line.
func byteAt(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

func isAny(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func hasSuffixFold(s []byte, suffix string) bool {
	return len(s) >= len(suffix) && bytes.EqualFold(s[len(s)-len(suffix):], []byte(suffix))
}

// wordBefore returns the bounds of the last name before i, past any of the given bytes.
func wordBefore(text []byte, i int, past string) (start, end int) {
	const furthest = 8
	for end = i; end > 0 && i-end < furthest && isAny(text[end-1], past); {
		end--
	}
	for start = end; start > 0 && end-start < longestName && is(text[start-1], nameByte); {
		start--
	}
	return start, end
}

// startsWord reports whether i is not in the middle of a word. The end of an
// escape, such as \n, %20 or a terminal's colour code, is no part of a word.
func startsWord(text []byte, i int) bool {
	switch {
	case i == 0 || !is(text[i-1], alnumByte):
		return true
	case i >= 2 && text[i-2] == '\\', i >= 3 && text[i-3] == '%':
		return true
	}
	return beforeColours(text, i) < i
}

// inBase64 reports whether i follows a long run of base64, as in a data: URL,
// where a + or a / starts no word.
func inBase64(text []byte, i int) bool {
	const long = 96
	return i >= long && text[i-1] != '=' && runOf(text[:i], i-long, base64Byte) == i
}

func inColour(c byte) bool { return c == ';' || '0' <= c && c <= '9' }

// beforeColours steps back over the terminal colour codes that end at i.
func beforeColours(text []byte, i int) int {
	for i > 0 && text[i-1] == 'm' {
		j := i - 2
		for j > 0 && i-j < 24 && inColour(text[j]) {
			j--
		}
		if j < 1 || text[j] != '[' || text[j-1] != escape {
			break
		}
		i = j - 1
	}
	return i
}

// afterColours steps over the terminal colour codes that start at i.
func afterColours(text []byte, i int) int {
	for i+2 < len(text) && text[i] == escape && text[i+1] == '[' {
		j := i + 2
		for j < len(text) && inColour(text[j]) {
			j++
		}
		if j == len(text) || text[j] != 'm' {
			break
		}
		i = j + 1
	}
	return i
}

const escape = 0x1b
