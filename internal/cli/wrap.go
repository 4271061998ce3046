package cli

import (
	"context"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
)

func wrapCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	return e.command(e.planWrap, "Wrapped", "to start recording", &cobra.Command{
		Use:   "wrap NAME... | --all",
		Short: "Put the recording proxy in front of servers",
		Long: "Edit each server's entry so that its client starts it through the proxy. The file is backed up first.\n" +
			"A remote server is tested first, and signed in to if it asks; if that fails, nothing is changed.\n" +
			"--all leaves out remote servers, and project files, which teammates may share.",
		Example: "  sightglass wrap notes --client cursor\n  sightglass wrap --all --dry-run",
	})
}

func unwrapCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	return e.command((*actions.Configs).PlanUnwrap, "Unwrapped", "to stop recording", &cobra.Command{
		Use:     "unwrap NAME... | --all",
		Short:   "Take the proxy out again",
		Example: "  sightglass unwrap --all",
	})
}

// planWrap also tests each remote server, and signs in to it if it asks.
func (e *editCommand) planWrap(c *actions.Configs, servers []*configfinder.Server, all bool) (*actions.Change, error) {
	change, err := c.PlanWrap(servers, all)
	if err != nil || e.dryRun {
		return change, err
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
	if err := c.RefreshProxy(servers); err != nil {
		e.warn("cannot update %s: %v", c.Home.Proxy(), err)
	}
	return change, nil
}
