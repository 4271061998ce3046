package convert

import (
	"io"
	"time"

	"sightglass/internal/formats/snapshot"
)

var ownSnapshot = format{
	name: "snapshot",
	is:   func(head string) bool { return snapshot.MayBe([]byte(head)) },
	own: func(text []byte, modified time.Time) (*Converted, error) {
		large := len(text) >= spoolFrom
		f, err := snapshot.Parse(text)
		if err != nil {
			return nil, err
		}
		return &Converted{First: spool(large, func(w io.Writer) error { return f.WriteTrace(w, modified) }), Snapshot: f}, nil
	},
}
