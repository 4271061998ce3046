package filter

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// common has the bytes that traces hold most often, the commonest first.
const common = `"e:tso0,ai1nr2 cm-lpd3456789ugy`

// containing returns a test for a text that has want in it, in any letter case.
func containing(want string) func(string) bool {
	want = strings.ToLower(want)
	if want == "" || strings.ContainsFunc(want, func(c rune) bool { return c >= utf8.RuneSelf }) {
		return func(text string) bool { return strings.Contains(strings.ToLower(text), want) }
	}
	// ASCII needs no lowered copy of the text: the search skips to want's rarest byte, in each case.
	rarest := 0
	for i := range len(want) {
		if uint(strings.IndexByte(common, want[i])) > uint(strings.IndexByte(common, want[rarest])) {
			rarest = i
		}
	}
	lower, upper := want[rarest], strings.ToUpper(want)[rarest]
	find := func(text string, c byte) bool {
		for ; len(text) >= len(want); text = text[1:] {
			at := strings.IndexByte(text[rarest:len(text)-len(want)+rarest+1], c)
			if at < 0 {
				break
			}
			if text = text[at:]; strings.EqualFold(text[:len(want)], want) {
				return true
			}
		}
		return false
	}
	return func(text string) bool { return find(text, lower) || upper != lower && find(text, upper) }
}

// InJSON applies has to JSON as it is written, and to each of its strings that
// reads differently once its escapes are decoded.
func InJSON(raw string, has func(string) bool) bool {
	if has(raw) {
		return true
	}
	for {
		escape := strings.IndexByte(raw, '\\')
		if escape < 0 {
			return false
		}
		// No quote before the first backslash is escaped, so the last one opens its string.
		start := strings.LastIndexByte(raw[:escape], '"')
		if start < 0 {
			raw = raw[escape+1:]
			continue
		}
		literal := gjson.Parse(raw[start:])
		if has(literal.Str) {
			return true
		}
		raw = raw[max(start+len(literal.Raw), escape+1):]
	}
}
