package tracetest

import (
	"errors"
	"slices"
)

// ErrFull is what a Memory answers once it is full.
var ErrFull = errors.New("no space left on device")

// A Memory is a trace.Sink that stands in for a disk.
type Memory struct {
	Data     []byte
	Capacity int // in bytes; 0 for no limit
}

// Write takes as much of p as fits.
func (m *Memory) Write(p []byte) (int, error) {
	if room := max(m.Capacity-len(m.Data), 0); m.Capacity > 0 && len(p) > room {
		m.Data = append(m.Data, p[:room]...)
		return room, ErrFull
	}
	m.Data = append(m.Data, p...)
	return len(p), nil
}

// Cut removes the last n bytes.
func (m *Memory) Cut(n int64) error {
	m.Data = m.Data[:len(m.Data)-int(n)]
	return nil
}

// Tail returns at most the last n bytes.
func (m *Memory) Tail(n int64) ([]byte, error) {
	return slices.Clone(m.Data[max(len(m.Data)-int(n), 0):]), nil
}

// Close does nothing.
func (m *Memory) Close() error { return nil }
