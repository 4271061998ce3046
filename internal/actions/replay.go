package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// A ReplayRequest is what to send: a whole session, some of its calls, or a new call of one of its tools.
type ReplayRequest struct {
	Session string `json:"session"` // its path
	Rows    []int  `json:"rows"`
	// Tool picks the recorded calls of a tool, or with Arguments makes a new one.
	Tool string `json:"-"`
	// Arguments, if not empty, replace those of the one call.
	Arguments string  `json:"-"`
	ReadOnly  bool    `json:"readOnly"` // leave out the calls that may change something
	Timing    bool    `json:"timing"`
	Against   Against `json:"against"`

	Timeout time.Duration `json:"-"`
	Out     string        `json:"-"` // the file to record in; empty for the folder of sessions
}

// Consent is what the user has agreed to, having seen a plan.
type Consent struct {
	Trusted bool `json:"trusted"` // starting a command that came from a file
	Risky   bool `json:"risky"`   // calls that are not read-only
}

var (
	errUntrusted = errors.New("this command came from a file, and needs your go-ahead")
	errRisky     = errors.New("a call that is not marked read-only needs your go-ahead")
)

// A ReplayPlan has the calls to send and the server to send them to.
type ReplayPlan struct {
	ReplayRequest
	Target Target
	Script *replay.Script
	// Chosen also has the steps that ReadOnly leaves out of Script.
	Chosen []*replay.Step

	configs *Configs
}

// PlanReplay reads the session, and the server's entry as its config has it now.
func (c *Configs) PlanReplay(r ReplayRequest) (*ReplayPlan, error) {
	if SameFile(r.Session, r.Out) {
		return nil, fmt.Errorf("%s is the session itself: record the replay to another file", r.Out)
	}
	if trace.HoldsOtherWork(r.Out) {
		return nil, fmt.Errorf("%s exists, and is not a trace: record the replay to another file", r.Out)
	}
	s, err := replay.Load(r.Session)
	if err == nil {
		s, err = r.pick(s)
	}
	if err != nil {
		return nil, err
	}
	if len(s.Steps) == 0 {
		return nil, errors.New("the session has no call and no listing to replay")
	}
	p := &ReplayPlan{ReplayRequest: r, Script: s, Chosen: s.Steps, configs: c}
	if r.ReadOnly {
		p.Script = s.ReadOnly()
	}
	if !r.Against.given() {
		p.Target, err = c.targetOf(r.Session, s.Header, r.Against)
	} else if p.Target, err = c.caller.GivenTarget(r.Against); !s.IsSnapshot() {
		p.Target.Name, p.Target.Server.Name = s.Header.Name, s.Header.Name
	}
	return p, err
}

// pick returns the part of a script that the request is for.
func (r ReplayRequest) pick(s *replay.Script) (*replay.Script, error) {
	var steps []*replay.Step
	for _, row := range r.Rows {
		if steps = append(steps, s.Step(row)); s.Step(row) == nil {
			return nil, fmt.Errorf("row %d is not a call that the client made", row)
		}
	}
	arguments := gjson.Get(r.Arguments, "@ugly").Raw
	switch {
	case r.Arguments != "" && (!gjson.Valid(r.Arguments) || !gjson.Parse(r.Arguments).IsObject()):
		return nil, errors.New(`the arguments must be a JSON object, such as {"query": "invoice"}`)
	case r.Arguments != "" && r.Tool == "" && len(steps) != 1:
		return nil, errors.New("--arguments needs --tool, or one --call")
	case r.Arguments != "" && r.Tool == "":
		steps[0] = steps[0].WithArguments(arguments)
	case r.Arguments != "":
		steps = append(steps, s.NewStep(mcp.CallTool, r.Tool, arguments))
	case r.Tool != "":
		steps = where(s.Steps, func(step *replay.Step) bool { return step.Method == mcp.CallTool && step.Name == r.Tool })
		if len(steps) == 0 {
			return nil, fmt.Errorf("the session has no call of %s: give --arguments to make one", r.Tool)
		}
	case steps == nil:
		return s, nil
	}
	return s.With(steps...), nil
}

// Fill supplies what was redacted: from the values, for a snapshot from the environment, and else by
// asking, unless ask is nil. The error is a replay.MissingError.
func (p *ReplayPlan) Fill(values map[string]string, ask func(replay.Variable) string) error {
	variables := p.Script.Variables()
	return p.Script.Fill(func(name string) (string, bool) {
		value := cmp.Or(values[name], values[strings.ToUpper(name)])
		if value == "" && p.Script.IsSnapshot() {
			value, _ = golden.Lookup(p.configs.System)(name)
		}
		if at := slices.IndexFunc(variables, func(v replay.Variable) bool { return v.Name == name }); value == "" && at >= 0 && ask != nil {
			value = ask(variables[at])
		}
		return value, value != ""
	})
}

// Permits returns an error if the plan needs more than the user has agreed to.
func (p *ReplayPlan) Permits(consent Consent) error {
	switch {
	case p.Target.FromFile && !consent.Trusted:
		return errUntrusted
	case p.Script.Changes() > 0 && !consent.Risky:
		return errRisky
	}
	return nil
}

// Run plays the calls, and keeps with their recording all that Compare needs for the verdict.
// A crash or a hang is in the outcome. The error means that it could not run, or was cancelled.
func (p *ReplayPlan) Run(ctx context.Context, consent Consent, progress func(done, total int)) (replay.Outcome, error) {
	if err := p.Permits(consent); err != nil {
		return replay.Outcome{}, err
	}
	if p.Script.IsSnapshot() && p.Target.entry != nil {
		debuglog.Failure("remembering the entry", p.configs.remember(p.Session, p.Script.Header.Name, p.Target.entry)) // else the user is asked again
	}
	// If nobody has agreed to a change, the recording's word for what is read-only is not enough.
	o := replay.Options{ReadOnly: p.ReadOnly || !consent.Risky, Timeout: p.Timeout, Timing: p.Timing, Out: p.Out, Progress: progress}
	outcome, err := replay.Run(ctx, p.Script, p.Target.Server, o)
	if err == nil {
		err = outcome.Keep(p.Target.Server)
	}
	return outcome, err
}

// Command returns the command line that does the same. It never has --yes, so whoever runs it is asked,
// and it takes redacted values from the environment.
func (p *ReplayPlan) Command() string {
	words := []string{"sightglass", "replay", p.Session}
	add := func(when bool, more ...string) {
		if when {
			words = append(words, more...)
		}
	}
	for _, row := range p.Rows {
		add(true, "--call", strconv.Itoa(row))
	}
	add(p.ReadOnly, "--read-only")
	add(p.Timing, "--timing")
	add(p.Against.Recorded, "--recorded")
	if p.Against.Entry != "" {
		add(true, p.Target.flags()...)
	}
	for _, v := range p.Script.Variables() {
		add(true, "--set", v.Name)
	}
	return p.configs.System.ForShell(words)
}

// flags name the target on a command line. An entry is named as such, since its command alone lacks its variables.
func (t Target) flags() []string {
	if t.entry != nil {
		return []string{"--config", t.entry.File.Path, "--client", t.entry.File.Client.ID, "--entry", t.entry.ID()}
	} else if t.Server.Argv == nil {
		return []string{"--url", t.Shown}
	}
	return append([]string{"--"}, redact.ForDisplay(t.Server.System.Env).Args(t.Server.Argv)...)
}

// Answer returns the last call like a plan's first, as its replay recorded it, or nil if none was sent.
func (p *ReplayPlan) Answer(outcome replay.Outcome) (*replay.Step, error) {
	live, err := replay.Load(outcome.Path)
	if err != nil {
		return nil, err
	}
	for _, step := range slices.Backward(live.Steps) {
		if step.Method == p.Chosen[0].Method {
			return step, nil
		}
	}
	return nil, nil
}
