package diff

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// lacks reports whether either session's recorder left out any of the aspects.
func (c *Comparison) lacks(aspects ...trace.Aspect) bool {
	return c.before.Header.Lacks(aspects...) || c.after.Header.Lacks(aspects...)
}

// level takes from each side what the other could not have recorded, so that it is no difference.
func (c *Comparison) level() {
	nameless := c.lacks(trace.NoPayloads, trace.NoRequests)
	if nameless {
		c.Notes = append(c.Notes, "The calls were paired by their order, since their names and arguments were not captured.")
	}
	for name, s := range map[string]*side{"earlier": c.before, "later": c.after} {
		if len(s.Others) > 0 {
			c.Notes = append(c.Notes, "The "+name+" file holds several sessions, and only its first was compared.")
		}
		if c.lacks(trace.NoOtherMessages) {
			s.calls = slices.DeleteFunc(s.calls, func(one call) bool { return one.method != mcp.CallTool })
		}
		if nameless {
			s.forgetArguments()
			for _, of := range s.subjects {
				of.hash = xxhash.Sum64String(of.method)
			}
		}
	}
}
