package rawjson

import (
	"math/bits"
	"strings"
)

// MaxDepth is the deepest nesting of a value that is read in one step. It is that of encoding/json.
const MaxDepth = 10_000

// End returns the offset after the value that starts at an offset, or -1 if that is not JSON.
func End(text string, at int) int { return valueEnd(text, at, 0) }

// Valid reports whether text is one JSON value.
func Valid(text string) bool {
	end := End(text, skipSpace(text, 0))
	return end >= 0 && skipSpace(text, end) == len(text)
}

func skipSpace(text string, at int) int {
	for at < len(text) && text[at] <= ' ' && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r') {
		at++
	}
	return at
}

func valueEnd(text string, at, depth int) int {
	if at >= len(text) {
		return -1
	}
	switch text[at] {
	case '"':
		end, _ := stringEnd(text, at)
		return end
	case '{', '[':
		return containerEnd(text, at, depth+1)
	case 't':
		return wordEnd(text, at, "true")
	case 'f':
		return wordEnd(text, at, "false")
	case 'n':
		return wordEnd(text, at, "null")
	}
	return numberEnd(text, at)
}

func containerEnd(text string, at, depth int) int {
	closing := text[at] + '}' - '{' // ] is as far from [
	if at = skipSpace(text, at+1); at == len(text) || depth > MaxDepth {
		return -1
	} else if text[at] == closing {
		return at + 1
	}
	for {
		if closing == '}' {
			if at, _ = stringEnd(text, at); at < 0 {
				return -1
			}
			if at = skipSpace(text, at); at == len(text) || text[at] != ':' {
				return -1
			}
			at = skipSpace(text, at+1)
		}
		if at = valueEnd(text, at, depth); at < 0 {
			return -1
		}
		if at = skipSpace(text, at); at == len(text) {
			return -1
		} else if text[at] == closing {
			return at + 1
		} else if text[at] != ',' {
			return -1
		}
		at = skipSpace(text, at+1)
	}
}

func wordEnd(text string, at int, word string) int {
	if strings.HasPrefix(text[at:], word) {
		return at + len(word)
	}
	return -1
}

func numberEnd(text string, at int) int {
	if text[at] == '-' {
		at++
	}
	if at < len(text) && text[at] == '0' {
		at++
	} else if at = digitsEnd(text, at); at < 0 {
		return -1
	}
	if at < len(text) && text[at] == '.' {
		if at = digitsEnd(text, at+1); at < 0 {
			return -1
		}
	}
	if at < len(text) && (text[at] == 'e' || text[at] == 'E') {
		if at++; at < len(text) && (text[at] == '+' || text[at] == '-') {
			at++
		}
		return digitsEnd(text, at)
	}
	return at
}

// digitsEnd returns -1 if there is no digit.
func digitsEnd(text string, start int) int {
	at := start
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	if at == start {
		return -1
	}
	return at
}

// stringEnd returns -1 if no valid string starts at that offset.
func stringEnd(text string, at int) (end int, escaped bool) {
	if at >= len(text) || text[at] != '"' {
		return -1, false
	}
	for at++; at < len(text); {
		if at+8 <= len(text) {
			found := special(text[at : at+8])
			if found == 0 {
				at += 8
				continue
			}
			at += bits.TrailingZeros64(found) / 8
		}
		switch c := text[at]; {
		case c == '"':
			return at + 1, escaped
		case c < ' ':
			return -1, false
		case c != '\\':
			at++
		case at+1 < len(text) && shortEscape[text[at+1]]:
			at, escaped = at+2, true
		case at+5 < len(text) && text[at+1] == 'u' && hex[text[at+2]] && hex[text[at+3]] && hex[text[at+4]] && hex[text[at+5]]:
			at, escaped = at+6, true
		default:
			return -1, false
		}
	}
	return -1, false
}

// special tests eight bytes at once. Its lowest set bit, if any, is in the first that is a quote, a backslash or a control character.
func special(s string) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	// Flipping bit 1 turns a quote into a space and leaves control characters below that, so one subtraction finds both.
	return (((word ^ ones*2) - ones*(' '+1)) | ((word ^ ones*'\\') - ones)) &^ word & highs
}

var (
	shortEscape = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}
	hex         = [256]bool{
		'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
		'a': true, 'b': true, 'c': true, 'd': true, 'e': true, 'f': true, 'A': true, 'B': true, 'C': true, 'D': true, 'E': true, 'F': true,
	}
)
