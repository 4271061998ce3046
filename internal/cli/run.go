package cli

import (
	"cmp"
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"sightglass/internal/launch"
	"sightglass/internal/proctree"
	"sightglass/internal/record"
	"sightglass/internal/redact"
	"sightglass/internal/settings"
	"sightglass/internal/trace"
	"sightglass/internal/wrapped"
	"sightglass/proxy"
)

func runCommand(in *invocation) *cobra.Command {
	var entry wrapped.Options
	var out, capture, limit string
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARG...]",
		Short: "Relay and record a stdio server",
		Long: "Start a stdio MCP server, pass its traffic through unchanged, and record a redacted copy.\n" +
			"It exits as the server did, or with 2 if the server cannot be started.",
		Example: "  sightglass run --name notes -- npx -y notes-server",
		RunE: func(_ *cobra.Command, argv []string) (err error) {
			if len(argv) == 0 {
				return errors.New("give the server's command after --, as in `sightglass run -- npx -y notes-server`")
			}
			o := record.Options{
				Home: in.home, LogDir: in.logDir, Out: out,
				Header: trace.Header{Name: cmp.Or(entry.Name, launch.ServerName(argv)), Client: entry.Client},
			}
			if capture != "" {
				if o.Capture, err = settings.ParseCapture(capture); err != nil {
					return err
				}
			}
			if limit != "" {
				if o.PayloadLimit, err = settings.ParsePayloadLimit(limit); err != nil {
					return err
				}
			}
			exit, err := proxy.Stdio{
				Argv: argv, Split: entry.Split, Rescue: entry.Rescue(launch.Here()),
				Dir: entry.Cwd, FromShell: entry.FromShell, Divert: entry.Divert, Record: o,
			}.Run()
			if err != nil {
				r := redact.New(redact.Rules{Env: os.Environ()})
				r.Args(argv) // for the secrets that it learns
				return errors.New(visible(r.String("cannot start " + o.Header.Name + ": " + err.Error())))
			}
			exit.Mirror()
			return exitStatus(exit.Code)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	entry.Bind(flags)
	flags.StringVarP(&out, "out", "o", "", "record to this `file`, and not to the folder of sessions")
	flags.StringVar(&capture, "capture", "", "the `mode`: full, or metadata to keep no arguments or results (default: full)")
	flags.StringVar(&limit, "payload-limit", "", "the `size` to keep of each message, such as 64KiB (default: 16MiB)")
	return cmd
}

// endTreeCommand is run by the watcher of a proxy that was killed.
func endTreeCommand(*invocation) *cobra.Command {
	return &cobra.Command{
		Use: proctree.WatcherCommand + " GROUP", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			group, err := strconv.Atoi(args[0])
			if err == nil {
				proctree.EndGroup(group)
			}
			return err
		},
	}
}
