package diff

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
)

// This file finds and reads what is written like a time. Whether it is noise is for a Clock to say.

const (
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
	weekday = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?`
	day     = `\d\d?(?:st|nd|rd|th)?`
	date    = weekday + `(?:\d{4}[-/.:]\d\d?[-/.:]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|` +
		day + `[-/ ]` + month + `(?:,? |[-/])(?:\d{4}|\d\d)|` + month + ` +` + day + `(?:,? \d{4})?|` + foreignDate + `)`
	// foreignDate is one such as 30 de marzo de 2026, 2026年3月30日 or 2026. 3. 30.
	foreignDate = `\d\d?\.? (?:\pL\pL )?\pL{3,}\.? (?:\pL\pL )?20\d\d|\d{4}[年년.] ?\d\d?[月월.] ?\d\d?[日일.]`
	offset      = `[+-](?:0\d|1[0-4]):?(?:00|30|45)\b`
	zone        = `(?:Z\b| ?(?:GMT|UTC)(?:` + offset + `|[+-]\d\d?\b)?(?: \([\pL ]+\))?| ?` + offset + `(?: (?:UTC|[A-Z]{2,3}T)\b)?|` +
		`[+-][01]\d\b| (?:[ECMP][SD]T|[CEW]ES?T|[BIJK]ST|AE[SD]T)\b)`
)

var (
	dateBefore = lazy.Regexp(`\b` + date + `(?:T|:|,? +(?:- |(?:\pL{1,3}\.?,? ){1,2})?)?$`)
	dateAfter  = lazy.Regexp(`^(?: on|,)? ` + date + `\b`)
	dateAlone  = lazy.Regexp(`\b` + date + `$`)
	afterClock = lazy.Regexp(`^([ \x{202f}\x{a0}]?(?:[AaPp][Mm]\b|[ap]\.m\.))?(` + zone + `)?(?:\[\w+/\w+\]| m=\+\d+\.\d+)?`)
	zoneOffset = lazy.Regexp(`([+-])(\d\d?):?(\d\d)?`)
	dateToken  = lazy.Regexp(`(\d+)(?:st|nd|rd|th)?|\pL+|\s+|.`)
	// stamp is a date and a time without colons, as in a file's name.
	stamp = lazy.Regexp(`^(20\d\d)(-?)([01]\d)-?([0-3]\d)([T_-])([0-2]\d)([-_.]?)([0-5]\d)[-_.]?([0-5]\d)(?:[-.]\d{3,9}(Z)|(Z))?`)
)

// timeAt returns the extent of the time around the digits text[i:digits], or an empty one.
func timeAt(text string, i, digits int) (start, end int) {
	if _, end := readRuns(text, i); end > i {
		return i, end
	}
	return usualTimeAt(text, i, digits)
}

// usualTimeAt is timeAt for the forms that are known by their punctuation.
func usualTimeAt(text string, i, digits int) (start, end int) {
	switch n := digits - i; {
	case n <= 2 && shaped(text, digits, ":99"):
		return clockAt(text, i, digits)
	case isEpoch(text[i:digits]) && !isLetter(byteAt(text, i-1)) && !isLetter(byteAt(text, digits)) && !shaped(text, i-2, "9."):
		if shaped(text, digits, ".9") {
			return i, skip(text, digits+1, isDigit)
		}
		return i, digits
	case n != 4 && n != 8 || !strings.HasPrefix(text[i:], "20") || shaped(text, digits, "-99-99") && shaped(text, digits+7, "99:"):
		return i, i
	}
	if end = i + len(stamp.Get().FindString(text[i:min(i+32, len(text))])); end > i && !isDigit(byteAt(text, end)) {
		return i, end
	}
	if shaped(text, i, "9999-99-99") && !isDigit(byteAt(text, i+len(time.DateOnly))) {
		return i, i + len(time.DateOnly)
	}
	if before := byteAt(text, i-1); digits-i == 4 && (before == ' ' || before == '/' || before == '.' || before == '-' && isLetter(byteAt(text, i-2))) {
		return digits - len(dateAlone.Get().FindString(text[max(i-32, 0):digits])), digits
	}
	return i, i
}

// clockEnd returns the end of the minutes, seconds and fraction after the colon that follows an hour.
func clockEnd(text string, colon int) (end int, hasSeconds bool) {
	if end = colon + len(":00"); !shaped(text, end, ":99") {
		return end, false
	}
	end += len(":00")
	// A comma leads a fraction in Python's logs, and the next column in a table.
	if shaped(text, end, ".9") || shaped(text, end, ",999") && strings.IndexByte(" ]\x00", byteAt(text, end+4)) >= 0 {
		end = skip(text, end+1, isDigit)
	}
	return end, true
}

// clockAt returns the extent of the time whose hour is text[hour:colon], or an empty one.
func clockAt(text string, hour, colon int) (start, end int) {
	end, hasSeconds := clockEnd(text, colon)
	if colon-hour == 2 && text[hour:colon] > "24" || text[colon+1] > '5' || isDigit(byteAt(text, end)) {
		return hour, hour
	}
	switch next := byteAt(text, end); {
	case next == 'Z' && !isLetter(byteAt(text, end+1)) && byteAt(text, end+1) != '[':
		end++
	case next == ' ' || next == 'Z' || next == '+' || next == '-' || next == '[' || next > '~' || isLetter(next):
		end += len(afterClock.Get().FindString(text[end:min(end+80, len(text))]))
	}
	if shaped(text, hour-11, "9999-99-99T") || shaped(text, hour-11, "9999-99-99 ") {
		return hour - 11, end
	}
	if before := text[max(hour-48, 0):hour]; strings.ContainsAny(before[max(len(before)-12, 0):], "0123456789") {
		if found := dateBefore.Get().FindString(before); found != "" {
			// ctime and date(1) put the year last.
			if isLetter(found[0]) && !strings.Contains(found, " 20") && shaped(text, end, " 2099") && !isDigit(byteAt(text, end+5)) {
				end += len(" 2000")
			}
			return hour - len(found), end
		}
	}
	// More colons make it an address, such as a MAC.
	if shaped(text, hour-3, "xx:") && !isLetter(byteAt(text, hour-4)) || shaped(text, end, ":x") || !hasSeconds {
		return hour, hour
	}
	return hour, end + len(dateAfter.Get().FindString(text[end:min(end+40, len(text))]))
}

// isEpoch reports whether digits count seconds, or finer units, to a day from 2001 to 2065.
func isEpoch(whole string) bool {
	return len(whole) >= 10 && len(whole) <= 19 && len(whole)%3 == 1 && (whole[0] == '1' || whole[0] == '2') && skip(whole, 0, isDigit) == len(whole)
}

// A Time is what a text says of a moment.
type Time struct {
	// Form is how it is written, such as YYYY-MM-DDThh:mm:ssZ or milliseconds.
	// Which zone it has, and its fraction of a second, are no part of that.
	Form string

	year, month, day int           // 0 for what the text leaves out
	sinceMidnight    time.Duration // in UTC if the zone is known, and so perhaps negative
	unit             time.Duration // a second, a minute or a day
	zoned            bool
	zone             time.Duration // in which it is read, if it has none
	swaps            bool          // the day may be the month, as in 3/4/2026
}

const (
	oneDay  = 24 * time.Hour
	isoForm = "YYYY-MM-DDThh:mm:ssZ"
)

var epochForms = [...]string{"seconds", "milliseconds", "microseconds", "nanoseconds"}

// ReadTime reads a text that is one time and nothing else.
func ReadTime(text string) (Time, bool) {
	if shaped(text, 0, "9999-99-99T99:99:99") {
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			return timeOf(at, isoForm), true
		}
	}
	if whole, _, _ := strings.Cut(text, "."); isEpoch(whole) {
		_, end := timeAt(text, 0, len(whole))
		return timeOf(time.Unix(int64(atoi(whole[:10])), 0), epochForms[(len(whole)-10)/3]), end == len(text)
	}
	if m := stamp.Get().FindStringSubmatch(text); m != nil && m[0] == text {
		at := time.Date(atoi(m[1]), time.Month(atoi(m[3])), atoi(m[4]), atoi(m[6]), atoi(m[8]), atoi(m[9]), 0, time.UTC)
		t := timeOf(at, "YYYY"+m[2]+"MM"+m[2]+"DD"+m[5]+"hh"+m[7]+"mm"+m[7]+"ss"+m[10]+m[11])
		t.zoned = m[10]+m[11] != ""
		return t, true
	}
	if t, end := readRuns(text, 0); end > 0 {
		return t, end == len(text)
	}
	for i := 0; i < len(text); i++ {
		digits := skip(text, i, isDigit)
		if digits == i {
			continue
		}
		if start, end := usualTimeAt(text, i, digits); start == 0 && end == len(text) {
			t := Time{unit: oneDay}
			if digits-i <= 2 {
				text = t.readClock(text, i, digits)
			}
			t.readDate(text)
			return t, true
		}
		i = digits
	}
	return Time{}, false
}

func timeOf(at time.Time, form string) Time {
	at = at.UTC()
	year, month, day := at.Date()
	sinceMidnight := time.Duration(at.Unix()-at.Truncate(oneDay).Unix()) * time.Second
	return Time{Form: form, year: year, month: int(month), day: day, sinceMidnight: sinceMidnight, unit: time.Second, zoned: true}
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// clockMark stands for the time of day in a text whose date is yet to be read.
const clockMark = "\x00"

// readClock reads the time of day whose hour is text[hour:colon], and returns the text with clockMark in its place.
func (t *Time) readClock(text string, hour, colon int) string {
	end, hasSeconds := clockEnd(text, colon)
	after := afterClock.Get().FindStringSubmatch(text[end:])
	half, zone := strings.ToLower(after[1]), after[2]
	hours := atoi(text[hour:colon])
	t.Form, t.unit = "hh:mm", time.Minute
	if hasSeconds {
		t.Form, t.unit, t.sinceMidnight = "hh:mm:ss", time.Second, time.Duration(atoi(text[colon+4:colon+6]))*time.Second
	}
	if half != "" {
		t.Form, hours = t.Form+" AM", hours%12+12*btoi(strings.Contains(half, "p"))
	}
	minutes := 60*hours + atoi(text[colon+1:colon+3])
	if m := zoneOffset.Get().FindStringSubmatch(zone); m != nil {
		t.zoned, minutes = true, minutes-atoi(m[1]+"1")*(60*atoi(m[2])+atoi(m[3]))
	}
	if zone != "" {
		// An abbreviation such as IST names several zones.
		t.zoned = t.zoned || zone == "Z" || strings.Contains(zone, "GMT") || strings.Contains(zone, "UTC")
		t.Form += zone[:btoi(zone[0] == ' ')] + "Z"
	}
	t.sinceMidnight += time.Duration(minutes) * time.Minute
	return text[:hour] + clockMark + text[end+len(after[0]):]
}

// readDate reads whatever a text has of a date, and completes the form.
func (t *Time) readDate(text string) {
	var form []string
	var numbers []int // their places in form
	longest := 0      // the place of the longest word after the first number
	for _, m := range dateToken.Get().FindAllStringSubmatch(text, -1) {
		token := cmp.Or(m[1], m[0])
		name := token[:min(len(token), 3)]
		inYear, notMonth := time.Parse("Jan", name)
		_, notDay := time.Parse("Mon", name)
		switch {
		case notMonth == nil:
			token, t.month = "MMM", int(inYear.Month())
		case notDay == nil && len(numbers) == 0:
			token = "ddd"
		case m[1] != "":
			numbers = append(numbers, len(form))
		case token == clockMark:
			token = t.Form
		case strings.TrimSpace(token) == "":
			token = " "
		case len(numbers) == 1 && (longest == 0 || len(token) > len(form[longest])):
			longest = len(form)
		}
		form = append(form, token)
	}
	order := []string{"DD", "YYYY"}
	switch {
	case len(numbers) == 3 && len(form[numbers[0]]) == 4:
		order = []string{"YYYY", "MM", "DD"}
	case len(numbers) == 3:
		order, t.swaps = []string{"DD", "MM", "YYYY"}, true
	case len(numbers) == 2 && t.month == 0:
		form[longest] = "MMM" // in another language
	}
	fields := map[string]*int{"YYYY": &t.year, "MM": &t.month, "DD": &t.day}
	for i, at := range numbers[:min(len(numbers), len(order))] {
		*fields[order[i]], form[at] = atoi(form[at]), order[i]
	}
	if t.year > 0 && t.year < 100 {
		t.year += 2000
	}
	t.Form = strings.Join(form, "")
	t.settleOrder()
}

// settleOrder decides which number is the day, if only one of the two can be a month.
func (t *Time) settleOrder() {
	if t.swaps && t.month > 12 {
		*t = t.swapped()
	}
	t.swaps = t.swaps && t.day <= 12
}

// Readings returns what a time can mean: two dates for 3/4/2026, each with its own form, and else itself.
func (t Time) Readings() []Time {
	if !t.swaps {
		return []Time{t}
	}
	other := t.swapped()
	t.swaps, other.swaps = false, false
	return []Time{t, other}
}

// EitherOrder returns the form with NN for both the day and the month.
func (t Time) EitherOrder() string {
	return strings.Replace(strings.Replace(t.Form, "DD", "NN", 1), "MM", "NN", 1)
}

// IsLocal reports whether the text has a time of day, and does not say in which zone.
func (t Time) IsLocal() bool { return !t.zoned && !t.IsDate() }

// AsDate returns the day that a time begins, and reports whether it is at midnight.
func (t Time) AsDate() (Time, bool) {
	t.unit = oneDay
	return t, t.sinceMidnight == 0
}

// isWhole reports whether the text gives the year, the month and the day.
func (t Time) isWhole() bool { return t.year > 0 && t.month > 0 && t.day > 0 }

// IsDate reports whether the text has no time of day.
func (t Time) IsDate() bool { return t.unit == oneDay }

// isRound reports whether the time is one that a person would choose, such as 9:45.
func (t Time) isRound() bool { return t.sinceMidnight%(5*time.Minute) == 0 }

// swapped returns the time with its day read as the month, if that can be meant.
func (t Time) swapped() Time {
	if t.swaps {
		t.month, t.day = t.day, t.month
		before, after, _ := strings.Cut(t.Form, "DD")
		t.Form = strings.Replace(before, "MM", "DD", 1) + "MM" + strings.Replace(after, "MM", "DD", 1)
	}
	return t
}

// at returns the moment, with what the text leaves out filled in so that it is nearest to another.
func (t Time) at(near time.Time) (best time.Time) {
	if t.isWhole() {
		at := time.Date(t.year, time.Month(t.month), t.day, 0, 0, 0, 0, time.UTC).Add(t.sinceMidnight)
		if t.IsLocal() {
			return at.Add(-t.zone)
		}
		return at
	}
	for _, days := range [...]int{-1, 0, 1} {
		year, month, day := near.UTC().AddDate(0, 0, days).Date()
		filled := t
		filled.year, filled.month, filled.day = cmp.Or(t.year, year), cmp.Or(t.month, int(month)), cmp.Or(t.day, day)
		if at := filled.at(near); best.IsZero() || at.Sub(near).Abs() < best.Sub(near).Abs() {
			best = at
		}
	}
	return best
}
