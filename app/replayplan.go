package app

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/tidwall/gjson"

	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/schema"
	"sightglass/internal/sessions/readable"
)

// maxListed is how many calls a plan lists one by one. Beyond that it counts them by name.
const maxListed = 200

// A replaySubject is what to send: a whole session, one of its calls, or a new call of one of its tools.
type replaySubject struct {
	Session string `json:"session"`
	Row     *int   `json:"row"`
	Tool    string `json:"tool"`
	// Arguments, if not empty, replace those of the one call.
	Arguments string `json:"arguments"`
	ReadOnly  bool   `json:"readOnly"` // leave out the calls that may change something
	Timing    bool   `json:"timing"`
}

func (s replaySubject) single() bool { return s.Row != nil || s.Tool != "" }

type replayPlan struct {
	Target replayTarget  `json:"target"`
	Calls  []plannedCall `json:"calls"`
	// Steps counts the calls that would be sent, and Risky those of them that are not read-only.
	Steps     int               `json:"steps"`
	Risky     int               `json:"risky"`
	Variables []replay.Variable `json:"variables"`
	Draft     *callDraft        `json:"draft"` // for one call
}

type replayTarget struct {
	Name     string `json:"name"`
	Shown    string `json:"shown"`
	Source   string `json:"source"`
	FromFile bool   `json:"fromFile"`
}

type plannedCall struct {
	Title     string `json:"title"`
	Arguments string `json:"arguments"` // their start
	Count     int    `json:"count"`
	ReadOnly  bool   `json:"readOnly"`
}

type callDraft struct {
	draft
	Description string  `json:"description"`
	Fields      []field `json:"fields"`
	// Others are the variables outside the arguments, as in an answer to the server.
	Others []replay.Variable `json:"others"`
}

// script returns the whole recording, with only the subject's steps.
func (a *App) script(of replaySubject) (*replay.Script, error) {
	if err := a.permit(of.Session); err != nil {
		return nil, err
	}
	if v, broken := syntaxFault(of.Arguments); of.Arguments != "" && broken {
		return nil, errors.New(v.Text)
	}
	s, err := replay.Load(of.Session)
	switch {
	case err != nil:
		return nil, err
	case of.Tool != "":
		arguments := of.Arguments
		if arguments == "" {
			arguments = schema.Sample(gjson.Get(s.Tools[of.Tool], "inputSchema").Raw)
		}
		return s.With(s.NewStep(mcp.CallTool, of.Tool, compact(arguments))), nil
	case of.Row != nil:
		step := s.Step(*of.Row)
		if step == nil {
			return nil, errors.New("that row is not a call that can be sent again")
		}
		if of.Arguments != "" {
			step = step.WithArguments(compact(of.Arguments))
		}
		return s.With(step), nil
	}
	return s, nil
}

func compact(text string) string { return gjson.Get(text, "@ugly").Raw }

// target reads the server's entry as its config has it now.
func (a *App) target(s *replay.Script) (replay.Target, replayTarget, error) {
	a.readConfigs()
	t, err := replay.Original(a.workspace, a.configs.current().files, s.Header)
	return t, replayTarget{t.Name, t.Shown, t.Source, t.FromFile}, err
}

func (a *App) planReplay(of replaySubject) (plan replayPlan, err error) {
	s, err := a.script(of)
	if err != nil {
		return plan, err
	}
	if _, plan.Target, err = a.target(s); err != nil {
		return plan, err
	}
	plan.Calls = listCalls(s.Steps)
	if of.single() {
		step := s.Steps[0]
		plan.Draft = &callDraft{draft: draft{Arguments: readable.Indent(cmp.Or(step.Arguments(), "{}")), Title: step.Title(), Snapshot: s.IsSnapshot()}}
		plan.Draft.Others = s.With(step.WithArguments("{}")).Variables()
		if step.Method == mcp.CallTool {
			tool := gjson.Parse(s.Tools[step.Name])
			input := tool.Get("inputSchema")
			plan.Draft.Schema, plan.Draft.Description, plan.Draft.Fields = input.Raw, tool.Get("description").Str, fieldsOf(input)
		}
	}
	s = of.narrow(s)
	plan.Steps, plan.Risky, plan.Variables = len(s.Steps), s.Changes(), s.Variables()
	return plan, nil
}

func (of replaySubject) narrow(s *replay.Script) *replay.Script {
	if of.ReadOnly {
		return s.ReadOnly()
	}
	return s
}

func listCalls(steps []*replay.Step) (calls []plannedCall) {
	places := map[plannedCall]int{}
	for _, step := range steps {
		call := plannedCall{Title: step.Title(), ReadOnly: step.ReadOnly}
		if len(steps) <= maxListed {
			if call.Count = 1; step.Arguments() != "{}" {
				call.Arguments = jsonrpc.Clip(step.Arguments(), 200)
			}
			calls = append(calls, call)
			continue
		}
		if step.Method != mcp.CallTool {
			call.Title = step.Method // resources can be countless
		}
		if _, listed := places[call]; !listed {
			places[call], calls = len(calls), append(calls, call)
		}
		calls[places[call]].Count++
	}
	return calls
}

type commandLine struct {
	Command string `json:"command"`
}

// replayCommand never has --yes, so whoever runs it is asked, and it takes redacted values from the environment.
func (a *App) replayCommand(of replaySubject) (commandLine, error) {
	s, err := a.script(of)
	if err != nil {
		return commandLine{}, err
	}
	words := []string{"sightglass", "replay", of.Session}
	add := func(when bool, more ...string) {
		if when {
			words = append(words, more...)
		}
	}
	if of.Row != nil {
		words = append(words, "--call", strconv.Itoa(*of.Row))
	}
	add(of.Tool != "", "--tool", of.Tool)
	add(of.Arguments != "", "--arguments", compact(of.Arguments))
	add(of.ReadOnly, "--read-only")
	add(of.Timing, "--timing")
	for _, v := range of.narrow(s).Variables() {
		words = append(words, "--set", v.Name)
	}
	return commandLine{a.workspace.System.ForShell(words)}, nil
}
