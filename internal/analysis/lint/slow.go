package lint

import (
	"cmp"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// noticeable is a wait that a person takes for a hang.
const noticeable = 5 * time.Second

var slowStart = Rule{
	ID: "slow-start", Severity: Warning, Fault: ServerFault, Traits: Circumstantial | AboutStart,
	Summary: "The server's first reply takes 5 seconds or more.",
	Why:     "The client has no tools until then, and gives up if it takes much longer: Claude Code waits 30 seconds.",
	Fix:     "Install the server, so that npx or uvx need not fetch it, and put off slow work until after the first reply.",
	Except:  "Time that the client spends on a probe which the server ignores does not count.",
	Source:  "https://github.com/anthropics/claude-code/issues/82791",
	Needs:   Needs{Evidence: "No first reply was recorded."},
	Watch: func(p *Pass) {
		replied := false
		p.OnResponse(func(m *Message) {
			if replied || m.Record.From != trace.Server || m.Subject == "" {
				return
			}
			if replied = true; p.Session.Lost+p.Session.Damaged > 0 {
				return
			}
			p.Checked()
			if took := m.Record.Time.Sub(m.Call.Start); took >= cmp.Or(p.Options.SlowStart, noticeable) {
				clause := " took " + phrase.Duration(took)
				p.Report(Hit{At: AtMessage(m), Message: "The server" + clause + " to give its first reply.", Evidence: m.Subject + clause})
			}
		})
	},
}

var slowCall = Rule{
	ID: "slow-call", Severity: Warning, Fault: ServerFault, Traits: Circumstantial | AboutStart | AboutCall,
	Summary: "The server spends 5 seconds or more on a call.",
	Why:     "The chat waits all that time, and the TypeScript SDK gives up after 60 seconds.",
	Fix:     "Make the call faster, report progress, or run the work as a task.",
	Except: "It is an error if the client says that it timed out, and once the server is silent for as long as the client waits: " +
		"60 seconds, unless the client is known to have another limit. An answered call stays a warning if that limit is a guess, or if the entry can raise it. " +
		"Starting up, subscriptions, tasks and time spent waiting for the user or the model do not count.",
	Source: claudeCodeDocs,
	Needs:  Needs{Evidence: "No call was recorded after the server started."},
	Watch: func(p *Pass) {
		w := &stopwatch{Pass: p, exchanges: map[int64]*lap{}, asking: map[*session.Call]bool{}}
		p.OnMessage(w.message)
		p.OnRecord(func(r *trace.Record) {
			if l := w.exchanges[r.Exchange]; l != nil {
				w.advance(r.Time)
				w.hear(l)
			}
		}, trace.HTTP)
		p.OnSettled(func(c *session.Call) {
			// Over HTTP, a call with no answer may have ended with its exchange.
			if l, _ := w.laps.Get(c); l != nil && c.Unanswered && p.Session.Header.Transport == trace.Stdio {
				w.advance(p.Session.Last)
				w.hear(l)
				w.judge(c, l)
			}
			w.forget(c)
		})
	},
}

// A stopwatch times the server. Its clock stands still before the first reply,
// and while the server waits for the user or the model.
type stopwatch struct {
	*Pass
	started   bool
	wall      time.Time
	clock     time.Duration
	asking    map[*session.Call]bool // the server's open requests
	laps      session.ByCall[*lap]   // the client's
	exchanges map[int64]*lap
}

// A lap is the server's time on one call.
type lap struct {
	last, busy time.Duration
	overdue    time.Duration // a silence that the client does not sit out
	heard      bool
	paused     bool // between rounds
	exchange   int64
	missing    int64 // records that were lost or damaged before it began
}

func (w *stopwatch) advance(to time.Time) {
	if w.started && len(w.asking) == 0 {
		w.clock += max(to.Sub(w.wall), 0)
	}
	w.wall = to
}

func (w *stopwatch) message(m *Message) {
	c := m.Call
	if w.advance(m.Record.Time); c == nil || c.Kind != session.KindCall {
		return
	}
	l, _ := w.laps.Get(c)
	switch {
	case c.From == trace.Server && c.Status == session.Pending && c.Method != mcp.Ping && c.Method != mcp.ListRoots:
		w.asking[c] = true
	case c.From == trace.Server, c.Task != "", c.Method == mcp.GetTaskResult, c.Method == mcp.Listen, c.Method == mcp.Discover:
		w.forget(c)
	case m.Kind == jsonrpc.Request:
		if l == nil {
			l = &lap{missing: w.Session.Lost + w.Session.Damaged}
		}
		delete(w.exchanges, l.exchange)
		l.last, l.paused, l.heard, l.exchange = w.clock, false, false, m.Record.Exchange
		if w.laps.Set(c, l); l.exchange != 0 {
			w.exchanges[l.exchange] = l
		}
	case l != nil:
		w.hear(l)
		if l.paused = l.paused || m.Kind == jsonrpc.Response; c.Status != session.Pending {
			w.judge(c, l)
			w.forget(c)
		}
	}
	w.started = w.started || m.Kind == jsonrpc.Response && c.From == trace.Client
}

// hear ends a silence.
func (w *stopwatch) hear(l *lap) {
	if l.paused {
		return
	}
	silence := w.clock - l.last
	if silence >= configfinder.SDKIdle && silence >= w.patience(l) {
		l.overdue = max(l.overdue, silence)
	}
	l.last, l.busy, l.heard = w.clock, l.busy+silence, true
}

func (w *stopwatch) patience(l *lap) time.Duration {
	if c := knownClient(w.Pass); c != nil {
		return c.Patience(w.Session.Header.Transport != trace.Stdio, l.heard)
	}
	return configfinder.SDKIdle
}

// givingUp says who does not sit out an overdue silence. That is in doubt if the call
// was answered all the same, for a client whose limit is assumed or can be raised by the entry.
func (w *stopwatch) givingUp(call *session.Call) (clause string, certain bool) {
	switch c := knownClient(w.Pass); {
	case c == nil:
		return "clients give up by then", true
	case !call.Unanswered && call.Status != session.Cancelled && (c.IdleKey != "" || c.Habits.Assumes(launch.FactCallLimit)):
		return c.Name + " may give up by then", false
	case c.Habits.Assumes(launch.FactCallLimit):
		return c.Name + " may give up by then", true
	default:
		return c.Name + " gives up by then", true
	}
}

func (w *stopwatch) judge(c *session.Call, l *lap) {
	if !w.started {
		return
	}
	if w.Checked(); l.busy < cmp.Or(w.Options.SlowCall, noticeable) && !c.TimedOut() {
		return
	}
	if l.missing != w.Session.Lost+w.Session.Damaged {
		w.Skip("Records were lost while a call was open.")
		return
	}
	h := Hit{At: AtCall(c), Tool: calledTool(c), Group: callName(c), Evidence: phrase.Duration(l.busy) + ", " + c.Verdict()}
	h.Message = "The server spent " + phrase.Duration(l.busy) + " on " + callName(c) + "."
	if l.overdue > 0 {
		clause, certain := w.givingUp(c)
		if certain {
			h.Severity = Error
		}
		h.Message = "The server was silent for " + phrase.Duration(l.overdue) + " during " + callName(c) + ", and " + clause + "."
	}
	if c.TimedOut() {
		h.Severity, h.Message = Error, "The client timed out after "+phrase.Duration(l.busy)+" on "+callName(c)+". The server may still have done the work."
		h.Fix = "Make the call faster or report progress, or raise the client's limit on a call."
	}
	w.Report(h)
}

func (w *stopwatch) forget(c *session.Call) {
	if l, _ := w.laps.Get(c); l != nil {
		delete(w.exchanges, l.exchange)
	}
	w.laps.Delete(c)
	delete(w.asking, c)
}
