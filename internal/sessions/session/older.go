package session

import (
	"strings"
	"sync"

	"sightglass/internal/formats/convert"
	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
)

// A rescrubber applies today's rules to a trace whose recorder had weaker ones. Every record passes
// through it as it is read, before anything is cut out of it. A nil rescrubber changes nothing.
type rescrubber struct {
	mu       sync.Mutex // records are read ahead, and read again, on several goroutines
	redactor *redact.Redactor
}

// rescrubberFor returns nil unless the trace needs one. It redacts the header in place.
func rescrubberFor(h *trace.Header) *rescrubber {
	if !strings.HasPrefix(h.Recorder.Version, "0.1.") {
		return nil
	}
	s, verdict := &rescrubber{redactor: redact.ForDisplay(nil)}, h.Replay
	*h = convert.ScrubberOf(s.redactor).Header(*h)
	if h.Replay = verdict; verdict != nil {
		verdict.Failure = s.redactor.String(verdict.Failure)
	}
	return s
}

// scrubbed passes on the result of a read.
func (s *rescrubber) scrubbed(r trace.Record, err error) (trace.Record, error) {
	if s == nil || err != nil {
		return r, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	clean := r
	// Records come in any order, so each has a scrubber that knows of no line before it.
	convert.ScrubberOf(s.redactor).Record(&clean)
	clean.Place = r.Place
	return clean, nil
}

// Verbatim reports whether each record is just what the file has at its place. If not, only RecordAt can read it.
func (s *Stream) Verbatim() bool { return !s.transcoded && s.older == nil }
