package diff

import (
	"slices"
	"strings"
)

// A timestamp says when something ran. These are not timestamps: a date with no
// time of day, a time with neither a date nor seconds, and whatever its key or
// its sentence calls planned or a length of time.

const (
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
	weekday = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?`
	day     = `\d\d?(?:st|nd|rd|th)?`
	date    = weekday + `(?:\d{4}[-/.:]\d\d?[-/.:]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|` +
		day + `[-/ ]` + month + `(?:,? |[-/])(?:\d{4}|\d\d)|` + month + ` +` + day + `(?:,? \d{4})?)`
	offset = `[+-](?:0\d|1[0-4]):?(?:00|30|45)\b`
	zone   = `(?:Z\b| ?(?:GMT|UTC)(?:` + offset + `|[+-]\d\d?\b)?(?: \([A-Za-z ]+\))?| ?` + offset + `(?: (?:UTC|[A-Z]{2,3}T)\b)?|[+-][01]\d\b| (?:[ECMP][SD]T|[CEW]ES?T|[BIJK]ST|AE[SD]T)\b)`
)

var (
	dateBefore = lazily(`\b` + date + `(?:T|:|,? +(?:at |- )?)$`)
	dateAfter  = lazily(`^(?: on|,)? ` + date + `\b`)
	afterClock = lazily(`^(?:[ \x{202f}\x{a0}]?(?:[AaPp][Mm]\b|[ap]\.m\.))?` + zone + `?(?:\[\w+/\w+\]| m=\+\d+\.\d+)?`)
	// stamp is a date and a time without colons, as in a file's name.
	stamp = lazily(`^20\d\d(?:-[01]\d-[0-3]\d[T_-][0-2]\d[-_.]?[0-5]\d[-_.]?[0-5]\d|[01]\d[0-3]\d[T_-][0-2]\d[0-5]\d[0-5]\d)(?:[-.]\d{3,9}Z|Z)?`)
)

// timeAt returns the extent of the timestamp around the digits text[i:digits], or an empty one.
func timeAt(key, text string, i, digits int) (start, end int) {
	start, end = i, i
	switch n := digits - i; {
	case n <= 2 && shaped(text, digits, ":99"):
		start, end = clockAt(text, i, digits)
	case n == 8 && isDigit(byteAt(text, digits+1)) || n == 4 && shaped(text, digits, "-99-99") && !shaped(text, digits+7, "99:") && isDigit(byteAt(text, digits+7)):
		if end += len(stamp().FindString(text[i:min(i+32, len(text))])); isDigit(byteAt(text, end)) {
			end = start
		}
	case n >= 10 && isEpoch(text[i:digits]) && saysWhen(text[:i]):
		if end = digits; shaped(text, end, ".9") {
			end = skip(text, end+1, isDigit)
		}
	}
	if end > start && planned(key, text[:start], text[start:end]) {
		return end, end
	}
	return start, end
}

// clockAt returns the extent of the timestamp whose hour is text[hour:colon], or an empty one.
func clockAt(text string, hour, colon int) (start, end int) {
	end = colon + len(":00")
	hasSeconds := shaped(text, end, ":99")
	if hasSeconds {
		end += len(":00")
	}
	if colon-hour == 2 && text[hour:colon] > "24" || text[colon+1] > '5' || isDigit(byteAt(text, end)) {
		return hour, hour
	}
	// A comma leads a fraction in Python's logs, and the next column in a table.
	if hasSeconds && (shaped(text, end, ".9") || shaped(text, end, ",999 ") || shaped(text, end, ",999]")) {
		end = skip(text, end+1, isDigit)
	}
	switch next := byteAt(text, end); {
	case next == 'Z' && !isLetter(byteAt(text, end+1)) && byteAt(text, end+1) != '[':
		end++
	case next == ' ' || next == 'Z' || next == '+' || next == '-' || next == '[' || next > '~' || isLetter(next):
		end += len(afterClock().FindString(text[end:min(end+80, len(text))]))
	}
	if shaped(text, hour-11, "9999-99-99T") || shaped(text, hour-11, "9999-99-99 ") {
		return hour - 11, end
	}
	if before := text[max(hour-40, 0):hour]; strings.ContainsAny(before[max(len(before)-7, 0):], "0123456789") {
		if found := dateBefore().FindString(before); found != "" {
			// ctime and date(1) put the year last.
			if isLetter(found[0]) && !strings.Contains(found, " 20") && shaped(text, end, " 2099") && !isDigit(byteAt(text, end+5)) {
				end += len(" 2000")
			}
			return hour - len(found), end
		}
	}
	// More colons make it an address, such as a MAC or a line and column.
	word, _ := lastWord(text[:hour])
	inAddress := byteAt(text, hour-1) == ':' && !whenWords[word] && !pastWords[word] || shaped(text, end, ":x")
	if !hasSeconds || inAddress || isLetter(byteAt(text, hour-1)) && text[hour-1] != 'T' {
		return hour, hour
	}
	return hour, end + len(dateAfter().FindString(text[end:min(end+40, len(text))]))
}

var (
	plannedWords = wordSet("due deadline birth birthday birthdate born dob scheduled rescheduled appointment meeting reservation " +
		"departure departs arrival arrives delivery pickup kickoff")
	// edgeWords are of an event in a calendar if the time is a whole minute, and else of a run.
	edgeWords   = wordSet("start starts end ends begins")
	lengthWords = wordSet("duration length lasts runtime lap pace opens closes")
	pastWords   = wordSet("created updated modified generated fetched retrieved checked saved sent received synced issued logged " +
		"started finished completed timestamp now")
	whenWords = wordSet("at when ts time epoch since date datetime expires expiry unix mtime ctime atime birthtime iat exp nbf seen")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// lastWord returns the last word of a key or a clause, in lower case, and what precedes it.
// The word is empty at the clause's start.
func lastWord(text string) (word, rest string) {
	end := len(text)
	for ; end > 0 && !isLetter(text[end-1]); end-- {
		if len(text)-end > 6 || text[end-1] != ' ' && strings.IndexByte("\t_-:=\"'\\(*", text[end-1]) < 0 {
			return "", ""
		}
	}
	start := end
	for start > 0 && end-start < 16 && isLetter(text[start-1]) {
		if start--; text[start] < 'a' && (start == 0 || text[start-1] >= 'a') { // as in camelCase
			break
		}
	}
	return strings.ToLower(text[start:end]), text[:start]
}

// planned reports whether a time is a business value, going by the nearest word
// that tells: in the text before it, or if there is none, in its key.
func planned(key, before, moment string) bool {
	if before == "" {
		before = key
	}
	for range 4 {
		var word string
		switch word, before = lastWord(before); {
		case word == "":
			return false
		case len(word) < len("due"): // none of the words below is so short
		case pastWords[word]:
			return false
		case plannedWords[word]:
			return true
		case lengthWords[word]:
			return len(moment) <= len("00:00:00.000") && strings.Contains(moment, ":")
		case edgeWords[word]:
			return wholeMinute(moment)
		}
	}
	return false
}

func wholeMinute(moment string) bool {
	colon := strings.IndexByte(moment, ':')
	if colon < 0 {
		return false
	}
	rest := moment[min(colon+len(":00"), len(moment)):]
	seconds := rest[:skip(rest, 0, func(b byte) bool { return isDigit(b) || b == ':' || b == '.' })]
	return strings.Trim(seconds, ":.0") == ""
}

// saysWhen reports whether a key or a clause ends in words that announce a time.
func saysWhen(text string) bool {
	word, rest := lastWord(text)
	if slices.Contains([]string{"is", "on", "ms", "millis", "ns", "nano", "seconds", "sec", "utc"}, word) {
		word, rest = lastWord(rest)
	}
	earlier, _ := lastWord(rest)
	// People are reached "at" a number too.
	if word == "at" && slices.Contains([]string{"us", "me", "him", "her", "them", "call", "reached"}, earlier) {
		return false
	}
	return whenWords[word] || pastWords[word] || earlier == "as" && word == "of" || earlier == "last" && (word == "login" || word == "run")
}

// isEpoch reports whether digits count seconds, or finer units, to a day from 2001 to 2065.
func isEpoch(number string) bool {
	whole, _, _ := strings.Cut(number, ".")
	return len(whole) >= 10 && len(whole) <= 19 && len(whole)%3 == 1 && (whole[0] == '1' || whole[0] == '2') && skip(whole, 0, isDigit) == len(whole)
}
