package trace

import "time"

// A MemoryWriter makes a trace that is never on disk, such as one converted from another format.
type MemoryWriter struct {
	w    *Writer
	sink memory
}

// NewMemoryWriter starts a trace.
func NewMemoryWriter(h Header) *MemoryWriter {
	m := new(MemoryWriter)
	m.w = NewWriter(h, func() (Sink, error) { return &m.sink, nil })
	return m
}

// Add is Writer.Add.
func (m *MemoryWriter) Add(r *Record) {
	if m.w.Add(r); m.w.Buffered() > 1<<16 {
		_ = m.w.Flush() // memory never refuses
	}
}

// End writes the last line, and returns the trace.
func (m *MemoryWriter) End(at time.Time, e Ending) []byte {
	_ = m.w.Close(at, e)
	return m.sink
}

type memory []byte

func (m *memory) Write(p []byte) (int, error) {
	*m = append(*m, p...)
	return len(p), nil
}

func (m *memory) Cut(n int64) error {
	*m = (*m)[:int64(len(*m))-n]
	return nil
}

func (m *memory) Tail(n int64) ([]byte, error) { return (*m)[max(int64(len(*m))-n, 0):], nil }
func (m *memory) Close() error                 { return nil }
