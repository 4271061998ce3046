package yamledit

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sightglass/internal/config/document"
)

// quote returns a string plain if YAML 1.1 and 1.2 both read it as that string
// anywhere, and otherwise in double quotes. Go's escapes are all YAML's too.
func quote(s string) string {
	word := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(s, "-"), "-"))
	starts := s == "--" || strings.IndexFunc(word, func(r rune) bool { return unicode.IsLetter(r) || r == '/' }) == 0
	odd := strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./@=+", r)
	})
	exponent := strings.TrimRight(word, "+-0123456789") == "e"
	if !starts || odd || exponent || slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(s)) {
		return strconv.Quote(s)
	}
	return s
}

// inline returns a value in the form that can follow a key on its line. A new null
// is written as nothing, except inside brackets.
func inline(v document.Value, indent int, inFlow bool) string {
	switch literal := placed(v, indent, inFlow); {
	case literal != "":
		return literal
	case v.Kind == document.String:
		return quote(v.Text)
	case v.Kind == document.List:
		return "[" + strings.Join(flowItems(v, indent), ", ") + "]"
	case v.Kind == document.Map:
		return "{" + strings.Join(flowItems(v, indent), ", ") + "}"
	case v.Kind == document.Null && inFlow:
		return "null"
	case v.Kind == document.Null:
		return ""
	}
	return v.Text
}

// flowItems returns each item or member as it is written inside brackets.
func flowItems(v document.Value, indent int) []string {
	var texts []string
	for _, item := range v.Items {
		texts = append(texts, inline(item, indent, true))
	}
	for _, m := range v.Members {
		texts = append(texts, quote(m.Name)+": "+inline(m.Value, indent, true))
	}
	return texts
}

// wantsBlock reports whether a value is written on lines of its own, where it can be.
func wantsBlock(v document.Value) bool { return v.Literal == "" && len(v.Items)+len(v.Members) > 0 }

// spaced returns text as it follows a colon or a dash.
func spaced(text string) string {
	if text == "" {
		return ""
	}
	return " " + text
}

// block returns the lines of a list or a map whose dashes or keys are in the given column.
func (f *file) block(v document.Value, column int) []string {
	var lines []string
	for _, item := range v.Items {
		if wantsBlock(item) {
			inner := f.block(item, column+2)
			inner[0] = pad(column) + "- " + inner[0][column+2:]
			lines = append(lines, inner...)
		} else {
			lines = append(lines, pad(column)+"-"+spaced(inline(item, column, false)))
		}
	}
	for _, m := range v.Members {
		if key := pad(column) + quote(m.Name) + ":"; wantsBlock(m.Value) {
			lines = append(append(lines, key), f.block(m.Value, column+f.stepFor(m.Value))...)
		} else {
			lines = append(lines, key+spaced(inline(m.Value, column, false)))
		}
	}
	return lines
}

// stepFor returns how far a block is indented under its key.
func (f *file) stepFor(v document.Value) int {
	switch {
	case v.Kind == document.List && f.listStep >= 0:
		return f.listStep
	case f.step > 0:
		return f.step
	}
	return 2
}
