package record

import (
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
)

// shortPayload is how much of a message is kept in the last quarter of a session's room.
const shortPayload = 256

// limitTo keeps the trace under size bytes, unless that is 0.
func (s *scribe) limitTo(size int64) {
	if s.sessionLimit = size; size > 0 {
		s.out.Limit(size, "the session reached "+s.limitName()+", so only its last records are added, when it ends")
	}
}

func (s *scribe) limitName() string {
	return "its limit of " + phrase.Size(s.sessionLimit) + " (retention.session_limit)"
}

// economize shortens this line and all later ones, if it would take the trace past
// three quarters of its limit. Calls and their outcomes then stay in view for much longer.
func (s *scribe) economize(size int64, at time.Time) {
	if s.sessionLimit == 0 || s.limit <= shortPayload || s.capture == trace.Metadata ||
		s.out.Size()+min(size, int64(s.limit)) <= s.sessionLimit/4*3 {
		return
	}
	s.limit = shortPayload
	text := "is near " + s.limitName() + ", so long messages are truncated from here on"
	s.out.Add(&trace.Record{Time: at, Type: trace.Shortened, Text: "The session " + text + "."})
	s.warn("the recording " + text)
}
