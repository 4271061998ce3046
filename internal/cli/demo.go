package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/actions/demo"
	"sightglass/internal/base/wait"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/timeline"
)

func demoCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "demo",
		Short:   "Watch a built-in server and client through the real proxy",
		Long:    "Record a few seconds of good, slow and failing calls, and print them as they happen. It needs nothing\ninstalled, and an open window shows the same session live.",
		Example: "  sightglass demo",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return in.demo(cmd.Context()) },
	})
}

func (in *invocation) demo(ctx context.Context) error {
	w, err := in.workspace()
	if err != nil {
		return err
	}
	began := time.Now().Truncate(time.Microsecond)
	running, over := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() {
		defer over()
		ended <- demo.Run(ctx, w)
	}()
	l := w.Library()
	defer l.Close()
	found, err := awaitSession(running, l, func(s library.Summary) bool { return s.Name == demo.Name && !s.Started.Before(began) })
	if found == nil {
		return cmp.Or(<-ended, err)
	}
	in.note("A built-in client is calling a built-in notes server through the proxy.")
	t, err := timeline.Open(found.Path)
	if err != nil {
		return cmp.Or(<-ended, err)
	}
	defer t.Close()
	list := jsonList{to: in.out}
	if in.json {
		defer list.close()
	}
	f := (&listing{invocation: in, mode: timeline.Calls, slow: in.viewerSettings().Slow, emit: list.add, settledOnly: true}).follower(t)
	for stopping := false; err == nil && !f.Finished() && !stopping; {
		stopping = !wait.Sleep(running, followTick)
		err = cmp.Or(f.advance(), in.out.flush())
	}
	if err := cmp.Or(err, <-ended); err != nil {
		return err
	}
	in.note("Recorded as session %s. See it with `sightglass ui`; record your own servers with `sightglass wrap --all`.", found.ID)
	return nil
}

func demoServerCommand(*invocation) *cobra.Command {
	return &cobra.Command{
		Use: demo.ServerCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return demo.Serve(os.Stdin, os.Stdout, os.Stderr) },
	}
}
