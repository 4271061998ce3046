package diff

import (
	"slices"
	"sort"
	"time"
)

// A time is noise only if it follows the clock. This file holds the evidence for that.

// A Clock says when a call was made.
type Clock struct {
	Start           time.Time // of its session
	Asked, Answered time.Time
	// Earlier holds when the calls before it were made, in order. It may be nil.
	Earlier []time.Time
	// Zone is the recorder's offset from UTC, in which a time without a zone is read.
	// A server in another zone keeps its times at another distance from the clock.
	Zone time.Duration
}

// LiveClock returns the clock of a call that this machine has just had answered.
func LiveClock(start, asked time.Time) Clock {
	now := time.Now()
	_, seconds := now.Zone()
	return Clock{Start: start, Asked: asked, Answered: now, Zone: time.Duration(seconds) * time.Second}
}

// In returns the clock with another zone.
func (c Clock) In(zone time.Duration) Clock {
	c.Zone = zone
	return c
}

const (
	// slack allows for rounding, and for two machines whose clocks are set by the network.
	slack = 2 * time.Second
	// recent is how long before a session its fixtures may have been made.
	recent = 2 * time.Minute
	// Every zone is a multiple of zoneStep from UTC.
	zoneStep = 15 * time.Minute
)

// within reports whether a time, less an offset, can mean a moment between two others.
// A bare date may be that of UTC or of its zone.
func (t Time) within(offset time.Duration, from, to time.Time) bool {
	return slices.ContainsFunc(t.Readings(), func(t Time) bool {
		at := t.at(to.Add(offset)).Add(-offset)
		overlaps := func(start time.Time) bool {
			return !start.After(to.Add(slack)) && start.Add(t.unit).After(from.Add(-slack))
		}
		return overlaps(at) || t.IsDate() && overlaps(at.Add(-t.zone))
	})
}

// Explains reports whether a time lies at an offset from some moment of the session so far.
func (c Clock) Explains(t Time, offset time.Duration) bool {
	if t.zone = c.Zone; offset == 0 && t.zoned {
		return t.within(0, c.Start.Add(-recent), c.Answered)
	}
	return t.within(offset, c.Start, c.Answered)
}

// atACall reports whether a time lies at an offset from this call, an earlier one, or the session's start.
func (c Clock) atACall(t Time, offset time.Duration) bool {
	if t.within(offset, c.Asked, c.Answered) || t.within(offset, c.Start, c.Start) {
		return true
	}
	near := c.lastCalls()
	if at := t.at(c.Answered).Add(-offset); t.zoned {
		next := sort.Search(len(c.Earlier), func(i int) bool { return c.Earlier[i].After(at) })
		near = c.Earlier[max(next-1, 0):min(next+1, len(c.Earlier))]
	}
	return slices.ContainsFunc(near, func(asked time.Time) bool { return t.within(offset, asked, asked) })
}

// lastCalls returns a few of the earlier calls. With more, a fixed time would suit one by chance.
func (c Clock) lastCalls() []time.Time { return c.Earlier[max(len(c.Earlier)-8, 0):] }

// A Likelihood says whether a time follows the clock, as far as one session can tell.
type Likelihood int

// The likelihoods.
const (
	Fixed Likelihood = iota
	Perhaps
	Follows
)

// Offset returns how far from the clock a time seems to be kept. With one session to go by, the
// evidence is a distance that is nothing or a round amount, which a fixed time has only by chance.
func (c Clock) Offset(t Time) (time.Duration, Likelihood) {
	t.zone = c.Zone
	beforeStart := t.zoned && !t.at(c.Start).Add(t.unit).After(c.Start)
	switch {
	case c.Answered.IsZero():
		return 0, Fixed
	case !t.IsDate() && !beforeStart && c.atACall(t, 0) && (t.zoned || !t.isRound()):
		return 0, Follows
	case t.IsDate() && c.Explains(t, 0), !t.IsDate() && c.atACall(t, 0):
		return 0, Perhaps
	case t.IsDate():
		return 0, Fixed
	case !t.isWhole(): // it may be now in another zone
		if offset, isRound := t.roundOffset(c.Asked, c.Answered); isRound && offset.Abs() < oneDay {
			return offset, Perhaps
		}
		return 0, Fixed
	}
	if offset, isRound := t.roundOffset(c.Asked, c.Answered); isRound && t.zoned && t.unit == time.Second && !t.isRound() && offset > 0 {
		return offset, Follows
	} else if isRound {
		return offset, Perhaps
	}
	if c.Explains(t, 0) {
		return 0, Perhaps
	}
	if t.sinceMidnight%time.Minute == 0 {
		return 0, Fixed
	}
	for _, asked := range slices.Backward(c.lastCalls()) {
		if offset, isRound := t.roundOffset(asked, asked); isRound && t.zoned && offset > 0 {
			return offset, Perhaps
		}
	}
	// Few fixed times are both soon and exact to the second.
	if ahead := t.at(c.Answered).Sub(c.Answered); ahead > 0 && ahead < oneDay || !t.zoned && ahead.Abs() < oneDay {
		return ahead.Round(time.Second), Perhaps
	}
	return 0, Fixed
}

// usualDays are the distances at which a date is kept from today. With more, most fixed dates would suit one.
var usualDays = []int{0, 1, -1, 7, -7, 14, -14, 30, -30, 2, -2, 3, -3, 60, 90, -90, 365}

// DaysAhead returns how far a date lies from today, if that is a usual distance. One session cannot tell whether it stays so.
func (c Clock) DaysAhead(t Time) (time.Duration, bool) {
	if !t.IsDate() || !t.isWhole() || c.Answered.IsZero() {
		return 0, false
	}
	for _, days := range usualDays {
		if offset := time.Duration(days) * oneDay; c.Explains(t, offset) {
			return offset, true
		}
	}
	return 0, false
}

// roundOffset returns a time's distance from a call, if it is a round one. The further it is, the rounder it must be.
func (t Time) roundOffset(asked, answered time.Time) (time.Duration, bool) {
	for _, t := range t.Readings() {
		distance, step := t.at(answered).Sub(answered), time.Hour
		switch {
		case distance.Abs() > 2*366*oneDay:
			continue
		case distance.Abs() < 2*time.Hour:
			step = 5 * time.Minute
		case !t.zoned:
			step = zoneStep
		case distance.Abs() > 4*oneDay:
			step = oneDay
		}
		if offset := distance.Round(step); offset != 0 && t.within(offset, asked, answered) {
			return offset, true
		}
	}
	return 0, false
}

// shifts holds by how many seconds each pair of calls lies apart, with the first row that does.
type shifts map[int64]int32

func (s shifts) add(row int32, before, after time.Time) {
	seconds := after.Unix() - before.Unix()
	if _, known := s[seconds]; !known {
		s[seconds] = row
	}
}

// has reports whether the calls in some row up to the given one lie about that far apart.
func (s shifts) has(row int32, distance, give time.Duration) bool {
	for d := distance - give; d <= distance+give; d += time.Second {
		if first, known := s[int64(d/time.Second)]; known && first <= row {
			return true
		}
	}
	return false
}

// sameTime reports whether two times have one form and follow the clock alike.
func (e *evidence) sameTime(textA, textB string) bool {
	a, okA := ReadTime(textA)
	b, okB := ReadTime(textB)
	if !okA || !okB || e.before.Answered.IsZero() || e.after.Answered.IsZero() {
		return false
	}
	// A time at midnight may be the start of today, or of a day at a usual distance.
	dateA, midnightA := a.AsDate()
	if dateB, midnightB := b.AsDate(); midnightA && midnightB && a.Form == b.Form && !a.IsDate() {
		if ahead, isUsual := e.before.DaysAhead(dateA); isUsual && e.after.Explains(dateB, ahead) {
			return true
		}
	}
	follows := func(before, after Clock) bool {
		a.zone, b.zone = before.Zone, after.Zone
		chosen := a.isRound() && b.isRound()
		for _, a := range a.Readings() {
			for _, b := range b.Readings() {
				if a.Form == b.Form && (!chosen && before.Explains(a, 0) && after.Explains(b, 0) || e.movedWithClock(a, b, chosen)) {
					return true
				}
			}
		}
		return false
	}
	inRecorders := follows(e.before, e.after)
	if !a.IsLocal() {
		return inRecorders
	}
	return e.zoning.Accepts(follows(e.before.In(0), e.after.In(0)), inRecorders, e.before.Zone != e.after.Zone)
}

// movedWithClock reports whether two times lie as far apart as their calls do, or as two earlier calls.
func (e *evidence) movedWithClock(a, b Time, chosen bool) bool {
	atA, atB := a.at(e.before.Answered), b.at(e.after.Answered)
	moved := atB.Sub(atA)
	// Where the sessions are only moments apart, a small change of a fixed time looks just the same.
	if moved.Abs() <= time.Minute && (atA.Sub(e.before.Answered).Abs() > oneDay || !a.isWhole()) || !a.isWhole() && moved.Abs() >= oneDay && a.day > 0 {
		_, likelihood := e.before.Offset(a)
		if likelihood == Fixed {
			return false
		}
	}
	zones, give := []time.Duration{0}, slack/2
	if a.IsDate() {
		zones = append(zones, e.after.Zone)
	}
	for _, zone := range zones {
		cut := func(t time.Time, by time.Duration) time.Time { return t.Add(zone + by).Truncate(a.unit) }
		least, most := cut(e.after.Asked, -give).Sub(cut(e.before.Answered, give)), cut(e.after.Answered, give).Sub(cut(e.before.Asked, -give))
		if moved != 0 && least <= moved && moved <= most {
			return true
		}
	}
	return !chosen && moved != 0 && e.shifts.has(e.row, moved, a.unit+slack)
}
