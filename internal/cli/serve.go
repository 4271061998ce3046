package cli

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/formats/settings"
	"sightglass/internal/mcpserver"
)

func serveCommand(in *invocation) *cobra.Command {
	var add, remove string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "serve [--add CLIENT | --remove CLIENT]",
		Short: "Let a coding agent read the failures, as an MCP server",
		Long: "Serve the sessions folder on standard input and output, read-only: get_failures, get_problems, get_trace,\n" +
			"get_session_stats, get_overview and list_sessions. --add puts the server in a client's user config, after a backup.\n" +
			"After `sightglass settings agent_restart true` it also offers restart_server.",
		Example: "  sightglass serve --add claude-code\n  sightglass serve --remove cursor --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if adding := cmd.Flags().Changed("add"); adding || cmd.Flags().Changed("remove") {
				return in.editAccess(cmp.Or(add, remove), adding, dryRun)
			}
			if dryRun || in.json {
				return errors.New("--dry-run and --json go with --add or --remove")
			}
			w, err := in.workspace()
			if err != nil {
				return err
			}
			if newConsole(os.Stdin).isTerminal() {
				in.note("Waiting for an MCP client on standard input. To set one up, run `sightglass serve --add CLIENT`.")
			}
			o := mcpserver.Options{Sessions: w.Sessions, Cache: w.Home.Cache(), Slow: in.viewerSettings().Slow, Caller: actions.Caller{Workspace: w}}
			o.MayRestart = func() bool {
				now, _ := settings.Load(w.Home.Settings()) // what cannot be read stays off
				return now.AgentRestart
			}
			return mcpserver.Serve(cmd.Context(), o, os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().StringVar(&add, "add", "", "add the server to this `client`'s config")
	cmd.Flags().StringVar(&remove, "remove", "", "take it out of this `client`'s config")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the change, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("add", "remove")
	return in.reports(cmd)
}

func (in *invocation) editAccess(clientID string, add, dryRun bool) error {
	if add && in.logDir != "" {
		return errors.New("an added entry reads the sessions in Sightglass's folder, so --log-dir cannot go with --add; use --home")
	}
	w, err := in.workspace()
	if err != nil {
		return err
	}
	f := w.Finder()
	edit, err := actions.PlanAccess(f, clientID, add)
	switch {
	case err != nil || dryRun:
	case edit != nil:
		err = f.Apply(edit)
	case add:
		err = f.InstallProxy()
	}
	if err != nil {
		return err
	}
	report, client := []editJSON{}, configfinder.ClientByID(clientID)
	if edit == nil {
		in.note("Nothing to change.")
	} else {
		report = append(report, editJSON{clientID, actions.OwnServer, edit.File.Path, !dryRun, edit.Backup, edit.Diff()})
		in.describeAccess(client, edit, add, dryRun)
	}
	if in.json {
		return in.out.json(report)
	}
	return nil
}

func (in *invocation) describeAccess(client *configfinder.Client, edit *configfinder.Edit, add, dryRun bool) {
	switch path := paint(dim, "  "+edit.File.Path); {
	case in.json:
	case dryRun:
		in.out.diff("", edit.Diff())
	case add:
		in.out.line(paint(green, "Added"), plain(" "+actions.OwnServer+" to "+client.Name), path)
	default:
		in.out.line(paint(green, "Removed"), plain(" "+actions.OwnServer+" from "+client.Name), path)
	}
	if client.BeforeEdit != "" {
		in.note("%s", client.BeforeEdit)
	}
	if !dryRun {
		in.note("%s for the change to take effect.", client.Reload)
	}
}
