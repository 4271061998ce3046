package diff

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"
)

// Noise is what differs between two runs of the same behaviour. A date with no
// time of day is not noise: it is more often a due date than a timestamp.

// A shape is one kind of noise inside text.
type shape struct {
	name string
	// hints are cheap to look for, and text with none of them cannot hold the shape.
	hints   []string
	pattern func() *regexp.Regexp
	// noisy picks the noise out of a match, as offsets in it. Nil takes the whole match.
	noisy func(match string) [][2]int
}

func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const (
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
	weekday = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?`
	date    = `(?:\d{4}[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}|` + weekday + `(?:\d\d? ` + month + ` \d{4}|` + month + ` +\d\d?(?:,? \d{4})?))`
	half    = `(?:[ \x{202f}]?[AaPp][Mm]\b)?`
	zone    = `(?:Z| ?(?:GMT|UTC)(?:[+-]\d\d:?\d\d)?(?: \([A-Za-z ]+\))?| ?[+-]\d\d:?\d\d(?: [A-Z]{3,4}\b)?)?`
	seconds = `:[0-5]\d(?:[.,]\d+)?`
)

var shapes = []shape{
	{name: "uuid", hints: []string{"-"}, pattern: lazily(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)},
	// A time with no date needs its seconds, so that a score or an opening hour is none.
	{name: "time", hints: []string{":"}, pattern: lazily(
		date + `(?:T|,? (?:at )?)[0-2]?\d:[0-5]\d(?:` + seconds + `)?` + half + zone + `|\b[0-2]?\d:[0-5]\d` + seconds + half + zone)},
	{name: "time", hints: []string{"T"}, pattern: lazily(`20\d{6}T\d{6}Z?`)},
	{name: "time", hints: []string{" 1", "=1", ":1"}, noisy: lastWord,
		pattern: lazily(`(?i)(?:\bat|time(?:stamp)?|\bts|epoch|since|as of)(?: is)?["':= ]{1,3}1[3-9]\d{8}(?:\d{3}){0,3}(?:\.\d+)?\b`)},
	{name: "cursor", hints: []string{"ursor", "oken", "URSOR", "OKEN"}, noisy: opaqueWord,
		pattern: lazily(`(?i)(?:cursor|token)(?: is)?["'` + "`" + `:= ]{1,4}[\w+/-]{6,}={0,2}`)},
	{name: "temp", hints: []string{"tmp", "Temp", "/folders/"}, noisy: randomFolders,
		pattern: lazily(`(?:^|[^\w/.-]|//)(?:(?:/private)?(?:/var)?/tmp|(?:/private)?/var/folders/[\w+-]+/[\w+-]+/T)/[\w./+@-]*\w|\\Temp\\[\w.\\+@-]*\w`)},
}

func lastWord(match string) [][2]int {
	return [][2]int{{strings.LastIndexAny(match, "\"'`:= ") + 1, len(match)}}
}

func opaqueWord(match string) [][2]int {
	span := lastWord(strings.TrimRight(match, "="))
	if span[0][1] = len(match); !opaque(match[span[0][0]:], 6) {
		return nil
	}
	return span
}

// opaque reports whether a word looks generated. An address on a blockchain is a business value.
func opaque(word string, shortest int) bool {
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(word, class) }
	mixed := has(unicode.IsLetter) && has(unicode.IsDigit) || len(word) >= 12 && has(unicode.IsLower) && strings.ContainsFunc(word[1:], unicode.IsUpper)
	return len(word) >= shortest && mixed && !has(unicode.IsSpace) && !strings.HasPrefix(word, "0x")
}

var (
	tempRoot   = lazily(`^.*?(?:/tmp|/var/folders/[^/]+/[^/]+/T|\\Temp)[/\\]`)
	pathPart   = lazily(`[^/\\]+`)
	randomName = lazily(`^tmp\w{6}|\d{5}|[A-Za-z]\d+[A-Za-z]+\d|\d[A-Za-z]+\d+[A-Za-z]`)
)

// randomFolders keeps the names that a program chose, so that a.txt and b.txt in
// two temporary folders still differ.
func randomFolders(match string) [][2]int {
	root := len(tempRoot().FindString(match))
	parts := pathPart().FindAllStringIndex(match[root:], -1)
	var spans [][2]int
	for i, part := range parts {
		name := match[root+part[0] : root+part[1]]
		switch {
		case i == 0: // with the root, which differs between systems
			spans = append(spans, [2]int{strings.IndexAny(match, `/\`), root + part[1]})
		case randomName().MatchString(name) || i < len(parts)-1 && strings.ContainsFunc(name, unicode.IsDigit):
			spans = append(spans, [2]int{root + part[0], root + part[1]})
		}
	}
	return spans
}

type noiseSpan struct {
	start, end int
	name       string
}

// noiseIn returns the noise in a text, in order and without overlaps.
func noiseIn(text string) []noiseSpan {
	var spans []noiseSpan
	hasDigit := strings.ContainsAny(text, "0123456789")
	for _, s := range shapes {
		if s.name == "time" && !hasDigit || s.name == "uuid" && strings.Count(text, "-") < 4 ||
			!slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(text, hint) }) {
			continue
		}
		for _, at := range s.pattern().FindAllStringIndex(text, -1) {
			parts := [][2]int{{0, at[1] - at[0]}}
			if s.noisy != nil {
				parts = s.noisy(text[at[0]:at[1]])
			}
			for _, part := range parts {
				spans = append(spans, noiseSpan{at[0] + part[0], at[0] + part[1], s.name})
			}
		}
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
	spans := noiseIn(text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:span.start] + "<" + span.name + ">")
		done = span.end
	}
	return out.String() + text[done:]
}

var (
	cursorKey = lazily(`(?i)(cursor|(page|next|prev|previous|continuation|sync|resume|progress)[_-]?token|^request_?state)$`)
	tokenKey  = lazily(`(?i)token$`)
	timeKey   = lazily(`(?i:(^|[_-])(at|ts|on|now|epoch)|time|timestamp|date|created|updated|modified|expires|expiry)([_-]?(?i:ms|millis|unix))?$|[a-z](At|Ts|On)(Ms)?$`)
)

// noisyValue returns the kind of noise that a value is because of its key, or "".
func noisyValue(key string, v gjson.Result) string {
	switch {
	case v.Type != gjson.String && v.Type != gjson.Number || v.Raw == `""`:
		return ""
	case len(key) >= len("cursor") && strings.ContainsAny(key[len(key)-1:], "rRnNeE") && cursorKey().MatchString(key):
		return "cursor"
	case v.Type == gjson.String && opaque(v.Str, 8) && tokenKey().MatchString(key):
		return "token"
	case isEpoch(strings.Trim(v.Raw, `"`)) && timeKey().MatchString(key):
		return "time"
	}
	return ""
}

// isEpoch reports whether digits count seconds, or finer units, to a day from 2001 to 2065.
func isEpoch(number string) bool {
	whole, _, _ := strings.Cut(number, ".")
	return len(whole) >= 10 && len(whole) <= 19 && len(whole)%3 == 1 && (whole[0] == '1' || whole[0] == '2') && strings.Trim(whole, "0123456789") == ""
}
