// Package jsonedit reads JSON, with or without comments, and edits it by
// splicing bytes, so that everything outside an edit stays as it was written.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// BOM is the byte-order mark that some Windows programs put before UTF-8.
const BOM = "\xef\xbb\xbf"

// MaxDepth is the deepest nesting that Parse accepts.
const MaxDepth = 1000

// A SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

// CheckEncoding returns an error for a config in UTF-16, which its client cannot read.
func CheckEncoding(text []byte) error {
	if len(text) > 0 && text[0] >= 0xFE || bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		return ErrorAt(text, 0, "the file is saved as UTF-16, and clients read only UTF-8: save it again as UTF-8")
	}
	return nil
}

// Parse returns the root of text. It is the zero Node if text is blank.
func Parse(text []byte) (Node, error) {
	if err := CheckEncoding(text); err != nil {
		return Node{}, err
	}
	// The parser gets a copy with the same offsets, in which the mark is blank,
	// and a last comment has the line ending that the parser wants.
	source := append(bytes.Clone(text), '\n')
	if bytes.HasPrefix(source, []byte(BOM)) {
		copy(source, "   ")
	}
	if len(bytes.TrimSpace(source)) == 0 {
		return Node{}, nil
	}
	if at := prepare(source); at >= 0 {
		return Node{}, ErrorAt(text, at, fmt.Sprintf("nested more than %d levels deep", MaxDepth))
	}
	root, err := hujson.Parse(source)
	if err != nil {
		if blank, _ := hujson.Parse(append(source, '0')); blank.StartOffset == len(source) {
			return Node{}, nil // only comments
		}
		return Node{}, explain(text, err)
	}
	return Node{text, &root}, nil
}

// prepare returns the offset at which source is nested too deeply, or -1. It
// also blanks comments' bytes beyond ASCII, which need not be valid UTF-8.
func prepare(source []byte) int {
	depth := 0
	for i := 0; i < len(source); i++ {
		switch c := source[i]; c {
		case '"':
			for i++; i < len(source) && source[i] != '"'; i++ {
				if source[i] == '\\' {
					i++
				}
			}
		case '/':
			closer := "\n"
			if source[i+1] == '*' {
				closer = "*/"
			}
			for i += 2; i < len(source) && !bytes.HasPrefix(source[i:], []byte(closer)); i++ {
				if source[i] >= utf8.RuneSelf {
					source[i] = ' '
				}
			}
			i += len(closer) - 1
		case '{', '[':
			if depth++; depth > MaxDepth {
				return i
			}
		case '}', ']':
			depth--
		}
	}
	return -1
}

// ErrorAt returns an error that names the line and column of an offset.
func ErrorAt(text []byte, offset int, cause string) *SyntaxError {
	before := bytes.TrimPrefix(text[:min(offset, len(text))], []byte(BOM))
	return &SyntaxError{
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
		Cause:  cause,
	}
}

// explain rewords the parser's error, which can quote a secret, for the person
// who typed the file.
func explain(text []byte, err error) *SyntaxError {
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	offset := column - 1
	for each := range bytes.Lines(text) {
		if line--; line <= 0 {
			break
		}
		offset += len(each)
	}
	offset = max(min(offset, len(text)), 0)
	char, _ := utf8.DecodeRune(text[offset:])
	cause := errors.Unwrap(err).Error()
	switch {
	case strings.Contains(cause, "unexpected EOF"):
		cause = "the file ends too early: a closing bracket or quote is missing"
	case strings.ContainsRune("“”‘’'", char):
		cause = fmt.Sprintf("%c is not JSON's quote: use \"", char)
	case char == '\u00a0':
		cause = "this is a no-break space, as pasted from a web page: use an ordinary one"
	case strings.Contains(cause, "invalid literal") && char == '"':
		cause = `this string lacks its closing quote, or has a single \ where JSON needs \\`
	case strings.Contains(cause, "invalid literal"):
		cause = "this text needs double quotes around it"
	case strings.Contains(cause, "after top-level value"):
		cause = "there is more text here, after the file's closing }"
	case strings.Contains(cause, "expecting ','") && strings.ContainsRune(`"{[`, char):
		cause = "a comma is missing before this"
	}
	return ErrorAt(text, offset, cause)
}

// Strict returns where a text that Parse accepts is not plain JSON, or nil.
func Strict(text []byte) *SyntaxError {
	plain := bytes.TrimPrefix(text, []byte(BOM))
	if json.Valid(plain) || len(bytes.TrimSpace(plain)) == 0 {
		return nil
	}
	offset := 0
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, new(json.RawMessage))); ok {
		offset = max(int(fault.Offset)-1, 0)
	}
	if plain[offset] == '/' {
		return ErrorAt(plain, offset, "a comment")
	}
	return ErrorAt(plain, max(bytes.LastIndexByte(plain[:offset], ','), 0), "a comma before a closing bracket")
}
