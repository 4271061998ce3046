package redact

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// special returns a word whose lowest set bit is in the first byte of v that is
// a quote, a backslash or a control character.
func special(v uint64) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	return ((v ^ ones*'"' - ones) | (v ^ ones*'\\' - ones) | (v - ones*' ')) &^ v & highs
}

// plainEnd returns the offset of the next byte in a string that is not itself.
func plainEnd(src []byte, i int) int {
	for ; i+8 <= len(src); i += 8 {
		if found := special(binary.LittleEndian.Uint64(src[i : i+8])); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	for i < len(src) && src[i] >= ' ' && src[i] != '"' && src[i] != '\\' {
		i++
	}
	return i
}

// unquote checks the string whose opening quote is at i, and returns the offset
// after it and its text. If it has escapes, the text is in the buffer for level.
// On a fault it returns the fault's offset and the text before it.
func (r *Redactor) unquote(src []byte, i, level int) (end int, text []byte, escaped bool, err error) {
	start := i + 1
	if i = plainEnd(src, start); i < len(src) && src[i] == '"' {
		return i + 1, src[start:i], false, nil
	}
	// Decoding never lengthens, so there is room for whatever is read from src.
	buf := slices.Grow(r.decoded[level][:0], len(src)-start)
	r.decoded[level], buf = buf, buf[:cap(buf)]
	n := copy(buf, src[start:i])
	for i < len(src) {
		if src[i] != '\\' {
			i, n = decodeWords(buf, src, i, n)
		}
		switch c := src[i]; {
		case c == '\\':
			if i+1 < len(src) && escapes[src[i+1]] != 0 {
				buf[n] = escapes[src[i+1]]
				i, n = i+2, n+1
				continue
			}
			char, size := unicodeEscape(src[i:])
			if size == 0 {
				return i, buf[:n], true, ErrSyntax
			}
			i, n = i+size, n+utf8.EncodeRune(buf[n:], char)
		case c == '"':
			return i + 1, buf[:n], true, nil
		case c < ' ':
			return i, buf[:n], true, ErrSyntax
		default:
			buf[n] = c
			i, n = i+1, n+1
		}
	}
	return i, buf[:n], true, ErrSyntax
}

// decodeWords does the bulk of unquote, 16 bytes at a time: plain text and
// two-byte escapes, from src[i:] to buf[n:]. It returns how far it got in each.
func decodeWords(buf, src []byte, i, n int) (int, int) {
	for i+17 < len(src) {
		from, to := (*[17]byte)(src[i:i+17]), (*[16]byte)(buf[n:n+16])
		*to = [16]byte(from[:])
		a, b := special(binary.LittleEndian.Uint64(from[:])), special(binary.LittleEndian.Uint64(from[8:]))
		if a|b == 0 {
			i, n = i+16, n+16
			continue
		}
		plain := bits.TrailingZeros64(a) / 8
		if a == 0 {
			plain = 8 + bits.TrailingZeros64(b)/8
		}
		plain &= 15 // it is so already; this spares the checks of bounds
		char := escapes[from[plain+1]]
		if from[plain] != '\\' || char == 0 {
			return i + plain, n + plain
		}
		to[plain] = char
		i, n = i+plain+2, n+plain+1
	}
	return i, n
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unicodeEscape decodes the \u escape, or surrogate pair, at the start of src.
// The size is 0 if there is none.
func unicodeEscape(src []byte) (char rune, size int) {
	char, ok := hexEscape(src)
	switch {
	case !ok:
		return 0, 0
	case !utf16.IsSurrogate(char):
		return char, 6
	}
	low, _ := hexEscape(src[6:])
	if char = utf16.DecodeRune(char, low); char == utf8.RuneError {
		return char, 6
	}
	return char, 12
}

func hexEscape(src []byte) (rune, bool) {
	if len(src) < 6 || src[0] != '\\' || src[1] != 'u' {
		return 0, false
	}
	v := hexDigit(src[2])<<12 | hexDigit(src[3])<<8 | hexDigit(src[4])<<4 | hexDigit(src[5])
	return max(v, 0), v >= 0
}

// hexDigit returns -1 if c is none.
func hexDigit(c byte) rune { return rune(hexDigits[c]) - 1 }

// hexDigits holds each digit's value, plus one.
var hexDigits = [256]uint8{
	'0': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	'A': 11, 12, 13, 14, 15, 16,
	'a': 11, 12, 13, 14, 15, 16,
}

// An offsetMap turns offsets in a string's decoded text into offsets in the
// string as it was written. Each call must ask for a later one than the last.
type offsetMap struct {
	raw         []byte
	at, decoded int
}

func (m *offsetMap) rawAt(decoded int) int {
	for m.decoded < decoded {
		size, length := 1, 1
		if m.raw[m.at] == '\\' {
			size = 2
			if char, n := unicodeEscape(m.raw[m.at:]); n > 0 {
				size, length = n, utf8.RuneLen(char)
			}
		}
		m.at, m.decoded = m.at+size, m.decoded+length
	}
	return m.at
}

func numberEnd(src []byte, i int) (end int, ok bool) {
	digits := func() bool {
		start := i
		for i < len(src) && '0' <= src[i] && src[i] <= '9' {
			i++
		}
		return i > start
	}
	accept := func(a, b byte) bool {
		if i < len(src) && (src[i] == a || src[i] == b) {
			i++
			return true
		}
		return false
	}
	accept('-', '-')
	if !accept('0', '0') && !digits() || accept('.', '.') && !digits() {
		return i, false
	}
	if accept('e', 'E') {
		accept('+', '-')
		ok = digits()
		return i, ok
	}
	return i, true
}
