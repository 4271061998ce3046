package filter

import (
	"strings"

	"github.com/tidwall/gjson"
)

// containing returns a test for a text that has want in it, in any letter case.
func containing(want string) func(string) bool {
	want = strings.ToLower(want)
	return func(text string) bool { return strings.Contains(strings.ToLower(text), want) }
}

// InJSON applies has to JSON as it is written, and to each of its strings that
// reads differently once its escapes are decoded.
func InJSON(raw string, has func(string) bool) bool {
	if has(raw) {
		return true
	}
	for rest := raw; strings.Contains(rest, `\`); {
		start := strings.IndexByte(rest, '"')
		if start < 0 {
			break
		}
		literal := gjson.Parse(rest[start:])
		if len(literal.Str)+2 != len(literal.Raw) && has(literal.Str) {
			return true
		}
		rest = rest[start+max(len(literal.Raw), 1):]
	}
	return false
}
