package replay

import (
	"context"
	"errors"
	"slices"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// Run plays a whole script. A call is sent once the answers that came before it in the
// recording have come, so calls that overlapped do so again. A crash or a hang
// stops the run, and is in the Outcome. The error means that it could not run.
func Run(ctx context.Context, s *Script, t Target, o Options) (Outcome, error) {
	p, err := Start(ctx, s, t, o)
	if failed, is := errors.AsType[*HandshakeError](err); is {
		return failed.Outcome, nil
	} else if err != nil {
		return Outcome{}, err
	}
	steps, err := p.allowed(ctx)
	if err == nil {
		err = p.playAll(ctx, steps)
	}
	outcome := p.Close()
	if s.partial || len(steps) < len(s.Steps) {
		outcome.Rows = []int{}
		for _, step := range steps {
			outcome.Rows = append(outcome.Rows, step.Row)
		}
		slices.Sort(outcome.Rows)
	}
	if missing, is := errors.AsType[MissingError](err); is {
		outcome.Failure = "The replay stopped, since no earlier answer gave a value for " + missing[0].Name + "."
	}
	return outcome, errors.Join(ctx.Err(), outcome.unstarted)
}

// allowed returns the steps to play.
func (p *Player) allowed(ctx context.Context) ([]*Step, error) {
	steps := slices.Clone(p.script.Steps)
	if !p.options.ReadOnly || !slices.ContainsFunc(steps, func(s *Step) bool { return s.Method == mcp.CallTool }) {
		return steps, nil
	}
	m, err := p.Play(ctx, p.script.NewStep(mcp.ListTools, "", ""))
	live := map[string]string{}
	for _, tool := range m.Result.Get("tools").Array() {
		live[tool.Get("name").Str] = tool.Raw
	}
	return slices.DeleteFunc(steps, func(s *Step) bool {
		// A tool that is gone can change nothing, and its error is worth seeing.
		skipped := err == nil && s.Method == mcp.CallTool && (live[s.Name] != "" || m.Error.Exists()) && !readOnly(s.Method, live[s.Name])
		if skipped {
			p.note(s.Name + " was not called, since this server does not mark it read-only.")
		}
		return skipped
	}), err
}

func (p *Player) playAll(ctx context.Context, steps []*Step) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	type flight struct {
		step *Step
		done chan struct{}
	}
	var flying []flight
	began := time.Now()
	for i, step := range steps {
		flying = slices.DeleteFunc(flying, func(f flight) bool {
			precedes := step.Row < 0 || f.step.Row < 0 || f.step.ended != 0 && f.step.ended < step.sent || p.script.IsSnapshot()
			if precedes {
				<-f.done
			}
			return precedes
		})
		if p.options.Timing && !wait.Sleep(ctx, step.at-steps[0].at-time.Since(began)) || ctx.Err() != nil {
			break
		}
		if p.options.Progress != nil {
			p.options.Progress(i, len(steps))
		}
		finish, err := p.begin(ctx, step)
		if err != nil {
			stop(err)
			break
		}
		f := flight{step, make(chan struct{})}
		flying = append(flying, f)
		go func() {
			defer close(f.done)
			// The client went on without an answer to such a call, and so does the replay.
			if _, err := finish(); err != nil && (step.Status != session.Pending || !errors.Is(err, ErrHung) || p.script.IsSnapshot()) {
				stop(err)
			}
		}()
	}
	for _, f := range flying {
		<-f.done
	}
	return context.Cause(ctx)
}
