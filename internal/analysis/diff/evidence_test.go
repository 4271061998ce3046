package diff

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// timeForms write a moment as servers do. Those without a zone are in a local time.
func timeForms() map[string]func(time.Time) string {
	forms := map[string]func(time.Time) string{
		"seconds":      func(at time.Time) string { return strconv.FormatInt(at.Unix(), 10) },
		"milliseconds": func(at time.Time) string { return strconv.FormatInt(at.UnixMilli(), 10) },
		"GMT":          func(at time.Time) string { return at.UTC().Format("Mon, 02 Jan 2006 15:04:05 GMT") },
		"file":         func(at time.Time) string { return at.UTC().Format("backup-20060102T150405Z.tar") },
		"screenshot":   func(at time.Time) string { return at.UTC().Format("shot-2006-01-02T15-04-05-000Z.png") },
	}
	for _, layout := range []string{
		time.RFC3339, time.RFC3339Nano, time.DateTime, time.ANSIC, time.RFC1123Z, "2006-01-02 15:04", "2006-01-02T15:04:05-07:00[Asia/Kolkata]",
		"2006-01-02 15:04:05,000 INFO ready", "2006/01/02 15:04:05", "1/2/2006, 3:04:05 PM", "02.01.2006, 15:04:05", "02/Jan/2006:15:04:05 -0700",
		"January 2, 2006 at 3:04 PM", "Mon Jan 02 2006 15:04:05 GMT-0700 (India Standard Time)", "at 15:04:05 on 2006-01-02",
		"run_20060102_150405.log", "2006年1月2日 15:04:05", "Ihr Flug geht am 02.01.2006 um 15:04",
	} {
		forms[layout] = func(at time.Time) string { return at.In(time.FixedZone("", 5*3600+1800)).Format(layout) }
	}
	return forms
}

func TestATimeIsNoiseOnlyIfItFollowsTheClock(t *testing.T) {
	booking, week := time.Date(2026, 6, 1, 14, 0, 0, 0, time.UTC), 7*oneDay
	for name, write := range timeForms() {
		for _, later := range []time.Time{lateCall, earlyCall.Add(97 * time.Second)} {
			for what, c := range map[string]struct {
				before, after time.Time
				noise         bool
			}{
				"now":                   {earlyCall, later, true},
				"in an hour":            {earlyCall.Add(time.Hour), later.Add(time.Hour), true},
				"a month ago":           {earlyCall.Add(-30 * oneDay), later.Add(-30 * oneDay), true},
				"a longer lease":        {earlyCall.Add(time.Hour), later.Add(time.Hour + oneDay), false},
				"now, then 1970":        {earlyCall, time.Unix(0, 0), false},
				"a booking that moved":  {booking, booking.Add(week), false},
				"moved by a minute":     {booking, booking.Add(time.Minute), false},
				"a booking becomes now": {booking, later, false},
			} {
				for where, put := range surroundings {
					got := valuesAt(earlyCall, later, Semantic, put(write(c.before)), put(write(c.after)))
					if len(got.Ignored) != btoi(c.noise) || len(got.Changes) != btoi(!c.noise) {
						t.Errorf("%s, %s, %s: %q and %q give %q", name, what, where, write(c.before), write(c.after), brief(got))
					}
				}
			}
		}
	}
}

func TestATimeInAnotherFormIsAChange(t *testing.T) {
	if got := values(Semantic, fmt.Sprint(earlyCall.Unix()), fmt.Sprint(lateCall.UnixMilli())); len(got.Changes) != 1 {
		t.Errorf("seconds against milliseconds: %+v", got)
	}
}

func TestATimeMayFollowAnEarlierCall(t *testing.T) {
	run := func(start time.Time, pause time.Duration, checkIn string) *script {
		s := legacy()
		s.At(start).Wait(pause)
		expires := says("expires " + start.Add(pause+time.Hour).Format(time.RFC3339))
		s.call("book", `{"checkIn":"`+checkIn+`"}`, expires).Wait(7 * pause)
		return s.call("show", "{}", expires)
	}
	before := run(earlyCall, time.Minute, "2026-06-01T14:00:00Z")
	expect(t, compare(t, before, run(lateCall, 3*time.Minute, "2026-06-01T14:00:00Z")), "")
	expect(t, compare(t, before, run(lateCall, 3*time.Minute, "2026-06-08T14:00:00Z")), "~book(~arguments.checkIn)")
}

func TestAnIDIsNoiseOnlyIfItIsFresh(t *testing.T) {
	// Each call is written as the id that it sends and the id that it gets, with 0 for none.
	run := func(calls string) *script {
		s := legacy()
		for i, one := range strings.Fields(calls) {
			arguments := "{}"
			if sent := int(one[0] - '0'); sent > 0 {
				arguments = `{"id":"` + uuid(sent) + `"}`
			}
			s.call("abc"[i:i+1], arguments, says(uuid(int(one[1]-'0'))))
		}
		return s
	}
	const changed = "(~" + inText + ")"
	for name, c := range map[string][3]string{
		"issued and sent back":     {"01 11", "02 22", ""},
		"supplied by the client":   {"11", "22", "~a(~arguments.id ~" + inText + ")"},
		"one becomes two":          {"01 01", "02 03", "~b" + changed},
		"two become one":           {"01 02", "03 03", "~b" + changed},
		"another lasting one":      {"01 02 01", "01 02 02", "~c" + changed},
		"the wrong one comes back": {"01 02 11", "03 04 34", "~c" + changed},
	} {
		t.Run(name, func(t *testing.T) { expect(t, compare(t, run(c[0]), run(c[1])), c[2]) })
	}
}

func TestASecretAgainstABlankIsAChange(t *testing.T) {
	for _, blank := range []string{"null", `""`, `"****"`, `"undefined"`, `"sk-****"`} {
		for _, pair := range [][2]string{
			{`"[REDACTED]"`, blank},
			{`"db://sam:[REDACTED]@host"`, quoted("db://sam:" + strings.Trim(blank, `"`) + "@host")},
		} {
			if there, back := brief(values(Semantic, pair[0], pair[1])), brief(values(Semantic, pair[1], pair[0])); there != "~result" || back != there {
				t.Errorf("%s against %s gives %q, and the other way %q", pair[0], pair[1], there, back)
			}
		}
	}
}

func TestAChangesPatternIsForItsTool(t *testing.T) {
	before, after := legacy().plays("news=a price=10"), legacy().plays("news=b price=99")
	expect(t, compare(t, before, after, compare(t, before, after).Call(0).Changes.Changes[0].Pattern), "~price(~"+inText+")")
}

func TestTheVerdictIsPlainOnlyIfAllWasCompared(t *testing.T) {
	answering := func(text string) *script { return legacy().call("a", "{}", says(text)) }
	for want, c := range map[string]*Comparison{
		"No differences.": compare(t, answering("1"), answering("1")),
		"No differences apart from what was ignored.": compare(t, answering(uuid(1)), answering(uuid(2))),
		SameAsFarAsKnown: compare(t, legacy().lists(tool("a", takesQuery)), legacy()),
		"No differences in structure; values were not compared.": compareFiles(t, answering("1").write(t), answering("2").write(t), Rules{Mode: Structural}),
	} {
		if c.Verdict() != want {
			t.Errorf("got %q, want %q", c.Verdict(), want)
		}
	}
	if c := compare(t, legacy().lists(tool("a", takesQuery)), legacy().lists(tool("a", needsLimit)), "tools.a"); c.Summary.Ignored != 1 {
		t.Errorf("an ignored definition is counted as %+v", c.Summary)
	}
}
