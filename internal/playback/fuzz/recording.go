package fuzz

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// A Recording is a snapshot to fuzz, or a saved case to run again.
type Recording struct {
	Path string
	// Script has the steps that will be played. Its variables must be filled before a run.
	Script *replay.Script

	file  *snapshot.File
	steps []*replay.Step // for each of the file's calls
}

// Load reads a snapshot or a case. With readOnly, the calls that may change something are left out.
func Load(path string, readOnly bool) (*Recording, error) {
	script, file, err := replay.LoadSnapshot(path)
	if err != nil {
		return nil, err
	}
	r := &Recording{Path: path, file: file, steps: make([]*replay.Step, len(file.Calls))}
	// The script has the listings first, and folds a list's later pages into one step.
	steps := script.Steps
	for i, c := range slices.Backward(file.Calls) {
		if n := len(steps) - 1; n >= 0 && steps[n].Method == c.Method {
			r.steps[i], steps = steps[n], steps[:n]
		}
	}
	if r.IsCase() && (len(r.steps) == 0 || slices.Contains(r.steps, nil)) {
		return nil, fmt.Errorf("the case %s has no call to make", path)
	}
	r.Script = script.With(slices.DeleteFunc(slices.Clone(r.steps), func(s *replay.Step) bool { return s == nil })...)
	if readOnly && r.IsCase() && r.Script.Changes() > 0 {
		r.Script = r.Script.With() // part of a case would show nothing
	} else if readOnly {
		r.Script = r.Script.ReadOnly()
	}
	return r, nil
}

// IsCase reports whether fuzz saved the file.
func (r *Recording) IsCase() bool { return r.file.Fuzz != nil }

// calls returns those to play. A resource's URI is its one argument.
func (r *Recording) calls() (all []call) {
	played := r.Script.Steps // in the same order
	for i, step := range r.steps {
		if len(played) == 0 || played[0] != step {
			continue
		}
		played = played[1:]
		c := call{step.Method, step.Name, step.Arguments(), i}
		if c.hasArguments() {
			c.arguments = gjson.Get(step.Params, "arguments").Raw
		}
		all = append(all, c)
	}
	return all
}

func (c call) hasArguments() bool { return mcp.HasArguments(c.method) }

// step returns a call as the player takes it, with the recorded outcome from which handles are learnt.
func (r *Recording) step(c call) *replay.Step {
	if c.source < 0 {
		return r.Script.NewStep(c.method, c.name, c.arguments)
	}
	step := r.steps[c.source].WithArguments(cmp.Or(c.arguments, "{}"))
	if c.arguments == "" {
		step.Params = jsonrpc.Except(step.Params, "arguments")
	}
	return step
}

// written returns a call as a snapshot has it, with its handles as placeholders again.
func (r *Recording) written(c call) snapshot.Call {
	w := snapshot.Call{Method: c.method}
	if c.source >= 0 {
		w = r.file.Calls[c.source]
		if c.arguments == r.steps[c.source].Arguments() {
			return w
		}
	}
	w.Arguments = c.arguments
	for sample, placeholder := range r.Script.Samples() {
		if !gjson.Valid(sample) { // a number stands for itself
			w.Arguments = strings.ReplaceAll(w.Arguments, sample, placeholder.String())
		}
	}
	if c.method == mcp.ReadResource {
		w.Name, w.Arguments = gjson.Get(w.Arguments, "uri").Str, ""
	}
	return w
}

// caseOf returns a suspect as a case, with a file name that is the same whenever its calls are.
func (r *Recording) caseOf(s *suspect, seed uint64) (f *snapshot.File, name string) {
	f = &snapshot.File{
		Server: r.file.Server, Protocol: r.file.Protocol, ClientCapabilities: r.file.ClientCapabilities, Answers: r.file.Answers,
		Fuzz: &snapshot.Fuzz{Finding: string(s.kind), Mutation: s.change(), Seed: seed, Line: s.line},
	}
	for _, c := range append(slices.Clone(s.before), s.last()) {
		f.Calls = append(f.Calls, r.written(c))
		if definition := r.Script.Tools[c.name]; c.method == mcp.CallTool && definition != "" && !slices.Contains(f.Tools, definition) {
			f.Tools = append(f.Tools, definition)
		}
	}
	last := &f.Calls[len(f.Calls)-1]
	last.Result, last.Error = "", ""
	label := s.base.name
	if s.line != "" {
		label = "line"
	} else if !s.base.hasArguments() {
		label = s.base.method
	}
	label = strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' {
			return c
		}
		return '-'
	}, strings.ToLower(jsonrpc.Prefix(label, 40)))
	return f, fmt.Sprintf("%s-%s-%.4x.yaml", s.kind, label, sha256.Sum256(fmt.Append(nil, f.Calls, s.line)))
}
