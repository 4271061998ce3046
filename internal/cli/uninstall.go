package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"sightglass/internal/actions/leave"
	"sightglass/internal/base/phrase"
)

func uninstallCommand(in *invocation) *cobra.Command {
	var yes, dryRun bool
	cmd := in.reports(&cobra.Command{
		Use:   "uninstall",
		Short: "Unwrap every server, and delete Sightglass's data",
		Long: "Take Sightglass out of every config, then delete its recordings, backups, sign-ins and settings. It lists\n" +
			"them and asks first. If an entry may still start the proxy, the proxy's files are kept and the exit\n" +
			"status is 1. It does not remove the program: do that the way you installed it.",
		Example: "  sightglass uninstall --dry-run\n  sightglass uninstall --yes",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			w, err := in.workspace()
			if err != nil {
				return err
			}
			here := w.System.Abs(".")
			if !yes && !dryRun {
				// With --json, stdout is for the outcome alone.
				if printLeaving(in.log, leave.Plan(w, here), false); !in.confirm(false, "Go ahead? This cannot be undone.") {
					return errors.New("nothing was changed")
				}
			}
			c, err := in.findConfigs()
			if err == nil {
				_, err = in.offerLasting(c, c.Index().Servers, yes, dryRun)
			}
			switch {
			case err != nil:
				return err
			case dryRun:
				return in.reportLeaving(leave.Plan(w, here), false)
			}
			return in.reportLeaving(leave.Run(w, here), true)
		},
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would happen, and change nothing")
	return cmd
}

func (in *invocation) reportLeaving(r leave.Report, done bool) error {
	if !in.json {
		printLeaving(in.out, r, done)
	} else if err := in.out.json(r); err != nil {
		return err
	}
	if done && len(r.Reasons) > 0 {
		return exitFailed
	}
	return nil
}

func printLeaving(c *console, r leave.Report, done bool) {
	verbs := map[string]string{"unwrap": "Would unwrap", "remove": "Would remove", "delete": "Would delete", "keep": "Would keep"}
	if done {
		verbs = map[string]string{"unwrap": "Unwrapped", "remove": "Removed", "delete": "Deleted", "keep": "Kept"}
	}
	for _, e := range r.Entries {
		c.line(paint(green, verbs[e.Action]), plain(fmt.Sprintf(" %s in %s", e.Name, e.ClientName)), paint(dim, "  "+e.Config))
		if e.Warning != "" {
			c.indented("  ", yellow, e.Warning)
		}
	}
	if r.Bytes == 0 && r.Sessions == 0 {
		c.line(plain("Nothing to delete in " + r.Folder + "."))
	} else {
		c.line(paint(green, verbs["delete"]), plain(fmt.Sprintf(" %s from %s, with %s.", phrase.Size(r.Bytes), r.Folder, phrase.Count(r.Sessions, "session"))))
	}
	switch {
	case len(r.Reasons) > 0:
		c.line(paint(yellow, verbs["keep"]), plain(" "+phrase.List(r.Kept)+", because:"))
		for _, reason := range r.Reasons {
			c.indented("  ", "", reason)
		}
		c.line(plain("Then run this again: " + r.Again))
	case len(r.Kept) > 0:
		c.line(plain(verbs["keep"] + " the files that Sightglass did not make, in " + phrase.List(r.Kept) + "."))
	}
	for _, note := range r.Notes {
		c.line(plain(note))
	}
}
