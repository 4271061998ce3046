package cli

import (
	"github.com/spf13/cobra"

	"sightglass/internal/actions"
)

func unmockCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	return e.command((*actions.Configs).PlanUnmock, "Put back", "to use the real server", &cobra.Command{
		Use:     "unmock NAME... | --all",
		Short:   "Put the real server back in an entry that starts a mock",
		Long:    "Make each entry what it was before `sightglass mock --for`, wrapped or not, and delete its copy of the recording.",
		Example: "  sightglass unmock notes\n  sightglass unmock --all",
	})
}
