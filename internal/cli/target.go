package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/playback/replay"
	"sightglass/internal/relay/auth"
	"sightglass/internal/sessions/workspace"
)

// targetFlags name the server that a command plays the client of.
type targetFlags struct {
	remote  auth.Options
	server  string
	timeout time.Duration
}

func (t *targetFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&t.remote.URL, "url", "", "the `URL` of a remote server, in place of a command")
	flags.StringVar(&t.server, "server", "", "the server's `command` as one string, in place of the words after --")
	flags.Var((*seconds)(&t.timeout), "timeout", "the `time` that each call may take, such as 5s (default: 30s)")
	t.remote.Bind(flags)
}

// split returns the command's own arguments, and the server's command after --.
func (*targetFlags) split(cmd *cobra.Command, args []string) (own, argv []string) {
	if at := cmd.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}

// given counts the ways in which a server is named.
func (t *targetFlags) given(argv []string) (n int) {
	for _, is := range []bool{len(argv) > 0, t.server != "", t.remote.URL != ""} {
		if is {
			n++
		}
	}
	return n
}

func (t *targetFlags) target(w *workspace.Workspace, argv []string) (_ replay.Target, err error) {
	switch {
	case t.given(argv) > 1:
		return replay.Target{}, errors.New("give only one of a command after --, --server and --url")
	case t.remote.URL != "":
		return replay.URL(w, t.remote), nil
	case t.server != "":
		argv, err = w.System.Words(t.server)
	}
	if err != nil {
		return replay.Target{}, fmt.Errorf("cannot read the command in --server: %w", err)
	} else if len(argv) == 0 {
		return replay.Target{}, errors.New("give the server's command after --, as in `-- python my_server.py`, or its address with --url")
	}
	return replay.Command(w, argv), nil
}
