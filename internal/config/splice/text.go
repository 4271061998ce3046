// Package splice holds what the TOML and YAML editors share: edits of lines and
// of bracketed lists, and the check that every edit has to pass.
package splice

import (
	"strings"
	"unicode/utf8"

	"sightglass/internal/config/document"
)

// A Text is a whole file, less its byte-order mark. Positions in it are offsets in bytes.
type Text string

// A Span runs from Start up to, but not including, End.
type Span struct{ Start, End int }

// Slice returns the text from start to end.
func (t Text) Slice(start, end int) string { return string(t[start:end]) }

// Replace returns the text with something else from start to end.
func (t Text) Replace(start, end int, with string) Text { return t[:start] + Text(with) + t[end:] }

// At returns the byte at i, or 0 past the end.
func (t Text) At(i int) byte {
	if i < len(t) {
		return t[i]
	}
	return 0
}

// Skip returns the first position from i on whose byte is not in set.
func (t Text) Skip(i int, set string) int { return len(t) - len(strings.TrimLeft(string(t[i:]), set)) }

// Token returns the first position from i on that is neither white space nor in a comment.
func (t Text) Token(i int) int {
	for i = t.Skip(i, " \t\r\n"); t.At(i) == '#'; {
		i = t.Skip(t.LineEnd(i), " \t\r\n")
	}
	return i
}

// Line returns the number of the line that holds i, counted from 1.
func (t Text) Line(i int) int { return 1 + strings.Count(string(t[:i]), "\n") }

// LineStart returns where the line that holds i starts.
func (t Text) LineStart(i int) int { return strings.LastIndexByte(string(t[:i]), '\n') + 1 }

// LineEnd returns where the line that holds i ends, before its line ending.
func (t Text) LineEnd(i int) int {
	line, _, _ := strings.Cut(string(t[i:]), "\n")
	return i + len(strings.TrimSuffix(line, "\r"))
}

// NextLine returns where the line after the one that holds i starts, or else the end.
func (t Text) NextLine(i int) int {
	if n := strings.IndexByte(string(t[i:]), '\n'); n >= 0 {
		return i + n + 1
	}
	return len(t)
}

// Indent returns the white space that starts the line that holds i.
func (t Text) Indent(i int) string {
	start := t.LineStart(i)
	return t.Slice(start, t.Skip(start, " \t"))
}

// StartsLine reports whether only white space comes before i on its line.
func (t Text) StartsLine(i int) bool { return t.Skip(t.LineStart(i), " \t") >= i }

// Ending returns the line ending in use at i.
func (t Text) Ending(i int) string {
	if through := t.Slice(0, t.NextLine(i)); strings.HasSuffix(through[:strings.LastIndexByte(through, '\n')+1], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// AddLines puts lines after the one that holds i. A text without a final line ending stays so.
func (t Text) AddLines(i int, lines ...string) Text {
	end, ending := t.LineEnd(i), t.Ending(i)
	return t.Replace(end, end, ending+strings.Join(lines, ending))
}

// Append puts whole lines at the end.
func (t Text) Append(lines ...string) Text {
	if t != "" && t[len(t)-1] != '\n' {
		return t.AddLines(len(t), lines...)
	}
	ending := t.Ending(len(t))
	return t + Text(strings.Join(lines, ending)+ending)
}

// RemoveLines takes out every line that the span touches. It undoes AddLines.
func (t Text) RemoveLines(s Span) Text {
	start := t.LineStart(s.Start)
	if start == 0 {
		return t[t.NextLine(s.End):]
	}
	return t.Replace(t.LineEnd(t.LineStart(start-1)), t.LineEnd(s.End), "")
}

// Fault returns an error about the position i. Its column counts characters.
func (t Text) Fault(i int, cause string) *document.SyntaxError {
	i = min(i, len(t))
	return &document.SyntaxError{Line: t.Line(i), Column: 1 + utf8.RuneCountInString(t.Slice(t.LineStart(i), i)), Cause: cause}
}
