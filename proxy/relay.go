package proxy

import (
	"io"
	"os"
	"sync/atomic"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
	"sightglass/internal/relay/record"
)

const (
	// passOnAfter is how long a launcher gets to pass SIGTERM on before the rest
	// of the tree is sent it too. A shell that is waiting for its child never does.
	passOnAfter = time.Second
	// killAfter is how long a server gets to obey SIGTERM. No MCP SDK waits longer.
	killAfter = 5 * time.Second
	// lastOutput is how long a client that sent a signal to stop gets to read what
	// is left. It may have stopped reading, and be waiting only for the exit.
	lastOutput = time.Second
)

// A process is a [proctree.Tree], or what stands in for one.
type process interface {
	Done() <-chan struct{}
	Wait() proctree.Exit
	Signal(os.Signal)
	Terminate()
	Kill()
	End()
}

// A server is a running process and our ends of its streams.
type server struct {
	process
	Stdin          io.WriteCloser
	Stdout, Stderr io.ReadCloser
}

// A relay joins one running server to one client.
type relay struct {
	server
	divert                 bool
	options                record.Options
	recorder               *record.Recorder
	audience               audience
	fromClient, fromServer gate
	out                    io.Closer
	toClient               *outlet
	rules                  *follower
	asked                  atomic.Pointer[string] // how the client first told the server to stop
	askedBefore            string                 // the same, as it stood when the server ended
	// guarding, unless it is nil, ties the server's life to the proxy's. The first request need not wait for that, but its answer does.
	guarding func()
}

// newRelay starts a trace. The caller sets the server.
func newRelay(o record.Options) *relay {
	r := &relay{options: o}
	o.Observe = r.audience.observe
	r.recorder = record.Start(o)
	return r
}

// serve relays under the user's rules until the server ends, and then ends the trace.
func (r *relay) serve(in io.Reader, out io.WriteCloser, signals <-chan os.Signal) proctree.Exit {
	r.out, r.toClient = out, newOutlet(out)
	guard := &guard{relay: r, audience: &r.audience}
	if r.divert {
		diverted := newDiversion(r.recorder, os.Stderr)
		defer diverted.wait()
		guard.divert = diverted.judge
		r.fromServer.set(diverted.judge)
	}
	r.rules = followRules(r.options, r.recorder, guard.apply)
	defer r.rules.stop()
	exit := r.run(in, signals)
	r.recorder.Close(r.ending(exit))
	return exit
}

func (r *relay) ending(exit proctree.Exit) trace.Ending {
	ending := trace.Ending{Signal: exit.Signal, Asked: r.askedBefore}
	if exit.Signal == "" {
		ending.ExitCode = &exit.Code
	}
	return ending
}

func (r *relay) ask(how string) { r.asked.CompareAndSwap(nil, &how) }

func (r *relay) run(in io.Reader, signals <-chan os.Signal) proctree.Exit {
	startPump(r.recorder, record.ClientToServer, in, r.Stdin, &r.fromClient, pumpEnds{
		read: r.rules.catchUp,
		eof: func() {
			r.ask(trace.AskedEOF)
			r.Stdin.Close()
		},
	})
	if r.guarding != nil {
		r.guarding()
	}
	out := startPump(r.recorder, record.ServerToClient, r.Stdout, r.toClient, &r.fromServer, pumpEnds{
		eof: r.passOnEOF,
		// The server gets the broken pipe that it would have got directly.
		broken: func() {
			r.ask(trace.AskedEOF)
			r.Stdout.Close()
		},
	})
	log := startPump(r.recorder, record.Stderr, r.Stderr, os.Stderr, new(gate), pumpEnds{})

	stopped := r.superviseUntilExit(signals)
	if how := r.asked.Load(); how != nil {
		r.askedBefore = *how
	}
	// What the server left behind gets a moment to finish its output, as a
	// filter in a pipeline must, and is then ended however slow the client is.
	stopped = drain(signals, time.After(idleLimit), out, log) || stopped
	r.End()
	var deadline <-chan time.Time
	if stopped {
		deadline = time.After(lastOutput)
	}
	if !drain(signals, deadline, out, log) {
		if stopped {
			deadline = time.After(idleLimit)
		}
		drain(signals, deadline, r.toClient.finish())
	}
	return r.Wait()
}

// passOnEOF closes stdout for a server that closed its own and lives on. When
// the server is ending, stdout stays open until the proxy exits, so that a
// client which sees it close finds the trace complete.
func (r *relay) passOnEOF() {
	go func() {
		if !wait.For(r.Done(), idleLimit) {
			<-r.toClient.finish().done
			r.out.Close()
		}
	}()
}

// superviseUntilExit passes signals on, and reports whether one of them asked the server to stop.
func (r *relay) superviseUntilExit(signals <-chan os.Signal) (stopped bool) {
	var passOn, kill <-chan time.Time
	for {
		select {
		case <-r.Done():
			return stopped
		case sig := <-signals:
			name := proctree.SignalName(sig)
			if proctree.Stops(sig) {
				r.ask(name)
				stopped = true
			}
			r.Signal(sig)
			if name == "SIGTERM" && kill == nil {
				passOn, kill = time.After(passOnAfter), time.After(killAfter)
			}
		case <-passOn:
			r.Terminate()
		case <-kill:
			r.Kill()
		}
	}
}
