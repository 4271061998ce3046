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

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/analysis/report"
	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/golden"
)

type verifyJSON struct {
	Ignored     int                   `json:"ignored"`     // how many fields differed and were ignored
	NotCompared int                   `json:"notCompared"` // how many fields could not be compared
	Snapshots   []verified            `json:"snapshots"`
	Summary     map[golden.Status]int `json:"summary"` // the number of snapshots with each status
}

type verifyRun struct {
	*invocation
	targetFlags
	reportFlags
	request     actions.VerifyRequest
	update, yes bool
}

type verified struct {
	Path    string          `json:"path"`
	Status  golden.Status   `json:"status"`
	Problem string          `json:"problem"`
	Stderr  []string        `json:"stderr"`
	Notes   []string        `json:"notes"`
	Diff    json.RawMessage `json:"diff"` // what `diff --json` prints, or null if nothing was compared

	diffPath string // the file that holds Diff
	summary  diff.Summary
	text     string // the diff or the crash, for a JUnit report
}

func verifyCommand(in *invocation) *cobra.Command {
	v := &verifyRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "verify PATH... [-- COMMAND [ARG...] | --url URL]",
		Short: "Test a server against its snapshots",
		Long: "Replay each snapshot in the files or folders against a fresh start of the server. With no command or\n" +
			"URL, it uses the entry on this machine that the snapshot was saved from, or was first run against.\n" +
			"It exits 0 if all match, 1 for a difference, a crash or a hang, and 2 if one cannot be run.\n" +
			"Variables come from the environment, and defaults from the nearest " + project.FileName + ".",
		Example: "  sightglass verify snapshots -- python my_server.py\n  sightglass verify snapshots --update -- python my_server.py",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			return v.run(ctx, v.split(cmd, args))
		},
	}
	v.bind(cmd)
	v.bindEntry(in, cmd)
	flags := cmd.Flags()
	flags.BoolVar(&v.update, "update", false, "save the changes that it shows, and exit 0; a run that crashed is never saved")
	flags.BoolVar(&v.request.BreakingOnly, "breaking-only", false, "pass a change that cannot break a caller, such as a new tool or optional parameter")
	flags.BoolVarP(&v.yes, "yes", "y", false, "start an entry from a project's config, and let --update save an error in place of a success, without asking")
	bindTolerance(flags, &v.request.Tolerance)
	flags.StringVar(&v.request.Keep, "keep", "", "keep the recording of each run in this `folder`")
	v.bindReport(in, cmd)
	return cmd
}

func (v *verifyRun) run(ctx context.Context, paths []string) error {
	if err := v.vetReport(v.json); err != nil {
		return err
	}
	if len(paths) == 0 {
		return errors.New("give a snapshot or a folder of them, as in `sightglass verify snapshots -- python my_server.py`")
	}
	configs, err := v.findConfigs()
	if err != nil {
		return err
	}
	v.request.Paths, v.request.Against, v.request.Timeout = paths, v.against, v.timeout
	plans, err := configs.PlanVerify(v.request)
	if err != nil {
		return err
	}
	order, named := actions.VerifyOrder{Trusted: true}, map[string]bool{"": true}
	for _, p := range plans {
		if _, unsure := errors.AsType[*actions.Doubt](p.Fault); unsure {
			return fmt.Errorf("%s: %w", p.Path, withChoices(p.Fault, "--entry", orGiven))
		} else if named[p.Target.Source] {
			continue
		}
		named[p.Target.Source] = true
		if v.nameTarget(p.Target); p.Target.FromFile && !v.confirm(v.yes, "Others may have written that file. Start it?") {
			return errors.New("nothing was run")
		}
	}
	dir, err := os.MkdirTemp("", "sightglass-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var all []verified
	for _, p := range plans {
		one, err := v.one(ctx, p, order, dir)
		if all = append(all, one); err != nil {
			return err
		}
	}
	return v.report(all)
}

func (v *verifyRun) one(ctx context.Context, p *actions.VerifyPlan, order actions.VerifyOrder, dir string) (one verified, err error) {
	budget.reads(p.Path)
	r, differences, err := v.compare(ctx, p, order, dir, &one)
	if err != nil {
		return one, err
	}
	remarks := func(out *console) {
		for _, note := range r.Notes {
			out.line(paint(yellow, note))
		}
		if r.Problem != "" {
			out.serverFailure(r.Problem, r.Stderr)
		}
	}
	details := func(out *console) {
		if remarks(out); r.Problem == "" {
			fmt.Fprint(out.w, differences)
		}
	}
	// The question about a new error comes after the changes that it is about.
	asks := v.asks(r)
	if v.update && r.Differs() && !asks {
		v.save(p, &r)
	}
	if r.Problem != "" {
		one.text = ""
	}
	if v.wantsJUnit() {
		one.text = captured(remarks) + one.text
	}
	if v.format == "text" {
		v.out.snapshotStatus(r)
		if details(v.out); len(r.Notes) > 0 || r.Problem != "" || differences != "" {
			v.out.line()
		}
	} else if asks {
		details(v.log)
	}
	if asks && v.confirm(false, "Calls that worked now fail: "+phrase.List(r.NewErrors)+". Save their errors as the expected answers in "+p.Path+"?") {
		v.save(p, &r)
	}
	if one.Status, one.Problem = r.Status, r.Problem; r.Status == golden.Error && (asks || v.format != "text") {
		v.note("%s: %s", p.Path, r.Problem)
	}
	return one, v.out.flush()
}

func (v *verifyRun) asks(r golden.Result) bool { return v.update && len(r.NewErrors) > 0 && !v.yes }

func (v *verifyRun) wantsJUnit() bool { return v.format == "junit" || v.junit != "" }

// compare runs a plan, and returns the differences as they are to be printed. The comparison itself is let go, since an update needs its memory.
func (v *verifyRun) compare(ctx context.Context, p *actions.VerifyPlan, order actions.VerifyOrder, dir string, one *verified) (golden.Result, string, error) {
	bar := v.startProgress("Verifying " + p.Path)
	defer bar.stop()
	r, c := p.Run(ctx, order, dir)
	*one = verified{Path: p.Path, Problem: r.Problem, Stderr: append([]string{}, r.Stderr...), Notes: append([]string{}, r.Notes...), summary: r.Summary}
	if c != nil {
		defer c.Close()
	}
	if ctx.Err() != nil {
		return r, "", errors.New("interrupted")
	}
	if c != nil && v.format == "json" {
		if err := one.keepDiff(c, dir); err != nil {
			return r, "", err
		}
	}
	if c == nil || !c.Different() {
		return r, "", nil
	}
	show := func(out *console) { out.differences(c.Comparison, false, false) }
	if v.wantsJUnit() {
		one.text = captured(show)
	}
	switch {
	case v.format == "text":
		return r, v.out.rehearsed(show), nil
	case v.asks(r):
		return r, v.log.rehearsed(show), nil
	}
	return r, "", nil
}

// save is called once the user has agreed to any new errors.
func (v *verifyRun) save(p *actions.VerifyPlan, r *golden.Result) {
	if err := p.Update(r, true); err != nil {
		r.Status, r.Problem = golden.Error, err.Error()
	}
}

// snapshotStatus prints a snapshot's status, and how much was compared.
func (c *console) snapshotStatus(r golden.Result) {
	tint := cmp.Or(map[golden.Status]colour{golden.Passed: green, golden.Updated: yellow}[r.Status], red)
	counts := ""
	if r.After != "" && r.Status != golden.Error {
		counts = "  " + phrase.Count(r.Summary.Changed+r.Summary.Unchanged+r.Summary.Removed, "call")
		if left := r.Summary.LeftOut(); left != "" {
			counts += ", " + left
		}
		if r.Status == golden.Passed && r.Differs() {
			counts += "; these changes break no caller:"
		}
	}
	c.line(paint(tint, padRight(string(r.Status), 8)), plain(r.Path), paint(dim, counts))
}

func (v *verifyRun) report(all []verified) (err error) {
	counts := map[golden.Status]int{golden.Passed: 0, golden.Failed: 0, golden.Updated: 0, golden.Error: 0}
	suite := report.Suite{Name: "sightglass verify"}
	var total diff.Summary
	for _, one := range all {
		counts[one.Status]++
		total.Ignored, total.NotCompared = total.Ignored+one.summary.Ignored, total.NotCompared+one.summary.NotCompared
		c := report.Case{Name: one.Path, Status: report.Passed, Detail: one.text + one.summary.LeftOut()}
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
		err = v.out.verifiedJSON(verifyJSON{total.Ignored, total.NotCompared, all, counts}, all)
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
		if line += "."; total.LeftOut() != "" {
			line += " " + total.LeftOut() + "."
		}
		v.out.line(paint(bold, line))
		if !v.update && slices.ContainsFunc(all, func(one verified) bool { return one.Status == golden.Failed && one.Problem == "" }) {
			v.note("If the changes are intended, run this again with --update. "+
				"If a value differs in every run, add its key to the `ignore` list under `snapshot` in %s.", project.FileName)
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
