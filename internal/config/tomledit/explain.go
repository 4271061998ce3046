package tomledit

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"sightglass/internal/config/splice"
)

// explain rewords the decoder's error, which can quote a secret, for the person who typed the file.
func explain(text splice.Text, err error) error {
	fault, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return text.Fault(0, "the file is not valid TOML")
	}
	line, column := fault.Position()
	at := 0
	for range line - 1 {
		at = text.NextLine(at)
	}
	at = min(at+column-1, len(text))
	char, _ := utf8.DecodeRuneInString(text.Slice(at, len(text)))
	cause := strings.TrimPrefix(fault.Error(), "toml: ")
	has := func(part string) bool { return strings.Contains(cause, part) }
	switch {
	case strings.HasPrefix(cause, "key ") || strings.HasPrefix(cause, "table "):
		cause = "this key or table is already defined above"
	case strings.ContainsRune("“”‘’", char):
		cause = `a curly quote is not TOML's quote: use "`
	case char == '\u00a0':
		cause = "this is a no-break space, as pasted from a web page: use an ordinary one"
	case has("escape"):
		cause = `this string has a single \ where TOML needs \\, or single quotes around the string`
	case has("cannot have new lines") || has("unterminated"):
		cause = "this string lacks its closing quote"
	case has("at start of value") || has("expected keyword") || has("must be quoted"):
		cause = "a value is missing here, or is text that needs quotes around it"
	case has("expected newline"):
		cause = "the line should end here: text needs quotes around it"
	case has("unable to parse float"):
		cause = "this number is out of range"
	case has("U+"):
		cause, _, _ = strings.Cut(cause, " U+")
		cause = strings.TrimSuffix(strings.TrimSuffix(cause, " but got"), ":")
	}
	return text.Fault(at, cause)
}
