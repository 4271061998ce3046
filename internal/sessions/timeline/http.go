package timeline

import (
	"slices"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

// exchangeReach is how many lines from a call's request its HTTP records are looked for.
const exchangeReach = 1000

// Exchange returns the steps of the HTTP exchange that carried a call's request, if one did.
// The stdio bridge ties no exchange to a message, so there it returns those during a failed call.
func (t *Timeline) Exchange(c *session.Call) []*trace.Step {
	number, at := t.Record(c.Parts[0].Place).Exchange, t.lineAt(c.Parts[0].Place)
	var steps []*trace.Step
	if number == 0 && t.Header.URL != "" && c.Status == session.Failed {
		for _, line := range t.lines[at:min(t.lineAt(c.Parts[c.Outcome].Place), at+exchangeReach)] {
			if line.row < 0 {
				steps = append(steps, t.Record(line.Place()).HTTP)
			}
		}
	}
	if number == 0 {
		return slices.DeleteFunc(steps, func(s *trace.Step) bool { return s == nil })
	}
	scan := func(from, by int, last trace.Phase) {
		for i := from; i >= max(at-exchangeReach, 0) && i < min(at+exchangeReach, len(t.lines)); i += by {
			if t.lines[i].row >= 0 { // a message, which may be large
				continue
			}
			if r := t.Record(t.lines[i].Place()); r.HTTP != nil && r.Exchange == number {
				if steps = append(steps, r.HTTP); r.HTTP.Phase == last {
					return
				}
			}
		}
	}
	scan(at-1, -1, trace.Requested)
	scan(at+1, 1, trace.Closed)
	return steps
}
