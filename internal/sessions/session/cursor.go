package session

import "sightglass/internal/formats/trace"

// A Cursor reads records again, and is quicker than Stream.RecordAt when they
// come in about the file's order. It is not safe for concurrent use.
type Cursor struct {
	stream *Stream
	window []byte
	start  int64 // of the window in the file
}

const windowSize = 16 << 10

// Cursor returns a new one.
func (s *Stream) Cursor() *Cursor { return &Cursor{stream: s, window: make([]byte, 0, windowSize)} }

// RecordAt is Stream.RecordAt.
func (c *Cursor) RecordAt(place trace.Place) (trace.Record, error) {
	if !c.stream.Verbatim() || place.Length > windowSize/4 {
		return c.stream.RecordAt(place)
	}
	if place.Offset < c.start || place.Offset+int64(place.Length) > c.start+int64(len(c.window)) {
		n, err := c.stream.file.ReadAt(c.window[:windowSize], place.Offset)
		if c.start, c.window = place.Offset, c.window[:n]; n < int(place.Length) {
			return trace.Record{}, err
		}
	}
	return trace.Decode(c.window[place.Offset-c.start:][:place.Length], place), nil
}
