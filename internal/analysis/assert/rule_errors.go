package assert

import (
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// noErrors passes if no call got an error or `isError`, all the client's requests were answered, and the server did not die.
// A blocked call, a cancelled call and a refused `server/discover` are not errors.
var noErrors = kind{"no_errors", "true", switched(checkErrors)}

// switched makes a rule that takes no value, and that false turns off.
func switched(begin func() check) func(*node) ([]Rule, error) {
	return func(value *node) ([]Rule, error) {
		if on, err := value.on(); !on {
			return nil, err
		}
		return one("true", begin), nil
	}
}

// A sample counts some calls, and keeps the earliest.
type sample struct {
	count int
	first *session.Call
}

func (s *sample) add(c *session.Call) {
	if s.count++; s.first == nil || c.Index < s.first.Index {
		s.first = c
	}
}

func (s *sample) describe(what string) string {
	return phrase.Count(s.count, "call") + " " + what + ", starting with " + s.first.Title() + ": " + jsonrpc.Clip(s.first.Summary(), 200)
}

func checkErrors() check {
	var failed, unanswered, pending sample
	return check{
		ended: func(c *session.Call) {
			switch {
			case c.Status == session.Failed:
				failed.add(c)
			case c.From != trace.Client:
				// A client that quits need not answer first.
			case c.Unanswered:
				unanswered.add(c)
			case c.Status == session.Pending && c.Method != mcp.Listen && c.Method != mcp.Discover:
				pending.add(c)
			}
		},
		verdict: func(e *evidence) Result {
			switch {
			case failed.count > 0:
				return fail(failed.first.Index, failed.describe("failed"))
			case e.Ending != nil && e.Ending.Failed():
				row := noRow
				if unanswered.count > 0 {
					row = unanswered.first.Index
				}
				return fail(row, "the server "+e.Ending.String())
			case e.refusal != nil:
				return e.unlessMissing(fail(e.refusal.Index, "an error matched no request: "+jsonrpc.Clip(e.refusal.Summary(), 200)))
			case unanswered.count > 0:
				return e.unlessMissing(fail(unanswered.first.Index, unanswered.describe("got no answer")))
			case pending.count > 0:
				return skip(pending.first.Index, pending.first.Title()+" has no answer yet")
			}
			saw := "no error in " + phrase.Count(e.Calls, "call")
			if e.Blocked > 0 {
				saw += " (" + phrase.Count(e.Blocked, "call") + " blocked)"
			}
			return e.unlessMissing(pass(noRow, saw))
		},
	}
}
