package proxy

import (
	"bytes"
	"io"
	"os"
	"sync"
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

// A relay joins one run of a server to the client, and has one trace.
type relay struct {
	server
	client                 *connection
	divert                 bool
	options                record.Options
	recorder               *record.Recorder
	fromClient, fromServer gate // for the user's rules
	rules                  *follower
	waitDiverted           func()
	input                  *feed // nil until the client's input is opened to it
	output, log            *pump
	asked                  atomic.Pointer[string] // how the client first told the server to stop
	askedBefore            string                 // the same, as it stood when the server ended
	clientSpoke, answered  atomic.Bool

	// The rest serve restarts. The two gates lie on the client's side of the
	// recorder, and have no judge until a restart is asked for or may come unasked.
	incoming, outgoing gate
	valve              valve
	upkeep             Upkeep
	began              time.Time
	restarted          bool
	order              *order      // that started it; nil for the first
	opening            atomic.Bool // the client's handshake is being repeated
	turns              chan turn
	over               chan struct{} // closed when the proxy has no more to ask of the server
	sending            sync.Mutex    // guards outgoing and retired
	retired            bool
}

// prepare puts the user's rules on the gates.
func (r *relay) prepare() {
	guard := &guard{relay: r}
	r.waitDiverted = func() {}
	if r.divert {
		diverted := newDiversion(r.recorder, os.Stderr)
		r.waitDiverted, guard.divert = diverted.wait, diverted.judge
		r.fromServer.set(diverted.judge)
	}
	if r.restarted || r.upkeep.on() {
		r.incoming.set(r.judgeInput)
		r.outgoing.set(r.judgeOutput)
	}
	r.valve.from, r.valve.done = r.Stdout, make(chan struct{})
	r.rules = followRules(r.options, r.recorder, guard.apply)
}

func (r *relay) judgeInput(line []byte) []byte {
	if r.client.ledger.Declares {
		r.client.declaration.fromClient(line)
	}
	return r.client.ids.fromClient(line)
}

func (r *relay) judgeOutput(line []byte) []byte {
	if line = r.client.ids.fromServer(line); r.client.ledger.Declares {
		return r.client.declaration.fromServer(line)
	}
	return line
}

// feed passes on one read of the client's. The last one closes the server's input.
func (r *relay) feed(p []byte, last bool) {
	if len(p) > 0 {
		r.clientSpoke.Store(true)
	}
	r.deliver(r.incoming.pass(p, last), last)
	if last {
		r.recorder.EOF(record.ClientToServer)
		r.ask(trace.AskedEOF)
		r.Stdin.Close()
	}
}

func (r *relay) deliver(p []byte, last bool) {
	if len(p) > 0 {
		r.rules.catchUp()
	}
	_ = r.fromClient.forward(p, last, func(out []byte) error {
		r.recorder.Tap(record.ClientToServer, out)
		_, _ = r.Stdin.Write(out) // what a server no longer reads is still recorded
		return nil
	})
}

// holdsInput reports whether the start of the client's current line is kept from the server.
func (r *relay) holdsInput() bool { return r.incoming.current != nil || r.fromClient.current != nil }

// Write passes on the server's output.
func (r *relay) Write(p []byte) (int, error) { return len(p), r.send(p, false) }

func (r *relay) send(p []byte, last bool) (err error) {
	r.sending.Lock()
	defer r.sending.Unlock()
	if !r.retired {
		_, err = r.client.toClient.Write(r.outgoing.pass(p, last))
	}
	return err
}

func (r *relay) ending(exit proctree.Exit) trace.Ending {
	ending := trace.Ending{Signal: exit.Signal, Asked: r.askedBefore}
	if exit.Signal == "" {
		ending.ExitCode = &exit.Code
	}
	return ending
}

func (r *relay) ask(how string) { r.asked.CompareAndSwap(nil, &how) }

// start begins to relay what the server writes.
func (r *relay) start() {
	r.output = startPump(r.recorder, record.ServerToClient, &r.valve, r, &r.fromServer, pumpEnds{
		read: r.noteAnswer,
		eof:  r.passOnEOF,
		// The server gets the broken pipe that it would have got directly.
		broken: func() {
			r.ask(trace.AskedEOF)
			r.Stdout.Close()
		},
	})
	r.log = startPump(r.recorder, record.Stderr, r.Stderr, os.Stderr, new(gate), pumpEnds{})
}

// finish passes on the last output of a server that has ended for good, and ends the trace.
func (r *relay) finish(signals <-chan os.Signal, stopped bool) proctree.Exit {
	r.Release()
	var deadline <-chan time.Time
	if stopped {
		deadline = time.After(lastOutput)
	}
	if !drain(signals, deadline, r.output, r.log) {
		if stopped {
			deadline = time.After(idleLimit)
		}
		drain(signals, deadline, r.client.toClient.finish())
	}
	exit := r.Wait()
	r.recorder.Close(r.ending(exit))
	r.rules.stop()
	r.waitDiverted()
	return exit
}

func (r *relay) close() {
	for _, pipe := range []io.Closer{r.Stdin, r.Stdout, r.Stderr} {
		pipe.Close()
	}
}

// recoverable reports whether the client stays connected if the server ends now. One that has never
// answered ends the proxy as ever: the client reports that, or starts it again without the probe that it died of.
func (r *relay) recoverable() bool {
	return r.asked.Load() == nil && (r.opening.Load() || r.upkeep.on() && (r.restarted || r.answered.Load()))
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
	if r.valve.isClosing() {
		return
	}
	if !r.recoverable() {
		_ = r.send(nil, true) // nothing follows that could meet the fault
	}
	go func() {
		switch {
		case wait.For(r.Done(), idleLimit), r.valve.isClosing():
		case r.recoverable():
			r.turns <- turn{trouble: "it closed its output"}
		default:
			<-r.client.toClient.finish().done
			r.client.out.Close()
		}
	}()
}
