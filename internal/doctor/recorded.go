package doctor

import (
	"os"
	"slices"
	"sync"

	"sightglass/internal/analysis/known"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// laterFailure returns what went wrong in the entry's last session after its handshake, which no trial can show
// since the doctor calls no tool: a crash, or a known error or a timeout in every call. It is nil if the entry or its script has changed since.
func (x *attempt) laterFailure() *outcome {
	const mostOtherCalls = 10 // a handshake and the listings
	last := x.Launches[x.server.Key()]
	bad := last.Facts.Failed + last.Facts.TimedOut
	onlyFailed := bad > 0 && last.Facts.Calls-bad <= mostOtherCalls
	if x.server != x.subject.Server || !last.Facts.Answered || !crashed(last.Facts.Ending) && !onlyFailed {
		return nil
	}
	if info, err := os.Stat(x.script()); err == nil && info.ModTime().After(last.Started) {
		return nil
	}
	o := readFailure(last)
	if o == nil {
		return nil
	}
	return new(*o)
}

// crashed leaves out a server that was killed, which is what clients do as they quit.
func crashed(e *trace.Ending) bool {
	const aborted, segfault = 134, 139 // as a shell reports them
	if e == nil || e.Remote || !e.Failed() {
		return false
	}
	if e.ExitCode != nil {
		return *e.ExitCode < 128 || *e.ExitCode == aborted || *e.ExitCode == segfault
	}
	return e.Crashed || slices.Contains([]string{"SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL"}, e.Signal)
}

// failuresRead spares the window from reading a long session again at each change. It holds one for each entry's name.
var failuresRead sync.Map

type failureRead struct {
	path  string
	calls int64
	ended bool
	*outcome
}

func readFailure(last library.Summary) *outcome {
	now := failureRead{path: last.Path, calls: last.Facts.Calls + last.Facts.Failed + last.Facts.TimedOut, ended: last.Facts.Ending != nil}
	if cached, found := failuresRead.Load(last.Name); found {
		if before := cached.(failureRead); before.path == now.path && before.calls == now.calls && before.ended == now.ended {
			return before.outcome
		}
	}
	now.outcome = readSession(last.Path)
	failuresRead.Store(last.Name, now)
	return now.outcome
}

func readSession(path string) *outcome {
	var stderr lines
	var open, failed, failure, late string
	worked := false
	s, err := session.Open(path, session.Observer{
		Record: func(r *trace.Record) {
			if r.Type == trace.Stderr {
				stderr.add(r.Text)
			}
		},
		Settled: func(c *session.Call) {
			switch {
			case c.Kind != session.KindCall || c.From != trace.Client:
			case c.TimedOut():
				late = c.Title()
			case c.Unanswered:
				open = c.Title()
			case c.Status == session.Failed && mcp.IsWork(c.Method):
				failed, failure = c.Title(), c.Error
			case c.Status == session.OK && mcp.IsWork(c.Method):
				worked = true
			}
		},
	})
	if err != nil {
		return nil
	}
	defer s.Close()
	if s.ReadAll() != nil {
		return nil
	}
	o := &outcome{recorded: true, died: true, status: -1}
	if crashed(s.Ending) {
		o.stderr, o.ending = stderr.all(), "In its last session the server "+s.Ending.String()+" some time after it had started."
		if open != "" {
			o.ending = "In its last session the server " + s.Ending.String() + " during a call to " + open + "."
		}
		return o
	}
	if late != "" && !worked {
		o.gaveUp, o.ending = true, "In its last session no call succeeded, and the client timed out on a call to "+late+"."
		return o
	}
	m, sure := known.ExplainAnswer(failure)
	if !sure || worked {
		return nil
	}
	o.refusal, o.matches, o.ending = failure, []known.Match{m}, "In its last session every call failed, including a call to "+failed+"."
	return o
}
