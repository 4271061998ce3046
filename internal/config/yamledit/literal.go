package yamledit

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/config/document"
	"sightglass/internal/config/splice"
)

// A Literal is a value's text in a form that can move to another place and back.
// Its later lines lack the indentation of the block that holds it. A plain scalar
// that brackets would break is written in them as !!str "text", which means the
// same to every reader, and tells this one that it is plain elsewhere. A | or >
// scalar cannot stand in brackets at all, so there a comment after the tag holds its text.

func (f *file) literal(n *node) string {
	if f.lost || n.isBlock() {
		return ""
	}
	text := f.text.Slice(n.Start, n.End)
	switch {
	case n.yaml.Kind != yaml.ScalarNode && (strings.ContainsAny(text, "&*") || !strings.ContainsAny(text[:1], "[{")):
		return "" // anchors and aliases hold only where they are
	case n.inFlow && breaksInFlow(n.yaml.Value) && text == tagged(n.yaml.Value):
		return n.yaml.Value
	case n.inFlow && noted(text) != "":
		return noted(text)
	}
	return eachLaterLine(text, func(line string) string { return strings.TrimPrefix(line, pad(n.indent)) })
}

// placed returns a value's Literal as it is written in a place, or "" if it has none that fits.
func placed(v document.Value, indent int, inFlow bool) string {
	switch {
	case inFlow && isBlockScalar(v):
		ending := splice.Text(v.Literal).Ending(0)
		return noteMark + strconv.Quote(strings.ReplaceAll(v.Literal, ending, "\n")) + ending + pad(indent+2) + strconv.Quote(v.Text)
	case inFlow && breaksInFlow(v.Literal):
		return tagged(v.Text)
	}
	return eachLaterLine(v.Literal, func(line string) string { return pad(indent) + line })
}

func isBlockScalar(v document.Value) bool {
	return strings.IndexAny(strings.TrimPrefix(v.Literal, "!!str "), "|>") == 0
}

const noteMark = "!!str # was "

// noted returns the | or > scalar that placed wrote as text, or "".
func noted(text string) string {
	note, marked := strings.CutPrefix(text, noteMark)
	note, _, _ = strings.Cut(note, "\n")
	if literal, _ := strconv.Unquote(strings.TrimSpace(note)); marked && isBlockScalar(document.Value{Literal: literal}) {
		return strings.ReplaceAll(literal, "\n", splice.Text(text).Ending(0))
	}
	return ""
}

func tagged(text string) string { return "!!str " + strconv.Quote(text) }

// breaksInFlow reports whether text is a plain scalar that would not be one inside brackets.
func breaksInFlow(text string) bool {
	return strings.IndexAny(text, `"'[{!|>&*`) != 0 && (strings.ContainsAny(text, ",[]{}?") || strings.HasPrefix(text, ":"))
}

// eachLaterLine changes the lines after the first, apart from blank ones.
func eachLaterLine(text string, change func(string) string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && strings.TrimSpace(line) != "" {
			lines[i] = change(line)
		}
	}
	return strings.Join(lines, "\n")
}

func pad(columns int) string { return strings.Repeat(" ", max(columns, 0)) }
