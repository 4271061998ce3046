package record

import (
	"bytes"
	"fmt"
	"runtime"
	"time"

	"sightglass/internal/formats/trace"
)

const deleted = "the file that held them was deleted"

// Contain runs work that must not end the relay, and reports whether it finished.
// If it panics, the user is warned and the trace says so. What names the work, as in "pruning".
func (r *Recorder) Contain(what string, work func()) (finished bool) {
	defer func() {
		if fault := recover(); fault != nil {
			text := "internal error in " + what + ": " + describe(fault)
			if _, again := r.faulted.LoadOrStore(what, true); again {
				return
			}
			r.warn(text + "; the server is not affected")
			select {
			case r.faults <- text:
				r.queue.signal()
			default:
			}
		}
	}()
	work()
	return true
}

// describe gives only the runtime's own words, since any others could quote a secret.
func describe(fault any) string {
	if err, ok := fault.(runtime.Error); ok {
		return err.Error()
	}
	return fmt.Sprintf("a panic with a value of type %T", fault)
}

func (r *Recorder) writeFaults(s *scribe) {
	for len(r.faults) > 0 {
		s.out.Add(&trace.Record{Time: time.Now(), Type: trace.Fault, Text: "Sightglass had an " + <-r.faults + "."})
	}
}

// writeChunk records a read, or an event if there is one. A panic costs only what is left of that.
func (r *Recorder) writeChunk(s *scribe, c chunk, e *event, data []byte) {
	before := s.out.Count()
	if r.Contain("recording", func() {
		if e != nil {
			s.event(e, data, c.at)
		} else {
			s.chunk(c, data)
			r.renewScreen(s, c, data)
		}
	}) {
		return
	}
	r.missed.Store(true)
	lines := int64(1)
	if e == nil && len(data) > 0 {
		lines = s.framers[c.stream].drop(dropped{any: true, lines: int64(bytes.Count(data, []byte("\n"))), midLine: data[len(data)-1] != '\n'})
	}
	s.out.Lose(max(lines-(s.out.Count()-before), 1), c.at, "an internal error in Sightglass")
}

// replaceDeleted goes on in a new trace if the old one has been deleted. It makes
// none for an ending alone, so that a folder which the user removed stays away.
func (r *Recorder) replaceDeleted(s *scribe, b *batch, next func() *trace.Writer) {
	if !s.out.Deleted() || b.written != nil && len(b.chunks) == 0 {
		return
	}
	if len(b.data)+len(b.events) == 0 {
		r.trouble("the session's file was deleted")
		return
	}
	r.warn("the session's file was deleted, so recording goes on in a new one")
	lost := s.out.Abandon()
	s.out = next()
	s.limitTo(s.sessionLimit)
	s.out.Lose(lost, b.chunks[0].at, deleted)
}
