package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/replay"
)

type replayRun struct {
	*invocation
	targetFlags
	request     actions.ReplayRequest
	tolerance   actions.Tolerance
	yes, dryRun bool
	set         []string
}

func replayCommand(in *invocation) *cobra.Command {
	r := &replayRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "replay [SESSION] [-- COMMAND [ARG...] | --url URL]",
		Short: "Make a session's calls again, and show what differs",
		Long: "Send the client's recorded calls to the same server, as its config is now, or to another server.\n" +
			"The calls are real: it lists them first, and asks before it calls a tool that is not marked read-only.\n" +
			"The replay is recorded. It exits 0 for no difference, and 1 for a difference, a crash or a hang.\n" +
			"A server's name means its newest session with calls.",
		Example: "  sightglass replay notes\n  sightglass replay notes --read-only -- node build/server.js\n" +
			"  sightglass replay notes --tool search --arguments '{\"query\": \"invoice\"}'",
		RunE: func(cmd *cobra.Command, args []string) error {
			own := r.split(cmd, args)
			if len(own) > 1 {
				return errors.New("give one session, and put the server's command after --")
			}
			return r.run(cmd.Context(), sessionRef(own))
		},
	}
	r.bind(cmd)
	r.bindEntry(in, cmd)
	flags := cmd.Flags()
	flags.BoolVar(&r.against.Recorded, "recorded", false, "use the command or address in the recording, in place of the server's entry")
	flags.BoolVarP(&r.yes, "yes", "y", false, "start the server and make the calls without asking")
	flags.BoolVar(&r.request.ReadOnly, "read-only", false, "skip the tools that are not marked read-only")
	flags.BoolVar(&r.request.Timing, "timing", false, "keep the recorded pauses between calls")
	flags.BoolVar(&r.dryRun, "dry-run", false, "list the server and the calls, and start nothing")
	flags.StringArrayVar(&r.set, "set", nil, "supply a redacted argument, as `NAME=VALUE`, or as NAME to take it from the environment; repeatable")
	flags.IntSliceVar(&r.request.Rows, "call", nil, "make only the call in this `row`, counted from 0; repeatable")
	flags.StringVar(&r.request.Tool, "tool", "", "call only the tool with this `name`: as recorded, or once with --arguments")
	flags.StringVar(&r.request.Arguments, "arguments", "", "with --call or --tool, send this `JSON` as the arguments")
	flags.StringVarP(&r.request.Out, "out", "o", "", "record the replay to this `file`, and not to the folder of sessions")
	bindTolerance(flags, &r.tolerance)
	cmd.MarkFlagsMutuallyExclusive("recorded", "entry", "server", "url")
	cmd.MarkFlagsMutuallyExclusive("call", "tool")
	return in.reports(cmd)
}

func (r *replayRun) run(ctx context.Context, ref string) error {
	caller, err := r.caller()
	if err == nil {
		_, err = caller.DiffOptions(r.tolerance) // a slip in these must not show only once the calls are made
	}
	if err != nil {
		return err
	}
	path, remove, err := r.sourceFile(r.withCalls(ref))
	defer remove()
	if err != nil {
		return err
	}
	configs, err := r.readConfigs()
	if err != nil {
		return err
	}
	r.request.Session, r.request.Against, r.request.Timeout = path, r.against, r.timeout
	plan, err := configs.PlanReplay(r.request)
	if err != nil {
		return withChoices(err, "--entry", orGiven)
	}
	if skipped := len(plan.Chosen) - len(plan.Script.Steps); skipped > 0 {
		r.note("Skipping %s that may change things.", phrase.Count(skipped, "call"))
	}
	if r.dryRun {
		return r.printPlan(plan.Script, plan.Target)
	} else if err := r.fill(plan); err != nil {
		return err
	} else if !r.agreeToPlay(plan.Script, plan.Target, r.yes) {
		if plan.Script.Changes() > 0 {
			return errors.New("nothing was replayed; --read-only skips the calls that may change things")
		}
		return errors.New("nothing was replayed")
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	bar := r.startProgress("Starting " + plan.Target.Name)
	outcome, err := plan.Run(ctx, actions.Consent{Trusted: true, Risky: r.yes || plan.Script.Changes() > 0}, func(done, total int) {
		bar.set(fmt.Sprintf("Replaying: %d of %d", done+1, total))
	})
	if bar.stop(); err != nil {
		return err
	}
	sent := r.sent(plan, outcome) // so that the plan's calls need not be held while they are compared
	c, err := caller.Compare(ctx, actions.CompareRequest{Before: path, After: outcome.Path, Tolerance: r.tolerance}, nil)
	if err != nil {
		return err
	}
	defer c.Close()
	return r.report(sent, outcome, c)
}

// fill takes the variables from --set, and on a terminal asks for the rest.
func (r *replayRun) fill(plan *actions.ReplayPlan) error {
	values := map[string]string{}
	for _, text := range r.set {
		name, value, given := strings.Cut(text, "=")
		if !given {
			value = os.Getenv(name)
		}
		values[strings.ToUpper(name)] = value
	}
	err := plan.Fill(values, func(v replay.Variable) string {
		if !term.IsTerminal(int(os.Stdin.Fd())) || !r.log.isTerminal() {
			return ""
		}
		fmt.Fprint(r.log.w, "The recording lacks the ", visible(v.Where), ". Its value (not shown): ")
		typed, _ := term.ReadPassword(int(os.Stdin.Fd()))
		r.log.line()
		return string(typed)
	})
	if missing, is := errors.AsType[replay.MissingError](err); is {
		return fmt.Errorf("%w, and a redacted argument is never sent: supply each with --set, as in --set %s=VALUE", err, missing[0].Name)
	}
	return err
}
