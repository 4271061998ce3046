package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/actions/transfer"
	"sightglass/internal/doctor"
)

type addedJSON struct {
	editJSON
	Status   doctor.Status    `json:"status"`
	Problems []doctor.Problem `json:"problems"`
	Notes    []string         `json:"notes"`
}

type addRun struct {
	editCommand
	request actions.AddRequest
	values  valueFlags
	limit   time.Duration
}

func addServerCommand(in *invocation) *cobra.Command {
	run := &addRun{editCommand: editCommand{invocation: in}}
	cmd := &cobra.Command{
		Use:   "add FILE|- --client CLIENT",
		Short: "Add a server from a README's snippet",
		Long: "The snippet can be all or part of any client's config, a line such as `claude mcp add`, a command line or a URL.\n" +
			"It asks you to fill in any placeholders, starts the server as the client would, and only then writes the entry.\n" +
			"It exits 1, with nothing written, if the server does not start. --dry-run starts nothing.",
		Example: "  sightglass servers add snippet.txt --client cursor --name my-notes --dry-run",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return run.add(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&run.request.Client, "client", "", "the `id` of the client that gets the server")
	cmd.Flags().StringVar(&in.where.Config, "config", "", "add it to this config `file`, and not to the client's own")
	cmd.Flags().StringVar(&run.request.Name, "name", "", "the server's `name`, or which of several to add")
	run.values.bind(cmd)
	cmd.Flags().DurationVar(&run.limit, "timeout", 0, "how long the handshake may take, such as 10s (default: the client's own limit)")
	cmd.Flags().BoolVar(&run.dryRun, "dry-run", false, "print the change, and start and write nothing")
	cmd.Flags().BoolVarP(&run.yes, "yes", "y", false, "answer yes to every question")
	return in.reports(cmd)
}

func readSnippet(source string) (_ string, err error) {
	const most = 2 << 20 // enough for the reader to see that its own limit is passed
	file := os.Stdin
	if source != "-" {
		if file, err = os.Open(source); err != nil {
			return "", err
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(file, most))
	return string(text), err
}

func (run *addRun) add(cmd *cobra.Command, source string) (err error) {
	run.where.Client, run.request.Answers = run.request.Client, map[string]string{}
	if run.request.Text, err = readSnippet(source); err == nil {
		err = run.values.into(&run.request.Set)
	}
	if err != nil {
		return err
	}
	c, err := run.findConfigs()
	if err != nil {
		return err
	}
	plan, err := c.PlanAdd(run.request)
	if err == nil && !run.dryRun && run.askFor(plan.Blanks) {
		plan, err = c.PlanAdd(run.request)
	}
	if errors.Is(err, transfer.ErrTaken) {
		return fmt.Errorf("%w; give another name with --name", err)
	} else if err != nil {
		return err
	}
	for _, note := range plan.Notes {
		run.note("Note: %s", note)
	}
	reports, started := run.prove(cmd, c, plan)
	edit, err := plan.Edit()
	if err == nil && started {
		var names []string
		for _, s := range plan.Servers {
			names = append(names, s.Name)
		}
		err = run.write(c, edit, "Added "+strings.Join(names, ", "))
	}
	if err != nil {
		return err
	}
	list := []addedJSON{}
	for i, s := range plan.Servers {
		item := editJSON{s.File.Client.ID, s.Name, s.File.Path, started && !run.dryRun, edit.Backup, edit.Diff()}
		list = append(list, addedJSON{item, reports[i].Status, append([]doctor.Problem{}, reports[i].Problems...), append([]string{}, plan.Notes...)})
	}
	if run.json {
		err = run.out.json(list)
	}
	if err == nil && !started {
		run.note("Nothing was written.")
		return exitFailed
	}
	return err
}

// askFor reports whether there was a terminal to ask on.
func (run *addRun) askFor(blanks []actions.Blank) bool {
	for _, b := range blanks {
		question := b.Label
		if b.Example != "" {
			question += ", in the place of " + b.Example
		}
		answer, asked := run.askValue(question, b.Secret)
		if !asked {
			return false
		}
		run.request.Answers[b.ID] = answer
	}
	return len(blanks) > 0
}

// prove returns a report for each server.
func (run *addRun) prove(cmd *cobra.Command, c *actions.Configs, plan *actions.Addition) (reports []doctor.Report, started bool) {
	if missing := plan.Unanswered(); run.dryRun || len(missing) > 0 {
		report := doctor.Report{Status: doctor.Unchecked}
		for _, b := range missing {
			p := doctor.Problem{Cause: "placeholder", Fix: "Write it into the snippet, or give it with --env or --header."}
			p.Message = b.Label + " needs a value in the place of " + b.Example + "."
			report.Problems = append(report.Problems, p)
			run.note("%s %s", p.Message, p.Fix)
		}
		for range plan.Servers {
			reports = append(reports, report)
		}
		return reports, run.dryRun
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	repair := c.NewRepair()
	repair.Limit, repair.Agree = run.limit, func(_ doctor.Subject, question string) bool { return run.confirm(run.yes, question) }
	repair.Progress = func(p doctor.Subject, doing string) { run.note("%s: %s", p.Name(), doing) }
	reports, started = plan.Prove(ctx, repair)
	for _, r := range reports {
		if r.Status == doctor.Broken {
			(&doctorRun{invocation: run.invocation}).printReport(r)
		} else {
			run.note("%s", r.Note)
		}
	}
	return reports, started
}
