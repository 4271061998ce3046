package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/session"
)

type replayPlanJSON struct {
	Calls     []plannedCallJSON `json:"calls"`
	Source    string            `json:"source"`    // where the target came from
	Target    string            `json:"target"`    // the server's command or URL
	Variables []replay.Variable `json:"variables"` // the redacted arguments that --set must supply
}

type plannedCallJSON struct {
	Method   string `json:"method"`
	Name     string `json:"name"`
	ReadOnly bool   `json:"readOnly"`
	Row      int    `json:"row"`
}

// replayedJSON describes the session that a replay recorded.
type replayedJSON struct {
	Failure string   `json:"failure"` // a crash, a hang or a refused handshake
	ID      string   `json:"id"`      // the id of the new session
	Path    string   `json:"path"`
	Stderr  []string `json:"stderr"`
}

func (r *replayRun) printPlan(s *replay.Script, t actions.Target) error {
	if !r.json {
		(&invocation{out: r.out, log: r.out}).listPlay(s, t)
		for _, v := range s.Variables() {
			r.out.line(plain("It needs --set " + v.Name + "=VALUE, for the " + v.Where + "."))
		}
		return nil
	}
	calls := []plannedCallJSON{}
	for _, step := range s.Steps {
		calls = append(calls, plannedCallJSON{step.Method, step.Name, step.ReadOnly, step.Row})
	}
	return r.out.json(replayPlanJSON{calls, t.Source, t.Shown, append([]replay.Variable{}, s.Variables()...)})
}

// replayed is what the report needs of a plan.
type replayed struct {
	// fresh is set for a call that was not recorded. It has nothing to be compared with, so its own outcome is the verdict.
	fresh  bool
	answer *replay.Step // of the one call, or the one tool
	err    error
}

func (r *replayRun) sent(plan *actions.ReplayPlan, outcome replay.Outcome) (s replayed) {
	if s.fresh = len(plan.Chosen) == 1 && plan.Chosen[0].Row < 0; len(plan.Script.Steps) == 1 || plan.Tool != "" {
		s.answer, s.err = plan.Answer(outcome)
	}
	return s
}

func (r *replayRun) report(sent replayed, outcome replay.Outcome, c *actions.Comparison) error {
	fresh, answer, err, failed := sent.fresh, sent.answer, sent.err, c.Different()
	if fresh {
		failed = answer == nil || answer.Status != session.OK || outcome.Failure != ""
	}
	switch {
	case r.json:
		facts := encodeJSON(replayedJSON{outcome.Failure, outcome.ID, outcome.Path, append([]string{}, outcome.Stderr...)}, "  ")
		fmt.Fprint(r.out.w, "{\n  \"replay\": ", facts, ",", answerMembers(answer))
		r.out.comparisonMembers(c, diff.Cause{})
	case !fresh:
		r.out.comparison(c, diff.Cause{}, false, false)
	case outcome.Failure != "":
		r.out.serverFailure(c.Replay.Failure, outcome.Stderr)
	case answer != nil:
		r.out.lines(strings.TrimSpace(gjson.Get(jsonrpc.Except(cmp.Or(answer.Result, answer.Error), "_meta"), "@pretty").Raw))
	}
	if r.note("The replay is recorded as %s.", cmp.Or(r.request.Out, outcome.ID)); err == nil && failed {
		return exitFailed
	}
	return err
}

// answerMembers returns the members that `call --json` has, for the one call of a replay, or for the last call of its one tool.
func answerMembers(answer *replay.Step) string {
	if answer == nil {
		return ""
	}
	cause := ""
	if answer.Status == session.Failed {
		cause = session.ErrorOf(answer.Response())
	}
	object := strings.TrimSpace(encodeJSON(newAnswerJSON(answer, cause, ""), ""))
	return strings.TrimRight(object[1:len(object)-1], "\n") + ","
}
