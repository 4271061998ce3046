package snapshot

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
)

// A ClockRule is the detail of a time that follows the clock, as in "now+1h as YYYY-MM-DDThh:mm:ssZ".
type ClockRule struct {
	Offset time.Duration
	// Today is set for a time at midnight, whose offset is from the start of the day.
	Today bool
	// Zone is the offset from UTC in which a time without a zone was read.
	Zone time.Duration
	Form string // empty if any will do
	// Or is the time as it was recorded, where one session could not tell whether it is fixed.
	Or string
}

const day = 24 * time.Hour

var clockRule = lazy.Regexp(`^(now|today)(?:([+-])(?:(\d+)d)?([\dhms]*))?(?: in ([+-]\d\d):(\d\d))?(?: as (.+?))?(?: or (.+))?$`)

// ParseClockRule reads a placeholder's detail.
func ParseClockRule(detail string) (ClockRule, bool) {
	m := clockRule.Get().FindStringSubmatch(detail)
	if m == nil {
		return ClockRule{}, false
	}
	days, _ := strconv.Atoi(m[3])
	rest, err := time.ParseDuration("0s" + m[4])
	r := ClockRule{Offset: time.Duration(days)*day + rest, Today: m[1] == "today", Form: m[7], Or: m[8]}
	r.Zone, _ = time.ParseDuration(m[5] + "h" + m[6] + "m") // it stays 0 if there is none
	if m[2] == "-" {
		r.Offset = -r.Offset
	}
	return r, err == nil
}

func (r ClockRule) String() string {
	text, rest := "now", r.Offset.Abs()
	if r.Today {
		text = "today"
	}
	if r.Offset > 0 {
		text += "+"
	} else if r.Offset < 0 {
		text += "-"
	}
	for i, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if rest >= unit {
			text, rest = text+strconv.Itoa(int(rest/unit))+"dhms"[i:i+1], rest%unit
		}
	}
	if r.Zone != 0 {
		text += " in " + time.Time{}.In(r.location()).Format("-07:00")
	}
	if r.Form != "" {
		text += " as " + r.Form
	}
	if r.Or != "" {
		text += " or " + r.Or
	}
	return text
}

func (r ClockRule) location() *time.Location { return time.FixedZone("", int(r.Zone/time.Second)) }

// HalfDays holds the words for morning and afternoon that come before the hour. A form has the first of each pair.
var HalfDays = [][2]string{{"上午", "下午"}, {"午前", "午後"}, {"오전", "오후"}}

// epochZeros holds how many digits each form of epoch has beyond the seconds.
var epochZeros = map[string]int{"seconds": 0, "milliseconds": 3, "microseconds": 6, "nanoseconds": 9}

// sample returns a fixed time in the rule's form.
func (r ClockRule) sample() string {
	if _, isEpoch := epochZeros[r.Form]; isEpoch {
		return r.at(time.Unix(1_010_101_000, 0))
	}
	return r.at(time.Unix(sampleTime, 0))
}

// at returns a time that fits the rule at some moment.
func (r ClockRule) at(now time.Time) string {
	if r.Or != "" {
		return r.Or
	} else if r.Today {
		now = now.Truncate(day)
	}
	at, form := now.Add(r.Offset).UTC(), cmp.Or(r.Form, "YYYY-MM-DDThh:mm:ssZ")
	if zeros, isEpoch := epochZeros[form]; isEpoch {
		return strconv.FormatInt(at.Unix(), 10) + strings.Repeat("0", zeros)
	} else if !strings.Contains(form, "Z") {
		at = at.In(r.location())
	}
	for _, half := range HalfDays {
		if strings.Contains(form, half[0]) {
			form = strings.NewReplacer(half[0], half[at.Hour()/12], "hh", "3").Replace(form)
		}
	}
	return at.Format(strings.NewReplacer("YYYY", "2006", "MMM", "Jan", "MM", "01", "DD", "02", "NN", "01", "ddd", "Mon",
		"hh:mm:ss AM", "3:04:05 PM", "hh:mm AM", "3:04 PM", "hh", "15", "mm", "04", "ss", "05", " Z", " GMT").Replace(strings.Replace(form, "NN", "DD", 1)))
}
