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
}

const (
	// slack allows for rounding, and for two machines whose clocks are set by the network.
	slack = 2 * time.Second
	// recent is how long before a session its fixtures may have been made.
	recent = 2 * time.Minute
	// Every zone is a multiple of zoneStep from UTC, between these two.
	zoneStep, westmost, eastmost = 15 * time.Minute, -12 * time.Hour, 14 * time.Hour
)

// within reports whether a time, less an offset, can mean a moment between two others.
func (t Time) within(offset time.Duration, from, to time.Time) bool {
	return slices.ContainsFunc([]Time{t, t.swapped()}, func(t Time) bool {
		at := t.at(to.Add(offset)).Add(-offset)
		// The zone in which it would mean such a moment lies between these two.
		least, most := at.Sub(to.Add(slack)), at.Add(t.unit).Sub(from.Add(-slack))
		switch {
		case t.IsDate():
			_, local := to.Local().Zone()
			return least <= 0 && most > 0 || least <= time.Duration(local)*time.Second && most > time.Duration(local)*time.Second
		case t.zoned:
			return least <= 0 && most > 0
		}
		least, most = max(least, westmost), min(most, eastmost)
		return least <= most && floor(most, zoneStep) >= least
	})
}

func floor(d, unit time.Duration) time.Duration { return d - (d%unit+unit)%unit }

// Explains reports whether a time lies at an offset from some moment of the session so far.
func (c Clock) Explains(t Time, offset time.Duration) bool {
	if offset == 0 && t.zoned {
		return t.within(0, c.Start.Add(-recent), c.Answered)
	}
	if !t.zoned && !t.IsDate() && c.Answered.Sub(c.Start) > time.Minute { // a long session holds every time in some zone
		return c.atACall(t, offset)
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
	beforeStart := t.zoned && !t.at(c.Start).Add(t.unit).After(c.Start)
	switch {
	case c.Answered.IsZero():
		return 0, Fixed
	case !t.IsDate() && !beforeStart && c.atACall(t, 0) && (t.zoned || !t.isRound()):
		return 0, Follows
	case t.IsDate() && c.Explains(t, 0), !t.IsDate() && c.atACall(t, 0):
		return 0, Perhaps
	case t.IsDate() || !t.isWhole():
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

// roundOffset returns a time's distance from a call, if it is a round one. The further it is, the rounder it must be.
func (t Time) roundOffset(asked, answered time.Time) (time.Duration, bool) {
	for _, t := range []Time{t, t.swapped()} {
		distance, step := t.at(answered).Sub(answered), time.Hour
		switch {
		case distance.Abs() > 2*366*oneDay:
			continue
		case distance.Abs() > 4*oneDay || !t.zoned:
			step = oneDay
		case distance.Abs() < 2*time.Hour:
			step = 5 * time.Minute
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
	if !okA || !okB || a.Form != b.Form || e.before.Answered.IsZero() || e.after.Answered.IsZero() {
		return false
	}
	chosen := a.isRound() && b.isRound()
	if !chosen && e.before.Explains(a, 0) && e.after.Explains(b, 0) {
		return true
	}
	return e.movedWithClock(a, b, chosen) || a.swaps && e.movedWithClock(a.swapped(), b.swapped(), chosen)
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
		_, local := e.after.Answered.Local().Zone()
		zones = append(zones, time.Duration(local)*time.Second)
	}
	for _, zone := range zones {
		cut := func(t time.Time, by time.Duration) time.Time { return t.Add(zone + by).Truncate(a.unit) }
		least, most := cut(e.after.Asked, -give).Sub(cut(e.before.Answered, give)), cut(e.after.Answered, give).Sub(cut(e.before.Asked, -give))
		between := func(d time.Duration) bool { return d != 0 && least <= d && d <= most }
		// Summer time may have begun or ended between two local times.
		if between(moved) || !a.zoned && !chosen && least.Abs() > oneDay && (between(moved-time.Hour) || between(moved+time.Hour)) {
			return true
		}
	}
	return !chosen && moved != 0 && e.shifts.has(e.row, moved, a.unit+slack)
}
