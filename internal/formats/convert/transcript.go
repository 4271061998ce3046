package convert

import (
	"time"

	"sightglass/internal/formats/transcript"
)

var ownTranscript = format{
	name: "transcript",
	is:   func(head string) bool { return transcript.Is([]byte(head)) },
	own:  func(text []byte, _ time.Time) ([]byte, error) { return transcript.Trace(text) },
}
