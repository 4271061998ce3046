package cli

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/fuzz"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/workspace"
)

// fuzzTimeout is shorter than a replay's, since every hang is waited out several times.
const fuzzTimeout = 5 * time.Second

type fuzzRun struct {
	*invocation
	targetFlags
	options fuzz.Options
	yes     bool
}

func fuzzCommand(in *invocation) *cobra.Command {
	run := &fuzzRun{invocation: in, targetFlags: targetFlags{timeout: fuzzTimeout}, options: fuzz.Options{Time: 2 * time.Minute}}
	cmd := &cobra.Command{
		Use:   "fuzz PATH... (-- COMMAND... | --url URL | --server COMMAND)",
		Short: "Play a snapshot against your server with mutated input, and save what breaks it",
		Long: "Make a snapshot's calls with truncated values, wrong types, missing fields and boundary values. Report crashes,\n" +
			"hangs, invalid replies and invalid input that was accepted, each cut down to a small case and saved. PATH is a snapshot,\n" +
			"a folder of them or a SESSION. Given a saved case, run just that again. It exits 1 if it finds anything, and 0 if not.\n" +
			"The calls are real: point the server at data that you can lose.",
		Example: "  sightglass fuzz snapshots/ -- python server.py\n" +
			"  sightglass fuzz notes.yaml --seed 7 --count 2000 --time 5m --yes -- node server.js\n" +
			"  sightglass fuzz .sightglass-fuzz/crash-add-1a2b3c4d.yaml -- python server.py",
		RunE: run.fuzz,
	}
	flags := cmd.Flags()
	flags.Uint64Var(&run.options.Seed, "seed", 0, "the `number` that seeds the mutations, so that a run can be repeated (default: a new one, which is printed)")
	flags.IntVar(&run.options.Count, "count", 500, "the most mutated requests to try")
	flags.Var((*seconds)(&run.options.Time), "time", "the `time` that the run may take, shrinking included")
	flags.StringVar(&run.options.Out, "out", ".sightglass-fuzz", "the `folder` to save cases in")
	flags.BoolVar(&run.options.ReadOnly, "read-only", false, "call only the tools that are marked read-only")
	flags.BoolVar(&run.options.WholeLines, "whole-lines", false, "never send a request that stops part way, for a server whose SDK exits on one")
	flags.BoolVarP(&run.yes, "yes", "y", false, "do not ask before calling tools")
	run.bind(cmd)
	flags.Lookup("timeout").Usage = "the `time` after which a request counts as a hang"
	return in.reports(cmd)
}

func (run *fuzzRun) fuzz(cmd *cobra.Command, args []string) error {
	paths := run.split(cmd, args)
	switch run.options.Timeout = run.timeout; {
	case len(paths) == 0:
		return errors.New("give a snapshot, a folder of them or a session; `sightglass generate` writes a first snapshot")
	case run.options.Count < 1:
		return errors.New("--count must be above zero")
	case !cmd.Flags().Changed("seed"):
		run.options.Seed = rand.Uint64N(1_000_000)
	}
	caller, target, err := run.given(run.invocation)
	if err != nil {
		return err
	}
	recordings, err := run.load(caller, paths)
	if err != nil {
		return err
	}
	// A case is played as it is written, as verify plays a snapshot, so only mutation needs consent.
	var steps []*replay.Step
	for _, r := range recordings {
		if !r.IsCase() {
			steps = append(steps, r.Script.Steps...)
		}
	}
	if steps != nil {
		run.note("Each call will be made many times, with changed arguments: up to %s, with seed %d.", phrase.Count(run.options.Count, "mutation"), run.options.Seed)
		if !run.agreeToPlay(recordings[0].Script.With(steps...), target, run.yes) {
			return exitCouldNotRun
		}
	}

	ctx, stop := interruptible(cmd.Context())
	defer stop()
	bar := run.startProgress("Starting " + target.Name)
	run.options.Progress = func(tried, found int, doing string) {
		bar.set(fmt.Sprintf("%d of %d tried, %d found. %s", tried, run.options.Count, found, doing))
	}
	report, err := fuzz.Run(ctx, recordings, target.Server, run.options)
	bar.stop()
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err == nil || report.Tried+len(report.Findings)+len(report.Fixed) > 0 {
		run.fuzzReport(report, steps != nil, rerunCommand(caller.Workspace, cmd, run.against.Argv))
	}
	if err == nil && len(report.Findings) > 0 {
		return exitFailed
	}
	return err
}

// load returns the recordings that have a call to make, with their variables filled.
func (run *fuzzRun) load(caller actions.Caller, refs []string) (all []*fuzz.Recording, err error) {
	scratch, err := os.MkdirTemp("", "sightglass-fuzz-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	for _, ref := range refs {
		paths, err := snapshotsToFuzz(caller, ref, scratch)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			r, err := fuzz.Load(path, run.options.ReadOnly)
			if err != nil {
				return nil, err
			}
			if err := r.Script.Fill(caller.System.Lookup); err != nil {
				return nil, fmt.Errorf("%s: %w; set each in the environment", ref, err)
			}
			if slices.ContainsFunc(r.Script.Steps, (*replay.Step).IsCall) || r.IsCase() && len(r.Script.Steps) > 0 {
				all = append(all, r)
			} else if r.IsCase() {
				run.note("%s is left out, since it calls a tool that is not marked read-only.", path)
			}
		}
	}
	switch {
	case all != nil:
		return all, nil
	case run.options.ReadOnly:
		return nil, errors.New("there is no read-only call to fuzz; leave out --read-only to fuzz the others")
	}
	return nil, errors.New("there is no call of a tool, a prompt or a resource to fuzz; `sightglass generate` writes a snapshot with some")
}

// snapshotsToFuzz returns the snapshots at a path. A session is first saved as one, so that no case holds its secrets.
func snapshotsToFuzz(caller actions.Caller, ref, scratch string) ([]string, error) {
	if info, err := os.Stat(ref); err == nil && info.IsDir() {
		return golden.Find(ref)
	}
	l := caller.Library()
	defer l.Close()
	path, err := l.Find(ref)
	if err != nil {
		return nil, err
	}
	if budget.reads(path); snapshot.IsFile(path) {
		return []string{path}, nil
	}
	file, err := caller.PlanSnapshot(path, "")
	if err != nil {
		return nil, err
	}
	path = filepath.Join(scratch, filepath.Base(path)+".yaml")
	return []string{path}, file.Write(path)
}

// rerunCommand returns how to write the command that runs a case against the same target, less its secrets.
func rerunCommand(w *workspace.Workspace, cmd *cobra.Command, argv []string) func(path string) string {
	var target []string
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if slices.Contains([]string{"seed", "count", "time", "out", "read-only", "whole-lines", "yes", "json", "client"}, f.Name) {
			return
		}
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if f.NoOptDefVal != "" {
				target = append(target, "--"+f.Name+"="+value)
			} else {
				target = append(target, "--"+f.Name, value)
			}
		}
	})
	if len(argv) > 0 {
		target = slices.Concat(target, []string{"--"}, argv)
	}
	target = redact.ForDisplay(w.System.Env).Args(target)
	return func(path string) string {
		return w.System.ForShell(slices.Concat([]string{"sightglass", "fuzz", path}, target))
	}
}
