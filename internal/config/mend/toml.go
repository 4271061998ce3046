package mend

import (
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/document"
	"sightglass/internal/config/tomledit"
)

// TOML is the Mender for TOML.
func TOML(text []byte) ([]byte, []string) {
	return run(text, tomledit.Parse, byGuesses(tomledit.Parse, append(sharedGuesses(),
		guess{"closed a table's name with ]", inLine(0, func(line string) string { return openHeader.Get().ReplaceAllString(line, "$1]") })},
		guess{"put quotes around a table's name", inLine(0, func(line string) string { return oddHeader.Get().ReplaceAllString(line, `$1"$2"$3`) })},
		guess{"added a missing comma", inLine(-1, func(line string) string { return lastItem.Get().ReplaceAllString(line, "$1,$2") })},
		guess{"took out a table that was there twice", withoutRepeatedTable},
		pastedJSON(tomledit.Parse, startsStatement),
		guess{"wrote a value as TOML does", rewrittenPair},
	)))
}

var (
	header     = lazy.Regexp(`^\s*\[\[?[\w.-][^,]*\]\s*(#.*)?\s*$`)
	openHeader = lazy.Regexp(`^(\s*\[[\w."-]+)\s*$`)
	oddHeader  = lazy.Regexp(`^(\s*\[\w+\.)([^"'.\]]+)((?:\.\w+)?\].*)$`)
	lastItem   = lazy.Regexp(`^([^#]*["'])(\s*(?:#.*)?)$`)
	pair       = lazy.Regexp(`^(\s*(?:[\w.-]+|"[^"]*"))\s*[=:]\s*`)
	assignment = lazy.Regexp(`^\s*[\w.-]+\s*=`)
	comment    = lazy.Regexp(`\s+#[^"']*$`)
)

func startsStatement(line string) bool {
	return header.Get().MatchString(line) || assignment.Get().MatchString(line)
}

// withoutRepeatedTable takes out a table that says nothing but what the rest of the file does.
func withoutRepeatedTable(lines []string, at int) []string {
	end := at + 1
	for end < len(lines) && !header.Get().MatchString(lines[end]) {
		end++
	}
	for end > at+1 && isRemark(lines[end-1]) {
		end--
	}
	table, err := tomledit.Parse([]byte(strings.Join(lines[at:end], "")))
	if err != nil || !header.Get().MatchString(lines[at]) || !slices.Equal(merged(tomledit.Parse, lines[:at], table.Root()), lines[:at]) {
		return nil
	}
	return slices.Concat(lines[:at], lines[end:])
}

// rewrittenPair reads the value at the fault as if it were JSON, which mends its colons, commas, quotes and brackets.
func rewrittenPair(lines []string, at int) []string {
	const longestValue = 50
	for from := at; from >= max(at-longestValue, 0); from-- {
		key := pair.Get().FindStringSubmatch(lines[from])
		if key == nil || faultIn(tomledit.Parse, lines[:from]) >= 0 {
			continue
		}
		end, open := from+1, unclosed(lines[from])
		for ; open > 0 && end < len(lines) && !header.Get().MatchString(lines[end]); end++ {
			if assignment.Get().MatchString(lines[end]) && strings.HasPrefix(lines[from][len(key[0]):], "[") {
				break
			}
			open += unclosed(lines[end])
		}
		for end > from+1 && isRemark(lines[end-1]) {
			end--
		}
		source := strings.Join(lines[from:end], "")[len(key[0]):]
		v := readJSON("{\"value\": " + source + "\n}").Get("value")
		if v.Kind <= document.Null {
			return nil
		}
		last := lineOf(lines[end-1])
		line := key[1] + " = " + tomledit.Inline(v) + comment.Get().FindString(last) + lines[end-1][len(last):]
		return slices.Concat(lines[:from], []string{line}, lines[end:])
	}
	return nil
}

// unclosed counts how many more brackets a line opens than it closes.
func unclosed(line string) int {
	line = doubleQuoted.Get().ReplaceAllString(line, "")
	return strings.Count(line, "{") + strings.Count(line, "[") - strings.Count(line, "}") - strings.Count(line, "]")
}
