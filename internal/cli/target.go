package cli

import (
	"time"

	"sightglass/internal/actions"

	"github.com/spf13/cobra"
)

// targetFlags name the server that a command plays the client of.
type targetFlags struct {
	against actions.Against
	timeout time.Duration
}

// orGiven is how to name a server that is in no config.
const orGiven = "its command after --, or --url URL"

func (t *targetFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&t.against.Remote.URL, "url", "", "the `URL` of a remote server, in place of a command")
	flags.StringVar(&t.against.Command, "server", "", "the server's `command` as one string, in place of the words after --")
	flags.Var((*seconds)(&t.timeout), "timeout", "the `time` that each call may take, such as 5s (default: 30s)")
	t.against.Remote.Bind(flags)
}

// bindEntry adds the flags that choose a config's entry as the server.
func (t *targetFlags) bindEntry(in *invocation, cmd *cobra.Command) {
	in.bindSelection(cmd.Flags())
	cmd.Flags().StringVar(&t.against.Entry, "entry", "", "use the entry with this `name` or id in a client's config")
}

// split takes the server's command from after --, and returns the command's own arguments.
func (t *targetFlags) split(cmd *cobra.Command, args []string) (own []string) {
	if at := cmd.ArgsLenAtDash(); at >= 0 {
		args, t.against.Argv = args[:at], args[at:]
	}
	return args
}

// given returns the server whose command or address the flags give.
func (t *targetFlags) given(in *invocation) (actions.Caller, actions.Target, error) {
	caller, err := in.caller()
	if err != nil {
		return caller, actions.Target{}, err
	}
	target, err := caller.GivenTarget(t.against)
	return caller, target, err
}
