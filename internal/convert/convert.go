// Package convert reads a file that is not in Sightglass's trace format as one that is.
package convert

import (
	"fmt"
	"io"
	"time"

	"sightglass/internal/phrase"
	"sightglass/internal/snapshot"
	"sightglass/internal/trace"
)

// maxSize is the largest file that is converted, since that is done in memory.
const maxSize = snapshot.MaxSize

// Read returns a file as a trace. The time is the file's, for a format that holds none.
// The error is trace.ErrNotTrace if it is in no known format.
func Read(r io.Reader, modified time.Time) ([]byte, error) {
	r = trace.Decoded(r)
	head, err := io.ReadAll(io.LimitReader(r, 64<<10))
	if err != nil {
		return nil, err
	} else if !snapshot.Is(head) {
		return nil, trace.ErrNotTrace
	}
	rest, err := io.ReadAll(io.LimitReader(r, maxSize))
	if err != nil {
		return nil, err
	} else if len(rest) == maxSize {
		return nil, fmt.Errorf("it is over %s, the limit for its format", phrase.Size(maxSize))
	}
	f, err := snapshot.Parse(append(head, rest...))
	if err != nil {
		return nil, err
	}
	return f.Trace(modified), nil
}
