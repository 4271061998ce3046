package convert

import (
	"time"

	"sightglass/internal/formats/snapshot"
)

var ownSnapshot = format{
	name: "snapshot",
	is:   func(head string) bool { return snapshot.Is([]byte(head)) },
	own: func(text []byte, modified time.Time) ([]byte, error) {
		f, err := snapshot.Parse(text)
		if err != nil {
			return nil, err
		}
		return f.Trace(modified), nil
	},
}
