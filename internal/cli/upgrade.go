package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// upgradeProxy gives wrapped servers this version the first time that the user runs it.
func (in *invocation) upgradeProxy(cmd *cobra.Command, _ []string) {
	// Clients start the first three, and are not kept waiting.
	dryRun, _ := cmd.Flags().GetBool("dry-run")
	if dryRun || cmd.Hidden || slices.Contains([]string{"run", "mock", "serve", "uninstall"}, cmd.Name()) || cmd.Parent() != cmd.Root() {
		return
	}
	if w, err := in.workspace(); err == nil { // else the command says what is wrong
		if err := w.Finder().UpgradeProxy(); err != nil {
			in.warn("cannot update %s: %v", w.Home.Proxy(), err)
		}
	}
}
