package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/inbox"
	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/library"
)

// shortKey is how much of a failure's key is shown.
const shortKey = 6

func failuresCommand(in *invocation) *cobra.Command {
	var follow, all bool
	var dismiss, restore []string
	cmd := in.reports(&cobra.Command{
		Use:   "failures",
		Short: "List what failed lately in all servers, grouped by cause",
		Long: "List changed tool definitions, failed starts, failed calls and the errors that check finds, newest first.\n" +
			"Failures that a later session shows to be fixed come last.\n" +
			"If a server is not wrapped, its client's log is read to see whether its last start failed. It starts no server.\n" +
			fmt.Sprintf("It reads the live sessions, and the newest %d others of the last %s. ", inbox.MostSessions, failureDays()) +
			"Failures do not change the exit status.",
		Example: "  sightglass failures\n  sightglass failures --json | jq '.[] | select(.kind == \"start\")'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := in.newCauseReader()
			if err != nil {
				return err
			}
			defer r.close()
			if follow {
				return in.followFailures(cmd.Context(), r)
			}
			bar := in.startProgress("Reading")
			causes, err := r.read(cmd.Context())
			if bar.stop(); err != nil {
				return err
			}
			if len(dismiss)+len(restore) > 0 {
				return in.dismissFailures(r, causes, slices.Concat(dismiss, restore), len(dismiss) > 0)
			}
			return in.listFailures(r, causes, all)
		},
	})
	flags := cmd.Flags()
	flags.BoolVarP(&follow, "follow", "f", false, "keep running, and print each cause once, the next time it happens; with --json, one on each line")
	flags.BoolVar(&all, "all", false, "also list the failures that you have dismissed")
	flags.StringSliceVar(&dismiss, "dismiss", nil, "take the failures with these `keys` off the list, until they happen again")
	flags.StringSliceVar(&restore, "restore", nil, "put the dismissed failures with these `keys` back")
	cmd.MarkFlagsMutuallyExclusive("follow", "all", "dismiss", "restore")
	return cmd
}

func failureDays() string { return phrase.Count(int(inbox.Window/(24*time.Hour)), "day") }

func (in *invocation) listFailures(r *causeReader, causes []actions.Cause, all bool) error {
	for _, err := range r.library.Unreadable() {
		in.warn("%v", err)
	}
	if r.survey.Fault != nil {
		in.warn("changed definitions may go unnoticed: %v", r.survey.Fault)
	}
	shown := slices.DeleteFunc(slices.Clone(causes), func(c actions.Cause) bool { return c.Dismissed && !all })
	if in.json {
		return in.out.json(shown)
	}
	for _, c := range shown {
		in.printCause(r, c, causes)
	}
	if dismissed := len(causes) - len(shown); dismissed > 0 {
		in.note("Add --all to see %s.", phrase.Count(dismissed, "dismissed failure"))
	} else if len(causes) == 0 {
		in.note("No failures were recorded in the last %s.", failureDays())
	}
	return nil
}

func (in *invocation) dismissFailures(r *causeReader, causes []actions.Cause, keys []string, dismissed bool) error {
	chosen, err := r.caller.Dismiss(causes, keys, dismissed)
	if err == nil && in.json {
		return in.out.json(chosen)
	}
	for _, c := range chosen {
		in.printCause(r, c, causes)
	}
	return err
}

// printCause names the client only if another cause has the same server's name in another.
func (in *invocation) printCause(r *causeReader, c actions.Cause, others []actions.Cause) {
	g, what := c.Group, strings.TrimSpace(c.Tool+" "+c.Rule)
	if g.Log == "" && slices.ContainsFunc(others, func(other actions.Cause) bool { return other.Server == g.Server && other.Client != g.Client }) {
		g.Server += " (" + cmp.Or(g.Client, "no client") + ")"
	}
	if g.Kind == inbox.Changed {
		in.out.line(paint(yellow, "! "), paint(bold, g.Server), plain(" has changed its definitions"), paint(dim, "  "+r.survey.Entry(c.Entry).Label()))
		in.printChanges("  ", c.Changes)
		in.out.indented("  ", dim, "Fix: "+g.Fix)
		return
	}
	if g.Kind == inbox.Start {
		what = "failed to start"
	}
	s, _ := r.library.Summary(g.Session)
	glyph, about := paint(red, "✗ "), "  "+phrase.Recurring(g.Count, g.Last)+" in session "+s.ID+", "
	if g.Log != "" {
		what, about = actions.FailedWhen(g.Last, library.ClientName(g.Client, "")), "  "
		defer in.out.indented("  ", dim, "Log: "+g.Log)
	}
	if about += "key " + g.Key[:min(len(g.Key), shortKey)]; c.Dismissed {
		about += ", dismissed"
	}
	if !g.Cured.IsZero() {
		glyph = paint(green, "✓ ")
	}
	in.out.line(glyph, paint(bold, g.Server), plain(" "+what), paint(dim, about))
	in.out.indented("  ", "", g.Message)
	if !g.Cured.IsZero() {
		in.out.indented("  ", green, "Fixed: it worked again in a later session, "+phrase.Ago(g.Cured)+".")
	} else if g.Fix != "" {
		in.out.indented("  ", dim, "Fix: "+g.Fix)
	}
}
