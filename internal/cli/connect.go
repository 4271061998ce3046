package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/doctor"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/library"
)

const startHelp = "With a command after --, with --url, or with the name of an entry that has no session, it starts the\n" +
	"server and reads its lists. It calls no tool."

// connectFlags name a server that a command starts, to speak to it itself.
type connectFlags struct {
	targetFlags
	revision string
	yes      bool
	// judged is set if the command goes on to print findings, which say how a recorded start failed.
	judged bool
}

// bindConnect adds the flags that name the server, but not those that narrow the configs.
func (f *connectFlags) bindConnect(cmd *cobra.Command) {
	f.bind(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.against.Entry, "entry", "", "start the entry with this `name` or id in a client's config")
	flags.StringVar(&f.revision, "protocol", "", "ask for this `revision` of the protocol (default: whichever the server speaks)")
	flags.BoolVarP(&f.yes, "yes", "y", false, "answer yes to every question")
	cmd.MarkFlagsMutuallyExclusive("entry", "server", "url")
}

func (f *connectFlags) typed() bool {
	return len(f.against.Argv) > 0 || f.against.Command+f.against.Remote.URL != ""
}

// takeArguments returns the one argument that may come before --, or "".
func (f *connectFlags) takeArguments(cmd *cobra.Command, args []string) (string, error) {
	own := f.split(cmd, args)
	switch {
	case cmd.ArgsLenAtDash() >= 0 && len(f.against.Argv) == 0:
		return "", errors.New("give the server's command after --, as in `-- python my_server.py`")
	case len(own) > 1:
		return "", errors.New("give one name, or put the server's command after --")
	case len(own) == 1 && (f.typed() || f.against.Entry != ""), f.typed() && f.against.Entry != "":
		return "", errors.New("give only one of a name, --entry, a command after -- and --url")
	}
	return sessionRef(own), nil
}

// connect starts the server, and says so. If that fails, it prints the diagnosis, and the error is a *replay.StartError.
func (f *connectFlags) connect(ctx context.Context, in *invocation) (*replay.Live, actions.Target, error) {
	read := in.readConfigs
	if f.typed() { // no config matters
		read = in.findConfigs
	}
	configs, err := read()
	if err != nil {
		return nil, actions.Target{}, err
	}
	plan, err := configs.PlanTry(actions.TryRequest{Against: f.against, Revision: f.revision, Watch: &actions.Watch{}})
	if err != nil {
		return nil, actions.Target{}, withChoices(err, "--entry", orGiven)
	}
	if in.nameTarget(plan.Target); plan.Target.FromFile && !in.confirm(f.yes, "This server comes from "+plan.Target.Source+". Start it?") {
		return nil, plan.Target, errors.New("nothing was started")
	}
	bar := in.startProgress("Starting " + plan.Target.Name)
	live, err := plan.Connect(ctx, actions.Consent{Trusted: true}, replay.LiveOptions{Timeout: f.timeout})
	bar.stop()
	switch failed, is := errors.AsType[*replay.StartError](err); {
	case is:
		if !f.judged || !failed.Recorded() {
			in.log.serverFailure(failed.Failure, failed.Stderr)
		} else if len(failed.Stderr) > 1 { // a finding quotes only one line
			in.log.lastStderr("The server's last lines on stderr:", failed.Stderr)
		}
		bar = in.startProgress("Looking for the cause")
		problems := plan.Diagnose(ctx, failed)
		bar.stop()
		if f.judged && failed.Recorded() && !failed.Hung { // the findings explain the error's text too
			problems = slices.DeleteFunc(problems, func(p doctor.Problem) bool { return p.Cause == "" || p.Cause == "unknown" })
		}
		in.log.causes(problems)
	case err == nil:
		if problems := plan.Forecast(); len(problems) > 0 {
			in.warn("%s started here, but it may fail when its client starts it.", plan.Target.Name)
			in.log.causes(problems)
		}
	case ctx.Err() != nil:
		err = errors.New("the start was cancelled")
	}
	return live, plan.Target, err
}

func (c *console) causes(problems []doctor.Problem) {
	for _, p := range problems {
		c.lines(p.Message)
		c.line(paint(cyan, "Fix: "), plain(p.Fix))
	}
}

// wantsStart reports whether a command that reads a session is to make one first: because the flags name a server,
// or the reference names an entry that no client has used. An earlier try or replay of that entry would be out of date.
func (f *connectFlags) wantsStart(in *invocation, ref string) bool {
	if f.typed() || f.against.Entry != "" {
		return true
	}
	l, err := in.library()
	if err != nil || ref == "" || ref == "-" {
		return false
	}
	defer l.Close()
	path, err := l.Find(ref)
	_, none := errors.AsType[library.NotFoundError](err)
	s, known := l.Summary(path)
	if !none && (!known || path == ref || s.ID == ref || (s.Real() || s.Origin == trace.FromImport) && strings.EqualFold(s.Name, ref)) {
		return false
	}
	if configs, err := in.findConfigs(); err != nil || !configs.HasEntry(ref) {
		return false
	}
	f.against.Entry = ref
	return true
}

// survey starts the server, reads its lists, ends it, and returns the recording. Listed is false if the server gave no list of tools.
func (f *connectFlags) survey(ctx context.Context, in *invocation) (path string, listed bool, err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	live, target, err := f.connect(ctx, in)
	if failed, is := errors.AsType[*replay.StartError](err); is && failed.Recorded() {
		return failed.Path, false, nil
	} else if is {
		return "", false, exitCouldNotRun
	} else if err != nil {
		return "", false, err
	}
	faults := live.State().ListFaults
	outcome := live.Close()
	for _, fault := range faults {
		in.warn("%s", fault)
	}
	if outcome.Failure != "" {
		in.log.serverFailure(outcome.Failure, outcome.Stderr)
	}
	verb := "Started"
	if target.Server.Argv == nil {
		verb = "Connected to"
	}
	in.note("%s %s and read its lists. No tool was called. It is recorded as session %s.", verb, target.Name, outcome.ID)
	return outcome.Path, len(live.Listed(mcp.ListTools)) > 0 || len(faults) == 0 && outcome.Failure == "", nil
}

// healthySurvey is survey for a command that has nothing to show of a server that failed.
func (f *connectFlags) healthySurvey(ctx context.Context, in *invocation) (string, error) {
	path, listed, err := f.survey(ctx, in)
	if err == nil && !listed {
		err = exitCouldNotRun
	}
	return path, err
}
