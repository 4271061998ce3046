// Package timeline holds an index of one session, in which any row can be
// reached at once. Payloads stay in the file and are read when asked for.
package timeline

import (
	"slices"
	"sort"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/session"
)

// A Timeline grows as its session is read. It is not safe for concurrent use.
type Timeline struct {
	*session.Stream
	// More reports whether the last Read left records unread.
	More bool

	file   *file
	rows   []*Row
	spare  []Row                 // rows are allocated many at a time
	open   map[int]*session.Call // the rows that may still change
	shapes map[Shape]*Shape
	names  map[Called]string
	lines  []Line  // every record
	stderr []int32 // the indexes of those that are stderr
	latest int64   // the latest time of any
	peaks  []peak
	probe  probe
}

// A Line is one record of the trace.
type Line struct {
	Time   int64 // microseconds since 1970
	offset int64
	length int32
	row    int32
}

// Place returns where the record is in the file.
func (l Line) Place() trace.Place { return trace.Place{Offset: l.offset, Length: l.length} }

// Row returns the index of the row that the record is part of, or -1.
func (l Line) Row() int { return int(l.row) }

// Open reads a trace's header. Read does the rest.
func Open(path string) (*Timeline, error) {
	t := &Timeline{More: true, open: map[int]*session.Call{}, shapes: map[Shape]*Shape{}, names: map[Called]string{}}
	var err error
	if t.file, err = openFile(path); err != nil {
		return nil, err
	}
	t.Stream, err = session.Open(path, session.Observer{
		Record: func(r *trace.Record) {
			if r.Type == trace.Stderr {
				t.stderr = append(t.stderr, int32(len(t.lines)))
			}
			at := r.Time
			if at.IsZero() { // a damaged line
				at = t.Last
			}
			t.noteTime(at.UnixMicro())
			t.lines = append(t.lines, Line{at.UnixMicro(), r.Place.Offset, r.Place.Length, -1})
		},
		Started: func(c *session.Call) {
			if len(t.spare) == 0 {
				t.spare = make([]Row, min(len(t.rows)+8, 1024))
			}
			t.rows, t.spare, t.open[c.Index] = append(t.rows, &t.spare[0]), t.spare[1:], c
		},
		Settled: func(c *session.Call) {
			delete(t.open, c.Index)
			t.store(c)
		},
	})
	if err != nil {
		t.file.Close()
		return nil, err
	}
	return t, nil
}

// Read takes in up to limit more records, or fewer if they are large, and reports
// whether anything changed. After session.ErrRewritten the path must be opened again.
func (t *Timeline) Read(limit int) (changed bool, err error) {
	const step, mostBytes = 64, 8 << 20
	if t.file.replaced() {
		return false, session.ErrRewritten
	}
	offset, live, more := t.Offset(), t.Live, t.More
	for t.More = true; t.More && limit > 0 && t.Offset()-offset < mostBytes; limit -= step {
		t.More, err = t.Advance(min(limit, step))
	}
	if changed = offset != t.Offset() || live != t.Live || more != t.More; !changed {
		return false, err
	}
	// Nothing about an open call changes without a new part.
	for index, c := range t.open {
		if t.rows[index].partCount() != len(c.Parts) {
			t.store(c)
		}
	}
	if t.Finished() {
		if info, err := t.file.Stat(); err == nil {
			t.file.finalSize = info.Size()
		}
	}
	return true, err
}

// ReadAll reads every record that is there now.
func (t *Timeline) ReadAll() error {
	for {
		if _, err := t.Read(1 << 16); err != nil || !t.More {
			return err
		}
	}
}

// Rows returns the rows so far, in the order they began.
func (t *Timeline) Rows() []*Row { return t.rows }

// Telling returns the row that someone who opens the session most likely wants:
// the last call that failed, or else the last of a tool, prompt or resource. It
// returns -1 if there are no rows.
func (t *Timeline) Telling() int {
	for i, r := range slices.Backward(t.rows) {
		if r.Status == session.Failed || r.Unanswered || r.Name != "" && t.Failed+t.Unanswered == 0 {
			return i
		}
	}
	return len(t.rows) - 1
}

// Part reads one message of a call. If the file cannot be read any more, it
// gives a damaged record.
func (t *Timeline) Part(p session.Part) (trace.Record, jsonrpc.Message) {
	record := t.Record(p.Place)
	index := p.Index
	for m := range jsonrpc.Each(record.Message) {
		if index--; index < 0 {
			return record, m
		}
	}
	return record, jsonrpc.Message{}
}

// Record is Part for a whole record.
func (t *Timeline) Record(place trace.Place) trace.Record {
	record, err := t.recordAt(place)
	if err != nil {
		return trace.Record{Type: trace.Damaged}
	}
	return record
}

func (t *Timeline) recordAt(place trace.Place) (trace.Record, error) {
	if !t.Verbatim() {
		return t.RecordAt(place)
	}
	return trace.ReadAt(t.file, place)
}

// Lines returns every record so far.
func (t *Timeline) Lines() []Line { return t.lines }

// Text reads the text of a line that is no message.
func (t *Timeline) Text(line int) string { return t.Record(t.lines[line].Place()).Text }

func (t *Timeline) lineAt(place trace.Place) int {
	// Most calls end within a few lines of their start.
	from := max(len(t.lines)-4, 0)
	if t.lines[from].offset > place.Offset {
		from = 0
	}
	return from + sort.Search(len(t.lines)-from, func(i int) bool { return t.lines[from+i].offset >= place.Offset })
}

// stderrLag allows for stderr being another pipe, which can be read after the
// answer that it came before.
const stderrLag = 5000 // microseconds

// StderrDuring returns the indexes of the lines that the server wrote while a call was open.
func (t *Timeline) StderrDuring(index int) []int32 {
	r := t.rows[index]
	if r.Kind != session.KindCall {
		return nil
	}
	from, _ := slices.BinarySearch(t.stderr, r.first)
	lines := t.stderr[from:]
	if end := t.stderrEnd(r); r.Took >= 0 {
		lines = lines[:sort.Search(len(lines), func(i int) bool { return t.rank(int(lines[i])) > end })]
	}
	return slices.Clip(lines)
}

func (t *Timeline) stderrEnd(r *Row) int64 { return max(r.End(), t.rank(int(r.first))) + stderrLag }

// Final reports whether no later record can change a row, or add to its stderr.
func (t *Timeline) Final(index int) bool {
	return t.Finished() || t.Settled(index) && t.latest > t.stderrEnd(t.rows[index])
}

// Settled reports whether no later record can change a row.
func (t *Timeline) Settled(index int) bool { return t.open[index] == nil }

// StderrCount returns how many lines of stderr there are.
func (t *Timeline) StderrCount() int { return len(t.stderr) }
