package trace

// memory is a Sink that is never on disk.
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
