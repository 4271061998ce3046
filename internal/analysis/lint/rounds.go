package lint

import (
	"slices"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/mcp"
)

const noInputAsked = "The server never asked for input."

var inputRequiredInvalid = Rule{
	ID: "input-required-invalid", Severity: Error, Fault: ServerFault,
	Summary: "An input_required result has neither inputRequests nor requestState, or answers a method that cannot ask for input.",
	Why:     "The client has no way to carry the call on.",
	Fix:     "Ask for input only in tools/call, prompts/get and resources/read, and include requests, state or both.",
	Except:  "A task whose status is input_required passes.",
	Source:  modernSpec + "basic/patterns/mrtr",
	Needs:   Needs{Since: mcp.FirstModern},
	Watch: func(p *Pass) {
		p.OnResponse(func(m *Message) {
			switch {
			case m.ResultType.Str != "input_required" || mcp.IsAboutTask(m.Subject) || !modernResult(m):
			case !mcp.IsWork(m.Subject):
				p.Report(bySender(m, "asked for input in answer to "+m.Subject))
			case m.State.Type == gjson.Null && len(m.Result.Get("inputRequests").Map()) == 0:
				hit := bySender(m, "asked for input in "+callName(m.Call)+", with no requests and no state")
				hit.Tool = calledTool(m.Call)
				p.Report(hit)
			}
		})
	},
}

// A pause is a call that waits for input, and the state that its retry must bear.
type pause struct {
	row      int
	hasState bool
	state    uint64
	obscured bool
}

func pauseOf(m *Message) pause {
	return pause{m.Call.Index, m.State.Type != gjson.Null, digest(m.State.String()), obscured(m.Record, m.State.Str)}
}

var requestStateMismatch = Rule{
	ID: "request-state-mismatch", Severity: Error, Fault: ClientFault,
	Summary: "The retry of a call that asked for input alters, drops or invents its requestState.",
	Why:     "The state is the server's only memory of the call, and is often signed.",
	Fix:     "Send requestState back exactly as it came, and send none if none came.",
	Except:  "A retry is judged only when exactly one waiting call has its method, name and arguments.",
	Source:  modernSpec + "basic/patterns/mrtr",
	Needs:   Needs{Since: mcp.FirstModern, Evidence: noInputAsked},
	Watch: func(p *Pass) {
		const maxAlike = 16
		lost := Shared(p, trackLosses)
		var paused recentCache[uint64, []pause] // by session.Call.Sign
		anyPaused := false
		p.OnResponse(func(m *Message) {
			if m.ResultType.Str == "input_required" {
				p.Checked()
				alike, _ := paused.get(m.Call.Sign)
				paused.set(m.Call.Sign, append(alike[max(len(alike)-maxAlike, 0):], pauseOf(m)))
				anyPaused = true
			}
		}, mcp.WorkMethods...)
		p.OnRequest(func(m *Message) {
			if !anyPaused || !m.State.Exists() && !m.Params.Get("inputResponses").Exists() {
				return
			}
			alike, _ := paused.get(m.Call.Sign)
			if m.Call.Rounds > 1 {
				paused.set(m.Call.Sign, slices.DeleteFunc(alike, func(w pause) bool { return w.row == m.Call.Index }))
				return
			}
			retry := pauseOf(m)
			if m.Call.Sign == 0 || len(alike) != 1 || retry.obscured || alike[0].obscured {
				p.Skip("A retry cannot be linked to one call for certain.")
				return
			}
			paused.set(m.Call.Sign, nil)
			verb := "altered"
			switch want := alike[0]; {
			case want.hasState == retry.hasState && want.state == retry.state || lost.excuse(p, 0):
				return
			case !want.hasState:
				verb = "invented"
			case !retry.hasState:
				verb = "dropped"
			}
			hit := bySender(m, verb+" the requestState of "+callName(m.Call))
			// The state can act as a credential, so it is not quoted.
			hit.Tool, hit.Evidence = calledTool(m.Call), "The retry has the id "+m.ID.Raw
			p.Report(hit)
		}, mcp.WorkMethods...)
	},
}
