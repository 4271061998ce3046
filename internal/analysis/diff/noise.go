package diff

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"sightglass/internal/base/lazy"
)

// Noise is what differs between two runs of the same behaviour. This file finds the
// candidates by their shape, and evidence.go judges them. Every compared text is searched, so
// each finder looks for a byte that its kind must hold, and no expression runs over a whole text.

// The kinds of candidate.
const (
	KindTime    = "time"
	KindElapsed = "elapsed"
	KindUUID    = "uuid"
	KindCursor  = "cursor"
	KindToken   = "token"
	KindTemp    = "temp"
)

type noiseSpan struct {
	start, end int
	name       string
}

// noiseIn appends the candidates in a text, in order and without overlaps, to an empty
// list. key is the name that the text is under, if it has one.
func noiseIn(spans []noiseSpan, key, text string) []noiseSpan {
	if kind := kindByKey(key, text); kind != "" {
		return append(spans, noiseSpan{0, len(text), kind})
	}
	spans = findTokens(findNumbers(findIDs(spans, text), text), text)
	if strings.IndexByte(text, '/') >= 0 || strings.IndexByte(text, '\\') >= 0 {
		spans = findTempPaths(spans, text)
	}
	if len(spans) < 2 {
		return spans
	}
	slices.SortStableFunc(spans, func(a, b noiseSpan) int { return cmp.Or(a.start-b.start, b.end-a.end) })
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

// kindByKey returns the kind of candidate that a whole value is because of its key, or "".
func kindByKey(key, value string) string {
	if key == "" || value == "" {
		return ""
	} else if isElapsed(key, value) {
		return KindElapsed
	} else if last := key[len(key)-1] | 0x20; last != 'r' && last != 'n' && last != 'e' && last != 'd' {
		return ""
	}
	word, rest := lastWord(key)
	earlier, _ := lastWord(rest)
	isTracing := word == "id" && (earlier == "request" || earlier == "trace" || earlier == "span" || earlier == "correlation")
	kind := ""
	if word == KindCursor || word == "nextcursor" || earlier == "request" && word == "state" {
		kind = KindCursor
	} else if isTracing || strings.HasSuffix(word, KindToken) {
		kind = KindToken
	}
	if kind == "" || !LooksIssued(value) || findIDs(nil, value) != nil {
		return ""
	} else if _, isTime := ReadTime(value); isTime { // it has evidence of its own
		return ""
	}
	return kind
}

// Scrub replaces each candidate for noise in a text by the name of its kind, as in <time>.
// It is for telling which texts to set against each other, and never for a verdict.
func Scrub(text string) string { return scrub("", text, nil) }

// scrub leaves the pieces for which keeps, unless it is nil, is true.
func scrub(key, text string, keeps func(kind, piece string) bool) string {
	spans := noiseIn(make([]noiseSpan, 0, 4), key, text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, span := range spans {
		if keeps == nil || !keeps(span.name, text[span.start:span.end]) {
			for _, part := range [...]string{text[done:span.start], "<", span.name, ">"} {
				out.WriteString(part)
			}
			done = span.end
		}
	}
	out.WriteString(text[done:])
	return out.String()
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

// findIDs finds UUIDs and ULIDs, in order.
func findIDs(spans []noiseSpan, text string) []noiseSpan {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	for i := 8; i+len(shape)-8 <= len(text); i++ {
		dash := strings.IndexByte(text[i:], '-')
		if dash < 0 {
			break
		}
		if i += dash; byteAt(text, i+5) == '-' && shaped(text, i-8, shape) {
			spans, i = append(spans, noiseSpan{i - 8, i - 8 + len(shape), KindUUID}), i-8+len(shape)-1
		}
	}
	uuids := len(spans)
	for i := nextIndex(text, 0, "01"); i >= 0; i = nextIndex(text, i+2, "01") {
		if isULID(text, i) {
			spans = append(spans, noiseSpan{i, i + ulidLength, KindUUID})
		}
	}
	if len(spans) > uuids {
		slices.SortFunc(spans, func(a, b noiseSpan) int { return a.start - b.start })
	}
	return spans
}

// findNumbers looks at the start of each run of digits outside the UUIDs, and appends to them.
func findNumbers(uuids []noiseSpan, text string) []noiseSpan {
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
		start, end := timeAt(text, i, digits)
		if end > start {
			spans = append(spans, noiseSpan{start, end, KindTime})
		} else if unit := elapsedEnd(text, i); unit > i {
			spans = append(spans, noiseSpan{i, unit, KindElapsed})
		}
		i = max(end, digits) - 1
	}
	return spans
}

var tokenLead = lazy.Regexp(`^(?: is| was)?[\\"'` + "`" + `:=>* ]{1,6}`)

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
			if gap := len(tokenLead.Get().FindString(text[i:min(i+10, len(text))])); gap > 0 {
				word := wordAt(i + gap)
				if LooksIssued(word) && findIDs(nil, word) == nil {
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
			spans = append(spans, noiseSpan{i, i + len(word), KindToken})
		}
		i += len(word)
	}
	return spans
}

var numberedWord = lazy.Regexp(`^[A-Za-z]+[-_:=]\d+$|^[a-z]*[g-z][a-z]*\d{1,3}$`)

var ticker = lazy.Regexp(`^(?:\d{1,7}[A-Z]{2,8}|[A-Z]{2,8}\d{1,2})(?:[-/][A-Z]{2,5})?$|^[A-Za-z]+[-_]?[vV]?\d+\.\d[\d.]*$`)

// LooksIssued reports whether a word can be a cursor or a token. A ticker, a version, a page's
// number and an address on a blockchain are business values.
func LooksIssued(word string) bool {
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(word, class) }
	if len(word) >= 4 && strings.HasSuffix(word, "=") && !has(unicode.IsSpace) {
		return true
	}
	if len(word) < shortestID || has(unicode.IsSpace) || strings.HasPrefix(word, "0x") || numberedWord.Get().MatchString(word) {
		return false
	}
	mixed := has(unicode.IsLetter) && has(unicode.IsDigit) || len(word) >= 12 && has(unicode.IsLower) && strings.ContainsFunc(word[1:], unicode.IsUpper)
	return mixed && (len(word) > 20 || !ticker.Get().MatchString(word))
}
