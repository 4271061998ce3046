package cli

import "github.com/spf13/cobra"

func uninstallCommand(*invocation) *cobra.Command {
	return &cobra.Command{Use: "uninstall", Example: "  sightglass uninstall"}
}
