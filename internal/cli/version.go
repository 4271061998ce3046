package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"sightglass/internal/base/version"
	"sightglass/internal/formats/trace"
)

func versionCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  sightglass version --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if in.json {
				return in.out.json(map[string]any{"version": version.Number, "traceFormat": trace.Version, "os": runtime.GOOS, "arch": runtime.GOARCH})
			}
			in.out.line(plain("sightglass " + version.Number))
			return nil
		},
	})
}
