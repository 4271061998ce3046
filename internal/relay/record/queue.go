package record

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"sightglass/internal/base/wait"
)

const (
	// softLimit is the backlog at which traffic waits for the writer, so that a
	// flood loses nothing and is still on disk within 100 ms.
	softLimit = 2 << 20
	// hardLimit is the backlog at which, the disk being stalled, copies are dropped.
	hardLimit = 16 << 20
	// maxEvents is hardLimit for events, which hold their headers outside a batch's bytes.
	maxEvents = 1 << 16
	// patience is how long one disk operation may hold traffic up.
	patience = 250 * time.Millisecond
)

// A chunk is the copy of one read.
type chunk struct {
	stream   Stream
	end      int // in batch.data
	at       time.Time
	eof      bool
	screened screened
}

// A batch is all that was read since the writer last looked, in order.
type batch struct {
	data   []byte
	chunks []chunk
	events []event // one for each chunk of the stream whole
	// secrets are learnt before the batch is written, and never dropped.
	secrets []string
	// Once a batch is full, all that follows is dropped.
	dropped   [streams]dropped
	droppedAt time.Time
	written   chan struct{} // non-nil if Sync waits for the batch
}

// holds reports whether b has reached limit, in bytes or in the cost of its chunks.
func (b *batch) holds(limit int) bool { return len(b.data) >= limit || len(b.chunks) >= limit/64 }

func (b *batch) add(p []byte) { b.data = append(grown(b.data, len(p)), p...) }

// grown makes room for n more bytes in a buffer that lasts the session. One that
// outgrows a read goes straight to its working size: the system backs only the
// pages that are used, whereas each small step would leave a used copy behind.
func grown(buf []byte, n int) []byte {
	const read = 64 << 10
	const working = softLimit + 4*read
	if need := len(buf) + n; need > cap(buf) && need > read && need <= working {
		return append(make([]byte, 0, working), buf...)
	}
	return buf
}

type dropped struct {
	any     bool
	lines   int64 // line endings among the dropped bytes
	midLine bool  // the last dropped byte was not one
}

// A queue carries copies from the relay to the one goroutine that writes them.
type queue struct {
	mu      sync.Mutex
	batch   *batch
	room    chan struct{} // non-nil while someone waits; closed when the batch is taken
	slow    atomic.Bool   // the disk has stalled, and has done nothing promptly since
	closed  bool
	pace    pace
	wake    chan struct{}
	diskUse atomic.Pointer[time.Time] // when the disk operation under way began
}

func newQueue() *queue {
	q := &queue{batch: new(batch), wake: make(chan struct{}, 1)}
	q.pace.changed.L = &q.mu
	return q
}

// put reports false if it had to drop p. It returns when p is written, if that is soon.
func (q *queue) put(c chunk, p []byte) bool {
	stream := c.stream
	q.mu.Lock()
	for q.batch.holds(softLimit) && !q.slow.Load() && !q.closed {
		q.waitForRoom()
	}
	b, first := q.batch, len(q.batch.chunks) == 0
	kept := !b.holds(hardLimit)
	switch {
	case q.closed:
	case kept:
		b.add(p)
		c.end, c.at = len(b.data), time.Now()
		b.chunks = append(b.chunks, c)
	case len(p) > 0:
		if b.droppedAt.IsZero() {
			b.droppedAt = time.Now()
		}
		d := &b.dropped[stream]
		d.any, d.midLine = true, p[len(p)-1] != '\n'
		d.lines += int64(bytes.Count(p, []byte("\n")))
	}
	if first {
		q.signal()
	}
	if kept && !q.closed {
		q.await(stream, p)
	}
	q.mu.Unlock()
	return kept
}

// putEvent is put for what needs no framing.
func (q *queue) putEvent(e event, p []byte) bool {
	q.mu.Lock()
	for q.batch.holds(softLimit) && !q.slow.Load() && !q.closed {
		q.waitForRoom()
	}
	b, first := q.batch, len(q.batch.chunks) == 0
	kept := !b.holds(hardLimit) && len(b.events) < maxEvents
	switch {
	case q.closed:
	case kept:
		b.add(p)
		b.events = append(b.events, e)
		b.chunks = append(b.chunks, chunk{stream: whole, end: len(b.data), at: time.Now()})
	default:
		if b.droppedAt.IsZero() {
			b.droppedAt = time.Now()
		}
		b.dropped[whole].any = true
		b.dropped[whole].lines++
	}
	q.mu.Unlock()
	if first {
		q.signal()
	}
	return kept
}

func (q *queue) signal() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// waitForRoom is called, and returns, with the lock held.
func (q *queue) waitForRoom() {
	if q.room == nil {
		q.room = make(chan struct{})
	}
	room := q.room
	q.mu.Unlock()
	wait.For(room, patience/5)
	q.mu.Lock()
	if q.stalledFor(patience) {
		q.slow.Store(true)
	}
}

func (q *queue) stalledFor(d time.Duration) bool {
	since := q.diskUse.Load()
	return since != nil && time.Since(*since) > d
}

// onDisk runs an operation that a stalled disk could hold up for ever.
func (q *queue) onDisk(operation func()) {
	now := time.Now()
	q.diskUse.Store(&now)
	operation()
	q.diskUse.Store(nil)
	if time.Since(now) < patience {
		q.slow.Store(false)
	}
}

// take waits for a batch, and gives the queue spare to fill next.
func (q *queue) take(spare *batch) (b *batch, last bool) {
	if cap(spare.data) > 2*softLimit {
		spare.data, spare.chunks = nil, nil
	}
	clear(spare.events)
	*spare = batch{data: spare.data[:0], chunks: spare.chunks[:0], events: spare.events[:0]}
	<-q.wake
	q.mu.Lock()
	defer q.mu.Unlock()
	b, q.batch = q.batch, spare
	q.pace.taken++
	if q.room != nil {
		close(q.room)
		q.room = nil
	}
	return b, q.closed
}

func (q *queue) close() {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	q.signal()
}
