package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
	"golang.org/x/term"

	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/workspace"
)

type replayRun struct {
	*invocation
	targetFlags
	where                         selection
	comparing                     diffRun
	yes, readOnly, timing, dryRun bool
	set                           []string
	rows                          []int
	tool, arguments, file         string
}

func replayCommand(in *invocation) *cobra.Command {
	r := &replayRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "replay [SESSION] [-- COMMAND [ARG...] | --url URL]",
		Short: "Make a session's calls again, and show what differs",
		Long: "Play the client's part against the original server, as its config has it now, or against another.\n" +
			"The calls are real: it lists them first, and asks before any tool that is not marked read-only.\n" +
			"The replay is recorded. It exits 0 for no difference, and 1 for a difference, a crash or a hang.",
		Example: "  sightglass replay notes\n  sightglass replay notes --read-only -- node build/server.js\n" +
			"  sightglass replay notes --tool search --arguments '{\"query\": \"invoice\"}'",
		RunE: func(cmd *cobra.Command, args []string) error {
			own, argv := r.split(cmd, args)
			if len(own) > 1 {
				return errors.New("give one session, and put the server's command after --")
			}
			return r.run(cmd.Context(), sessionRef(own), argv)
		},
	}
	r.bind(cmd)
	flags := cmd.Flags()
	r.where.bind(flags)
	flags.BoolVarP(&r.yes, "yes", "y", false, "agree to the server and the calls")
	flags.BoolVar(&r.readOnly, "read-only", false, "skip the tools that are not marked read-only")
	flags.BoolVar(&r.timing, "timing", false, "keep the recorded pauses between calls")
	flags.BoolVar(&r.dryRun, "dry-run", false, "list the server and the calls, and start nothing")
	flags.StringArrayVar(&r.set, "set", nil, "supply a redacted argument, as `NAME=VALUE`, or as NAME to take it from the environment; repeatable")
	flags.IntSliceVar(&r.rows, "call", nil, "make only the call in this `row`, counted from 0; repeatable")
	flags.StringVar(&r.tool, "tool", "", "call only the tool with this `name`: as recorded, or once with --arguments")
	flags.StringVar(&r.arguments, "arguments", "", "with --call or --tool, send this `JSON` as the arguments")
	flags.StringVarP(&r.file, "out", "o", "", "record the replay to this `file`, and not to the folder of sessions")
	flags.StringVar(&r.comparing.mode, "mode", "", modeHelp)
	flags.StringArrayVar(&r.comparing.ignore, "ignore", nil, ignoreHelp)
	cmd.MarkFlagsMutuallyExclusive("call", "tool")
	return in.reports(cmd)
}

func (r *replayRun) run(ctx context.Context, ref string, argv []string) error {
	o, err := r.comparing.options()
	if err != nil {
		return err
	}
	w, err := r.workspace()
	if err != nil {
		return err
	}
	l := w.Library()
	defer l.Close()
	path, remove, err := fileOf(l, ref)
	defer remove()
	if err != nil {
		return err
	}
	if sameFile(path, r.file) {
		return fmt.Errorf("%s is the session itself: record the replay to another file", r.file)
	}
	script, err := replay.Load(path)
	if err == nil {
		script, err = r.chosen(script)
	}
	if err != nil {
		return err
	}
	target, err := r.targetOf(w, script, argv)
	if err != nil {
		return err
	} else if r.dryRun {
		return r.plan(script, target)
	} else if err := r.fill(w, script); err != nil {
		return err
	} else if !r.agreeToPlay(script, target, r.yes) {
		if script.Changes() > 0 {
			return errors.New("nothing was replayed; --read-only skips the calls that may change things")
		}
		return errors.New("nothing was replayed")
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	bar := r.startProgress("Starting " + target.Name)
	outcome, err := replay.Run(ctx, script, target, replay.Options{
		// Nobody has agreed to a change, so the recording's word for what is read-only is not enough.
		ReadOnly: r.readOnly || !r.yes && script.Changes() == 0, Timeout: r.timeout, Timing: r.timing, Out: r.file,
		Progress: func(done, total int) { bar.set(fmt.Sprintf("Replaying: %d of %d", done+1, total)) },
	})
	if bar.stop(); err != nil {
		return err
	}
	return r.report(ctx, path, script, outcome, o)
}

// chosen returns the part of a script that the flags pick.
func (r *replayRun) chosen(s *replay.Script) (*replay.Script, error) {
	var steps []*replay.Step
	for _, row := range r.rows {
		if steps = append(steps, s.Step(row)); s.Step(row) == nil {
			return nil, fmt.Errorf("row %d is not a call that the client made", row)
		}
	}
	switch {
	case r.arguments != "" && (!gjson.Valid(r.arguments) || !gjson.Parse(r.arguments).IsObject()):
		return nil, errors.New(`--arguments takes a JSON object, such as '{"query": "invoice"}'`)
	case r.arguments != "" && r.tool == "" && len(steps) != 1:
		return nil, errors.New("--arguments needs --tool, or one --call")
	case r.arguments != "" && r.tool == "":
		steps[0] = steps[0].WithArguments(r.arguments)
	case r.arguments != "":
		steps = append(steps, s.NewStep(mcp.CallTool, r.tool, r.arguments))
	case r.tool != "":
		steps = slices.DeleteFunc(slices.Clone(s.Steps), func(step *replay.Step) bool { return step.Method != mcp.CallTool || step.Name != r.tool })
		if len(steps) == 0 {
			return nil, fmt.Errorf("the session has no call of %s: give --arguments to make one", r.tool)
		}
	}
	if steps != nil {
		s = s.With(steps...)
	}
	if r.readOnly && s.Changes() > 0 {
		r.note("Skipping %s that may change things.", phrase.Count(s.Changes(), "call"))
		s = s.ReadOnly()
	}
	return s, nil
}

func (r *replayRun) targetOf(w *workspace.Workspace, s *replay.Script, argv []string) (replay.Target, error) {
	if r.given(argv) > 0 {
		t, err := r.target(w, argv)
		if !s.IsSnapshot() {
			t.Name = s.Header.Name
		}
		return t, err
	}
	h := s.Header
	if dir := cmp.Or(h.Launch.ClientDir, h.Launch.Dir); r.where.project == "" && filepath.IsAbs(dir) {
		if _, err := os.Stat(dir); err == nil {
			r.where.project = dir
		}
	}
	h.Client = cmp.Or(r.where.client, h.Client)
	found, err := r.readConfigs(r.where)
	if err != nil {
		return replay.Target{}, err
	}
	t, err := replay.Original(w, found.files, h)
	if err != nil {
		return t, fmt.Errorf("%w: give its command after --, or --url", err)
	}
	return t, nil
}

// fill takes the variables from --set, for a snapshot from the environment, and else from the user.
func (r *replayRun) fill(w *workspace.Workspace, s *replay.Script) error {
	values := map[string]string{}
	for _, text := range r.set {
		name, value, given := strings.Cut(text, "=")
		if !given {
			value = w.System.Get(name)
		}
		values[strings.ToUpper(name)] = value
	}
	err := s.Fill(func(name string) (string, bool) {
		value := values[strings.ToUpper(name)]
		if value == "" && s.IsSnapshot() {
			value, _ = golden.Lookup(w.System)(name)
		}
		if value == "" && name != replay.Home && term.IsTerminal(int(os.Stdin.Fd())) && r.log.isTerminal() {
			at := slices.IndexFunc(s.Variables(), func(v replay.Variable) bool { return v.Name == name })
			fmt.Fprint(r.log.w, "The recording lacks the ", visible(s.Variables()[at].Where), ". Its value (not shown): ")
			typed, _ := term.ReadPassword(int(os.Stdin.Fd()))
			value = string(typed)
			r.log.line()
		}
		return value, value != ""
	})
	if missing, is := errors.AsType[replay.MissingError](err); is {
		return fmt.Errorf("%w, and a redacted argument is never sent: supply each with --set, as in --set %s=VALUE", err, missing[0].Name)
	}
	return err
}
