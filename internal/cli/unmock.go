package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
)

func unmockCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	return e.command(e.unmock, &cobra.Command{
		Use:     "unmock NAME... | --all",
		Short:   "Put the real server back in an entry that starts a mock",
		Long:    "Make each entry what it was before `sightglass mock --for`, wrapped or not, and delete its copy of the recording.",
		Example: "  sightglass unmock notes\n  sightglass unmock --all",
	})
}

func (e *editCommand) unmock(c *configs, servers []*configfinder.Server) error {
	for _, s := range servers {
		if !e.all && !slices.ContainsFunc(servers, func(o *configfinder.Server) bool { return o.Name == s.Name && o.MockedBy() != "" }) {
			e.note("%s in %s has no mock.", s.Name, s.File.Client.Name)
		}
	}
	edits, err := c.Unmock(servers...)
	if err != nil {
		return err
	}
	return e.apply(c, edits, "Put back", "to use the real server")
}
