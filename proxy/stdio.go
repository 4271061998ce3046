// Package proxy relays MCP traffic between a client and a server, unchanged
// unless the user asks, and has a copy of it recorded.
package proxy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
	"sightglass/internal/relay/record"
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
	Upkeep Upkeep
	// Entry, unless it is nil, is read again for each requested restart.
	Entry Entry
	// System, unless it is zero, replaces this process's environment and folder.
	System launch.System

	apart bool // it is one of many, so the signals to this process's group are not for it
}

// Run starts the server, relays between it and this process's standard streams
// until it ends, and returns how it ended. The error says why it could not
// start, and is already recorded.
func (s Stdio) Run() (proctree.Exit, error) {
	signals := make(chan os.Signal, 8)
	notified := make(chan struct{})
	go func() { // it starts two threads, which can be done beside the launch
		defer close(notified)
		proctree.Notify(signals)
	}()
	warnings := newWarnings(os.Stderr)
	defer warnings.wait()

	s.Record.Warn = warnings.add
	c := newConnection(s, warnings.add)
	c.entry, c.restarts = s.Entry, s.Record.Header.Origin != trace.FromMock
	r, err := s.launch(c)
	<-notified
	defer s.openWindow()()
	if err != nil {
		return proctree.Exit{}, err
	}
	return c.serve(r, os.Stdin, os.Stdout, signals), nil
}

func (s Stdio) upkeep() Upkeep { return s.Upkeep }

func (s Stdio) setting() launch.System {
	p := plan{Plan: launch.Plan{System: orHere(s.System)}}
	if s.Dir != "" {
		_ = p.enter(s.Dir) // starting anything there fails, and says why
	}
	return p.WithPath(launch.Union(p.Path(), s.Rescue.Path))
}

func orHere(s launch.System) launch.System {
	if s.OS == "" {
		return launch.Here()
	}
	return s
}

func (s Stdio) launch(c *connection) (*relay, error) {
	s.Record.Header.Time, s.Record.Warn = time.Now(), c.warn
	plan, err := s.plan()
	var started *proctree.Server
	var pipes proctree.Pipes
	if err == nil {
		started, pipes, err = start(plan.Plan, s.apart)
	}
	if err == nil {
		self, _ := os.Executable()
		if err := started.Watch(self); err != nil {
			s.Record.Warn("the server could outlive a killed proxy: " + err.Error())
		}
	}
	r := c.newRelay(s.describe(plan, started))
	if err != nil {
		err = plan.conceal(err)
		r.recorder.Close(trace.Ending{Error: err.Error()})
		return nil, err
	}
	r.server, r.divert = server{started, pipes.Stdin, pipes.Stdout, pipes.Stderr}, s.Divert
	return r, nil
}

func start(plan launch.Plan, apart bool) (*proctree.Server, proctree.Pipes, error) {
	started, pipes, err := proctree.StartServer(proctree.Command{Program: plan.Program, Argv: plan.Argv, Env: plan.Env, Dir: plan.Dir, NoTerminal: apart})
	if err == nil {
		// Fd puts a pipe in blocking mode. A pump then wakes straight from its read,
		// and does not queue with the recorder for the runtime's poller and scheduler.
		pipes.Stdin.Fd()
		pipes.Stdout.Fd()
		return started, pipes, nil
	}
	// The file is there, so what the system misses is the interpreter.
	if interpreter := launch.Interpreter(plan.Program); errors.Is(err, fs.ErrNotExist) && interpreter != "" {
		if strings.HasSuffix(interpreter, "\r") {
			return nil, pipes, fmt.Errorf("%s has Windows line endings, so its #! line names no program", plan.Program)
		}
		return nil, pipes, fmt.Errorf("%s needs %s, which does not exist", plan.Program, interpreter)
	}
	return nil, pipes, fmt.Errorf("%s: %s", plan.Program, trace.Cause(err))
}
