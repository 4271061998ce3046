package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"sightglass/internal/base/version"
	"sightglass/internal/formats/trace"
)

type versionJSON struct {
	Arch        string `json:"arch"`
	OS          string `json:"os"`
	TraceFormat int    `json:"traceFormat"`
	Version     string `json:"version"`
}

func versionCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  sightglass version --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if in.json {
				return in.out.json(versionJSON{runtime.GOARCH, runtime.GOOS, trace.Version, version.Number})
			}
			in.out.line(plain("sightglass " + version.Number))
			return nil
		},
	})
}
