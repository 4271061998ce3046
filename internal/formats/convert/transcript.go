package convert

import (
	"time"

	"sightglass/internal/formats/transcript"
)

var ownTranscript = format{
	name: "transcript",
	is:   func(head string) bool { return transcript.Is([]byte(head)) },
	own: func(text []byte, _ time.Time) (*Converted, error) {
		lines, err := transcript.Trace(text)
		if err != nil {
			return nil, err
		}
		return &Converted{First: hold(lines)}, nil
	},
}
