package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/restart"
)

func restartCommand(in *invocation) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "restart NAME|SESSION",
		Short: "Restart a server while its client stays connected",
		Long: "Make the proxy stop a running server, read its entry again, start it and repeat the client's handshake.\n" +
			"Calls in flight get an error, and later ones wait for the new server. It asks first if a project's file has changed.\n" +
			"It exits 1 if the new server does not start or the old one is kept, and 2 if the server is not running.",
		Example: "  sightglass restart notes",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			c, err := in.findConfigs()
			if err != nil {
				return err
			}
			plan, err := c.PlanRestart(args[0])
			if err != nil {
				return err
			}
			return in.restart(plan, yes)
		},
	}
	in.bindSelection(cmd.Flags())
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "answer yes to every question")
	return in.reports(cmd)
}

func (in *invocation) restart(plan *actions.RestartPlan, yes bool) (err error) {
	results := plan.Run(context.Background(), func(o restart.Outcome) bool { return in.confirm(yes, o.Question) })
	if in.json {
		if err := in.out.json(results); err != nil {
			return err
		}
	}
	for _, r := range results {
		if !in.json {
			in.printRestart(r)
		}
		if r.Status != restart.Restarted {
			err = exitFailed
		}
	}
	return err
}

func (in *invocation) printRestart(r actions.RestartResult) {
	say := func(text string) { in.out.line(plain("  " + text)) }
	switch r.Status {
	case restart.Restarted:
		in.out.line(paint(green, "Restarted"), plain(" "+r.Name), paint(dim, "  session "+r.Session))
	case restart.Failed:
		in.out.line(paint(red, "Failed"), plain(" to restart "+r.Name+". "+r.Error))
	case restart.NeedsConsent:
		in.out.line(paint(yellow, "Kept"), plain(" "+r.Name+" as it is, because its entry has changed and you did not agree to the change."))
	case restart.Kept:
		in.out.line(paint(yellow, "Kept"), plain(" "+r.Name+" as it is. "+r.Error))
	}
	if r.Status != restart.Restarted {
		for _, line := range r.Stderr {
			in.out.line(paint(dim, "  | "), plain(line))
		}
	}
	for _, text := range r.Details() {
		say(text)
	}
	if r.Status == restart.Failed && r.Session != "" {
		say("The client is still connected, and its calls fail with this error. Fix the server, and restart it again.")
	}
}

// offerRestart follows a change to an entry. It reports whether it has restarted the server or said how to, so that no more advice is needed.
func (in *invocation) offerRestart(changed *configfinder.Server) bool {
	return in.offerRestartIn(in.findConfigs, changed)
}

// offerRestartIn lets a caller that has changed many entries read the configs only once.
func (in *invocation) offerRestartIn(configs func() (*actions.Configs, error), changed *configfinder.Server) bool {
	if changed == nil || !changed.Wrapped {
		return false
	}
	c, err := configs()
	if err != nil {
		return false
	}
	now := c.Where(func(s *configfinder.Server) bool { return s.Key() == changed.Key() })
	if len(now) == 0 || !now[0].Wrapped || now[0].Disabled || now[0].MockedBy() != "" {
		return false
	}
	plan := c.PlanRestartEntry(now[0])
	if !plan.Possible() {
		return false
	}
	if in.json || !term.IsTerminal(int(os.Stdin.Fd())) || !in.log.isTerminal() {
		in.note("%s is running. Run `%s` to apply the change while its client stays connected.", changed.Name, launch.Hint("restart", changed.Name))
		return true
	}
	return in.confirm(false, "Restart "+changed.Name+" now? "+changed.File.Client.Name+" stays connected.") && in.restart(plan, false) == nil
}

// upkeepOf keeps those of the options whose flags were given.
func upkeepOf(flags *pflag.FlagSet, o wrapped.Options) (u actions.Upkeep) {
	if flags.Changed("keep-alive") {
		u.KeepAlive = &o.KeepAlive
	}
	if flags.Changed("watch") {
		u.Watch = &o.Watch
	}
	if flags.Changed("build") {
		u.Build = &o.Build
	}
	return u
}
