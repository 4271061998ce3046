package mend

import (
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/yamledit"
)

// YAML is the Mender for YAML.
func YAML(text []byte) ([]byte, []string) {
	return run(text, yamledit.Parse, byGuesses(yamledit.Parse, append(sharedGuesses(),
		guess{"indented with spaces, not tabs", withoutTabs},
		guess{"put quotes around text that starts with a symbol", inLine(0, func(line string) string { return signed.Get().ReplaceAllString(line, `$1"$2"`) })},
		guess{"added a missing space after a colon", inLine(0, spaced)},
		guess{"added a missing space after a colon", inLine(-1, spaced)},
		guess{"joined a key that was there twice", withoutRepeatedKey},
		guess{"joined a second document to the first", withoutMarker},
		pastedJSON(yamledit.Parse, topKey.Get().MatchString),
		guess{"lined a key up with the one above", linedUp},
	)))
}

var (
	signed   = lazy.Regexp(`(-\s+|:\s+|[\[,]\s*)([@%*][^\s,\]"\\]*)`)
	unspaced = lazy.Regexp(`^(\s*(?:- )?\w+:)([^\s/\\])`)
	topKey   = lazy.Regexp(`^[\w-]+:(\s|$)`)
	keyStart = lazy.Regexp(`^( *(?:- +)?)[\w-]+:(\s|$)`)
)

func spaced(line string) string { return unspaced.Get().ReplaceAllString(line, "$1 $2") }

// withoutTabs gives each tab in a line's indentation the width of one of the file's steps.
// A tab after spaces may be part of a block of text, so it stays unless the parser stops there.
func withoutTabs(lines []string, fault int) []string {
	step := "  "
	if at := slices.IndexFunc(lines, func(line string) bool { return line[0] == ' ' && !isRemark(line) }); at >= 0 {
		step = lines[at][:len(lines[at])-len(strings.TrimLeft(lines[at], " "))]
	}
	lines = slices.Clone(lines)
	for i, line := range lines {
		if line[0] != '\t' && i != fault {
			continue
		}
		rest := strings.TrimLeft(line, " \t")
		lines[i] = strings.ReplaceAll(line[:len(line)-len(rest)], "\t", step) + rest
	}
	return lines
}

// blockEnd returns where the lines under the top key at a line end.
func blockEnd(lines []string, at int) int {
	end := at + 1
	for end < len(lines) && !topKey.Get().MatchString(lines[end]) {
		end++
	}
	return end
}

// withoutRepeatedKey moves what a top key holds to the end of the earlier one of its name.
func withoutRepeatedKey(lines []string, at int) []string {
	key := strings.TrimSpace(topKey.Get().FindString(lines[at]))
	first := slices.IndexFunc(lines[:at], func(line string) bool { return strings.HasPrefix(line, key) })
	if key == "" || first < 0 {
		return nil
	}
	end, firstEnd := blockEnd(lines, at), blockEnd(lines, first)
	rest := slices.Concat(lines[:at], lines[end:])
	block, err := yamledit.Parse([]byte(strings.Join(lines[at:end], "")))
	if err != nil {
		return nil
	}
	want := merged(yamledit.Parse, rest, block.Root().Afresh())
	// The lines themselves have the comments, and will do if they mean the same.
	moved := slices.Concat(lines[:firstEnd], lines[at+1:end], lines[firstEnd:at], lines[end:])
	if means(yamledit.Parse, []byte(strings.Join(moved, "")), []byte(strings.Join(want, ""))) {
		return moved
	}
	return want
}

func withoutMarker(lines []string, at int) []string {
	if at == 0 || strings.TrimSpace(lines[at]) != "---" {
		return nil
	}
	return slices.Delete(slices.Clone(lines), at, at+1)
}

// linedUp indents a key that is a space off as the key above it is.
func linedUp(lines []string, at int) []string {
	own := keyStart.Get().FindStringSubmatch(lines[at])
	for above := at - 1; above >= 0 && own != nil && !strings.Contains(own[1], "-"); above-- {
		if other := keyStart.Get().FindStringSubmatch(lines[above]); other != nil {
			if off := len(other[1]) - len(own[1]); off != 1 && off != -1 {
				return nil
			}
			return inLine(0, func(line string) string { return strings.Repeat(" ", len(other[1])) + line[len(own[1]):] })(lines, at)
		}
	}
	return nil
}
