package mend

import (
	"errors"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/document"
)

// TOML and YAML are mended a fault at a time. Each guess changes the lines about the
// parser's complaint, and is kept only if the parser then gets further.

// A guess returns other lines in the place of all, or nil. Each line has its ending.
type guess struct {
	repair string
	try    func(lines []string, at int) []string
}

// faultIn returns the index of the line at which the parser stops, or -1.
func faultIn(parse document.Parser, lines []string) int {
	_, err := parse([]byte(strings.Join(lines, "")))
	if fault, is := errors.AsType[*document.SyntaxError](err); is {
		return max(min(fault.Line, len(lines))-1, 0)
	}
	return -1
}

// largestGuessed is far above any config in these syntaxes. Each guess parses the whole text again.
const largestGuessed = 1 << 20

func byGuesses(parse document.Parser, guesses []guess) func(string) (string, []string) {
	return func(text string) (string, []string) {
		if len(text) > largestGuessed {
			return "", nil
		}
		lines := slices.Collect(strings.Lines(text))
		var repairs []string
		for at := faultIn(parse, lines); at >= 0; at = faultIn(parse, lines) {
			var next []string
			found := slices.IndexFunc(guesses, func(g guess) bool {
				if next = g.try(lines, at); next == nil || slices.Equal(next, lines) {
					return false
				}
				now := faultIn(parse, next)
				return now < 0 || now > at || len(next)-now < len(lines)-at
			})
			if found < 0 || len(repairs) == maxMends {
				return "", nil
			}
			lines, repairs = next, append(repairs, onLine(at+1, guesses[found].repair))
		}
		return strings.Join(lines, ""), repairs
	}
}

// inLine makes a guess that changes one line, which is that of the fault or lies some way from it.
func inLine(offset int, change func(line string) string) func([]string, int) []string {
	return func(lines []string, at int) []string {
		if at += offset; at < 0 {
			return nil
		}
		line := lineOf(lines[at])
		return slices.Concat(lines[:at], []string{change(line) + lines[at][len(line):]}, lines[at+1:])
	}
}

var doubleQuoted = lazy.Regexp(`"[^"]*"`)

func doublePaths(line string) string {
	return doubleQuoted.Get().ReplaceAllStringFunc(line, func(s string) string { return `"` + doubled(s[1:len(s)-1]) + `"` })
}

func straighten(line string) string {
	return strings.Map(func(char rune) rune {
		switch {
		case strings.ContainsRune(oddSpaces, char):
			return ' '
		case strings.ContainsRune("“”„", char):
			return '"'
		case strings.ContainsRune("‘’", char):
			return '\''
		}
		return char
	}, line)
}

// sharedGuesses hold in both syntaxes.
func sharedGuesses() []guess {
	return []guess{
		{"took out a code fence", func(lines []string, at int) []string {
			if !fence.Get().MatchString(lines[at]) {
				return nil
			}
			return append([]string{}, slices.DeleteFunc(slices.Clone(lines), fence.Get().MatchString)...)
		}},
		{"straightened the quotes and spaces", inLine(0, straighten)},
		{`doubled each \ in a path`, inLine(0, doublePaths)},
		{"made a // comment a # comment", inLine(0, func(line string) string { return slashes.Get().ReplaceAllString(line, "$1#") })},
	}
}

var (
	slashes    = lazy.Regexp(`(^\s*|["\]}]\s+)//`)
	startsJSON = lazy.Regexp(`^\s*(\{|"[^"]*"\s*:\s*\{)`)
)

// readJSON returns the value of some text that is meant as JSON, or nearly so.
func readJSON(text string) document.Value {
	mended, _ := JSON([]byte(text))
	doc, err := document.JSON(mended)
	if err != nil {
		return document.Value{}
	}
	return doc.Root().Afresh()
}

// merged returns the lines with a map's members added to what they hold, or nil if that would replace anything.
func merged(parse document.Parser, lines []string, more document.Value) []string {
	text := []byte(strings.Join(lines, ""))
	var add func(at document.Path, v document.Value) bool
	add = func(at document.Path, v document.Value) bool {
		doc, err := parse(text)
		if err != nil {
			return false
		}
		switch old := doc.Root().Get(at...); {
		case old.Equal(v):
		case old.Kind == document.Map && v.Kind == document.Map:
			return !slices.ContainsFunc(v.Members, func(m document.Member) bool { return !add(at.To(m.Name), m.Value) })
		case old.Kind == document.List && v.Kind == document.List && len(at) == 1:
			text, err = doc.Insert(at, len(old.Items), v.Items...)
		case old.Kind <= document.Null:
			text, err = doc.Set(at, v)
		default:
			return false
		}
		return err == nil
	}
	if more.Kind != document.Map || !add(nil, more) {
		return nil
	}
	return slices.Collect(strings.Lines(string(text)))
}

// pastedJSON returns a guess that a block of JSON starts at the fault or shortly before, and ends before the next line that resumes matches.
func pastedJSON(parse document.Parser, resumes func(line string) bool) guess {
	return guess{"rewrote a block of JSON in this file's syntax", func(lines []string, at int) []string {
		for from := at; from >= max(at-2, 0); from-- {
			if !startsJSON.Get().MatchString(lines[from]) {
				continue
			}
			end := from + 1
			for end < len(lines) && !resumes(lines[end]) {
				end++
			}
			for end > from+1 && isRemark(lines[end-1]) {
				end--
			}
			rest := slices.DeleteFunc(slices.Concat(lines[:from], lines[end:]), fence.Get().MatchString)
			if result := merged(parse, rest, readJSON(strings.Join(lines[from:end], ""))); result != nil {
				return result
			}
		}
		return nil
	}}
}

func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
