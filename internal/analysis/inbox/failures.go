package inbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/known"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

const (
	mostRows = 1000 // a finding's evidence is from its first few occurrences
	startFix = "Run the doctor (`sightglass doctor`), which starts the server as its client does and says what is wrong."
)

// failures collects what went wrong in one session.
type failures struct {
	*lint.Checker
	calls      causes
	handshakes causes        // refused, with no later success
	rows       map[int]bool  // of the first calls that are counted
	asked      bool          // the client has asked for more than the probe
	ignored    *session.Call // an initialize that was never answered
	diedInCall bool
}

func (f *failures) group(g Group) Group {
	g.Server, g.Client, g.Session = f.Header.Name, cmp.Or(f.Header.Client, f.Client.Name), f.Path
	g.entry, g.Experiment = f.Header.Entry, f.experiment()
	if g.Count = max(g.Count, 1); g.Last.IsZero() {
		g.Last = f.Last
	}
	return withKey(g)
}

func (f *failures) settled(c *session.Call) {
	if c.Kind != session.KindCall {
		return
	}
	f.asked = f.asked || c.From == trace.Client && c.Method != mcp.Discover
	g := Group{Kind: Call, Tool: c.Title(), Message: c.Error, Last: c.End, Row: c.Index, Crashed: c.Fatal}
	if c.Status == session.Failed {
		g.cause = c.Cause()
	}
	switch {
	case c.Method == mcp.Initialize && c.Status == session.OK:
		clear(f.handshakes)
		return
	case c.Method == mcp.Initialize && c.Unanswered:
		f.ignored = c
		return
	case c.Method == mcp.Initialize && c.Status == session.Failed:
		clear(f.handshakes) // a client that tries each version in turn has failed once
		message := "The server refused the handshake: " + c.Error
		f.handshakes.add(f.group(Group{Kind: Start, Message: message, Last: c.End, Row: c.Index, Fix: startFix, Remedy: lint.RunDoctor}))
	// A client tries another version after one is refused, and lint says if none fits.
	case c.Status == session.Failed && c.Code != mcp.CodeVersionUnsupported && !f.onlyAsking(c), f.leftWaiting(c):
		f.diedInCall = f.diedInCall || c.Unanswered
		if g = f.group(g); len(f.calls) >= mostCauses && f.calls[g.Key].Count == 0 {
			g = f.group(Group{Kind: Call, Message: "More calls failed, in too many ways to list.", Last: c.End, Row: c.Index})
		}
		f.calls.add(g)
	default:
		return
	}
	if len(f.rows) < mostRows {
		f.rows[c.Index] = true
	}
}

// onlyAsking reports whether a call was for a feature that its peer never offered, as clients ask of every server.
func (f *failures) onlyAsking(c *session.Call) bool {
	peer := f.Server
	if c.From == trace.Server {
		peer = f.Client
	}
	feature, _, _ := strings.Cut(c.Method, "/")
	if c.Method == mcp.Subscribe {
		return c.Code == mcp.CodeMethodNotFound && !gjson.Get(peer.Capabilities, "resources.subscribe").Bool()
	}
	return c.Code == mcp.CodeMethodNotFound && c.Name == "" && !gjson.Get(peer.Capabilities, gjson.Escape(feature)).Exists()
}

// leftWaiting leaves out an answer that may have been lost, a call that a restart cut off, and a listing or a task that was open as the client quit.
func (f *failures) leftWaiting(c *session.Call) bool {
	if !c.Unanswered || c.From != trace.Client || !f.Answered || f.Ending == nil || f.Ending.Asked == trace.AskedRestart || f.Lost+f.Damaged > 0 {
		return false
	}
	return f.Ending.Asked == "" || c.Name != "" && c.Task == "" && c.Parts[len(c.Parts)-1].Role != session.Answered
}

// failedStart reports a server that ended without a word. One that was only probed
// is left to lint, since older servers exit on the probe and are started again.
func (f *failures) failedStart() bool {
	e := f.Ending
	if e == nil || f.Answered && f.ignored == nil || !f.Finished() || f.Lost+f.Damaged > 0 {
		return false
	}
	return e.Error != "" || f.asked && f.Unanswered > 0 && e.Asked != trace.AskedRestart || f.Calls == 0 && e.Failed()
}

func (f *failures) startGroup() Group {
	e, row := f.Ending, -1
	if f.ignored != nil {
		row = f.ignored.Index
	}
	message := "The server " + e.String()
	// From 128 on, a status stands for the client's signal.
	if e.Error == "" && (e.Asked == "" || e.ExitCode != nil && *e.ExitCode > 0 && *e.ExitCode < 128) {
		if !f.Header.Lacks(trace.NoHandshake) {
			message += " before it answered"
		}
	} else if e.Error == "" {
		message = "The server had not answered when the client gave up"
	}
	if line := known.Telling(f.Stderr); line != "" && e.Error == "" {
		message += ": " + line
	}
	return f.group(Group{Kind: Start, Message: message, Fix: startFix, Remedy: lint.RunDoctor, Row: row})
}

// explained gives a group the catalogue's explanation of its error, if there is one.
func (f *failures) explained(g Group) Group {
	m, found := known.ExplainAnswer(g.Message)
	if !found && (g.Kind == Start || g.Crashed) {
		m, found = known.Explain(strings.Join(f.Stderr, "\n"))
	}
	if found {
		g.Fix = m.Message + " " + m.Fix
	}
	if found && g.Crashed {
		g.Remedy = lint.RunDoctor
	}
	return g
}

func (f *failures) groups() causes {
	all := maps.Clone(f.calls)
	maps.Copy(all, f.handshakes)
	started := len(f.handshakes) == 0
	if f.failedStart() {
		all.add(f.startGroup())
		started = false
	}
	for key, g := range all {
		all[key] = f.explained(g)
	}
	for _, found := range f.Report().Findings {
		switch {
		case found.Severity != lint.Error, !started && lint.Has(found.Rule, lint.AboutStart), f.repeatsCalls(found):
		case f.Ending != nil && !f.Answered && lint.Has(found.Rule, lint.AboutStart):
			all.add(f.explained(f.startGroup()))
			started = false
		default:
			g := Group{
				Kind: Problem, Tool: found.Tool, Rule: found.Rule, Message: found.Message, Fix: found.Fix,
				Count: found.Count, Last: found.Last, Row: -1, Remedy: found.Remedy, Crashed: lint.Has(found.Rule, lint.AboutEnding),
			}
			if len(found.Evidence) > 0 {
				g.Row = found.Evidence[len(found.Evidence)-1].Row
			}
			all.add(f.group(g))
		}
	}
	return all
}

func (f *failures) repeatsCalls(found lint.Finding) bool {
	if lint.Has(found.Rule, lint.AboutEnding) {
		return f.diedInCall
	}
	return lint.Has(found.Rule, lint.AboutCall) && !slices.ContainsFunc(found.Evidence, func(e lint.Evidence) bool { return !f.rows[e.Row] })
}
