package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
)

// entryPlanner is an action on the one entry that the user has named.
type entryPlanner func(c *actions.Configs, s *configfinder.Server) (*actions.Change, error)

// onEntry completes a command that changes one entry. Done is the word for what it did.
func onEntry(in *invocation, done string, plan entryPlanner, cmd *cobra.Command) *cobra.Command {
	e := &editCommand{invocation: in}
	if cmd.Args == nil {
		cmd.Args = cobra.ExactArgs(1)
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		c, err := in.findConfigs()
		if err != nil {
			return err
		}
		s, err := c.OneEntry(args[0])
		if err != nil {
			return withChoices(err, cmd.CommandPath(), "or with --client, --config or --project")
		}
		change, err := plan(c, s)
		if err != nil {
			return err
		}
		return e.applyTo(c, s, change, done)
	}
	in.bindSelection(cmd.Flags())
	cmd.Flags().BoolVar(&e.dryRun, "dry-run", false, "print the change, and write nothing")
	cmd.Flags().BoolVarP(&e.yes, "yes", "y", false, "answer yes to every question")
	return in.reports(cmd)
}

// applyTo shows and writes the change of one entry.
func (e *editCommand) applyTo(c *actions.Configs, s *configfinder.Server, change *actions.Change, done string) error {
	for _, text := range change.Skipped {
		e.note("%s", text)
	}
	for _, text := range change.Warnings {
		e.warn("%s", text)
	}
	report := []editJSON{}
	for _, edit := range change.Edits {
		if err := e.write(c, edit, done+" "+s.Name); err != nil {
			return err
		}
		report = append(report, editJSON{s.File.Client.ID, s.Name, edit.File.Path, !e.dryRun, edit.Backup, edit.Diff()})
	}
	if len(change.Edits)+len(change.Skipped) == 0 {
		e.note("Nothing to change.")
	}
	if e.json {
		return e.out.json(report)
	}
	return nil
}

// write shows an edit, and makes it unless this is a dry run.
func (e *editCommand) write(c *actions.Configs, edit *configfinder.Edit, did string) error {
	client := edit.File.Client
	if !e.json {
		e.out.diff("", edit.Diff())
	}
	if !e.warnIfRunning(c, client) && client.BeforeEdit != "" {
		e.note("%s", client.BeforeEdit)
	}
	if e.dryRun {
		return nil
	}
	if err := c.Apply(edit); err != nil {
		return err
	}
	if !e.json {
		e.out.line(paint(green, did), plain(" in "+client.Name), paint(dim, "  "+edit.File.Path))
	}
	if restarted := len(edit.Servers) == 1 && e.offerRestart(edit.Servers[0]); !restarted {
		e.note("%s for this to take effect.", client.Reload)
	}
	if edit.Backup != "" {
		e.note("`sightglass history` lists the earlier versions, and `sightglass restore` brings one back.")
	}
	return nil
}

func disableCommand(in *invocation) *cobra.Command {
	plan := func(c *actions.Configs, s *configfinder.Server) (*actions.Change, error) {
		return c.PlanSwitch(s, false)
	}
	return onEntry(in, "Disabled", plan, &cobra.Command{
		Use:   "disable NAME",
		Short: "Switch a server off, and keep its entry",
		Long: "Use the client's own setting for a disabled server. If the client has none, the entry is taken out of its config\n" +
			"and kept until `servers enable` puts it back.",
		Example: "  sightglass servers disable notes --dry-run",
	})
}

func enableCommand(in *invocation) *cobra.Command {
	plan := func(c *actions.Configs, s *configfinder.Server) (*actions.Change, error) {
		return c.PlanSwitch(s, true)
	}
	return onEntry(in, "Enabled", plan, &cobra.Command{
		Use: "enable NAME", Short: "Switch a disabled server on", Example: "  sightglass servers enable notes",
	})
}

func removeCommand(in *invocation) *cobra.Command {
	return onEntry(in, "Removed", (*actions.Configs).PlanRemove, &cobra.Command{
		Use:     "remove NAME",
		Short:   "Take a server out of its config",
		Long:    "The config's history keeps the entry, and `sightglass restore` brings it back.",
		Example: "  sightglass servers remove notes --dry-run",
	})
}

// valueFlags are the variables and headers that a command sets.
type valueFlags struct{ env, headers []string }

func (v *valueFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&v.env, "env", nil, "set a variable, as `NAME=VALUE`")
	cmd.Flags().StringArrayVar(&v.headers, "header", nil, "set a header of a remote server, as `NAME=VALUE`")
}

// into adds the flags to a revision. Its error quotes none of them, since they may be secrets.
func (v *valueFlags) into(r *configfinder.Revision) error {
	for _, text := range v.env {
		name, value, has := strings.Cut(text, "=")
		if r.Env = append(r.Env, [2]string{name, value}); !has {
			return errors.New("--env takes NAME=VALUE")
		}
	}
	for _, text := range v.headers {
		at := strings.IndexAny(text, "=:") // the other commands write a header with a colon
		if at < 0 {
			return errors.New("--header takes NAME=VALUE")
		}
		r.Headers = append(r.Headers, [2]string{text[:at], strings.TrimSpace(text[at+1:])})
	}
	return nil
}

func editServerCommand(in *invocation) *cobra.Command {
	var revision configfinder.Revision
	var values valueFlags
	cmd := &cobra.Command{
		Use:   "edit NAME [-- COMMAND...]",
		Short: "Change a server's command, URL, variables or headers",
		Long: "Only what is given changes, and a wrapped entry stays wrapped. The words after -- replace the command and all its arguments.\n" +
			"A secret is never written into a project's shared file.",
		Example: "  sightglass servers edit notes --env LOG_LEVEL=debug --dry-run",
		Args: func(cmd *cobra.Command, args []string) error {
			if at := cmd.ArgsLenAtDash(); at >= 0 {
				args, revision.Argv = args[:at], args[at:]
			}
			if len(args) != 1 {
				return fmt.Errorf("give one server's name, and any new command after --; see `%s --help`", cmd.CommandPath())
			} else if len(revision.Argv)+len(revision.URL)+len(revision.Unset)+len(values.env)+len(values.headers) == 0 {
				return errors.New("say what to change: --env, --header, --unset, --url, or a command after --")
			}
			return values.into(&revision)
		},
	}
	values.bind(cmd)
	cmd.Flags().StringArrayVar(&revision.Unset, "unset", nil, "take out the variable or header with this `name`")
	cmd.Flags().StringVar(&revision.URL, "url", "", "a remote server's new `URL`")
	return onEntry(in, "Changed", func(c *actions.Configs, s *configfinder.Server) (*actions.Change, error) {
		return c.PlanEdit(s, revision)
	}, cmd)
}
