package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"sightglass/app"
	"sightglass/app/browser"
)

func uiCommand(in *invocation) *cobra.Command {
	var port int
	var noOpen bool
	cmd := &cobra.Command{
		Use:     "ui",
		Short:   "Serve the window to a browser on this machine",
		Long:    "Serve the window on loopback and print its address, which holds a secret token. On a terminal it also\nopens the browser. It runs until it is interrupted.",
		Example: "  sightglass ui --port 7420 --no-open",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := in.workspace()
			if err != nil {
				return err
			}
			listener, err := browser.Listen(port)
			if err != nil {
				return fmt.Errorf("cannot serve the window: %w", err)
			}
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			window := app.New(w, nil)
			defer window.Close()
			in.out.line(plain(listener.URL()))
			in.note("Open that address in a browser. Ctrl+C stops Sightglass; recording goes on without it.")
			if !noOpen && in.out.isTerminal() && w.System.HasDisplay() {
				openInBrowser(listener.OnceURL())
			}
			return listener.Serve(ctx, window)
		},
	}
	cmd.Flags().IntVar(&port, "port", 0, "the `port` on 127.0.0.1 (default: a free one)")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	return cmd
}
