// Package phrase words numbers, lists and texts for a person to read.
package phrase

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"sightglass/internal/base/lazy"
)

// Count returns "1 call" or "1,200 calls".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return humanize.Comma(int64(n)) + " " + noun + "s"
}

// Times returns "once", "twice" or "1,200 times".
func Times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return Count(n, "time")
}

// Ago returns "just now" or "3 minutes ago", which fit after a verb. A time that is ahead of the clock is also "just now".
func Ago(t time.Time) string {
	if time.Since(t) < time.Second {
		return "just now"
	}
	return humanize.Time(t)
}

// Recurring says how often and how lately something happened: "just now", or "twice, most recently 3 minutes ago".
func Recurring(n int, last time.Time) string {
	if n <= 1 {
		return Ago(last)
	}
	return Times(n) + ", most recently " + Ago(last)
}

// List returns "a", "a and b" or "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Duration keeps two or three digits: "0.4ms", "84ms", "4.2s", "3m05s".
func Duration(d time.Duration) string {
	switch {
	case d < 9950*time.Microsecond:
		return fmt.Sprintf("%.1fms", float64(d)/float64(time.Millisecond))
	case d < 999500*time.Microsecond:
		return fmt.Sprintf("%dms", d.Round(time.Millisecond).Milliseconds())
	case d < 59950*time.Millisecond:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	if d = d.Round(time.Second); d < time.Hour {
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
}

// Size returns "212 B" or "1.5 MiB".
func Size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

// OneLine joins a text's words with single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var terminalCodes = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)

// WithoutColours drops the codes that colour a terminal's text, move its cursor, clear its lines or make links.
func WithoutColours(text string) string { return terminalCodes.Get().ReplaceAllString(text, "") }

// Sentence ends words with a full stop, unless they have an end already.
func Sentence(words string) string {
	if words == "" || strings.ContainsAny(words[len(words)-1:], ".!?") {
		return words
	}
	return words + "."
}
