package yamledit

import (
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/config/document"
	"sightglass/internal/config/splice"
)

func fault(y *yaml.Node, cause string) error {
	return &document.SyntaxError{Line: y.Line, Column: y.Column, Cause: cause}
}

// explain rewords the parser's error, which can quote a secret, for the person who typed the file.
func explain(text splice.Text, decoder *yaml.Decoder, err error) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	has := func(part string) bool { return strings.Contains(cause, part) }
	part, mark := "parser", "problem_mark"
	switch {
	case has("unknown anchor"):
		part, mark, cause = "event", "start_mark", "this alias has no anchor above it: text that starts with * needs quotes around it"
	case has("UTF-8") || has("Unicode character") && !has("escape"):
		return text.Fault(state(decoder, part, "problem_offset"), "this is not UTF-8: save the file again as UTF-8")
	case has("control characters"):
		return text.Fault(state(decoder, part, "problem_offset"), cause)
	case has("unexpected end of stream"):
		mark, cause = "context_mark", "this string lacks its closing quote"
	case has("could not find expected ':'"):
		mark, cause = "context_mark", "a colon and a space are missing after this key"
	case has("escape") || has("hexdecimal"):
		cause = `this string has a single \ where YAML needs \\, or single quotes around the string`
	case has("cannot start any token"):
		cause = "this cannot start a value: indent with spaces, not tabs, and put quotes around text that starts with @, ` or %"
	case has("mapping values are not allowed"):
		cause = "this line is indented wrongly, or has text with a colon that needs quotes around it"
	case has("expected key") || has("expected '-' indicator"):
		cause = "this line is indented wrongly, or has extra text after its value"
	}
	return &document.SyntaxError{Line: 1 + state(decoder, part, mark, "line"), Column: 1 + state(decoder, part, mark, "column"), Cause: cause}
}

// state reads a number from the decoder's parser, or returns 0. Its errors give no
// column, and often the line of the enclosing block, while it knows the exact place.
func state(decoder *yaml.Decoder, fields ...string) int {
	v := reflect.ValueOf(decoder)
	for _, name := range append([]string{"parser"}, fields...) {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return 0
		}
		v = v.FieldByName(name)
	}
	if !v.CanInt() {
		return 0
	}
	return int(v.Int())
}
