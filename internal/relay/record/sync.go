package record

import (
	"slices"
	"strings"
	"sync"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// The limits on what Known keeps of stderr.
const (
	lastLines  = 20
	lineLength = 500
)

// Known is what the relay can learn of its own trace.
type Known struct {
	ID       string
	Recorder trace.Recorder
	Stderr   []string    // the last lines, redacted
	Error    string      // that of the ending, redacted
	Seen     redact.Seen // the secrets in the traffic, once it has ended
}

// knowledge is Known, shared between the writing goroutine and the relay.
type knowledge struct {
	mu sync.Mutex
	Known
	halfLine string
}

func (k *knowledge) begin(h trace.Header) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.ID, k.Recorder = h.ID, h.Recorder
}

func (k *knowledge) end(e trace.Ending, seen redact.Seen) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.Error, k.Seen = e.Error, seen
}

func (k *knowledge) addStderr(line string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.Stderr) == lastLines {
		k.Stderr = slices.Delete(k.Stderr, 0, 1)
	}
	k.Stderr = append(k.Stderr, strings.Clone(jsonrpc.Clip(line, lineLength)))
}

func (k *knowledge) setHalfLine(line string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.halfLine = line
}

// HalfLine returns, unredacted, the line in which the server's output ended before the last Sync. It is empty if that was too long to hold.
func (r *Recorder) HalfLine() string {
	r.known.mu.Lock()
	defer r.known.mu.Unlock()
	return r.known.halfLine
}

// Known covers all that was tapped before the last Sync or Close.
func (r *Recorder) Known() Known {
	r.known.mu.Lock()
	defer r.known.mu.Unlock()
	known := r.known.Known
	known.Stderr = slices.Clone(known.Stderr)
	return known
}

// Unbuilt records why a build failed, and its output. That is also among the stderr, where the client has it.
func (r *Recorder) Unbuilt(report string) {
	r.Tap(unbuilt, []byte(jsonrpc.Quote(report)+"\n"))
	r.Tap(Stderr, []byte("sightglass: "+report+"\n"))
}

// Sync waits until all that has been tapped is observed and written. It reports
// false if Options.Observe has missed a line, or cannot get it from a stalled disk.
func (r *Recorder) Sync() bool {
	for reached := r.queue.mark(); ; {
		select {
		case <-reached:
			return !r.missed.Load()
		case <-r.done:
			return !r.missed.Load()
		case <-time.After(closePatience / 10):
			if r.queue.stalledFor(closePatience) {
				return false
			}
		}
	}
}

// mark returns a channel that is closed once the batch being filled is written.
func (q *queue) mark() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.batch.written == nil {
		q.batch.written = make(chan struct{})
	}
	q.signal()
	return q.batch.written
}
