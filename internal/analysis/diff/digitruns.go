package diff

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sightglass/internal/formats/snapshot"
)

// Every language writes a time as the same runs of digits, with its own marks and words between them.
// This file reads the runs, and keeps whatever stands between them as part of the form.

// A digitRun is a number in a text, with what stands between it and the one before.
type digitRun struct {
	gap, digits string
	end         int
}

// runsAt appends the runs that follow each other closely from i on, as many as a date and a time have.
func runsAt(runs []digitRun, text string, i int) []digitRun {
	const most, longestGap = 6, 16
	for start := i; len(runs) < most && isDigit(byteAt(text, start)); {
		end := skip(text, start, isDigit)
		if end-start > 4 && len(runs) > 0 {
			break
		}
		runs, i = append(runs, digitRun{text[i:start], text[start:end], end}), end
		start = skip(text[:min(len(text), i+longestGap)], i, func(b byte) bool { return !isDigit(b) })
	}
	return runs
}

// readRuns reads the time that begins at i, unless it is in one of the usual forms. It returns i for none.
func readRuns(text string, i int) (t Time, end int) {
	if shaped(text, i, "9999-99-99T") || shaped(text, i, "9999-99-99 99:") || shaped(text, i-2, "9.") {
		return t, i
	}
	runs := runsAt(make([]digitRun, 0, 6), text, i)
	switch {
	case len(runs) == 0:
		return t, i
	case len(runs[0].digits) > 4:
		return readCompact(text, i, runs[0])
	case len(runs) < 3:
		return t, i
	case t.readDateRuns(runs):
		end = max(runs[2].end, t.readClockRuns(text, runs[3:]))
		t.settleOrder()
	case isApart(runs[1].gap) && isApart(runs[2].gap) && isOneLetter(runs[1].gap):
		end = t.readClockRuns(text, runs[:3])
	}
	if end <= i {
		return Time{}, i
	}
	if slices.ContainsFunc(snapshot.HalfDays, func(half [2]string) bool { return strings.Contains(t.Form, half[0]) }) {
		return t, end
	}
	// The usual forms know more, such as a weekday, or a date that follows its time.
	for at := i; at < end; at++ {
		if digits := skip(text, at, isDigit); digits > at {
			if from, to := usualTimeAt(text, at, digits); from <= i && to >= end {
				return Time{}, i
			}
			at = digits
		}
	}
	return t, end
}

// readCompact reads a date, or a date and a time, that is one run such as 20261231005227.
func readCompact(text string, i int, run digitRun) (Time, int) {
	const layout, form = "20060102150405", "YYYYMMDDhhmmss"
	size := len(run.digits)
	if size != 8 && size != 12 && size != 14 || !strings.HasPrefix(run.digits, "20") || isLetter(byteAt(text, run.end)) {
		return Time{}, i
	}
	at, err := time.Parse(layout[:size], run.digits)
	if _, usualEnd := usualTimeAt(text, i, run.end); err != nil || usualEnd > i {
		return Time{}, i
	}
	t := timeOf(at, form[:size])
	t.zoned, t.unit = false, map[int]time.Duration{8: oneDay, 12: time.Minute, 14: time.Second}[size]
	return t, run.end
}

// readDateRuns reads three runs with a year first or last, and one mark between each two.
func (t *Time) readDateRuns(runs []digitRun) bool {
	isYear := func(r digitRun) bool { return len(r.digits) == 4 && strings.HasPrefix(r.digits, "20") }
	year, month, day, names := runs[0], runs[1], runs[2], [3]string{"YYYY", "MM", "DD"}
	yearLast := !isYear(year)
	if yearLast {
		year, day, names = day, year, [3]string{"DD", "MM", "YYYY"}
	}
	first, second := runs[1].gap, runs[2].gap
	isMarked := first == second && len(strings.TrimSuffix(first, " ")) == 1 && strings.IndexByte("-/._", first[0]) >= 0
	if !isYear(year) || len(month.digits) > 2 || len(day.digits) > 2 || !isMarked && (!isSign(first) || !isSign(second)) {
		return false
	}
	m, d := atoi(month.digits), atoi(day.digits)
	if min(m, d) < 1 || max(m, d) > 31 || m > 12 && (!yearLast || d > 12) {
		return false
	}
	*t = Time{Form: names[0] + first + names[1] + second + names[2], year: atoi(year.digits), month: m, day: d, unit: oneDay, swaps: yearLast}
	return true
}

// readClockRuns reads an hour, minutes and perhaps seconds, and returns their end, or 0 if the runs are none.
func (t *Time) readClockRuns(text string, runs []digitRun) (end int) {
	if len(runs) < 2 || len(runs[0].digits) > 2 || atoi(runs[0].digits) > 24 || !isLead(runs[0].gap) {
		return 0
	}
	isSixtieth := func(r digitRun) bool {
		return atoi(r.digits) < 60 && (len(r.digits) == 2 || len(r.digits) == 1 && isSign(r.gap))
	}
	hour, minute, clock := runs[0], runs[1], Time{}
	hasSeconds := len(runs) > 2 && isSixtieth(runs[2]) && (minute.gap == "." && runs[2].gap == "." || isUnit(minute.gap) && isUnit(runs[2].gap))
	sinceMidnight := time.Duration(atoi(hour.digits))*time.Hour + time.Duration(atoi(minute.digits))*time.Minute
	switch {
	case !isSixtieth(minute):
		return 0
	case minute.gap == ":":
		rest := clock.readClock(text[hour.end-len(hour.digits):min(len(text), hour.end+96)], 0, len(hour.digits))
		end = min(len(text), hour.end+96) - len(rest) + len(clockMark)
	case hasSeconds:
		clock.Form, clock.unit, end = "hh"+minute.gap+"mm"+runs[2].gap+"ss", time.Second, runs[2].end
		clock.sinceMidnight = sinceMidnight + time.Duration(atoi(runs[2].digits))*time.Second
	case isUnit(minute.gap) && isOneLetter(minute.gap): // 12.50 is more often a price
		clock.Form, clock.unit, clock.sinceMidnight, end = "hh"+minute.gap+"mm", time.Minute, sinceMidnight, minute.end
	default:
		return 0
	}
	lead := hour.gap
	for _, half := range snapshot.HalfDays {
		if afternoon := strings.Contains(lead, half[1]); afternoon || strings.Contains(lead, half[0]) {
			hours := atoi(hour.digits)
			clock.sinceMidnight += time.Duration(hours%12+12*btoi(afternoon)-hours) * time.Hour
			lead = strings.Replace(lead, half[1], half[0], 1)
		}
	}
	t.Form, t.unit, t.sinceMidnight, t.zoned = t.Form+lead+clock.Form, clock.unit, clock.sinceMidnight, clock.zoned
	return end
}

// isUnit reports whether a gap is one short word, as after an hour: h, min or 時.
func isUnit(gap string) bool {
	word := strings.TrimSpace(gap)
	return word != "" && len(gap) <= 5 && isLead(gap) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isApart reports whether a gap is a unit that cannot be part of a word, as the letters of the id 7c1e53 are.
func isApart(gap string) bool { return isSign(gap) || isUnit(gap) && gap[0] == ' ' }

// isSign reports whether a gap is a single letter outside ASCII, such as 年.
func isSign(gap string) bool {
	return len(strings.TrimSpace(gap)) > 1 && isOneLetter(gap) && isUnit(gap)
}

func isOneLetter(gap string) bool { return utf8.RuneCountInString(strings.TrimSpace(gap)) == 1 }

// isLead reports whether a gap can stand between a date and its time. A placeholder could not hold the word "or".
func isLead(gap string) bool {
	isForeign := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" ,.-_\u00a0\u202f", r) }
	return utf8.RuneCountInString(gap) <= 8 && !strings.ContainsFunc(gap, isForeign) && !strings.Contains(gap, " or ")
}
