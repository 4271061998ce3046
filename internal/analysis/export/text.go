package export

import (
	"fmt"
	"strings"
	"unicode"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/readable"
)

// The number of digits from which a run becomes a note, and the same for one that a preview has cut short.
const (
	longBase64 = 256
	cutBase64  = 48
)

// shown prepares a server's text for a person to read, in about limit bytes at most.
func shown(text string, limit int) string { return clip(printable(withoutBase64(text)), limit) }

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	start := jsonrpc.Prefix(text, limit)
	return start + "… [" + phrase.Size(int64(len(text)-len(start))) + " more]"
}

// printable drops a terminal's colours, and spells out other controls than tabs and line breaks.
func printable(text string) string {
	acts := func(c rune) bool {
		return c != '\n' && c != '\t' && unicode.IsControl(c) || c >= 0x202A && unicode.Is(unicode.Bidi_Control, c)
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); !strings.ContainsFunc(text, acts) {
		return text
	}
	var out strings.Builder
	for _, c := range phrase.WithoutColours(strings.ReplaceAll(text, "\r\n", "\n")) {
		if acts(c) {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// withoutBase64 replaces each long run of base64, in plain text or in JSON, by a note of its size.
func withoutBase64(text string) string {
	var out strings.Builder
	kept := 0
	for at := 0; at+cutBase64 <= len(text); {
		end, digits := base64Run(text, at)
		switch {
		case digits >= longBase64 && strings.ContainsFunc(text[at:end], unicode.IsUpper):
			out.WriteString(text[kept:at] + sizeNote(digits*3/4))
			kept = end
		case digits >= cutBase64 && strings.HasPrefix(text[end:], "…") && strings.ContainsFunc(text[at+1:end], unicode.IsUpper) && text[at] != '/':
			out.WriteString(text[kept:at] + "[base64]")
			kept = end
		case end == at && text[at] == '\\':
			end += 2 // the letter of an escape starts no run
		}
		at = max(end, at+1)
	}
	if kept == 0 {
		return text
	}
	return out.String() + text[kept:]
}

func sizeNote(bytes int) string { return "[base64, " + phrase.Size(int64(bytes)) + "]" }

// base64Run takes either alphabet, escaped slashes, and the lines of 64 or 76 digits that MIME and PEM write.
func base64Run(text string, at int) (end, digits int) {
	end = at
	for line := 0; at < len(text); {
		c, width := text[at], 1
		if strings.HasPrefix(text[at:], `\/`) {
			c, width = '/', 2
		}
		if c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '+' || c == '/' || c == '-' || c == '_' {
			at, end, digits, line = at+width, at+width, digits+1, line+1
		} else if width = lineBreak(text[at:]); width > 0 && (line == 64 || line == 76) {
			at, line = at+width, 0
		} else {
			break
		}
	}
	for padded := min(end+2, len(text)); digits > 0 && end < padded && text[end] == '='; {
		end++
	}
	return end, digits
}

func lineBreak(text string) int {
	for _, spelling := range [...]string{"\n", "\r\n", `\n`, `\r\n`} {
		if strings.HasPrefix(text, spelling) {
			return len(spelling)
		}
	}
	return 0
}

// pieces returns a call's arguments and its result for a person to read, with a note in the place of media.
func (c call) pieces() (arguments, result []readable.Block) {
	arguments = readable.OrAbsent(c.request.record, readable.Arguments(c.request.Message))
	result = readable.OrAbsent(c.answer.record, readable.Result(c.answer.Message))
	for i, b := range result {
		if b.Kind == readable.Image || b.Kind == readable.Audio {
			result[i] = readable.Block{Kind: readable.Note, Label: b.Media, Text: sizeNote(len(strings.TrimRight(b.Text, "=")) * 3 / 4)}
		} else if b.Kind == readable.Note && strings.HasPrefix(b.Text, "Binary") {
			result[i].Text = "[base64]" // its label has the size
		}
	}
	return arguments, result
}
