package diff

import "strings"

// An elapsed time says how long a run took. A plain "duration" is not one: a song has it too.

var (
	elapsedKey = lazily(`(?i)^(?:(?:time_?)?elapsed(?:_?time)?|took|latency|time_?taken|(?:execution|exec|processing|response|query)_?(?:time|duration))` +
		`_?(?:ms|us|ns|s|secs?|seconds|millis)?$`)
	amount        = lazily(`^\d+(?:\.\d+)?(?:[eE]-\d+)? ?(?:ms|s|µs|us|ns)?$`)
	elapsedAmount = lazily(`^\d+(?:\.\d+)? ?(ms|µs|ns|milliseconds|seconds|secs?|s)\b`)
)

// isElapsed reports whether a key's value is the time that a run took.
func isElapsed(key, value string) bool {
	return value != "" && isDigit(value[0]) && len(key) >= len("took") && strings.IndexByte("etlprq", key[0]|0x20) >= 0 &&
		elapsedKey().MatchString(key) && amount().MatchString(value)
}

// elapsedEnd returns the end of the amount at i in "took 3 s" and in "found in 12 ms", or i if it is none.
// After "in", whole seconds are planned and not measured.
func elapsedEnd(text string, i int) int {
	if byteAt(text, i-1) == '.' {
		return i
	}
	end := skip(text, i, func(b byte) bool { return isDigit(b) || b == '.' })
	unit := skip(text, end, func(b byte) bool { return b == ' ' })
	if b := byteAt(text, unit); (b == 'm' || b == 's' || b == 'n' || b == "µ"[0]) && measured(text[:i], true) {
		found := elapsedAmount().FindStringSubmatch(text[i:min(unit+16, len(text))])
		if found != nil && measured(text[:i], found[1][0] != 's' || strings.Contains(found[0], ".")) {
			return i + len(found[0])
		}
	}
	return i
}

var promiseWords = wordSet("retry retrying again expires expire resets starts back")

func measured(before string, isFine bool) bool {
	word, rest := lastWord(before)
	earlier, _ := lastWord(rest)
	return word == "took" || word == "elapsed" || word == "latency" || word == "in" && isFine && !promiseWords[earlier]
}
