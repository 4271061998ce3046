package diff

import (
	"slices"

	"github.com/tidwall/gjson"

	"sightglass/internal/sessions/session"
)

// Breaking reports whether a difference can break a caller that worked. A new definition, optional parameter
// or capability cannot, nor can other words in a description. Any other answer to a call can.
func (c *Comparison) Breaking() bool {
	for _, p := range c.pairs {
		if p.kind != Unchanged && (p.kind != Changed || !c.listsCompatibly(p)) {
			return true
		}
	}
	return slices.ContainsFunc(c.Definitions, func(d Definition) bool { return len(d.Breaks) > 0 }) ||
		slices.ContainsFunc(c.Facts, func(f Fact) bool { return f.Counts && f.Before != "" && f.Before != "false" }) ||
		slices.ContainsFunc(c.Findings, func(f FindingDiff) bool { return f.Counts && f.Kind == Added })
}

// listsCompatibly reports whether two calls are listings, which a snapshot has among its calls if a list
// changes on the way, and the later one still offers all that the earlier did.
func (c *Comparison) listsCompatibly(p pair) bool {
	a, b := &c.before.calls[p.a], &c.after.calls[p.b]
	cat, isListing := catalogues[a.method]
	if !isListing || a.status != session.OK || b.status != session.OK {
		return false
	}
	_, was := c.before.read(a.outcome)
	_, is := c.after.read(b.outcome)
	now := map[string]gjson.Result{}
	for _, entry := range is.Result.Get(cat.member).Array() {
		now[entry.Get(cat.key).String()] = entry
	}
	return !slices.ContainsFunc(was.Result.Get(cat.member).Array(), func(entry gjson.Result) bool {
		name := entry.Get(cat.key).String()
		return !now[name].Exists() || len(breaks(name, entry, now[name])) > 0
	})
}
