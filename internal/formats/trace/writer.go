package trace

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"time"

	"sightglass/internal/protocol/jsonrpc"
)

// A Sink is where a Writer's lines go: a file, except in tests.
type Sink interface {
	Write(p []byte) (int, error)
	// Cut removes the last n bytes.
	Cut(n int64) error
	// Tail returns the last n bytes, or all of them if there are fewer.
	Tail(n int64) ([]byte, error)
	Close() error
}

// A Writer numbers records and appends them to a trace. When the disk refuses
// them it counts them, and writes a gap as soon as it can. It is not safe for
// concurrent use.
type Writer struct {
	open   func() (Sink, error)
	sink   Sink // nil until open succeeds
	header []byte
	enc    encoder

	started bool // the header is on disk
	torn    bool // the file ends in half a line that could not be cut off

	seq     int64 // the last number given out; lost records use numbers up
	written int64 // lines on disk after the header
	lost    int64 // all records lost
	gap     gap   // those that no gap line on disk reports yet
	size    int64 // bytes on disk after the header
	limit   limit

	buf     []byte
	pending []gap // one for each line in buf: what is lost if that line is
}

type gap struct {
	count int64
	since time.Time
	cause string // empty in pending, for a line that is not itself a gap
}

// NewWriter returns a Writer that calls open when it first has something to
// write, and again at each Flush for as long as open fails.
func NewWriter(h Header, open func() (Sink, error)) *Writer {
	h.Format, h.Type, h.Time = Version, Start, h.Time.UTC().Truncate(time.Microsecond)
	return &Writer{open: open, header: append(jsonrpc.Encode(h), '\n')}
}

// Add gives r the next number and buffers it. It keeps no reference to r.
func (w *Writer) Add(r *Record) {
	w.addGap()
	w.seq++
	r.Seq = w.seq
	start := len(w.buf)
	// Growing in a few large steps leaves fewer used copies behind than appending does.
	const envelope = 1 << 10
	if need := len(r.Message) + len(r.Text) + envelope; need > cap(w.buf)-start {
		w.buf = append(make([]byte, 0, 2*start+need+need/8), w.buf...)
	}
	if w.buf = w.enc.append(w.buf, r); !w.withhold(r, start) {
		w.pending = append(w.pending, gap{count: 1, since: r.Time})
	}
}

// Lose notes that n records, which would have come next, were never added.
func (w *Writer) Lose(n int64, at time.Time, cause string) {
	w.seq += n
	w.lost += n
	if w.limit.full {
		w.drop(0)
		w.limit.lose(n, w.seq, at)
		return
	}
	w.owe(gap{n, at, cause})
}

func (w *Writer) owe(g gap) {
	if w.gap.count == 0 {
		w.gap = g
	} else {
		w.gap.count += g.count
	}
}

func (w *Writer) addGap() {
	if w.gap.count == 0 {
		return
	}
	// Records held past the limit could not follow a gap with a later number.
	w.drop(0)
	w.gap.count += w.limit.dropped.count
	w.bufferGap(w.gap, w.seq)
	w.gap, w.limit.dropped = gap{}, gap{}
}

// bufferGap takes the number of the last record that the gap stands for.
func (w *Writer) bufferGap(g gap, seq int64) {
	w.buf = w.enc.append(w.buf, &Record{Seq: seq, Time: g.since, Type: Gap, Lost: g.count, Text: g.cause})
	w.pending = append(w.pending, g)
}

// Buffered returns the number of bytes that the next Flush will write.
func (w *Writer) Buffered() int { return len(w.buf) }

// Flush writes the buffered records. After an error the Writer is still usable.
func (w *Writer) Flush() error {
	w.addGap()
	kept, err := w.write()
	w.written += int64(kept)
	if err != nil {
		cause := Cause(err)
		for _, g := range w.pending[kept:] {
			if g.cause == "" {
				w.lost += g.count
				g.cause = cause
			}
			w.owe(g)
		}
	}
	w.buf, w.pending = w.buf[:0], w.pending[:0]
	if cap(w.buf) > 4<<20 {
		w.buf = nil // one huge message must not hold its memory for the whole session
	}
	return err
}

// write returns how many of the buffered lines reached the disk whole.
func (w *Writer) write() (int, error) {
	if err := w.start(); err != nil {
		return 0, err
	}
	n, err := w.writeLines(w.buf)
	if w.size += int64(n); err != nil {
		return bytes.Count(w.buf[:n], []byte("\n")), err
	}
	return len(w.pending), nil
}

func (w *Writer) start() error {
	if w.sink == nil {
		sink, err := w.open()
		if err != nil {
			return err
		}
		w.sink = sink
	}
	if !w.started {
		if _, err := w.writeLines(w.header); err != nil {
			return err
		}
		w.started = true
	}
	return nil
}

// writeLines leaves the file ending in a whole line where it can.
func (w *Writer) writeLines(lines []byte) (int, error) {
	if len(lines) == 0 {
		return 0, nil
	}
	if w.torn {
		if _, err := w.sink.Write([]byte("\n")); err != nil {
			return 0, err
		}
		w.torn = false
	}
	n, err := w.sink.Write(lines)
	if err != nil {
		whole := bytes.LastIndexByte(lines[:n], '\n') + 1
		w.torn = whole < n && w.sink.Cut(int64(n-whole)) != nil
		return whole, err
	}
	return n, nil
}

// Close writes the last line. If the disk is still full, the newest records
// make room for it, so that the trace can say that something is missing.
func (w *Writer) Close(at time.Time, e Ending) error {
	w.release()
	err := w.Flush()
	last := w.writeEnd(at, e)
	if last != nil && w.started && w.makeRoom(at, Cause(last)) {
		last = cmp.Or(last, w.writeEnd(at, e))
	}
	if w.sink != nil {
		last = cmp.Or(last, w.sink.Close())
	}
	return cmp.Or(err, last)
}

func (w *Writer) writeEnd(at time.Time, e Ending) error {
	if err := w.Flush(); err != nil {
		return err
	}
	e.Records, e.Lost = w.written, w.lost
	_, err := w.writeLines(w.enc.append(nil, &Record{Seq: w.seq + 1, Time: at, Type: End, Ending: &e}))
	return err
}

// makeRoom cuts whole lines off the end, enough for a gap and an ending.
func (w *Writer) makeRoom(at time.Time, cause string) bool {
	const room = 512
	for window := int64(64 << 10); ; window *= 4 {
		tail, err := w.sink.Tail(window)
		if err != nil || len(tail) <= room {
			return false
		}
		keep := bytes.LastIndexByte(tail[:len(tail)-room], '\n') + 1
		if keep == 0 {
			if int64(len(tail)) < window {
				return false // only the header is left
			}
			continue
		}
		if w.sink.Cut(int64(len(tail)-keep)) != nil {
			return false
		}
		for line := range bytes.Lines(tail[keep:]) {
			w.written--
			if r := Decode(line, Place{}); r.Type == Gap {
				w.owe(gap{r.Lost, r.Time, r.Text})
			} else {
				w.lost++
				w.owe(gap{1, at, cause})
			}
		}
		return true
	}
}

// Cause returns the system's words for a failed write, without the path.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
