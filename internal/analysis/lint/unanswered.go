package lint

import (
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// shutdownGrace is how old a request can be and still have been overtaken by the
// session's end. Clients take up to four seconds to go from closing stdin to SIGKILL.
const shutdownGrace = 5 * time.Second

const checkCommand = "Check that the command starts an MCP server on this transport, and that it is not waiting for a prompt, a download or a sign-in."

var unansweredRequest = Rule{
	ID: "unanswered-request", Severity: Warning, Fault: ServerFault, Traits: Circumstantial | AboutStart | AboutCall,
	Summary: "A request is still open when the session ends.",
	Why:     "The sender waits until it times out, and never learns why.",
	Fix:     "Answer every request, with an error if need be, and flush stdout after each message.",
	Except: "It is an error if the server answered nothing, never answered initialize, or quit in mid-call. " +
		"It is reported as info if the session ended just after a listing, a ping or a request from the server. " +
		"Probes, subscriptions, running tasks, calls that wait for input, and requests that were cancelled or failed over HTTP pass.",
	Source: legacySpec + "basic/lifecycle",
	Needs:  Needs{Evidence: "The session is still live, or has no request."},
	Watch: func(p *Pass) {
		lost := Shared(p, trackLosses)
		cutOff := false
		p.OnSettled(func(c *session.Call) {
			if cutByRestart(p.Session, c) {
				return
			}
			if s := p.Session; c.Unanswered && s.Header.Logged && s.Ending == nil && s.Last.Sub(c.Start) < shutdownGrace {
				cutOff = true // a client logs it if it gives up, so the answer may be in the next line
			} else if c.Unanswered && c.Method != mcp.Discover && c.Method != mcp.Listen && c.Task == "" && !c.AwaitsInput() && !lost.excuse(p, c.Seq) {
				p.Report(unansweredHit(p.Session, c))
			}
		})
		p.OnEnd(func() {
			// With no ending to judge, nothing else would say that the server never worked.
			if s := p.Session; s.Header.Logged && s.Messages == 0 {
				p.Skip("The log has no messages.")
			} else if cutOff && len(p.groups) == 0 {
				p.Skip("The log stops while a request is open.")
			} else if s.Header.Lacks(trace.NoEnding) && !s.Answered && s.Failed+s.Damaged == 0 && len(p.groups) == 0 {
				p.Report(Hit{
					At: Spot{1, -1, s.Last}, Severity: Error, Message: "The recording has no answer from the server.",
					Evidence: phrase.Count(s.Messages, "message") + " in all", Fix: checkCommand,
				})
			} else if s.Header.Lacks(trace.NoUnanswered) {
				p.Skip(notCaptured(trace.NoUnanswered))
			} else if p.Session.Calls > 0 && !p.Session.Answered {
				p.Skip("The server answered nothing, and was sent nothing that needs an answer.")
			} else if p.Session.Calls > 0 {
				p.Checked()
			}
		})
	},
}

// cutByRestart reports whether the user restarted the server while it was still starting, or just after the call. That is neither side's fault.
func cutByRestart(s *session.Stream, c *session.Call) bool {
	return s.Ending != nil && s.Ending.Asked == trace.AskedRestart && (!s.Answered || s.Last.Sub(c.Start) < shutdownGrace)
}

func unansweredHit(s *session.Stream, c *session.Call) Hit {
	waited := max(s.Last.Sub(c.Start), 0)
	hit := Hit{
		At: AtCall(c), Tool: calledTool(c), Message: "The server never answered " + callName(c) + ".",
		Evidence: callName(c) + ", open for " + phrase.Duration(waited) + ". " + c.Error,
	}
	// Without an ending, the last record says nothing of how long the session went on.
	unended := s.Ending == nil && !s.Header.Lacks(trace.NoEnding)
	if unended && waited < time.Second {
		hit.Evidence = callName(c) + ", open for an unknown time. " + c.Error
	} else if unended {
		hit.Evidence = callName(c) + ", open for at least " + phrase.Duration(waited) + ". " + c.Error
	}
	quit := s.Header.Transport == trace.Stdio && c.Fatal && s.Ending != nil
	overtaken := waited < shutdownGrace
	switch {
	case c.From == trace.Server && !overtaken:
		hit.Fault, hit.Message = ClientFault, "The client never answered "+callName(c)+"."
	case c.From == trace.Client && (!s.Answered || c.Method == mcp.Initialize):
		hit.Severity, hit.Remedy, hit.Tool = Error, RunDoctor, ""
		if !s.Answered {
			hit.Message = "The server never answered anything."
		}
		hit.Fix = checkCommand
	case c.From == trace.Client && quit:
		if !s.Ending.Failed() { // a crash is an error already
			hit.Severity, hit.Message = Error, "The server quit before it answered "+callName(c)+"."
		}
	case c.From == trace.Client && s.Header.Lacks(trace.NoEnding): // nothing says who ended the session
	case overtaken:
		hit.Fault, hit.Message = ClientFault, "The session ended while "+callName(c)+" was in flight."
		hit.Fix = "If the answer matters, wait for it or cancel the request before ending the session."
		if unended {
			hit.Fault, hit.Message = UnknownFault, "The recording stops while "+callName(c)+" is in flight."
			hit.Fix = "Replay the call to see whether it hangs. A client that gets no answer may kill the server and the proxy, which ends the recording like this."
		}
		if !mcp.IsWork(c.Method) {
			hit.Severity = Info
		}
	}
	if c.From == trace.Client && quit && s.Ending.Failed() {
		hit.Fix = "Start with the crash, which is why there was no answer."
	}
	return hit
}
