package assert

import (
	"sightglass/internal/base/phrase"
)

// noRetries passes if no tool was called twice with the same arguments.
var noRetries = kind{"no_retries", "true", switched(checkRetries)}

// checkRetries keeps every sign, since session.Call.Retry looks back only so far.
func checkRetries() check {
	var repeats, alike sample
	signs := map[uint64]struct{}{}
	unknown := map[string]bool{} // for each tool so far, whether a call of it lacks its arguments
	return check{
		asked: func(r *request) {
			_, repeated := signs[r.Sign]
			lacking, calledBefore := unknown[r.Name]
			switch {
			case r.Sign != 0 && repeated && !r.Obscured:
				repeats.add(r.Call)
			case calledBefore && (repeated || lacking || r.Sign == 0):
				alike.add(r.Call)
			}
			if unknown[r.Name] = lacking || r.Sign == 0; r.Sign != 0 {
				signs[r.Sign] = struct{}{}
			}
		},
		verdict: func(e *evidence) Result {
			switch {
			case repeats.count > 0:
				return fail(repeats.first.Index, phrase.Count(repeats.count, "call")+" repeated the arguments of an earlier one, starting with "+repeats.first.Name)
			case alike.count > 0 && e.nameless:
				return e.unlessNameless(Result{})
			case alike.count > 0:
				return skip(alike.first.Index, alike.first.Name+" was called again, and its arguments were redacted or not captured whole")
			}
			return e.unlessMissing(pass(noRow, "no repeat in "+phrase.Count(e.steps, "tool call")))
		},
	}
}
