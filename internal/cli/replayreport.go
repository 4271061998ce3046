package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
)

func (r *replayRun) plan(s *replay.Script, t replay.Target) error {
	if !r.json {
		(&invocation{out: r.out, log: r.out}).listPlay(s, t)
		for _, v := range s.Variables() {
			r.out.line(plain("It needs --set " + v.Name + "=VALUE, for the " + v.Where + "."))
		}
		return nil
	}
	calls := []map[string]any{}
	for _, step := range s.Steps {
		calls = append(calls, map[string]any{"row": step.Row, "method": step.Method, "name": step.Name, "readOnly": step.ReadOnly})
	}
	return r.out.json(map[string]any{"target": t.Shown, "source": t.Source, "calls": calls, "variables": append([]replay.Variable{}, s.Variables()...)})
}

func (r *replayRun) report(ctx context.Context, path string, s *replay.Script, outcome replay.Outcome, o diff.Options) error {
	o = outcome.Comparing(o)
	paths := [2]string{path, outcome.Path}
	if s.IsSnapshot() && outcome.Rows == nil {
		var remove func()
		var err error
		paths, remove, err = alike(paths)
		defer remove()
		if err != nil {
			return err
		}
	}
	c, err := diff.Compare(ctx, paths[0], paths[1], o)
	if err != nil {
		return err
	}
	defer c.Close()
	// The launch and the client are Sightglass's own, and so no news.
	c.Facts = slices.DeleteFunc(c.Facts, func(f diff.Fact) bool {
		return !f.Counts && slices.Contains([]string{"PATH", "variables", "client"}, f.Name)
	})
	if c.Notes = append(c.Notes, outcome.Notes...); outcome.Rows != nil {
		c.Notes = slices.DeleteFunc(c.Notes, func(note string) bool { return strings.HasSuffix(note, "never listed them.") })
	}
	fresh := slices.ContainsFunc(s.Steps, func(step *replay.Step) bool { return step.Row < 0 })
	if r.json {
		facts := encodeJSON(map[string]any{"id": outcome.ID, "path": outcome.Path, "failure": outcome.Failure, "stderr": append([]string{}, outcome.Stderr...)}, "  ")
		fmt.Fprint(r.out.w, "{\n  \"replay\": ", facts, ",", captured(func(out *console) { out.comparisonJSON(c, "") })[1:])
	} else if !fresh {
		r.out.comparison(c, "", false, false)
	}
	failed := c.Different()
	if fresh {
		failed, err = r.showAnswer(outcome.Path)
	}
	if outcome.Failure != "" && !r.json {
		r.out.serverFailure(outcome.Failure, outcome.Stderr)
	}
	if r.note("The replay is recorded as %s.", cmp.Or(r.file, outcome.ID)); err == nil && (failed || outcome.Failure != "") {
		return exitFailed
	}
	return err
}

// showAnswer prints the outcome of a call that has no recorded one to be compared with.
func (r *replayRun) showAnswer(path string) (failed bool, err error) {
	live, err := replay.Load(path)
	if err != nil {
		return true, err
	}
	at := slices.IndexFunc(live.Steps, (*replay.Step).IsCall)
	if at >= 0 && !r.json {
		r.out.lines(strings.TrimSpace(gjson.Get(jsonrpc.Except(cmp.Or(live.Steps[at].Result, live.Steps[at].Error), "_meta"), "@pretty").Raw))
	}
	return at < 0 || live.Facts.Failed > 0, nil
}
