package diff

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Noise is what differs between two runs of the same behaviour. Every compared
// text is searched for it, so each finder looks for a byte that its kind must
// hold, and no expression runs over a whole text.

type noiseSpan struct {
	start, end int
	name       string
}

func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// noiseIn appends the noise in a text, in order and without overlaps, to an empty
// list. key is the name that the text is under, if it has one.
func noiseIn(spans []noiseSpan, key, text string) []noiseSpan {
	spans = findTokens(findNumbers(findUUIDs(spans, text), key, text), text)
	if strings.IndexByte(text, '/') >= 0 || strings.IndexByte(text, '\\') >= 0 {
		spans = findTempPaths(spans, text)
	}
	if len(spans) < 2 {
		return spans
	}
	slices.SortStableFunc(spans, func(a, b noiseSpan) int { return a.start - b.start })
	kept := spans[:0]
	for _, span := range spans {
		if last := len(kept) - 1; last >= 0 && span.start < kept[last].end {
			kept[last].end = max(kept[last].end, span.end)
		} else {
			kept = append(kept, span)
		}
	}
	return kept
}

// Scrub replaces each piece of noise in a text by the name of its kind, as in <time>.
func Scrub(text string) string {
	scrubbed, _ := scrub("", text)
	return scrubbed
}

// scrub also returns the kind of the first noise.
func scrub(key, text string) (scrubbed, kind string) {
	spans := noiseIn(make([]noiseSpan, 0, 4), key, text)
	if len(spans) == 0 {
		return text, ""
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, span := range spans {
		for _, part := range [...]string{text[done:span.start], "<", span.name, ">"} {
			out.WriteString(part)
		}
		done = span.end
	}
	out.WriteString(text[done:])
	return out.String(), spans[0].name
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isHex(b byte) bool    { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }

// byteAt returns 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// shaped reports whether the text at i has a shape in which 9 is any digit and x any hex digit.
func shaped(text string, i int, shape string) bool {
	if i < 0 || i+len(shape) > len(text) {
		return false
	}
	for n := range len(shape) {
		if want, b := shape[n], text[i+n]; b != want && (want != '9' || !isDigit(b)) && (want != 'x' || !isHex(b)) {
			return false
		}
	}
	return true
}

// skip returns the end of the run of a class of bytes that starts at i.
func skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// nextIndex is strings.Index from an offset.
func nextIndex(text string, from int, sought string) int {
	if i := strings.Index(text[from:], sought); i >= 0 {
		return from + i
	}
	return -1
}

func findUUIDs(spans []noiseSpan, text string) []noiseSpan {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	for i := 8; i+len(shape)-8 <= len(text); i++ {
		dash := strings.IndexByte(text[i:], '-')
		if dash < 0 {
			break
		}
		if i += dash; byteAt(text, i+5) == '-' && shaped(text, i-8, shape) {
			spans, i = append(spans, noiseSpan{i - 8, i - 8 + len(shape), "uuid"}), i-8+len(shape)-1
		}
	}
	return spans
}

// findNumbers looks at the start of each run of digits outside the UUIDs, and appends to them.
func findNumbers(uuids []noiseSpan, key, text string) []noiseSpan {
	spans := uuids
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		for len(uuids) > 0 && uuids[0].end <= i {
			uuids = uuids[1:]
		}
		if len(uuids) > 0 && uuids[0].start <= i {
			i = uuids[0].end - 1
			continue
		}
		digits := skip(text, i, isDigit)
		start, end := timeAt(key, text, i, digits)
		if end > start {
			spans = append(spans, noiseSpan{start, end, "time"})
		} else if unit := elapsedEnd(text, i); unit > i {
			spans = append(spans, noiseSpan{i, unit, "elapsed"})
		} else if isULID(text, i) {
			spans = append(spans, noiseSpan{i, i + ulidLength, "uuid"})
		}
		i = max(end, digits) - 1
	}
	return spans
}

var tokenLead = lazily(`^(?: is| was)?[\\"'` + "`" + `:=>* ]{1,6}`)

// findTokens finds a generated word after "cursor" or "token", and encoded JSON such as a JWT.
func findTokens(spans []noiseSpan, text string) []noiseSpan {
	wordAt := func(start int) string {
		end := skip(text, start, func(b byte) bool { return isLetter(b) || isDigit(b) || strings.IndexByte("_+/-.%~", b) >= 0 })
		return strings.TrimRight(text[start:skip(text, end, func(b byte) bool { return b == '=' })], ".")
	}
	for _, lead := range [...]struct{ tail, kind string }{{"ursor", "cursor"}, {"URSOR", "cursor"}, {"ken", "token"}, {"KEN", "token"}} {
		for i := nextIndex(text, 0, lead.tail); i >= 0; i = nextIndex(text, i, lead.tail) { // a search is quick if its first letter is rare
			named := strings.EqualFold(text[max(i+len(lead.tail)-len(lead.kind), 0):i+len(lead.tail)], lead.kind)
			i += len(lead.tail)
			if !named {
				continue
			}
			if gap := len(tokenLead().FindString(text[i:min(i+10, len(text))])); gap > 0 {
				word := wordAt(i + gap)
				if opaque(word, 6) || len(word) >= 4 && strings.HasSuffix(word, "=") {
					spans = append(spans, noiseSpan{i + gap, i + gap + len(word), lead.kind})
				}
				i += gap + max(len(word)-len("cursor"), 0) // the word may be the next lead
			}
		}
	}
	if strings.IndexByte(text, 'J') < 0 {
		return spans
	}
	for i := nextIndex(text, 0, "eyJ"); i >= 0; i = nextIndex(text, i, "eyJ") {
		word := wordAt(i)
		if strings.Count(word, ".") == 2 && strings.Contains(word, ".eyJ") {
			spans = append(spans, noiseSpan{i, i + len(word), "token"})
		}
		i += len(word)
	}
	return spans
}

var ticker = lazily(`^(?:\d{1,7}[A-Z]{2,8}|[A-Z]{2,8}\d{1,2})(?:[-/][A-Z]{2,5})?$|^[A-Za-z]+[-_]?[vV]?\d+\.\d[\d.]*$`)

// opaque reports whether a word looks generated. A ticker, a version and an
// address on a blockchain are business values.
func opaque(word string, shortest int) bool {
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(word, class) }
	if len(word) < shortest || has(unicode.IsSpace) || strings.HasPrefix(word, "0x") {
		return false
	}
	mixed := has(unicode.IsLetter) && has(unicode.IsDigit) || len(word) >= 12 && has(unicode.IsLower) && strings.ContainsFunc(word[1:], unicode.IsUpper)
	return mixed && (len(word) > 20 || !ticker().MatchString(word))
}
