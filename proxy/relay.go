package proxy

import (
	"bytes"
	"io"
	"os"
	"sync/atomic"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
	"sightglass/internal/relay/record"
)

// lastOutput is how long a client that sent a signal to stop gets to read what
// is left. It may have stopped reading, and be waiting only for the exit.
const lastOutput = time.Second

// A process is a [proctree.Server], or what stands in for one.
type process interface {
	Done() <-chan struct{}
	Wait() proctree.Exit
	Answered()
	Signal(os.Signal)
	Interrupted() os.Signal
	Serving() bool
	Running() bool
	Terminate()
	KillUnwilling()
	Release()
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
	clientSpoke, answered  atomic.Bool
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
		read: func([]byte) {
			r.clientSpoke.Store(true)
			r.rules.catchUp()
		},
		eof: func() {
			r.ask(trace.AskedEOF)
			r.Stdin.Close()
		},
	})
	if r.guarding != nil {
		r.guarding()
	}
	out := startPump(r.recorder, record.ServerToClient, r.Stdout, r.toClient, &r.fromServer, pumpEnds{
		read: r.noteAnswer,
		eof:  r.passOnEOF,
		// The server gets the broken pipe that it would have got directly.
		broken: func() {
			r.ask(trace.AskedEOF)
			r.Stdout.Close()
		},
	})
	log := startPump(r.recorder, record.Stderr, r.Stderr, os.Stderr, new(gate), pumpEnds{})

	stopped := r.supervise(signals, out)
	r.Release()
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

// noteAnswer looks for the server's first message, as against a launcher's banner.
func (r *relay) noteAnswer(read []byte) {
	if !r.answered.Load() && (read[0] == '{' || bytes.Contains(read, []byte("\n{"))) {
		r.answered.Store(true)
		r.Answered()
	}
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
