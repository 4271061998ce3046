package diff

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
)

// An elapsed time says how long a call took. Its name makes it a candidate, and it is
// noise if the call did take that long. A plain "duration" is none: a song has it too.

var (
	elapsedKey = lazy.Regexp(`(?i)^(?:(?:time_?)?elapsed(?:_?time)?|took|latency|time_?taken|(?:execution|exec|processing|response|query)_?(?:time|duration))` +
		`_?(ms|us|ns|s|secs?|seconds|millis)?$`)
	amount = lazy.Regexp(`^(\d+(?:\.\d+)?(?:[eE]-\d+)?)(?: ?(ms|µs|us|ns|milliseconds|seconds|secs?|s)\b)?`)
)

// IsAmount reports whether a text is a number, with or without a unit of time.
func IsAmount(text string) bool { return text != "" && amount.Get().FindString(text) == text }

// isElapsed reports whether a key names its value as the time that a call took.
func isElapsed(key, value string) bool {
	return isDigit(byteAt(value, 0)) && len(key) >= len("took") && strings.IndexByte("etlprq", key[0]|0x20) >= 0 &&
		elapsedKey.Get().MatchString(key) && IsAmount(value)
}

// elapsedEnd returns the end of the amount at i in "took 3 s" and in "found in 12 ms", or i if it is none.
// After "in", whole seconds are more often a time to wait.
func elapsedEnd(text string, i int) int {
	end := skip(text, i, func(b byte) bool { return isDigit(b) || b == '.' })
	unit := skip(text, end, func(b byte) bool { return b == ' ' })
	if byteAt(text, i-1) == '.' || strings.IndexByte("msnµ", byteAt(text, unit)) < 0 {
		return i
	}
	if word, _ := lastWord(text[:i]); word == "took" || word == "elapsed" || word == "latency" || word == "in" {
		if found := amount.Get().FindStringSubmatch(text[i:min(unit+16, len(text))]); found[2] != "" && (word != "in" || !isWholeSeconds(found)) {
			return i + len(found[0])
		}
	}
	return i
}

func isWholeSeconds(amount []string) bool {
	return amount[2][0] == 's' && !strings.Contains(amount[1], ".")
}

// elapsedLeeway is there because an amount may be rounded up, or include some work that came before the request.
const elapsedLeeway = 50 * time.Millisecond

// Measures reports whether an amount is no more than the call took.
func (c Clock) Measures(key, text string) bool {
	nanoseconds, isAmount := lengthOf(key, text)
	return isAmount && nanoseconds <= float64(2*c.Answered.Sub(c.Asked)+elapsedLeeway)
}

// MayBeFixed reports whether an amount that Measures accepts may as well be a constant, which a quicker call would be too short for.
// That is so if it is a round number, or is not about what the call took.
func (c Clock) MayBeFixed(key, text string) bool {
	nanoseconds, _ := lengthOf(key, text)
	took := float64(c.Answered.Sub(c.Asked))
	isRound := math.Mod(math.Round(nanoseconds), float64(50*time.Millisecond)) == 0
	isClose := nanoseconds >= 0.8*took && nanoseconds <= took+float64(time.Millisecond)
	return nanoseconds > float64(elapsedLeeway) && (isRound || !isClose)
}

// lengthOf reads an amount. Without a unit of its own or in its key, it is of milliseconds.
func lengthOf(key, text string) (nanoseconds float64, isAmount bool) {
	found := amount.Get().FindStringSubmatch(text)
	if found == nil || found[0] != text {
		return 0, false
	}
	name := found[2]
	if inKey := elapsedKey.Get().FindStringSubmatch(key); inKey != nil {
		name = cmp.Or(name, strings.ToLower(inKey[1]))
	}
	unit := map[byte]time.Duration{0: time.Millisecond, 'm': time.Millisecond, 's': time.Second, 'n': time.Nanosecond}[byteAt(name, 0)]
	number, _ := strconv.ParseFloat(found[1], 64)
	return number * float64(cmp.Or(unit, time.Microsecond)), true
}
