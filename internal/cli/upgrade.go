package cli

import (
	"github.com/spf13/cobra"
)

// upgradeProxy gives wrapped servers this version the first time that the user runs it.
func (in *invocation) upgradeProxy(cmd *cobra.Command) {
	// A client is not kept waiting.
	dryRun, _ := cmd.Flags().GetBool("dry-run")
	if dryRun || startedByClient(cmd) || cmd.Name() == "uninstall" || cmd.Parent() != cmd.Root() {
		return
	}
	if w, err := in.workspace(); err == nil { // else the command says what is wrong
		if err := w.Finder().UpgradeProxy(); err != nil {
			in.warn("cannot update %s: %v", w.Home.Proxy(), err)
		}
	}
}
