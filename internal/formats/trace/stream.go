package trace

import (
	"cmp"
	"errors"
	"io"
	"time"
)

// A StreamWriter makes a trace that is whole or of no use, such as one converted from another format.
type StreamWriter struct {
	w   *Writer
	err error
}

// NewStreamWriter starts a trace.
func NewStreamWriter(h Header, out io.Writer) *StreamWriter {
	return &StreamWriter{w: NewWriter(h, func() (Sink, error) { return Stream{out}, nil })}
}

// Add is Writer.Add.
func (s *StreamWriter) Add(r *Record) {
	if s.err != nil {
		return
	}
	if s.w.Add(r); s.w.Buffered() > 1<<16 {
		s.err = s.w.Flush()
	}
}

// End writes the last line, and returns the first error.
func (s *StreamWriter) End(at time.Time, e Ending) error { return cmp.Or(s.err, s.w.Close(at, e)) }

// A Stream is a Sink that cannot take anything back.
type Stream struct{ io.Writer }

// Cut fails.
func (Stream) Cut(int64) error { return errors.ErrUnsupported }

// Tail fails.
func (Stream) Tail(int64) ([]byte, error) { return nil, errors.ErrUnsupported }

// Close leaves the Writer open.
func (Stream) Close() error { return nil }
