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
	offset       int
}

const missingComma = "a comma is missing before this"

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

// A Node is a value in a parsed text. The zero Node stands for a missing value,
// and every method that reads accepts it.
type Node struct {
	text []byte // the whole document
	v    *hujson.Value
}

// Parse returns the root of text. It is the zero Node if text is blank.
func Parse(text []byte) (Node, error) {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) || bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		return Node{}, &SyntaxError{Line: 1, Column: 1, Cause: "the file is saved as UTF-16, and clients read only UTF-8: save it again as UTF-8"}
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
		offset: min(offset, len(text)),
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
		cause = "this text needs double quotes round it"
	case strings.Contains(cause, "expecting ','") && strings.ContainsRune(`"{[`, char):
		cause = missingComma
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

// Exists reports whether the value is there.
func (n Node) Exists() bool { return n.v != nil }

// Span returns the value's offsets in the text.
func (n Node) Span() (start, end int) { return n.v.StartOffset, n.v.EndOffset }

// Raw returns the value as it is written.
func (n Node) Raw() string {
	if n.v == nil {
		return ""
	}
	return string(n.text[n.v.StartOffset:n.v.EndOffset])
}

func (n Node) is(kind hujson.Kind) bool { return n.v != nil && n.v.Value.Kind() == kind }

// IsObject reports whether the value is an object.
func (n Node) IsObject() bool { return n.is('{') }

// IsArray reports whether the value is an array.
func (n Node) IsArray() bool { return n.is('[') }

// IsString reports whether the value is a string.
func (n Node) IsString() bool { return n.is('"') }

// IsTrue reports whether the value is true.
func (n Node) IsTrue() bool { return n.is('t') }

// IsNull reports whether the value is null.
func (n Node) IsNull() bool { return n.is('n') }

// String returns a string's text, or any other value as it is written.
func (n Node) String() string {
	if n.IsString() {
		return n.v.Value.(hujson.Literal).String()
	}
	return n.Raw()
}

// A Member is a name and its value.
type Member struct{ Name, Value Node }

// AllMembers returns an object's members as they are written, repeated names included.
func (n Node) AllMembers() []Member {
	if !n.IsObject() {
		return nil
	}
	object := n.v.Value.(*hujson.Object)
	members := make([]Member, len(object.Members))
	for i := range object.Members {
		members[i] = Member{Node{n.text, &object.Members[i].Name}, Node{n.text, &object.Members[i].Value}}
	}
	return members
}

// Members returns an object's members. Of two with one name the last counts, as
// it does for clients.
func (n Node) Members() []Member {
	var members []Member
	seen := map[string]int{}
	for _, m := range n.AllMembers() {
		if i, again := seen[m.Name.String()]; again {
			members[i] = m
		} else {
			seen[m.Name.String()], members = len(members), append(members, m)
		}
	}
	return members
}

// Get follows a path of member names.
func (n Node) Get(path ...string) Node {
	for _, name := range path {
		members, i := n.find(name)
		if i < 0 {
			return Node{}
		}
		n = members[i].Value
	}
	return n
}

func (n Node) find(name string) ([]Member, int) {
	members := n.AllMembers()
	i := len(members) - 1
	for i >= 0 && members[i].Name.String() != name {
		i--
	}
	return members, i
}

// Elements returns an array's elements.
func (n Node) Elements() []Node {
	if !n.IsArray() {
		return nil
	}
	array := n.v.Value.(*hujson.Array)
	elements := make([]Node, len(array.Elements))
	for i := range array.Elements {
		elements[i] = Node{n.text, &array.Elements[i]}
	}
	return elements
}

// Strings returns the String of each of an array's elements.
func (n Node) Strings() []string {
	var all []string
	for _, element := range n.Elements() {
		all = append(all, element.String())
	}
	return all
}
