// Package generate makes a server's first snapshot, from its tools' schemas.
package generate

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/process/launch"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/schema"
)

// Options say how to run the server.
type Options struct {
	Rules   golden.Rules
	System  launch.System
	Timeout time.Duration // for each call; 0 for the default
	Dir     string        // for the recordings; the caller removes it
}

// Status is what became of a call.
type Status string

// The statuses.
const (
	Planned  Status = "planned" // it was not made, or needs an answer that only a real client has
	Answered Status = "answered"
	Refused  Status = "error" // the answer is an error, which is saved like any other
	Crashed  Status = "crashed"
	Hung     Status = "hung"
)

// A Call is the one call of a tool.
type Call struct {
	Step    *replay.Step
	Status  Status
	Problem string   // the error, the crash or the hang
	Stderr  []string // after a crash or a hang

	saved snapshot.Call
}

func (c *Call) unanswered() snapshot.Call {
	call := c.saved
	call.Asks, call.Result, call.Error = nil, "", ""
	return call
}

// A Plan is a snapshot in the making.
type Plan struct {
	// Calls has those that may change something first, so that what the others read is the same on the next run.
	Calls []*Call

	file    snapshot.File // without its calls
	target  replay.Target
	options Options
	runs    int
}

// clientCapabilities keep a tool that asks the client something from failing for that reason alone.
const clientCapabilities = `{"elicitation":{"form":{},"url":{}},"sampling":{}}`

// list asks a fresh start of the server for its definitions. Its resources are data, which the calls may change.
func (p *Plan) list(ctx context.Context) (replay.Outcome, error) {
	blank := replay.Blank()
	blank.Facts.Client.Capabilities = clientCapabilities
	player, err := replay.Start(ctx, blank, p.target, p.nextRun())
	if err != nil {
		return replay.Outcome{}, err
	}
	for _, method := range []string{mcp.ListTools, mcp.ListPrompts, mcp.ListTemplates} {
		if feature, _, _ := strings.Cut(method, "/"); err == nil && (method == mcp.ListTools || player.Capabilities.Get(feature).Exists()) {
			_, err = player.Play(ctx, blank.NewStep(method, "", "")) // the outcome says why there was no answer
		}
	}
	outcome := player.Close()
	if ctx.Err() == nil && outcome.Failure != "" {
		return outcome, &replay.HandshakeError{Outcome: outcome}
	}
	return outcome, ctx.Err()
}

// Discover starts the server, lists its definitions and plans a call of each tool. It calls none.
// If the server crashes or hangs, the error is a *replay.HandshakeError.
func Discover(ctx context.Context, t replay.Target, o Options) (*Plan, error) {
	p := &Plan{target: t, options: o}
	outcome, err := p.list(ctx)
	if err != nil {
		return nil, err
	}
	live, err := replay.LoadWhole(outcome.Path)
	if err != nil {
		return nil, err
	}
	file, err := golden.Take(outcome.Path, o.Rules)
	if err != nil {
		return nil, err
	} else if len(file.Tools)+len(file.Prompts)+len(file.Templates) == 0 {
		return nil, fmt.Errorf("%s lists no tools, prompts or resource templates. To keep its resources, record a session and run `sightglass snapshot`", file.Server)
	}
	p.file = *file
	planned := map[string]bool{"": true}
	for _, listing := range live.Steps {
		for _, tool := range gjson.Get(listing.Result, "tools").Array() {
			if name := tool.Get("name").Str; !planned[name] {
				planned[name] = true
				p.add(live, tool)
			}
		}
	}
	rank := func(c *Call) int {
		if c.Step.ReadOnly {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(p.Calls, func(a, b *Call) int { return rank(a) - rank(b) })
	return p, nil
}

func (p *Plan) add(live *replay.Script, tool gjson.Result) {
	name := tool.Get("name").Str
	step := live.NewStep(mcp.CallTool, name, schema.Sample(tool.Get("inputSchema").Raw))
	arguments := live.Template(step, step.Arguments())
	if home, _ := golden.Lookup(p.options.System)(replay.Home); len(home) > len(`C:\`) {
		arguments = strings.ReplaceAll(arguments, strings.Trim(jsonrpc.Quote(home), `"`), "${"+replay.Home+"}")
	}
	saved := snapshot.Call{Method: step.Method, Name: name, Arguments: arguments, Task: gjson.Get(step.Params, "task").Exists()}
	p.Calls = append(p.Calls, &Call{Step: step, Status: Planned, saved: saved})
}

func (p *Plan) nextRun() replay.Options {
	p.runs++
	return replay.Options{Timeout: p.options.Timeout, Out: filepath.Join(p.options.Dir, fmt.Sprintf("run-%d.jsonl", p.runs))}
}

// Definitions counts what the snapshot lists, in a phrase for each kind.
func (p *Plan) Definitions() []string {
	counts := []string{phrase.Count(len(p.Calls), "tool")}
	if n := len(p.file.Prompts); n > 0 {
		counts = append(counts, phrase.Count(n, "prompt"))
	}
	if n := len(p.file.Templates); n > 0 {
		counts = append(counts, phrase.Count(n, "resource template"))
	}
	return counts
}

// Server returns the name that the server gives itself.
func (p *Plan) Server() string { return p.file.Server }
