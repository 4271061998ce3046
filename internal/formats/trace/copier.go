package trace

// A Copier writes again records that were recorded before, gaps and ending included.
type Copier struct {
	w     *Writer
	ended bool
	err   error
}

// NewCopier starts a trace in sink.
func NewCopier(h Header, sink Sink) *Copier {
	return &Copier{w: NewWriter(h, func() (Sink, error) { return sink, nil })}
}

// Add takes the next record. One that has a number keeps it, so that a jump in the numbers stays in sight.
func (c *Copier) Add(r *Record) {
	if c.ended || c.err != nil {
		return
	}
	if r.Type == Gap {
		c.w.Lose(max(r.Lost, 1), r.Time, r.Text)
		c.w.addGap()
		return
	}
	c.w.seq = max(c.w.seq, r.Seq-1)
	if r.Type == End {
		c.ended, c.err = true, c.w.writeEnd(r.Time, *r.Ending)
	} else if c.w.Add(r); c.w.Buffered() > 1<<16 {
		c.err = c.w.Flush()
	}
}

// Flush writes what is left, and returns the first error. The caller closes the sink.
func (c *Copier) Flush() error {
	if c.err == nil {
		c.err = c.w.Flush()
	}
	return c.err
}

// CopyToMemory returns the trace that fill writes.
func CopyToMemory(h Header, fill func(*Copier)) []byte {
	var sink memory
	c := NewCopier(h, &sink)
	fill(c)
	_ = c.Flush() // memory never refuses
	return sink
}
