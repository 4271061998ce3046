package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightglass/configfinder"
	"sightglass/internal/actions"
)

// bindSelection adds the flags that say which configs a command works on.
func (in *invocation) bindSelection(flags *pflag.FlagSet) {
	flags.StringVar(&in.where.Client, "client", "", "only this client, by `id`: "+strings.Join(configfinder.ClientIDs(), ", "))
	flags.StringVar(&in.where.Config, "config", "", "only this config `file`")
	flags.StringVar(&in.where.Project, "project", "", "also look in this project `folder` (default: the current one)")
}

// byClient gives --client to a command that takes a server's name for its sessions.
func byClient(build builder) builder {
	return func(in *invocation) *cobra.Command {
		cmd := build(in)
		cmd.Flags().StringVar(&in.where.Client, "client", "", "only the sessions of the client with this `id`")
		return cmd
	}
}

func (in *invocation) caller() (actions.Caller, error) {
	w, err := in.workspace()
	return actions.Caller{Workspace: w, Selection: in.where, Here: "."}, err
}

func (in *invocation) findConfigs() (*actions.Configs, error) {
	caller, err := in.caller()
	if err != nil {
		return nil, err
	}
	return caller.ReadConfigs()
}

// readConfigs is findConfigs for a command that cannot use a broken file. It
// fails if that is the one file that the user named, and else warns.
func (in *invocation) readConfigs() (*actions.Configs, error) {
	c, err := in.findConfigs()
	if err != nil {
		return nil, err
	}
	for _, f := range c.Files {
		if f.Err != nil && in.where.Config != "" {
			return nil, fmt.Errorf("cannot read %s: %w", f.Path, f.Err)
		} else if f.Err != nil {
			in.warn("cannot read %s: %v", f.Path, f.Err)
		}
	}
	return c, nil
}

// withChoices adds to a doubt about an entry the flag that makes each choice. Other errors stay as they are.
func withChoices(err error, flag string, otherwise ...string) error {
	doubt, is := errors.AsType[*actions.Doubt](err)
	if !is {
		return err
	}
	var lines []string
	for _, c := range doubt.Choices {
		lines = append(lines, visible(flag+" "+c.ID+"  "+c.Label))
	}
	if doubt.Recorded != "" {
		lines = append(lines, visible("--recorded  "+doubt.Recorded))
	}
	return fmt.Errorf("%s. Choose with:\n  %s", visible(doubt.Text), strings.Join(append(lines, otherwise...), "\n  "))
}
