package readable

import (
	"encoding/json"
	"strings"
)

// maxIndented bounds the room for JSON that indenting would make over four times as large, as it does what is deeply nested.
const maxIndented = 32 << 20

// Indent lays JSON out over lines, keeping its key order and every digit. It returns other text as it is.
func Indent(raw string) string {
	text, size := strings.TrimSpace(raw), 0
	if !json.Valid([]byte(text)) {
		return raw
	}
	// It is measured first, since a buffer that grows takes three times the room.
	if layOut(text, func(piece string) { size += len(piece) }); size > max(maxIndented, 4*len(text)) {
		return raw
	}
	var out strings.Builder
	out.Grow(size)
	layOut(text, func(piece string) { out.WriteString(piece) })
	return out.String()
}

// layOut gives what json.Indent writes for valid JSON, in pieces.
func layOut(text string, put func(string)) {
	const space = " \t\r\n"
	depth, margin := 0, "\n"
	newLine := func() {
		if len(margin) <= 2*depth {
			margin = "\n" + strings.Repeat("  ", 2*depth)
		}
		put(margin[:1+2*depth])
	}
	for text = strings.TrimLeft(text, space); text != ""; {
		length := 1
		switch text[0] {
		case '{', '[':
			put(text[:1])
			if rest := strings.TrimLeft(text[1:], space); rest[0] == '}' || rest[0] == ']' {
				put(rest[:1])
				text = rest
			} else {
				depth++
				newLine()
			}
		case '}', ']':
			depth--
			newLine()
			put(text[:1])
		case ',':
			put(",")
			newLine()
		case ':':
			put(": ")
		case '"':
			for ; text[length] != '"'; length++ {
				if text[length] == '\\' {
					length++
				}
			}
			length++
			put(text[:length])
		default:
			put(text[:1])
		}
		text = strings.TrimLeft(text[length:], space)
	}
}
