package record

import (
	"bytes"
	"runtime"
	"sync/atomic"
	"unicode/utf8"

	"sightglass/internal/redact"
)

// In a flood the writer is the limit, and half of its work is to look for secrets. So a relay that has
// read many lines looks through them itself, on another core, and the writer skips those that need no change.

const floodProcessors = 4

// screens holds a Screen for each of the two directions, while no relay is using it.
type screens [2]atomic.Pointer[redact.Screen]

// A screened run is the lines of a chunk, from one offset up to another, that a Screen has passed.
type screened struct {
	by       *redact.Screen
	from, to int
}

// isFlood reports whether a read of the protocol has enough after its first line to be worth screening.
func isFlood(stream Stream, p []byte) bool {
	_, rest, _ := bytes.Cut(p, []byte("\n"))
	return len(rest) >= burst && (stream == ClientToServer || stream == ServerToClient)
}

// screen leaves out the first line, which may have begun in an earlier read, and stops at one that does not pass.
func (r *Recorder) screen(stream Stream, p []byte) (run screened) {
	if !isFlood(stream, p) {
		return run
	}
	s := r.screens[stream].Swap(nil)
	if s == nil {
		return run
	}
	from := bytes.IndexByte(p, '\n') + 1
	run = screened{s, from, from}
	r.Contain("recording", func() {
		for line := range bytes.Lines(p[from:]) {
			if line[len(line)-1] != '\n' || !utf8.Valid(line) || !s.Passes(line) {
				break
			}
			run.to += len(line)
		}
		r.screens[stream].CompareAndSwap(nil, s)
	})
	return run
}

// renewScreen gives a stream that is flooding a Screen that knows all that the redactor does.
func (r *Recorder) renewScreen(s *scribe, c chunk, data []byte) {
	if isFlood(c.stream, data) && !s.redactor.Trusts(c.screened.by) {
		r.screens[c.stream].Store(s.redactor.Screen())
		// A relay that is blocked on a full pipe keeps one of Go's processors for a while. With two, none would be left for the writer.
		if runtime.GOMAXPROCS(0) < floodProcessors {
			runtime.GOMAXPROCS(floodProcessors)
		}
	}
}
