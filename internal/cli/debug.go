package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightglass/internal/base/home"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/debuglog"
)

// startedByClient reports whether a command's stderr usually goes to a client's log, as the server's own.
func startedByClient(cmd *cobra.Command) bool {
	return cmd.Hidden || slices.Contains([]string{"run", "mock", "serve"}, cmd.Name())
}

// startDebugLog logs only the names of the flags, since a value or an argument may be a payload.
func (in *invocation) startDebugLog(cmd *cobra.Command) {
	if !debuglog.Wanted() {
		return
	}
	entry := wrapped.Options{Home: in.home}
	entry.Escaped, _ = cmd.Flags().GetBool("escaped") // only run has the flag
	entry.Unescape()
	dir, _ := home.Find(entry.Home) // without one there is no file
	var echo io.Writer
	if !startedByClient(cmd) {
		echo = os.Stderr
	}
	debuglog.Start(strings.TrimPrefix(cmd.CommandPath(), "sightglass "), dir, (&invocation{home: entry.Home}).redactionRules(), echo)
	var flags []string
	cmd.Flags().Visit(func(f *pflag.Flag) { flags = append(flags, f.Name) })
	debuglog.Note("command", "flags", strings.Join(flags, ","), "arguments", cmd.Flags().NArg())
}
