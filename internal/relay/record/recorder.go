// Package record makes a trace from copies of a session's traffic. The relay
// only queues bytes; framing, redaction and the disk are one goroutine's work,
// and no failure there reaches the traffic.
package record

import (
	"sync"
	"sync/atomic"
	"time"

	"sightglass/internal/base/lazy"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
)

// A Stream is one of a stdio server's three, or what the proxy took from one or added to it.
type Stream int

// The streams.
const (
	ClientToServer Stream = iota
	ServerToClient
	Stderr
	Diverted    // from the server's stdout to stderr
	Blocked     // from the client, and kept from the server
	Refused     // the same, because no server was running
	Injected    // from the proxy to the client
	rulesSet    // a trace.Tools on each line
	toolsHidden // the same
	unbuilt     // a JSON string on each line
	orphaned    // carries no bytes, only the fact
	whole       // carries an event
	streams     = 12
)

func (s Stream) side() trace.Side {
	return [streams]trace.Side{ClientToServer: trace.Client, ServerToClient: trace.Server, Blocked: trace.Client, Refused: trace.Client, Injected: trace.Server}[s]
}

const (
	// flushAt bounds the writer's buffer in a flood.
	flushAt = 256 << 10
	// gather is how long light HTTP traffic collects after a write. An exchange is
	// five records, and waking the writer for each costs more than relaying it.
	gather = 10 * time.Millisecond
	// closePatience is how long a stalled disk may delay the proxy's exit.
	closePatience = time.Second
	stalled       = "the disk is not responding"
)

// A Recorder writes one session. Its methods are safe for concurrent use.
type Recorder struct {
	queue    *queue
	warn     func(string)
	warned   sync.Once
	ending   trace.Ending // set before the queue is closed
	done     chan struct{}
	identity trace.Recorder // for the writing goroutine only
	faults   chan string    // for the trace
	faulted  sync.Map       // the kinds of work that have panicked
	missed   atomic.Bool    // Options.Observe was not shown every line
	known    knowledge
	screens  screens

	hold                   atomic.Int64 // how much of one message a Body holds
	lastConn, lastExchange atomic.Int64
}

// Start begins a session. It returns at once, whatever state the disk is in.
func Start(o Options) *Recorder {
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	r := &Recorder{queue: newQueue(), warn: o.Warn, done: make(chan struct{}), faults: make(chan string, 8)}
	r.hold.Store(max(o.PayloadLimit, settings.DefaultPayloadLimit) + margin)
	r.queue.signal() // the header is written without waiting for traffic
	go func() {
		lazy.GrowStack()
		r.run(o)
	}()
	return r
}

// Tap fixes the place of p in the trace. Call it before forwarding p, so that
// a response cannot be recorded ahead of its request. It copies p, and returns once
// the lines that p ends are written, unless they are long or the disk is slow.
func (r *Recorder) Tap(stream Stream, p []byte) {
	if !r.queue.put(chunk{stream: stream, screened: r.screen(stream, p)}, p) {
		r.trouble(stalled)
	}
}

// EOF says that a stream has ended, and with it any line that had no ending.
func (r *Recorder) EOF(stream Stream) { r.queue.put(chunk{stream: stream, eof: true}, nil) }

// Close writes what is queued and then the ending. It waits for as long as the
// disk makes progress.
func (r *Recorder) Close(e trace.Ending) {
	r.ending = e
	r.queue.close()
	for {
		select {
		case <-r.done:
			return
		case <-time.After(closePatience / 10):
			if r.queue.stalledFor(closePatience) {
				r.trouble(stalled)
				return
			}
		}
	}
}

// trouble warns once a session, however often recording fails.
func (r *Recorder) trouble(cause string) {
	r.warned.Do(func() { r.warn("cannot record: " + cause + "; the server is not affected") })
}

func (r *Recorder) run(o Options) {
	defer close(r.done)
	defer func() {
		if fault := recover(); fault != nil {
			r.missed.Store(true)
			r.queue.close()
			r.trouble("internal error: " + describe(fault))
		}
	}()
	var s *scribe
	var tidy *tidier
	var h trace.Header
	r.queue.onDisk(func() { s, h, tidy = o.prepare() })
	r.identity, s.warn, s.known = h.Recorder, o.Warn, &r.known
	r.known.begin(h)
	if o.Observe != nil {
		s.observe = func(from trace.Side, line string) {
			if !r.Contain("observing", func() { o.Observe(from, line) }) {
				r.missed.Store(true)
			}
		}
	}
	look := func(size int64) { r.Contain("pruning", func() { tidy.look(size) }) }
	defer time.AfterFunc(firstLook, func() { look(0) }).Stop()
	r.hold.Store(int64(s.framers[whole].hold))
	for b, last := new(batch), false; !last; {
		b, last = r.queue.take(b)
		r.queue.onDisk(func() { r.replaceDeleted(s, b, func() *trace.Writer { return o.sequel(h, b.chunks[0].at, &r.known) }) })
		awaited := r.queue.finished(r.write(s, b))
		if s.out.Full() {
			r.trouble("the session has reached " + s.limitName())
		}
		if !last && tidy.due(s.out.Size()) {
			go look(s.out.Size())
		}
		if len(b.events) > 0 && !b.holds(flushAt/4) && !last && !awaited {
			time.Sleep(gather)
		}
	}
	now := time.Now()
	r.Contain("recording", func() { s.finish(now) })
	r.writeFaults(s)
	r.ending.Error, r.ending.Remote = s.redactor.String(r.ending.Error), o.Header.URL != ""
	r.known.end(r.ending, s.redactor.Seen())
	debuglog.Note("server ended", "session", h.ID, "how", &r.ending, "asked", r.ending.Asked, "records", s.out.Count())
	r.onDisk(func() error { return s.out.Close(now, r.ending) })
	r.queue.onDisk(func() { look(s.out.Size()) })
}

// write returns how long the last write to the disk took.
func (r *Recorder) write(s *scribe, b *batch) time.Duration {
	for _, secret := range b.secrets {
		s.redactor.Learn(secret)
	}
	start, events := 0, b.events
	for _, c := range b.chunks {
		if c.stream == whole {
			r.writeChunk(s, c, &events[0], b.data[start:c.end])
			events = events[1:]
		} else {
			r.writeChunk(s, c, nil, b.data[start:c.end])
		}
		start = c.end
		if c.eof && c.stream == ClientToServer {
			go r.Contain("watching the client", func() { r.awaitOrphaning(r.identity) })
		}
		if s.out.Buffered() >= flushAt {
			r.onDisk(s.out.Flush)
		}
	}
	for stream, d := range b.dropped {
		if d.any {
			r.missed.Store(true)
			s.out.Lose(s.framers[stream].drop(d), b.droppedAt, stalled)
		}
	}
	if b.written != nil {
		defer close(b.written)
		s.settle(ClientToServer, time.Now())
		s.settle(ServerToClient, time.Now())
	}
	r.writeFaults(s)
	began := time.Now()
	r.onDisk(s.out.Flush)
	return time.Since(began)
}

func (r *Recorder) onDisk(operation func() error) {
	r.queue.onDisk(func() {
		if err := operation(); err != nil {
			r.trouble(err.Error())
		}
	})
}
