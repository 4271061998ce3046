// Package proxy relays MCP traffic between a client and a server, unchanged
// unless the user asks, and has a copy of it recorded.
package proxy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"sightglass/internal/launch"
	"sightglass/internal/proctree"
	"sightglass/internal/record"
	"sightglass/internal/trace"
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

// Stdio describes a server that speaks over its standard input and output.
type Stdio struct {
	Argv   []string
	Split  bool // Argv is one string that the client would have split
	Rescue launch.Rescue
	Dir    string // the server's folder; empty for this process's own
	// FromShell names variables to take from the user's login shell.
	FromShell []string
	// Divert sends what is not JSON-RPC from the server's stdout to stderr.
	Divert bool
	// Record says where the trace goes. Run fills in the launch.
	Record record.Options
}

// Run starts the server, relays between it and this process's standard streams
// until it ends, and returns how it ended. The error says why it could not
// start, and is already recorded.
func (s Stdio) Run() (proctree.Exit, error) {
	signals := make(chan os.Signal, 8)
	proctree.Notify(signals)
	warnings := newWarnings(os.Stderr)
	defer warnings.wait()

	s.Record.Warn, s.Record.Header.Time = warnings.add, time.Now()
	plan, err := s.plan()
	var srv *server
	if err == nil {
		srv, err = start(plan.Plan)
	}
	defer s.openWindow()()
	listeners := new(audience)
	s.Record.Observe = listeners.observe
	recorder := s.record(plan, srv)
	if err != nil {
		err = plan.conceal(err)
		recorder.Close(trace.Ending{Error: err.Error()})
		return proctree.Exit{}, err
	}

	self, _ := os.Executable()
	if err := srv.Watch(self); err != nil {
		warnings.add("the server could outlive a killed proxy: " + err.Error())
	}
	r := &relay{server: srv, recorder: recorder, toClient: newOutlet(os.Stdout), fromClient: gate{strict: true}}
	guard := &guard{relay: r, audience: listeners}
	if s.Divert {
		diverted := newDiversion(recorder, os.Stderr)
		defer diverted.wait()
		guard.divert = diverted.judge
		r.fromServer.set(diverted.judge)
	}
	r.rules = followRules(s.Record, guard.apply)
	exit := r.run(signals)
	ending := trace.Ending{Signal: exit.Signal, Asked: r.askedBefore}
	if exit.Signal == "" {
		ending.ExitCode = &exit.Code
	}
	recorder.Close(ending)
	return exit, nil
}

// A server is a running tree and our ends of its pipes.
type server struct {
	*proctree.Tree
	proctree.Pipes
}

func start(plan launch.Plan) (*server, error) {
	tree, pipes, err := proctree.StartPiped(proctree.Command{Program: plan.Program, Argv: plan.Argv, Env: plan.Env, Dir: plan.Dir})
	if err == nil {
		// Fd puts a pipe in blocking mode. A pump then wakes straight from its read,
		// and does not queue with the recorder for the runtime's poller and scheduler.
		pipes.Stdin.Fd()
		pipes.Stdout.Fd()
		return &server{tree, pipes}, nil
	}
	// The file is there, so what the system misses is the interpreter.
	if interpreter := launch.Interpreter(plan.Program); errors.Is(err, fs.ErrNotExist) && interpreter != "" {
		if strings.HasSuffix(interpreter, "\r") {
			return nil, fmt.Errorf("%s has Windows line endings, so its #! line names no program", plan.Program)
		}
		return nil, fmt.Errorf("%s needs %s, which does not exist", plan.Program, interpreter)
	}
	return nil, fmt.Errorf("%s: %s", plan.Program, trace.Cause(err))
}

// A relay joins one running server to the client.
type relay struct {
	*server
	recorder               *record.Recorder
	fromClient, fromServer gate
	toClient               *outlet
	rules                  *follower
	asked                  atomic.Pointer[string] // how the client first told the server to stop
	askedBefore            string                 // the same, as it stood when the server ended
}

func (r *relay) ask(how string) { r.asked.CompareAndSwap(nil, &how) }

func (r *relay) run(signals <-chan os.Signal) proctree.Exit {
	startPump(r.recorder, record.ClientToServer, os.Stdin, r.Stdin, &r.fromClient, pumpEnds{
		read: r.rules.catchUp,
		eof: func() {
			r.ask(trace.AskedEOF)
			r.Stdin.Close()
		},
	})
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
		select {
		case <-r.Done():
		case <-time.After(idleLimit):
			<-r.toClient.finish().done
			os.Stdout.Close()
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
