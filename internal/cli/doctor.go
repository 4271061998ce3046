package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/doctor"
)

type doctorJSON struct {
	Client   string           `json:"client"`
	Name     string           `json:"name"`
	Status   doctor.Status    `json:"status"`
	Problems []doctor.Problem `json:"problems"`
	Config   string           `json:"config"`
	Note     string           `json:"note,omitempty"`
	Ending   string           `json:"ending,omitempty"`
	Stderr   []string         `json:"stderr,omitempty"`
	Stdout   []string         `json:"stdout,omitempty"`
	Diff     string           `json:"diff,omitempty"`
	Backup   string           `json:"backup,omitempty"`
}

type doctorRun struct {
	*invocation
	fix, yes, undo bool
	limit, linger  time.Duration
}

func doctorCommand(in *invocation) *cobra.Command {
	run := &doctorRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "doctor [NAME...]",
		Short: "Say why a server will not start, and repair it",
		Long: "Start each server as its client would, complete the handshake, list its tools and stop it. No tool is called.\n" +
			"With --fix, a repair is tried first, and written only if the server then starts. It asks you for any missing key or path.\n" +
			"It exits 1 while anything is broken, and 2 if no server could be checked.",
		Example: "  sightglass doctor\n  sightglass doctor notes --fix\n  sightglass doctor --undo",
		RunE: func(cmd *cobra.Command, names []string) error {
			c, err := in.findConfigs()
			if err != nil {
				return err
			}
			if run.undo {
				return run.undoFixes(c, names)
			}
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			return run.examine(ctx, c, names)
		},
	}
	run.bindSelection(cmd.Flags())
	cmd.Flags().BoolVar(&run.fix, "fix", false, "look for a repair, and offer it")
	cmd.Flags().BoolVarP(&run.yes, "yes", "y", false, "answer yes to every question")
	cmd.Flags().BoolVar(&run.undo, "undo", false, "undo the fixes of the last run, or the last fix of each NAME")
	cmd.Flags().DurationVar(&run.limit, "timeout", 0, "how long a handshake may take, such as 10s (default: the client's own limit)")
	cmd.Flags().DurationVar(&run.linger, "linger", doctor.DefaultLinger, "how long a server must stay up after it has answered")
	cmd.MarkFlagsMutuallyExclusive("fix", "undo")
	return in.reports(cmd)
}

func (run *doctorRun) examine(ctx context.Context, c *actions.Configs, names []string) error {
	subjects, err := c.Subjects(names...)
	if err != nil {
		return err
	}
	repair := c.NewRepair()
	repair.Limit, repair.Linger = run.limit, max(run.linger, time.Nanosecond)
	reports := run.check(ctx, repair, subjects, len(names) > 0)

	list, broken := []doctorJSON{}, 0
	var failures []error
	var edited, reloads []*configfinder.Client // reloads must read their config again
	for _, r := range reports {
		run.printReport(r)
		item := doctorJSON{Config: r.File.Path}
		if r.Cure != nil && ctx.Err() == nil {
			edit, err := run.offer(repair, &r)
			if failures = append(failures, err); edit != nil {
				item.Diff, item.Backup = edit.Diff(), edit.Backup
			}
			if item.Backup != "" {
				edited = append(edited, r.Client())
			}
			if restarted := r.Status == doctor.Fixed && run.offerRestart(r.Server); item.Backup != "" && !restarted {
				reloads = append(reloads, r.Client())
			}
		}
		item.Client, item.Name, item.Status, item.Note = r.Client().ID, r.Name(), r.Status, r.Note
		item.Problems, item.Ending, item.Stderr, item.Stdout = append([]doctor.Problem{}, r.Problems...), r.Ending, r.Stderr, r.Stdout
		if list = append(list, item); r.Status == doctor.Broken {
			broken++
		}
	}
	if run.json {
		failures = append(failures, run.out.json(list))
	}
	for _, client := range slices.Compact(slices.Clone(edited)) {
		run.warnIfRunning(c, client)
	}
	run.conclude(reports, broken, len(edited) > 0, slices.Compact(reloads))
	if err := errors.Join(failures...); err != nil {
		run.log.lines("sightglass: " + err.Error())
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("the check was cancelled")
	case broken > 0:
		return exitFailed
	case !slices.ContainsFunc(reports, func(r doctor.Report) bool { return r.Status != doctor.Unchecked }):
		return errors.New("no server could be checked")
	}
	return nil
}

// check asks its questions one at a time, while the other servers go on.
func (run *doctorRun) check(ctx context.Context, repair *actions.Repair, subjects []doctor.Subject, byName bool) []doctor.Report {
	var mu sync.Mutex
	finished, bar := 0, run.startProgress("Checking")
	defer func() { bar.stop() }()
	repair.Progress = func(p doctor.Subject, doing string) {
		mu.Lock()
		defer mu.Unlock()
		bar.set(fmt.Sprintf("%d of %d checked. %s: %s", finished, len(subjects), p.Name(), doing))
	}
	repair.Agree = func(_ doctor.Subject, question string) bool {
		mu.Lock()
		defer mu.Unlock()
		bar.stop()
		defer func() { bar = run.startProgress("Checking") }()
		return run.confirm(run.yes, question)
	}
	told := map[string]bool{}
	repair.Ask = func(p doctor.Subject, problem string, q doctor.Question) string {
		mu.Lock()
		defer mu.Unlock()
		if !run.canAsk() {
			return ""
		}
		bar.stop()
		defer func() { bar = run.startProgress("Checking") }()
		if !told[p.Key()+problem] {
			told[p.Key()+problem] = true
			run.log.line(paint(bold, p.Name()), plain(" in "+p.Client().Name+": "+problem))
		}
		answer, _ := run.askValue(q.Label+" (Enter skips it)", q.Kind == doctor.Secret)
		return answer
	}
	reports := make([]doctor.Report, len(subjects))
	var all sync.WaitGroup
	for i, p := range subjects {
		left := repair.Admit(p, byName)
		all.Go(func() {
			if left == nil {
				left = new(repair.Check(ctx, p, run.fix))
			}
			mu.Lock()
			defer mu.Unlock()
			reports[i], finished = *left, finished+1
		})
	}
	all.Wait()
	return reports
}

// text is where a person reads: with --json, stdout is taken.
func (run *doctorRun) text() *console {
	if run.json {
		return run.log
	}
	return run.out
}

func (run *doctorRun) printReport(r doctor.Report) {
	if run.json && r.Cure == nil {
		return
	}
	out := run.text()
	mark := map[doctor.Status]span{doctor.OK: paint(green, "✓ "), doctor.Broken: paint(red, "✗ "), doctor.Unchecked: paint(dim, "- ")}[r.Status]
	verdict := string(r.Status)
	if r.Status == doctor.Broken && r.OnlyAssumed() {
		verdict = "may be broken"
	}
	out.line(mark, paint(bold, cmp.Or(r.Name(), r.File.Path)), plain(" in "+r.Client().Name+": "+verdict), paint(dim, "  "+r.Note))
	for _, p := range r.Problems {
		out.indented("    ", "", p.Message)
		out.line(paint(cyan, "    Fix: "), plain(p.Fix))
	}
	if heading, stderr := r.Output(); len(stderr) > 0 {
		out.line(paint(dim, "    "+heading+":"))
		out.indented("      ", dim, strings.Join(stderr, "\n"))
	}
	if len(r.Stdout) > 0 {
		out.line(paint(dim, "    On stdout, besides its messages, the server wrote:"))
		out.indented("      ", dim, strings.Join(r.Stdout, "\n"))
	}
}

func (run *doctorRun) conclude(reports []doctor.Report, broken int, edited bool, reloads []*configfinder.Client) {
	for _, client := range reloads {
		run.note("%s", strings.TrimSpace(client.BeforeEdit+" "+client.Reload+" to use the fix."))
	}
	anyProblem := func(is func(doctor.Problem) bool) bool {
		return slices.ContainsFunc(reports, func(r doctor.Report) bool { return r.Status == doctor.Broken && slices.ContainsFunc(r.Problems, is) })
	}
	repairable := anyProblem(func(p doctor.Problem) bool { return p.Repairable })
	switch {
	case len(reports) == 0:
		run.note("No servers were found. `sightglass servers` says where it looked.")
	case edited:
		run.note("A backup was made first. To undo the changes, run `sightglass doctor --undo`.")
	case repairable && !run.fix:
		run.note("Found problems in %s. Run `sightglass doctor --fix` to try repairs; it writes only those that work.", phrase.Count(broken, "server"))
	case (!run.fix || !run.canAsk()) && anyProblem(func(p doctor.Problem) bool { return p.Questions != nil }):
		run.note("On a terminal, `sightglass doctor --fix` asks for what is missing, and writes it if the server then starts.")
	}
}
