package proxy

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
	"sightglass/internal/relay/ledger"
	"sightglass/internal/relay/record"
	"sightglass/internal/relay/restart"
)

// A Backend is a server that the proxy can start again: a [Stdio] or a [Remote].
type Backend interface {
	// launch starts the server and its trace. The error says why it could not start, and is already recorded.
	launch(c *connection) (*relay, error)
	upkeep() Upkeep
	// setting is the environment and folder in which to build and watch.
	setting() launch.System
}

// Upkeep says when the proxy restarts a server unasked.
type Upkeep struct {
	KeepAlive bool     // after it has ended by itself
	Watch     []string // when these files, or those in these folders, change
	// Build is a shell's command that must succeed before a change or a request ends the server.
	Build string
}

func (u Upkeep) on() bool { return u.KeepAlive || len(u.Watch) > 0 }

// An Entry is where a server's command came from, which a requested restart reads again.
type Entry interface {
	// Remember is called once, when the server has been running for a moment.
	Remember()
	// Reread returns the server as its entry now describes it, and an outcome that says what has changed.
	// With a nil Backend the outcome is final, and nothing is ended.
	Reread(restart.Request) (Backend, restart.Outcome)
}

// A connection is one client, and the servers that stand behind it in turn.
type connection struct {
	backend  atomic.Pointer[Backend] // the next to start
	recorder atomic.Pointer[record.Recorder]
	entry    Entry // nil if the server has none
	// restarts is set if the proxy takes requests to restart.
	restarts bool
	warn     func(string)
	first    record.Options // of the first session

	in          *inlet
	out         io.Closer
	toClient    *outlet
	signals     <-chan os.Signal
	orders      chan *order
	ledger      ledger.Ledger
	ids         ids
	declaration declaration
	hidden      atomic.Pointer[[]string] // the tools that were last hidden
	supplied    supplied

	// The rest belong to the goroutine of serve.
	runs     int64
	cause    string       // of the restart under way
	greeting *ledger.Call // the client's initialize, if no server has answered it
	tools    ledger.Tools // of the last server that was known to have any
	stale    bool         // the client was refused a list of tools
	refused  refusals
	failures int       // of servers in a row that ended by themselves
	quit     os.Signal // that asked the proxy to stop in the middle of a restart
	exit     proctree.Exit
}

func newConnection(b Backend, warn func(string)) *connection {
	c := &connection{warn: warn, orders: make(chan *order)}
	c.backend.Store(&b)
	c.ledger.Own, c.ledger.Declares = `"sightglass-`+strconv.Itoa(os.Getpid())+"-", b.upkeep().on()
	c.ids.own = c.ledger.Own
	return c
}

func (c *connection) current() Backend { return *c.backend.Load() }

// newRelay starts a trace. The caller sets the server.
func (c *connection) newRelay(o record.Options) *relay {
	if c.runs++; c.runs == 1 {
		c.first = o
	} else {
		c.follow(&o)
	}
	u := c.current().upkeep()
	alter := func(how trace.Alteration, on bool) {
		if on {
			o.Header.Altered = append(slices.Clip(o.Header.Altered), how)
		}
	}
	alter(trace.KeepAlive, u.KeepAlive)
	alter(trace.Watch, len(u.Watch) > 0)
	alter(trace.DeclareListChanged, c.ledger.Declares)
	o.Observe, o.Header.Recorder.Restarts = c.ledger.Observe, c.restarts
	r := &relay{client: c, options: o, recorder: record.Start(o), upkeep: u, restarted: c.runs > 1, began: time.Now()}
	c.refused.moveTo(r.recorder)
	r.turns, r.over = make(chan turn, 2), make(chan struct{})
	c.recorder.Store(r.recorder)
	c.learn()
	return r
}

// follow makes a session the next of the same client's, in the same place.
func (c *connection) follow(o *record.Options) {
	first, h := c.first, &o.Header
	o.Home, o.LogDir, o.Out, o.Secrets = first.Home, first.LogDir, numbered(first.Out, c.runs), slices.Concat(o.Secrets, first.Secrets)
	if first.Header.ID != "" && first.Out != "" && first.Out != os.DevNull { // Sightglass chose the id, and named the file after it
		o.LogDir, o.Out = filepath.Dir(first.Out), ""
	}
	h.ID, h.Name, h.Client, h.Entry, h.Origin = "", first.Header.Name, first.Header.Client, first.Header.Entry, first.Header.Origin
	last := c.recorder.Load().Known()
	h.Restart, o.Seen = &trace.Restart{Of: last.ID, Cause: c.cause}, last.Seen
	h.Notes = slices.Concat(h.Notes, c.refused.notes())
}

// serve relays until a server ends for good, and returns how it did.
func (c *connection) serve(r *relay, in io.Reader, out io.WriteCloser, signals <-chan os.Signal) proctree.Exit {
	if c.first.Header.Origin == trace.FromTry {
		in = c.takeSupplied(in)
	}
	c.in, c.out, c.toClient, c.signals = newInlet(in), out, newOutlet(out), signals
	if c.restarts {
		defer c.openDesk()()
	}
	r.prepare()
	r.input = c.in.open(r)
	go c.in.read(0)
	r.start()
	for r != nil {
		r = c.attend(r)
	}
	return c.exit
}

// attend sees a server to its end, and returns the one that has taken its place, or nil.
func (c *connection) attend(r *relay) *relay {
	for {
		stopped, t := r.supervise(c.signals)
		switch {
		case t.opened != nil:
			c.release(r, t.opened)
		case t.order != nil && r.asked.Load() != nil:
			t.order.finish(restart.Kept, "The client is already closing the server.")
		case t.order != nil:
			return c.replace(r, t.order)
		case !stopped && r.recoverable() && r.recorder.Sync() && c.ledger.Whole():
			return c.recover(r, t.trouble)
		case t.trouble != "" && r.opening.Load(): // what is in flight is not known, so the client must find out
			r.Signal(os.Kill)
		case t.trouble == "":
			c.exit = r.finish(c.signals, stopped)
			r.order.finish(restart.Failed, "The client closed the server before it had answered.")
			return nil
		}
	}
}

// pause waits for done, and reports false after the limit. A signal to stop goes on to the server, and ends the proxy once that has ended.
func (c *connection) pause(r *relay, done <-chan struct{}, limit time.Duration) bool {
	for deadline := time.After(limit); ; {
		select {
		case <-done:
			return true
		case <-deadline:
			return false
		case sig := <-c.signals:
			if proctree.Stops(sig) {
				c.quit = sig
			}
			r.Signal(sig)
		}
	}
}

// leave ends the connection while it has no server.
func (c *connection) leave() *relay {
	var deadline <-chan time.Time
	if c.quit != nil {
		c.exit, deadline = signalled(c.quit), time.After(lastOutput)
	}
	drain(c.signals, deadline, c.toClient.finish())
	return nil
}

func signalled(sig os.Signal) proctree.Exit {
	number, _ := sig.(syscall.Signal)
	return proctree.Exit{Code: 128 + int(number), Signal: proctree.SignalName(sig)}
}
