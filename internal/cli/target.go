package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/auth"
	"sightglass/internal/phrase"
	"sightglass/internal/replay"
	"sightglass/internal/session"
	"sightglass/internal/workspace"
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

// seconds is a time above zero, in which a bare number counts seconds.
type seconds time.Duration

func (s *seconds) Type() string { return "duration" }

func (s *seconds) String() string {
	if *s == 0 {
		return ""
	}
	return time.Duration(*s).String()
}

func (s *seconds) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if *s = seconds(d); err != nil || d <= 0 {
		return errors.New("give a time above zero, such as 5s or 800ms")
	}
	return nil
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

// interruptible ends when the user says to stop, so that a command can end its server first.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// listPlay shows the target and the calls.
func (in *invocation) listPlay(s *replay.Script, t replay.Target) {
	const most = 40
	_ = in.out.flush() // Main reports a failure
	source := ""
	if t.Source != "" {
		source = "  (from " + t.Source + ")"
	}
	in.log.line(plain("Server: "), paint(bold, t.Shown), paint(dim, source))
	var order []string
	counts, shown := map[string]int{}, 0
	for _, step := range s.Steps {
		if !step.IsCall() && step.ReadOnly {
			continue
		}
		mark := paint(yellow, "  may change things")
		if step.ReadOnly {
			mark = paint(dim, "  read-only")
		}
		if shown++; shown <= most {
			in.log.line(plain("  "+step.Title()), paint(dim, "  "+session.PreviewArguments(step.Arguments())), mark)
		} else if title := step.Title() + mark.text; step.Method == "tools/call" || !step.ReadOnly {
			if counts[title]++; counts[title] == 1 {
				order = append(order, title)
			}
		}
	}
	if shown > most {
		in.log.line(plain("  … and " + phrase.Count(shown-most, "more call")))
	}
	for _, title := range order {
		in.log.line(plain(fmt.Sprintf("    %d × %s", counts[title], title)))
	}
}

// agreeToPlay lists the target and the calls, and asks if a call may change something or the command came from a file.
func (in *invocation) agreeToPlay(s *replay.Script, t replay.Target, yes bool) bool {
	in.listPlay(s, t)
	calls := phrase.Count(s.Changes(), "call") + " that may change things"
	switch {
	case t.FromFile && s.Changes() > 0:
		return in.confirm(yes, "This server comes from "+t.Source+". Start it, and make "+calls+"?")
	case t.FromFile:
		return in.confirm(yes, "This server comes from "+t.Source+". Start it?")
	case s.Changes() > 0:
		return in.confirm(yes, "Make "+calls+"?")
	}
	return true
}

// serverFailure shows a crash or a hang.
func (c *console) serverFailure(sentence string, stderr []string) {
	c.line(paint(red, sentence))
	if len(stderr) > 0 {
		c.line(paint(dim, "Its last lines on stderr:"))
	}
	for _, line := range stderr {
		c.line(plain("  " + line))
	}
}
