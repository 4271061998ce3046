package session

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"sightglass/internal/base/lazy"
)

// Cause is the same for two failed calls whose errors differ only in ids, times and amounts.
func (c *Call) Cause() string {
	return fmt.Sprintf("%d %.8x", c.Code, sha256.Sum256([]byte(WithoutIDs(c.Error))))
}

var (
	// numbered matches a word with a digit in it. A separator within a number, as in 1.5 or 1,200, is part of it.
	numbered = lazy.Regexp(`[\w-]*\d[\w-]*(?:[.,:]\d[\w-]*)*`)
	codeLead = lazy.Regexp(`(?i)(?:code|status|errno|error|sqlstate|signal)[\\"':=(\[ ]{1,6}$`)
	// vendorCode matches a product's own code, such as ORA-00942 or E11000. The id of an order can look the same.
	vendorCode = lazy.Regexp(`^[A-Z]{1,5}-?(\d{3,5})$`)
	// namedThing matches the end of a text whose last word says what the next one is, as in "order ORD-1001".
	namedThing = lazy.Regexp(`\pL ["'#]?$`)
	unit       = lazy.Regexp(`(?i)^ ?(?:ms|s|seconds|milliseconds|bytes|[kmg]i?b)\b`)
)

// WithoutIDs puts # for each word of an error that has a digit in it: numbers, times, hashes and UUIDs.
// A code stays, since it is what tells one error from another.
func WithoutIDs(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range numbered.Get().FindAllStringIndex(text, -1) {
		if !isCode(text[max(at[0]-16, 0):at[0]], text[at[0]:at[1]], text[at[1]:min(at[1]+16, len(text))]) {
			out.WriteString(text[done:at[0]] + "#")
			done = at[1]
		}
	}
	return out.String() + text[done:]
}

// isCode reports whether a word is announced as a code, or is an error's status in HTTP or its code in JSON-RPC.
func isCode(before, word, after string) bool {
	const longest = len("0x80070005")
	if m := vendorCode.Get().FindStringSubmatch(word); m != nil {
		standsAlone := !namedThing.Get().MatchString(before) || strings.HasSuffix(before, " with ")
		if standsAlone || m[1][0] == '0' || strings.HasPrefix(after, ":") {
			return true
		}
	}
	number, _ := strconv.Atoi(word)
	isKnown := number >= 400 && http.StatusText(number) != "" || number <= -32000 && number >= -32768
	return (isKnown || len(word) <= longest && !strings.ContainsAny(word, ":") && codeLead.Get().MatchString(before)) && !unit.Get().MatchString(after)
}

// URIShape puts # for each word of a resource's URI that has a digit in it.
func URIShape(uri string) string { return numbered.Get().ReplaceAllString(uri, "#") }
