package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/base/home"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/settings"
	"sightglass/internal/sessions/retention"
)

type prunedJSON struct {
	DryRun bool `json:"dryRun"`
	retention.Plan
	Over bool `json:"overLimit"`
}

// pruner is the command that a proxy starts to keep the folder within its limits.
func pruner() []string {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	return []string{self, "prune", "--unattended"}
}

func pruneCommand(in *invocation) *cobra.Command {
	var limits retention.Limits
	var age, size string
	var dryRun, unattended bool
	cmd := in.reports(&cobra.Command{
		Use:   "prune",
		Short: "Delete old sessions, by age, total size or server",
		Long: "Delete the sessions that are over a limit, oldest first. With no limit given, those in the settings apply.\n" +
			"Pinned, imported and live sessions are kept, and so is each server's last good one; `delete` removes those.",
		Example: "  sightglass prune --older-than 30d --dry-run\n  sightglass prune --max-size 2GiB\n  sightglass prune --server notes",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := home.Find(in.home)
			if err != nil {
				return err
			}
			folder := cmp.Or(in.logDir, dir.Sessions())
			if budget.lists(folder); unattended {
				debug.SetGCPercent(400) // it runs often, and briefly
				return retention.Unattended(dir, folder)
			}
			var badAge, badSize error
			if cmd.Flags().Changed("older-than") {
				limits.MaxAge, badAge = settings.ParseAge(age)
			}
			if cmd.Flags().Changed("max-size") {
				limits.MaxSize, badSize = settings.ParseSize(size)
			}
			if err = cmp.Or(badAge, badSize); err == nil && age+size == "" && len(limits.Servers) == 0 {
				limits, err = retention.FromSettings(dir.Settings())
			}
			if err != nil {
				return err
			}
			return in.prune(limits, dryRun)
		},
	})
	flags := cmd.Flags()
	flags.StringVar(&age, "older-than", "", "delete sessions whose last record is older than this `age`, such as 12h, 30d or 6mo")
	flags.StringVar(&size, "max-size", "", "delete the oldest sessions, until the rest fit in this `size`, such as 2GiB")
	flags.StringArrayVar(&limits.Servers, "server", nil, "prune only the server with this `name`; with no other limit, delete all its sessions; repeatable")
	flags.BoolVarP(&dryRun, "dry-run", "n", false, "list what would be deleted")
	flags.BoolVar(&unattended, "unattended", false, "as a proxy starts it")
	flags.Lookup("unattended").Hidden = true
	cmd.MarkFlagsMutuallyExclusive("unattended", "dry-run")
	return cmd
}

func (in *invocation) prune(limits retention.Limits, dryRun bool) error {
	l, err := in.library()
	if err != nil {
		return err
	}
	defer l.Close()
	bar := in.startProgress("Reading sessions")
	plan, err := retention.Make(l, limits, time.Now())
	if bar.stop(); err != nil {
		return err
	}
	verb := "Would delete"
	if !dryRun {
		verb = "Deleted"
		plan, err = plan.Apply(l)
	}
	switch {
	case in.json:
		err = errors.Join(err, in.out.json(prunedJSON{dryRun, plan, plan.Over()}))
	case len(plan.Delete) > 0:
		var rows [][]span
		for _, e := range plan.Delete {
			rows = append(rows, []span{plain(e.ID), paint(bold, e.Name), plain(e.Started.Local().Format(time.DateTime)), plain(phrase.Size(e.Size)), plain(string(e.Reason))})
		}
		in.out.table([]string{"ID", "SERVER", "STARTED", "SIZE", "BY"}, rows)
		in.out.line(plain(fmt.Sprintf("%s %s (%s), leaving %s.", verb, phrase.Count(len(plan.Delete), "session"), phrase.Size(plan.Freed), phrase.Size(plan.Left))))
	case err == nil:
		in.out.line(plain("Nothing to prune. The sessions take " + phrase.Size(plan.Left) + "."))
	}
	if text := plan.Protected(); plan.Over() && err == nil {
		in.warn("%s", cmp.Or(text, "the sessions are still over the limit"))
	} else if text != "" && err == nil {
		in.note("%s", text)
	}
	return err
}
