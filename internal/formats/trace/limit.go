package trace

import (
	"slices"
	"time"
)

// Shortened says that the session is near its size limit. From here on, long messages are truncated.
const Shortened Type = "shortened"

// gapRoom is kept under a limit for the gaps and the last line.
const gapRoom = 4 << 10

// A limit keeps a trace under a size. Once the trace is full, only the newest
// records are held, to be written when the session ends.
type limit struct {
	room, lastRoom int64 // for records as they come, and for those held; 0 for no limit
	cause          string
	full           bool

	held      []heldLine
	heldBytes int64
	dropped   gap   // those that no gap reports yet
	lastSeq   int64 // of the newest of them
	reportAt  int64 // how many make another gap
}

type heldLine struct {
	seq  int64
	at   time.Time
	text []byte
}

// Limit keeps the trace under size bytes. What does not fit becomes gaps with the
// given cause, but for the last records and the ending.
func (w *Writer) Limit(size int64, cause string) {
	last := min(size/16, 1<<20)
	w.limit = limit{room: max(size-last-gapRoom, 1), lastRoom: last, cause: cause}
}

// Size returns how large the trace is, with what is buffered.
func (w *Writer) Size() int64 { return int64(len(w.header)+len(w.buf)) + w.size }

// Full reports whether the trace has reached its limit.
func (w *Writer) Full() bool { return w.limit.full }

// withhold takes r, which starts at that offset, back out of the buffer if the trace is full.
func (w *Writer) withhold(r *Record, start int) bool {
	l := &w.limit
	if !l.full && (l.room == 0 || w.Size() <= l.room) {
		return false
	}
	line := heldLine{r.Seq, r.Time, slices.Clone(w.buf[start:])}
	w.buf = w.buf[:start]
	if r.Type == Orphaned { // it comes once, and is how such a server is found and ended
		w.drop(0)
		w.reportDropped()
		w.buf = append(w.buf, line.text...)
		return false
	}
	l.held, l.heldBytes = append(l.held, line), l.heldBytes+int64(len(line.text))
	if !l.full {
		l.full = true
		w.drop(0) // so that a gap says so at once
	}
	// Ever rarer gaps keep a live or killed session's count near the truth, in bounded room.
	if w.drop(l.lastRoom); l.dropped.count >= l.reportAt {
		l.reportAt = 10 * l.dropped.count
		w.reportDropped()
	}
	return true
}

// drop loses the oldest held records, until at most keep bytes are held.
func (w *Writer) drop(keep int64) {
	for l := &w.limit; l.heldBytes > keep; l.held = l.held[1:] {
		l.heldBytes -= int64(len(l.held[0].text))
		w.lost++
		l.lose(1, l.held[0].seq, l.held[0].at)
		l.held[0].text = nil
	}
}

func (l *limit) lose(n, lastSeq int64, at time.Time) {
	if l.dropped.count == 0 {
		l.dropped = gap{since: at, cause: l.cause}
	}
	l.dropped.count, l.lastSeq = l.dropped.count+n, lastSeq
}

func (w *Writer) reportDropped() {
	if l := &w.limit; l.dropped.count > 0 {
		w.bufferGap(l.dropped, l.lastSeq)
		l.dropped = gap{}
	}
}

// release buffers the held records, for the end of the trace.
func (w *Writer) release() {
	w.addGap()
	w.reportDropped()
	for _, line := range w.limit.held {
		w.buf, w.pending = append(w.buf, line.text...), append(w.pending, gap{count: 1, since: line.at})
	}
	w.limit.held, w.limit.heldBytes = nil, 0
}
