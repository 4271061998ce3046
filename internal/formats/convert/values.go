package convert

import (
	"encoding/json"
	"iter"
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
)

// A fields is the members of one JSON object. It is nil for a line that is none.
type fields map[string]gjson.Result

func fieldsOf(v gjson.Result) fields {
	if !v.IsObject() {
		return nil
	}
	f := fields{}
	for name, member := range v.All() {
		f[name.Str] = member
	}
	return f
}

func (f fields) has(name string) bool { return f[name].Type != gjson.Null }

// first returns the first of those members that is not null.
func (f fields) first(names ...string) gjson.Result {
	for _, name := range names {
		if f.has(name) {
			return f[name]
		}
	}
	return gjson.Result{}
}

// textLines yields the lines that are not blank. Files that were joined have a byte order mark within.
func textLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line != "" && !yield(line) {
				return
			}
		}
	}
}

// objects yields each line of a file of JSON lines.
func objects(text string) iter.Seq[fields] {
	return func(yield func(fields) bool) {
		for line := range textLines(text) {
			if !yield(fieldsOf(parse(line))) {
				return
			}
		}
	}
}

// parse returns nothing for what is not JSON. Unlike gjson's, the standard check bounds nesting.
func parse(text string) gjson.Result {
	if text = strings.ToValidUTF8(text, "\uFFFD"); !json.Valid([]byte(text)) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// opensWith tells a format by one of its first lines, which may be cut short.
func opensWith(fits func(fields) bool) func(head string) bool {
	return func(head string) bool {
		left := 3
		for line := range textLines(head) {
			if fits(fieldsOf(gjson.Parse(line))) {
				return true
			}
			if left--; left == 0 {
				break
			}
		}
		return false
	}
}

// sender reads a direction such as c2s or server->client. It is empty for any other.
func sender(direction string) trace.Side {
	switch direction = strings.ToLower(direction); {
	case direction == "c2s" || strings.HasPrefix(direction, "client"):
		return trace.Client
	case direction == "s2c" || strings.HasPrefix(direction, "server"):
		return trace.Server
	}
	return ""
}

// instant reads ISO 8601, which is UTC unless it names a zone, or seconds or milliseconds since 1970.
// It is zero for anything else.
func instant(v gjson.Result) (t time.Time) {
	const firstMilliseconds = 1e11 // as seconds this is the year 5138
	switch {
	case v.Type == gjson.String:
		text := strings.Replace(strings.ToUpper(strings.TrimSpace(v.Str)), " ", "T", 1)
		for _, zone := range []string{"Z07:00", "Z0700", ""} {
			if t, _ = time.Parse("2006-01-02T15:04:05"+zone, text); !t.IsZero() {
				break
			}
		}
	case v.Type != gjson.Number || v.Num < 0 || v.Num > 1e14:
	case v.Num >= firstMilliseconds:
		t = time.UnixMicro(int64(math.Round(v.Num * 1e3)))
	default:
		t = time.UnixMicro(int64(math.Round(v.Num * 1e6)))
	}
	if t.Year() < 1970 || t.Year() > 2200 {
		return time.Time{}
	}
	return t.UTC()
}

// span reads a number of units as a time from none to a year.
func span(v gjson.Result, unit time.Duration) time.Duration {
	const longest = 365 * 24 * time.Hour
	if n := v.Float() * float64(unit); n > 0 {
		return time.Duration(math.Round(min(n, float64(longest)))).Round(time.Microsecond)
	}
	return 0
}

func words(list gjson.Result) (all []string) {
	for _, word := range list.Array() {
		all = append(all, word.String())
	}
	return all
}
