package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"sightglass/internal/base/bom"
)

// maxMends bounds the work on a text that is not JSON at all.
const maxMends = 100

// Mend corrects the slips of typing and pasting that have only one reading, and
// describes each. It returns nil if some fault is left.
func Mend(text []byte) (mended []byte, repairs []string) {
	if CheckEncoding(text) != nil {
		text = bom.Decode(text)
		repairs = append(repairs, "saved as UTF-8, not UTF-16")
	}
	for range maxMends {
		_, err := Parse(text)
		fault, faulty := errors.AsType[*SyntaxError](err)
		if !faulty {
			return text, slices.Compact(repairs)
		}
		var repair string
		if text, repair = mendAt(text, fault); repair == "" {
			break
		}
		repairs = append(repairs, fmt.Sprintf("line %d: %s", fault.Line, repair))
	}
	return nil, nil
}

func mendAt(text []byte, fault *SyntaxError) ([]byte, string) {
	before, rest := text[:fault.offset], string(text[fault.offset:])
	line, _, _ := strings.Cut(rest, "\n")
	char, width := utf8.DecodeRuneInString(rest)
	replace := func(n int, with string) []byte { return slices.Concat(before, []byte(with+rest[n:])) }
	switch {
	case char == '\u00a0':
		return replace(width, " "), "replaced a no-break space"
	case strings.ContainsRune("“”‘'", char):
		if end := strings.IndexAny(line[width:], map[rune]string{'“': `”“"`, '”': `”"`, '‘': "’", '\'': "'"}[char]); end >= 0 {
			_, closer := utf8.DecodeRuneInString(line[width+end:])
			return replace(width+end+closer, `"`+line[width:width+end]+`"`), "straightened the quotes"
		}
	case fault.Cause == missingComma:
		// The comma belongs after the value before, unless a comment lies between.
		end := len(bytes.TrimRight(before, " \t\r\n"))
		if bytes.Contains(before[bytes.LastIndexByte(before[:end], '\n')+1:end], []byte(" //")) {
			end = len(before)
		}
		return slices.Concat(text[:end], []byte(","), text[end:]), "added a missing comma"
	case char == '"':
		// In a Windows path \n and \t are meant as they are typed, like the rest.
		if end := strings.IndexByte(line[1:], '"'); end >= 0 && strings.Contains(line[:end+1], `\`) {
			return replace(end+1, strings.ReplaceAll(strings.ReplaceAll(line[:end+1], `\\`, `\`), `\`, `\\`)), `doubled each \ in a path`
		}
	}
	return nil, ""
}

// Plain returns a text that Parse accepts without its comments and trailing commas.
func Plain(text []byte) []byte {
	body, hadMark := bytes.CutPrefix(text, []byte(BOM))
	source := append(bytes.Clone(body), '\n')
	prepare(source)
	blanked, err := hujson.Standardize(source)
	if err != nil { // it has no value, only comments
		return text[:len(text)-len(body)]
	}
	var out []byte
	if hadMark {
		out = []byte(BOM)
	}
	// Standardize puts spaces where they stood, and keeps every offset.
	for line := range bytes.Lines(body) {
		now := blanked[:len(line)]
		blanked = blanked[len(line):]
		if kept := bytes.TrimRight(now, " \t\r\n"); bytes.Equal(now, line) {
			out = append(out, line...)
		} else if len(kept) > 0 {
			out = append(append(out, kept...), line[len(bytes.TrimRight(line, "\r\n")):]...)
		}
	}
	return out
}

// TrailingCommas returns where a text that Parse accepts first has a comma before
// a closing bracket, or nil, and the text without any. Comments stay.
func TrailingCommas(text []byte) (first *SyntaxError, without []byte) {
	root, _ := Parse(text)
	if !root.Exists() {
		return nil, text
	}
	var commas []int
	for v := range root.v.All() {
		n := Node{text, v}
		_, items := split(n.AllMembers())
		if items = append(items, n.Elements()...); len(items) > 0 && items[len(items)-1].v.AfterExtra != nil {
			last := items[len(items)-1].v
			commas = append(commas, last.EndOffset+len(last.AfterExtra))
		}
	}
	slices.Sort(commas)
	without = bytes.Clone(text)
	for _, at := range slices.Backward(commas) {
		without = slices.Delete(without, at, at+1)
	}
	if len(commas) > 0 {
		first = ErrorAt(text, commas[0], "a comma before a closing bracket")
	}
	return first, without
}
