package assert

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

// A request is a tool call as the client made it. It is valid only while a check is told of it.
type request struct {
	*session.Call
	arguments gjson.Result
	redacted  []string // the kinds of secret taken out of its record
}

// A tally counts the calls of one tool.
type tally struct {
	name                  string
	calls, blocked, first int
}

// evidence is what every rule may ask of a session once it has been read.
type evidence struct {
	*session.Stream
	steps  int
	tools  []*tally // in order of first call
	byName map[string]*tally
	known  session.ToolNames
	// missing says why the trace may lack some calls. It is empty if the trace has them all.
	missing string

	records    int64
	nameHidden bool
	nameless   bool          // a call's tool was not captured
	refusal    *session.Call // the first error in reply to no known request, such as a parse error
}

func isToolCall(c *session.Call) bool {
	return c.Kind == session.KindCall && c.From == trace.Client && c.Method == mcp.CallTool
}

func gather(open Opener, checks []check) (*evidence, error) {
	e := &evidence{byName: map[string]*tally{}}
	unsettled := map[int]*session.Call{}
	var record *trace.Record
	ended := func(c *session.Call) {
		delete(unsettled, c.Index)
		for _, check := range checks {
			if check.ended != nil {
				check.ended(c)
			}
		}
	}
	var err error
	e.Stream, err = open(session.Observer{
		Record: func(r *trace.Record) {
			e.known.SeeRecord(r)
			if record = r; r.Type != trace.End {
				e.records++
			}
		},
		Started: func(c *session.Call) {
			unsettled[c.Index] = c
			if c.Kind == session.KindOrphan && e.refusal == nil && messageOf(record, c).Error.Exists() {
				e.refusal = c
			}
			if !isToolCall(c) {
				return
			}
			r := &request{c, messageOf(record, c).Params.Get("arguments"), record.Redacted}
			e.count(r, record.Blocked)
			for _, check := range checks {
				if check.asked != nil {
					check.asked(r)
				}
			}
		},
		Message: e.known.SeeMessage,
		Settled: ended,
	})
	if err != nil {
		return nil, err
	}
	defer e.Close()
	if err := e.ReadAll(); err != nil {
		return nil, err
	}
	for _, index := range slices.Sorted(maps.Keys(unsettled)) {
		ended(unsettled[index])
	}
	e.missing = e.whatIsMissing()
	return e, nil
}

// messageOf returns the message of a record that starts a row.
func messageOf(r *trace.Record, c *session.Call) jsonrpc.Message {
	index := c.Parts[0].Index
	for m := range jsonrpc.Each(r.Message) {
		if index--; index < 0 {
			return m
		}
	}
	return jsonrpc.Message{}
}

func (e *evidence) count(r *request, blocked bool) {
	t := e.byName[r.Name]
	if t == nil {
		t = &tally{name: r.Name, first: r.Index}
		e.byName[r.Name], e.tools = t, append(e.tools, t)
	}
	e.steps++
	e.nameless = e.nameless || r.Name == "" && r.Payload != trace.Whole && e.Header.Source != ""
	if t.calls++; blocked {
		t.blocked++
	}
	e.nameHidden = e.nameHidden || strings.Contains(r.Name, redact.Marker)
}

func (e *evidence) whatIsMissing() string {
	switch {
	case e.Lost > 0:
		return "the recording lost " + phrase.Count(e.Lost, "record")
	case e.Damaged > 0:
		return "the trace has " + phrase.Count(e.Damaged, "damaged line")
	case len(e.Others) > 0:
		return "the file holds other sessions too; import it, and name one"
	case e.Header.Incomplete != "":
		return "its recorder marked it as incomplete"
	case e.Ending == nil && !e.Live && !e.Header.Lacks(trace.NoEnding):
		return "the trace has no ending, so it may be cut short"
	case e.Ending != nil && (e.Ending.Lost > 0 || e.Ending.Records > e.records):
		return "some records are missing from the trace"
	case e.nameHidden:
		return "a tool's name was redacted"
	case e.Header.Lacks(trace.NoRequests):
		return "the client's messages were not captured"
	}
	return ""
}

// unlessMissing returns a result that more calls could overturn.
func (e *evidence) unlessMissing(r Result) Result {
	switch {
	case e.missing != "":
		return skip(r.Row, r.Saw+", but "+e.missing)
	case r.Status == Passed && !e.Answered && e.steps == 0:
		// Nothing went wrong only because nothing happened.
		return skip(r.Row, r.Saw+", but the server never answered")
	case e.Live:
		r.Saw += " (the session is still running)"
	}
	return r
}

// unlessNameless is unlessMissing for a result that depends on which tools were called.
func (e *evidence) unlessNameless(r Result) Result {
	if e.nameless {
		return skip(noRow, "the names of the tools that were called were not captured")
	}
	return e.unlessMissing(r)
}

// unlessMisnamed is unlessNameless for a result about one tool. A rule that is meant for another name does not pass.
func (e *evidence) unlessMisnamed(tool string, r Result) Result {
	r = e.unlessNameless(r)
	doubt, mistaken := e.known.Doubt(tool)
	if doubt == "" || e.nameless {
		return r
	}
	if r.Saw += "; " + doubt; mistaken && r.Status == Passed {
		r.Status = Skipped
	}
	return r
}

// calls returns how often a tool was called, where first, and both in words.
func (e *evidence) calls(tool string) (count, row int, saw string) {
	t := e.byName[tool]
	if t == nil {
		return 0, noRow, tool + " was not called"
	}
	if saw = tool + " was called " + phrase.Times(t.calls); t.blocked > 0 {
		saw += " (" + phrase.Count(t.blocked, "call") + " blocked)"
	}
	return t.calls, t.first, saw
}

// instead names what was called, to follow the news that a tool was not.
func (e *evidence) instead() string {
	const most = 8
	if len(e.tools) == 0 {
		return ", nor any other tool"
	}
	var names []string
	for _, t := range e.tools[:min(len(e.tools), most)] {
		names = append(names, jsonrpc.Clip(t.name, 80))
	}
	if len(e.tools) > most {
		names = append(names, phrase.Count(len(e.tools)-most, "other"))
	}
	return "; the session called " + phrase.List(names)
}
