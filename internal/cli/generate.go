package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/generate"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/session"
)

type generateRun struct {
	*invocation
	targetFlags
	file                          string
	yes, noCall, dryRun, readOnly bool
}

func generateCommand(in *invocation) *cobra.Command {
	g := &generateRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "generate (-- COMMAND [ARG...] | --url URL)",
		Short: "Write a first snapshot from a server's tools",
		Long: "List a server's tools, call each with arguments built from its schema, and save the answers as a snapshot.\n" +
			"It asks before it calls. Calls that are not made are saved as comments, which verify ignores.\n" +
			"If a tool crashes or hangs, it is left out, the others are called again, and the exit status is 1.",
		Example: "  sightglass generate -- python my_server.py\n  sightglass generate --server \"python my_server.py\" --no-call -o tests/first.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			own := g.split(cmd, args)
			if len(own) > 0 {
				return fmt.Errorf("%q is not expected here: give the server's command after --, and the file to write with -o", own[0])
			}
			err := g.run(cmd.Context())
			if failed, is := errors.AsType[*replay.HandshakeError](err); is {
				g.log.serverFailure(failed.Failure, failed.Stderr)
				return exitCouldNotRun
			} else if errors.Is(err, context.Canceled) {
				return errors.New("interrupted, so nothing was written")
			}
			return err
		},
	}
	g.bind(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&g.file, "out", "o", "", "the `file` to write (default: snapshots/NAME.yaml, after the server)")
	flags.BoolVarP(&g.yes, "yes", "y", false, "make the calls, and replace a snapshot of that name, without asking")
	flags.BoolVar(&g.noCall, "no-call", false, "call nothing: save the definitions, and the calls as comments")
	flags.BoolVar(&g.dryRun, "dry-run", false, "list the calls; make none, and write nothing")
	flags.BoolVar(&g.readOnly, "read-only", false, "call only the tools that are marked read-only")
	return in.reports(cmd)
}

func (g *generateRun) run(ctx context.Context) error {
	caller, target, err := g.given(g.invocation)
	if err != nil {
		return err
	}
	o := generate.Options{System: caller.System, Timeout: g.timeout}
	if o.Rules, err = caller.SnapshotRules(cmp.Or(g.file, "snapshots/")); err != nil {
		return err
	}
	if o.Dir, err = os.MkdirTemp("", "sightglass-generate-"); err != nil {
		return err
	}
	defer os.RemoveAll(o.Dir)
	var plan *generate.Plan
	if err := g.working(ctx, "Listing the tools", func(ctx context.Context, _ *progress) (err error) {
		plan, err = generate.Discover(ctx, target.Server, o)
		return err
	}); err != nil {
		return err
	}
	g.file = cmp.Or(g.file, filepath.Join("snapshots", generate.FileName(plan.Server())))
	if g.dryRun {
		return g.report(plan)
	}
	if _, err := actions.SnapshotToReplace(g.file); err != nil {
		return err
	}
	if info, err := os.Stat(g.file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: give -o a name such as %s", g.file, filepath.Join("snapshots", generate.FileName(plan.Server())))
	} else if err == nil && !g.confirm(g.yes, g.file+" exists. Replace it?") {
		return fmt.Errorf("%s is left as it is: give another file with -o", g.file)
	}
	if calls := g.agreed(plan, target); calls != nil {
		if err := g.working(ctx, "Starting the server", func(ctx context.Context, bar *progress) error {
			return plan.Make(ctx, calls, func(c *generate.Call) { bar.set("Calling " + c.Step.Name) })
		}); err != nil {
			return err
		}
	}
	if err := plan.Write(g.file); err != nil {
		return fmt.Errorf("cannot write %s: %w", g.file, err)
	}
	return g.report(plan)
}

// working catches an interrupt only while a server runs, so that one at a question still ends the command.
func (g *generateRun) working(ctx context.Context, label string, work func(context.Context, *progress) error) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	bar := g.startProgress(label)
	defer bar.stop()
	return work(ctx, bar)
}

// agreed returns the calls to make. It asks even if all are read-only, since nobody has seen their arguments.
func (g *generateRun) agreed(plan *generate.Plan, t actions.Target) (calls []*generate.Call) {
	script := replay.Blank()
	for _, c := range plan.Calls {
		if !g.noCall && (c.Step.ReadOnly || !g.readOnly) {
			calls, script.Steps = append(calls, c), append(script.Steps, c.Step)
		}
	}
	if calls == nil {
		return nil
	}
	question := "Make " + phrase.Count(len(calls), "call") + "?"
	if n := script.Changes(); n > 0 {
		question = fmt.Sprintf("Make %s, of which %d may change things?", phrase.Count(len(calls), "call"), n)
	}
	if g.listPlay(script, t); !g.confirm(g.yes, question) {
		return nil
	}
	return calls
}

type generateJSON struct {
	Calls   []generatedCallJSON `json:"calls"`
	Path    string              `json:"path"`
	Server  string              `json:"server"`
	Written bool                `json:"written"`
}

type generatedCallJSON struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	ReadOnly  bool            `json:"readOnly"`
	// Status is `planned` if the call was not made. A call that crashed or hung is left out of the snapshot.
	Status  generate.Status `json:"status"`
	Problem string          `json:"problem"`
	Stderr  []string        `json:"stderr"`
}

func (g *generateRun) report(plan *generate.Plan) error {
	calls, counts := []generatedCallJSON{}, map[generate.Status]int{}
	for _, c := range plan.Calls {
		calls = append(calls, generatedCallJSON{c.Step.Name, []byte(c.Step.Arguments()), c.Step.ReadOnly, c.Status, c.Problem, append([]string{}, c.Stderr...)})
		counts[c.Status]++
	}
	if !g.json {
		g.print(plan, counts)
	} else if err := g.out.json(generateJSON{calls, g.file, plan.Server(), !g.dryRun}); err != nil {
		return err
	}
	if counts[generate.Crashed]+counts[generate.Hung] > 0 {
		return exitFailed
	}
	return nil
}

func (g *generateRun) print(plan *generate.Plan, counts map[generate.Status]int) {
	for _, c := range plan.Calls {
		tint := map[generate.Status]colour{generate.Planned: dim, generate.Answered: green, generate.Refused: yellow}[c.Status]
		detail := session.PreviewArguments(c.Step.Arguments())
		if g.dryRun {
			detail = c.Step.Arguments() + effectOf(c.Step).text
		} else if c.Status == generate.Refused || c.Status == generate.Planned && c.Problem != "" {
			detail = jsonrpc.Clip(c.Problem, 120)
		}
		g.out.line(paint(cmp.Or(tint, red), padRight(string(c.Status), 10)), plain(c.Step.Name), paint(dim, "  "+detail))
		if slices.Contains([]generate.Status{generate.Crashed, generate.Hung}, c.Status) {
			g.out.serverFailure(c.Problem, c.Stderr)
		}
	}
	saved := counts[generate.Answered] + counts[generate.Refused]
	if g.dryRun {
		g.out.line(paint(bold, "Would save "+phrase.List(plan.Definitions())+" in "+g.file+". Nothing was called or written."))
		return
	}
	g.out.line(paint(bold, "Saved "+phrase.List(append([]string{phrase.Count(saved, "call")}, plan.Definitions()...))+" in "+g.file+"."))
	if left := len(plan.Calls) - saved; left > 0 {
		g.note("The file ends with %s written as comments, because no answer was recorded.", phrase.Count(left, "call"))
	}
	if counts[generate.Refused] > 0 {
		g.note("An error is saved like any answer. For a better test, edit that call's arguments and run `sightglass verify --update`.")
	}
}
