package demo

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"sightglass/internal/process/proctree"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/mcpclient"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/workspace"
)

// Name is the name of the demo's sessions.
const Name = "demo"

// pause is the time between calls, in which a model would be thinking.
const pause = 300 * time.Millisecond

// Run starts the demo's server behind the real proxy, which records to the
// workspace's sessions, and plays the client. It returns when the proxy has ended.
func Run(ctx context.Context, w *workspace.Workspace) error {
	began := time.Now().Truncate(time.Microsecond)
	proxy, pipes, err := proctree.StartPiped(proctree.Command{
		Program: w.Proxy, Env: w.System.Env,
		Argv: []string{w.Proxy, "run", "--name", Name, "--home", string(w.Home), "--log-dir", w.Sessions, "--", w.Proxy, ServerCommand},
	})
	if err != nil {
		return fmt.Errorf("cannot start the demo: %w", err)
	}
	defer pipes.Close()
	defer proxy.End()
	err = play(ctx, mcpclient.New(pipes.Stdin, pipes.Stdout, nil))
	pipes.Stdin.Close()
	_, _ = io.Copy(io.Discard, pipes.Stderr)
	proxy.Wait()
	// The proxy relays even when it cannot record, so only the session shows that it did.
	l := w.Library()
	defer l.Close()
	isOurs := func(s library.Summary) bool { return s.Name == Name && !s.Started.Before(began) }
	if err == nil && (l.Scan() != nil || !slices.ContainsFunc(l.List(), isOurs)) {
		return fmt.Errorf("cannot record the demo in %s: check that the folder can be written to, and that its disk has room", w.Sessions)
	}
	return err
}

func play(ctx context.Context, c *mcpclient.Client) error {
	if _, err := c.Handshake(ctx, mcpclient.Named("sightglass-demo")); err != nil {
		return fmt.Errorf("the demo's server did not start: %w", err)
	}
	if _, err := c.Call(ctx, mcp.ListTools, nil); err != nil {
		return err
	}
	// Failures are the point, and the trace has them.
	call := func(name string, arguments object) {
		time.Sleep(pause)
		_, _ = c.Call(ctx, mcp.CallTool, object{"name": name, "arguments": arguments, "_meta": object{"progressToken": name}})
	}
	call("search_notes", object{"query": "invoice"})
	call("read_note", object{"id": 1})
	var slow sync.WaitGroup
	slow.Go(func() { call("export_all", object{}) })
	time.Sleep(pause)
	for range 2 {
		call("sync_notes", object{"api_key": "demo-key-that-is-never-stored"})
	}
	slow.Wait()
	call("delete_note", object{"id": 3})
	call("read_note", object{"id": 2})
	return ctx.Err()
}
