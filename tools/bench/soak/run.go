//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"
)

// earlier is more sessions than the window keeps open. The page starts by opening each, which fills that cache.
const earlier = 40

// A rig is the processes of one run, and the clients that keep them busy.
type rig struct {
	home
	self              string
	processes         []*process
	sessions          []*mcp.ClientSession
	window, listening string // addresses
}

func run(ctx context.Context, binary, page string, duration time.Duration) (*samples, error) {
	dir, err := os.MkdirTemp("", "sightglass-soak-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	server := newServer(io.Discard)
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer remote.Listener.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	r, taken := &rig{home: home{binary, dir}}, &samples{}
	if err := r.start(ctx, remote.URL); err != nil {
		return nil, err
	}
	if err := r.work(ctx, page, duration, taken); err != nil {
		return nil, err
	}
	for _, p := range r.processes {
		count, err := p.goroutines()
		if err != nil {
			return nil, err
		}
		taken.add(measure{p.name, goroutines}, float64(count))
	}
	return taken, nil
}

func (r *rig) start(ctx context.Context, remote string) (err error) {
	if r.self, err = os.Executable(); err != nil {
		return err
	}
	for _, each := range []struct {
		name    string
		args    []string
		address *string
	}{
		{"stdio proxy", []string{"run", "--name", "local", "--", r.self, "-server"}, nil},
		{"bridge", []string{"run", "--name", "bridged", "--url", remote}, nil},
		{"HTTP proxy", []string{"run", "--name", "remote", "--listen", "0", "--url", remote}, &r.listening},
		{"back end", []string{"ui", "--no-open"}, &r.window},
	} {
		p, err := r.process(ctx, each.name, each.args...)
		if err == nil && each.address != nil {
			*each.address, err = p.listen()
		} else if err == nil {
			err = r.join(ctx, &mcp.CommandTransport{Command: p.Cmd})
		}
		if err != nil {
			return fmt.Errorf("the %s: %w", each.name, err)
		}
		r.processes = append(r.processes, p)
	}
	for range earlier {
		if err := r.visitLocal(ctx); err != nil {
			return err
		}
	}
	return r.join(ctx, &mcp.StreamableClientTransport{Endpoint: r.listening})
}

func (r *rig) visitLocal(ctx context.Context) error {
	return visit(ctx, &mcp.CommandTransport{Command: r.command(ctx, r.binary, "run", "--name", "short", "--", r.self, "-server")})
}

func (r *rig) join(ctx context.Context, transport mcp.Transport) error {
	session, err := connect(ctx, transport)
	r.sessions = append(r.sessions, session)
	return err
}

func (r *rig) work(ctx context.Context, page string, duration time.Duration, taken *samples) error {
	group, ctx := errgroup.WithContext(ctx)
	end := time.Now().Add(duration)
	every := func(pause time.Duration, counted string, work func(n int) error) {
		group.Go(func() error {
			n, err := repeat(ctx, end, pause, work)
			taken.count(counted, n)
			return err
		})
	}
	for _, session := range r.sessions {
		every(pace, "calls", func(n int) error { return call(ctx, session, n) })
	}
	every(6*time.Second, "short sessions", func(n int) error {
		if n%2 == 0 {
			return visit(ctx, &mcp.StreamableClientTransport{Endpoint: r.listening})
		}
		return r.visitLocal(ctx)
	})
	for _, p := range r.processes {
		every(duration/120, "samples", func(int) error { return p.sample(taken) })
	}
	group.Go(func() error { return r.browse(ctx, page, end, taken) })
	return group.Wait()
}

// browse runs the script that uses the window. It prints a sample after each round, and ends with its input.
func (r *rig) browse(ctx context.Context, page string, end time.Time, taken *samples) error {
	page, err := filepath.Abs(page)
	if err != nil {
		return err
	}
	cmd := r.command(context.WithoutCancel(ctx), "node", page, r.window)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	context.AfterFunc(ctx, func() { in.Close() })
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		var page struct{ Heap, Nodes, Listeners float64 }
		if json.Unmarshal(lines.Bytes(), &page) == nil {
			taken.add(measure{"page", heap}, page.Heap/(1<<20))
			taken.add(measure{"page", nodes}, page.Nodes)
			taken.add(measure{"page", listeners}, page.Listeners)
			taken.count("rounds of the window", 1)
		}
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("the page: %w", err)
	}
	return nil
}
