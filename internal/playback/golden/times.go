package golden

import (
	"slices"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
)

// clockRule says how a value follows the clock, if it is a time that seems to.
func (n *normaliser) clockRule(value, kind string) (snapshot.ClockRule, bool) {
	if kind != diff.KindTime {
		return snapshot.ClockRule{}, false
	}
	t, isTime := diff.ReadTime(value)
	rule, likelihood := n.ruleFor(t.Readings()[0])
	// Where the day may be the month, the clock says which it is.
	for _, other := range t.Readings()[1:] {
		switch r, l := n.ruleFor(other); {
		case l > likelihood || l == likelihood && r.Offset.Abs() < rule.Offset.Abs():
			rule, likelihood = r, l
		case l == likelihood && r.Offset == rule.Offset:
			rule.Form = t.EitherOrder()
		}
	}
	// The client's own time is sent again as it was, and so may come back as it was.
	if likelihood == diff.Perhaps || n.echoes[rule.Offset] {
		rule.Or = value
	}
	return rule, isTime && likelihood != diff.Fixed
}

func (n *normaliser) ruleFor(t diff.Time) (snapshot.ClockRule, diff.Likelihood) {
	offset, likelihood := n.clock.Offset(t)
	if likelihood == diff.Fixed && t.IsLocal() { // the distance may be round only in UTC
		offset, likelihood = n.clock.In(0).Offset(t)
		offset -= n.clock.Zone
	}
	if date, isMidnight := t.AsDate(); isMidnight && likelihood == diff.Fixed {
		if ahead, isUsual := n.clock.DaysAhead(date); isUsual {
			return snapshot.ClockRule{Offset: ahead, Today: !t.IsDate(), Form: t.Form}, diff.Perhaps
		}
	}
	rule := snapshot.ClockRule{Offset: offset, Form: t.Form}
	if t.IsLocal() {
		rule.Zone = n.clock.Zone
	}
	return rule, likelihood
}

// keepsTo reports whether a live value is a time that a rule allows.
func (n *normaliser) keepsTo(rule snapshot.ClockRule, value string) bool {
	t, isTime := diff.ReadTime(value)
	return value == rule.Or || isTime && slices.ContainsFunc(t.Readings(), func(t diff.Time) bool {
		switch date, isMidnight := t.AsDate(); {
		case rule.Form != "" && rule.Form != t.Form && rule.Form != t.EitherOrder():
			return false
		case rule.Today:
			return isMidnight && n.clock.Explains(date, rule.Offset)
		case !t.IsLocal():
			return n.clock.Explains(t, rule.Offset)
		}
		defer n.zoning.Settle() // the first time that tells decides for the session
		return n.zoning.Accepts(n.clock.In(rule.Zone).Explains(t, rule.Offset), n.clock.Explains(t, rule.Offset), rule.Zone != n.clock.Zone)
	})
}
