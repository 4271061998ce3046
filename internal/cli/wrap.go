package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/config/wrapped"
)

func wrapCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	var given wrapped.Options
	var cmd *cobra.Command
	plan := func(c *actions.Configs, servers []*configfinder.Server, all bool) (*actions.Change, error) {
		return e.planWrap(c, servers, all, upkeepOf(cmd.Flags(), given))
	}
	cmd = e.asking(e.command(plan, didWrap, "to start recording", &cobra.Command{
		Use:   "wrap NAME... | --all",
		Short: "Put the recording proxy in front of servers",
		Long: "Edit each server's entry so that its client starts it through the proxy. The file is backed up first.\n" +
			"A remote server is tested first, with a sign-in if it asks for one. If that fails, nothing is changed.\n" +
			"It asks before it contacts a server from a project's file, and if the client would treat the wrapped entry differently.\n" +
			"--all skips the entries that need such a question, remote servers, and project files, which teammates may share.\n" +
			"--keep-alive, --watch and --build also work on an entry that is already wrapped. --watch auto takes the folder from the entry.\n" +
			"--keep-alive=false, --watch= and --build= take them out again.",
		Example: "  sightglass wrap notes --client cursor\n  sightglass wrap --all --dry-run",
	}))
	given.BindUpkeep(cmd.Flags())
	return cmd
}

func unwrapCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	return e.asking(e.command(e.planUnwrap, "Unwrapped", "to stop recording", &cobra.Command{
		Use:     "unwrap NAME... | --all",
		Short:   "Stop recording servers, and put their entries back as they were",
		Example: "  sightglass unwrap --all",
	}))
}

func (e *editCommand) asking(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVarP(&e.yes, "yes", "y", false, "answer yes to every question")
	return cmd
}

// agrees is confirm, except that a dry run only shows the question.
func (in *invocation) agrees(question string, yes, dryRun bool) bool {
	if dryRun {
		in.note("Without --dry-run, you would be asked: %s", question)
	}
	return dryRun || in.confirm(yes, question)
}

// offerLasting asks whether to fix for good each launch that the proxy has rescued, and reports whether a config has changed.
func (in *invocation) offerLasting(c *actions.Configs, servers []*configfinder.Server, yes, dryRun bool) (changed bool, err error) {
	edits := c.PlanLasting(servers, func(question string) bool { return in.agrees(question, yes, dryRun) && !dryRun })
	for _, edit := range edits {
		if err := c.Apply(edit); err != nil {
			return true, err
		}
		for _, s := range edit.Servers {
			in.note("%s in %s now has its program's full path.", s.Name, s.File.Client.Name)
		}
	}
	return len(edits) > 0, nil
}

func (e *editCommand) planUnwrap(c *actions.Configs, servers []*configfinder.Server, all bool) (*actions.Change, error) {
	changed, err := e.offerLasting(c, servers, e.yes, e.dryRun)
	if changed && err == nil {
		c, err = e.findConfigs()
	}
	if err != nil {
		return nil, err
	}
	return c.PlanUnwrap(c.Where(func(now *configfinder.Server) bool {
		return slices.ContainsFunc(servers, func(s *configfinder.Server) bool { return s.Key() == now.Key() })
	}), all)
}

// planWrap also tests each remote server, and signs in to it if it asks.
func (e *editCommand) planWrap(c *actions.Configs, servers []*configfinder.Server, all bool, u actions.Upkeep) (*actions.Change, error) {
	change, err := c.PlanUpkeep(servers, all, u)
	if err != nil {
		return nil, err
	}
	for _, question := range change.Questions {
		if !e.agrees(question, e.yes, e.dryRun) {
			return nil, errors.New("nothing was contacted or changed")
		}
	}
	if e.dryRun {
		return change, nil
	}
	for _, s := range change.Remotes() {
		receipt, err := c.Connect(context.Background(), s, func(address string) {
			e.showSignIn(s.Name, address)
			e.browse(c.System, address)
		})
		if receipt != "" {
			e.note("%s", receipt)
		}
		if err != nil {
			return nil, err
		}
	}
	missing := slices.ContainsFunc(servers, c.ProxyIsMissing)
	if err := c.RefreshProxy(servers); err != nil {
		e.warn("cannot update %s: %v", c.Home.Proxy(), err)
	} else if missing && !slices.ContainsFunc(servers, c.ProxyIsMissing) {
		e.note("The proxy was missing, so it was copied to %s again.", c.Home.Proxy())
	}
	return change, nil
}
