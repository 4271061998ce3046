package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/analysis/report"
	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
)

type verifyRun struct {
	*invocation
	targetFlags
	reportFlags
	mode, keep string
	ignore     []string
	update     bool
}

type verified struct {
	Path    string          `json:"path"`
	Status  golden.Status   `json:"status"`
	Problem string          `json:"problem"`
	Stderr  []string        `json:"stderr"`
	Notes   []string        `json:"notes"`
	Diff    json.RawMessage `json:"diff"` // null if nothing was compared

	text string // the diff or the crash, for a JUnit report
}

func verifyCommand(in *invocation) *cobra.Command {
	v := &verifyRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "verify PATH... (-- COMMAND [ARG...] | --url URL)",
		Short: "Test a server against its snapshots",
		Long: "Replay each snapshot in the files or folders against a fresh start of the server, asking nothing.\n" +
			"It exits 0 if all match, 1 for a difference, a crash or a hang, and 2 if one cannot be run.\n" +
			"Variables come from the environment, and defaults from the nearest " + project.FileName + ".",
		Example: "  sightglass verify snapshots -- python my_server.py\n  sightglass verify snapshots --update -- python my_server.py",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			paths, argv := v.split(cmd, args)
			return v.run(ctx, paths, argv)
		},
	}
	v.bind(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&v.update, "update", false, "rewrite what has changed, and exit 0; a run that crashed is never saved")
	flags.StringVar(&v.mode, "mode", "", modeHelp)
	flags.StringArrayVar(&v.ignore, "ignore", nil, ignoreHelp)
	flags.StringVar(&v.keep, "keep", "", "keep the recording of each run in this `folder`")
	v.bindReport(in, cmd)
	return cmd
}

func (v *verifyRun) run(ctx context.Context, paths, argv []string) error {
	if err := v.vetReport(v.json); err != nil {
		return err
	}
	if len(paths) == 0 {
		return errors.New("give a snapshot or a folder of them, as in `sightglass verify snapshots -- python my_server.py`")
	}
	w, err := v.workspace()
	if err != nil {
		return err
	}
	target, err := v.target(w, argv)
	if err != nil {
		return err
	}
	var files []string
	for _, path := range paths {
		found, err := golden.Find(path)
		if files = append(files, found...); err != nil {
			return err
		}
	}
	dir, err := os.MkdirTemp("", "sightglass-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var all []verified
	for _, file := range files {
		one, err := v.one(ctx, file, target, golden.Options{Timeout: v.timeout, Update: v.update, System: w.System, Dir: dir, Keep: v.keep})
		if all = append(all, one); err != nil {
			return err
		}
	}
	return v.report(all)
}

func (v *verifyRun) one(ctx context.Context, path string, t replay.Target, o golden.Options) (one verified, err error) {
	file, rules, err := snapshotRules(path)
	if err != nil {
		return one, err
	}
	flagged, err := diffRules(&project.File{Diff: project.Diff{Mode: file.Diff.Mode}}, v.mode, v.ignore)
	if err != nil {
		return one, err
	}
	o.Rules, o.Mode = rules, flagged.Mode
	o.Ignore = append(o.Ignore, flagged.Ignore...)
	bar := v.startProgress("Verifying " + path)
	r := golden.Verify(ctx, path, t, o)
	if bar.stop(); ctx.Err() != nil {
		return one, errors.New("interrupted")
	}
	one = verified{Path: path, Status: r.Status, Problem: r.Problem, Stderr: append([]string{}, r.Stderr...), Notes: append([]string{}, r.Notes...)}
	var c *diff.Comparison
	if r.After != "" && r.Status != golden.Error {
		if c, err = diff.Compare(ctx, r.Before, r.After, o.Diff()); err != nil {
			return one, err
		}
		defer c.Close()
		one.Diff = []byte(captured(func(out *console) { out.comparisonJSON(c, "") }))
	}
	details := func(out *console) {
		for _, note := range r.Notes {
			out.line(paint(yellow, note))
		}
		if r.Problem != "" {
			out.serverFailure(r.Problem, r.Stderr)
		} else if r.Status != golden.Passed {
			out.differences(c, false, false)
		}
	}
	if one.text = captured(details); v.format == "text" {
		v.out.snapshotStatus(r)
		if details(v.out); one.text != "" {
			v.out.line()
		}
	} else if r.Status == golden.Error {
		v.note("%s: %s", path, r.Problem)
	}
	return one, v.out.flush()
}

// snapshotStatus prints a snapshot's status, and how much was compared.
func (c *console) snapshotStatus(r golden.Result) {
	tint := cmp.Or(map[golden.Status]colour{golden.Passed: green, golden.Updated: yellow}[r.Status], red)
	counts := ""
	if r.After != "" && r.Status != golden.Error {
		counts = "  " + phrase.Count(r.Summary.Changed+r.Summary.Unchanged+r.Summary.Removed, "call")
		if r.Summary.NotCompared > 0 {
			counts += ", " + phrase.Count(r.Summary.NotCompared, "redacted field") + " not compared"
		}
	}
	c.line(paint(tint, padRight(string(r.Status), 8)), plain(r.Path), paint(dim, counts))
}

func (v *verifyRun) report(all []verified) (err error) {
	counts := map[golden.Status]int{golden.Passed: 0, golden.Failed: 0, golden.Updated: 0, golden.Error: 0}
	suite := report.Suite{Name: "sightglass verify"}
	for _, one := range all {
		counts[one.Status]++
		c := report.Case{Name: one.Path, Status: report.Passed, Detail: one.text}
		if one.Status == golden.Failed || one.Status == golden.Error {
			c.Status, c.Type, c.Message = report.Failed, string(one.Status), cmp.Or(one.Problem, "The server's answers differ from the snapshot.")
		}
		suite.Cases = append(suite.Cases, c)
	}
	if err := saveReport(v.junit, junitText(suite)); err != nil {
		return err
	}
	switch v.format {
	case "json":
		err = v.out.json(map[string]any{"summary": counts, "snapshots": all})
	case "junit":
		err = report.WriteJUnit(v.out.w, suite)
	default:
		line := fmt.Sprintf("%d passed, %d failed", counts[golden.Passed], counts[golden.Failed])
		if v.update {
			line += fmt.Sprintf(", %d updated", counts[golden.Updated])
		}
		if counts[golden.Error] > 0 {
			line += fmt.Sprintf(", %d could not run", counts[golden.Error])
		}
		v.out.line(paint(bold, line+"."))
		if slices.ContainsFunc(all, func(one verified) bool { return one.Status == golden.Failed && one.Problem == "" }) {
			v.note("If the changes are meant, run it again with --update. If a value is new in every run, list its key under snapshot: ignore: in %s.", project.FileName)
		}
	}
	switch {
	case err != nil:
		return err
	case counts[golden.Error] > 0:
		return exitCouldNotRun
	case counts[golden.Failed] > 0:
		return exitFailed
	}
	return nil
}
