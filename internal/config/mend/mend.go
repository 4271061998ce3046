// Package mend corrects the slips of typing and pasting that keep a text from being JSON, TOML or YAML.
// It changes as few bytes as it can, and gives up where a text has more than one likely reading.
package mend

import (
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/lazy"
	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

// maxMends bounds the work on a text that is not of the syntax at all.
const maxMends = 200

// A Mender returns a text that parses, and a clause for each change, which quotes no value.
// A text that already parses comes back as it is. The result is nil if some fault is left.
type Mender func(text []byte) (mended []byte, repairs []string)

// run does what all syntaxes share. It gives fix the text as UTF-8, without its mark, if that does not parse.
func run(text []byte, parse document.Parser, fix func(text string) (string, []string)) ([]byte, []string) {
	var repairs []string
	if jsonedit.CheckEncoding(text) != nil {
		text, repairs = bom.Decode(text), []string{"saved as UTF-8, not UTF-16"}
	}
	if _, err := parse(text); err == nil {
		return append([]byte{}, text...), repairs
	}
	body, marked := strings.CutPrefix(string(text), jsonedit.BOM)
	body, more := fix(body)
	if marked {
		body = jsonedit.BOM + body
	}
	if _, err := parse([]byte(body)); err != nil || len(more) == 0 {
		return nil, nil
	}
	return []byte(body), slices.Compact(append(repairs, more...))
}

func onLine(line int, repair string) string { return fmt.Sprintf("line %d: %s", line, repair) }

// oddSpaces come with text that is copied from a web page or a word processor.
const oddSpaces = "\u00a0\u2002\u2003\u2009\u202f\u3000\u200b\u2028\ufeff"

var (
	// windowsPath matches text with a drive's letter, or a folder such as .\ or %APPDATA%\, before a single backslash.
	windowsPath = lazy.Regexp(`(?:^|[\s=;,])(?:[A-Za-z]:|\.{1,2}|%\w+%)\\(?:[^\\]|$)`)
	fence       = lazy.Regexp("^\\s*(?:```+|~~~+)[\\w-]*\\s*$")
)

// doubled returns the inside of a string in which each backslash is meant as it is typed, even in \n or \t.
func doubled(inside string) string {
	if share, is := strings.CutPrefix(inside, `\\`); is && !strings.Contains(share, `\\`) { // \\host\folder
		return strings.ReplaceAll(inside, `\`, `\\`)
	}
	return strings.ReplaceAll(strings.ReplaceAll(inside, `\\`, `\`), `\`, `\\`)
}

// TypedPath returns a Windows path as it was typed, if its backslashes were read as escapes, as in "C:\new\tools".
func TypedPath(v document.Value) (path string, misread bool) {
	inside := strings.Trim(v.Literal, `"`)
	if !strings.HasPrefix(v.Literal, `"`) || !strings.ContainsAny(v.Text, "\b\f\n\r\t") || !startsWithDrive.Get().MatchString(inside) {
		return "", false
	}
	return strings.ReplaceAll(inside, `\\`, `\`), true
}

var startsWithDrive = lazy.Regexp(`^[A-Za-z]:\\[^"\n]*$`)
