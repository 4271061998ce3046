package snapshot

import (
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
)

// A ClockRule is the detail of a time that follows the clock, as in "now+1h as YYYY-MM-DDThh:mm:ssZ".
type ClockRule struct {
	Offset time.Duration
	Form   string // empty if any will do
	// Or is the time as it was recorded, where one session could not tell whether it is fixed.
	Or string
}

const day = 24 * time.Hour

var clockRule = lazy.Regexp(`^now(?:([+-])(?:(\d+)d)?([\dhms]*))?(?: as (.+?))?(?: or (.+))?$`)

// ParseClockRule reads a placeholder's detail.
func ParseClockRule(detail string) (ClockRule, bool) {
	m := clockRule().FindStringSubmatch(detail)
	if m == nil {
		return ClockRule{}, false
	}
	days, _ := strconv.Atoi(m[2])
	rest, err := time.ParseDuration("0s" + m[3])
	r := ClockRule{time.Duration(days)*day + rest, m[4], m[5]}
	if m[1] == "-" {
		r.Offset = -r.Offset
	}
	return r, err == nil
}

func (r ClockRule) String() string {
	text, rest := "now", r.Offset.Abs()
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
	if r.Form != "" {
		text += " as " + r.Form
	}
	if r.Or != "" {
		text += " or " + r.Or
	}
	return text
}

// sample returns a fixed time in the rule's form.
func (r ClockRule) sample() string {
	if r.Or != "" {
		return r.Or
	}
	if zeros, isEpoch := map[string]int{"seconds": 0, "milliseconds": 3, "microseconds": 6, "nanoseconds": 9}[r.Form]; isEpoch {
		return strconv.FormatInt(1_010_101_000+int64(r.Offset/time.Second), 10) + strings.Repeat("0", zeros)
	}
	layout := strings.NewReplacer("YYYY", "2006", "MMM", "Jan", "MM", "01", "DD", "02", "ddd", "Mon", "hh:mm:ss AM", "3:04:05 PM", "hh:mm AM", "3:04 PM",
		"hh", "15", "mm", "04", "ss", "05", " Z", " GMT").Replace(r.Form)
	if r.Form == "" {
		layout = time.RFC3339
	}
	return time.Unix(sampleTime, 0).Add(r.Offset).UTC().Format(layout)
}
