// Package timeline holds an index of one session, in which any row can be
// reached at once. Payloads stay in the file and are read when asked for.
package timeline

import (
	"slices"
	"sort"

	"sightglass/internal/jsonrpc"
	"sightglass/internal/session"
	"sightglass/internal/trace"
)

// A Timeline grows as its session is read. It is not safe for concurrent use.
type Timeline struct {
	*session.Stream
	// More reports whether the last Read left records unread.
	More bool

	rows   []*Row
	open   map[int]*session.Call // the rows that may still change
	shapes map[Shape]*Shape
	lines  []Line  // every record
	stderr []int32 // the indexes of those that are stderr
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
	t := &Timeline{More: true, open: map[int]*session.Call{}, shapes: map[Shape]*Shape{}}
	var err error
	t.Stream, err = session.Open(path, session.Observer{
		Record: func(r *trace.Record) {
			if r.Type == trace.Stderr {
				t.stderr = append(t.stderr, int32(len(t.lines)))
			}
			at := r.Time
			if at.IsZero() { // a damaged line
				at = t.Last
			}
			t.lines = append(t.lines, Line{at.UnixMicro(), r.Place.Offset, r.Place.Length, -1})
		},
		Started: func(c *session.Call) {
			t.rows, t.open[c.Index] = append(t.rows, new(Row)), c
			t.store(c)
		},
		Settled: func(c *session.Call) {
			delete(t.open, c.Index)
			t.store(c)
		},
	})
	return t, err
}

// Read takes in up to limit more records, and reports whether anything changed.
func (t *Timeline) Read(limit int) (changed bool, err error) {
	offset, live, more := t.Offset(), t.Live, t.More
	t.More, err = t.Advance(limit)
	changed = offset != t.Offset() || live != t.Live || more != t.More
	if changed && !t.More {
		for _, c := range t.open {
			t.store(c)
		}
	}
	return changed, err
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
	record, err := t.RecordAt(place)
	if err != nil {
		return trace.Record{Type: trace.Damaged}
	}
	return record
}

// Lines returns every record so far.
func (t *Timeline) Lines() []Line { return t.lines }

// Text reads the text of a line that is no message.
func (t *Timeline) Text(line int) string { return t.Record(t.lines[line].Place()).Text }

func (t *Timeline) lineAt(place trace.Place) int {
	last := len(t.lines) - 1
	if t.lines[last].offset == place.Offset {
		return last
	}
	return sort.Search(last, func(i int) bool { return t.lines[i].offset >= place.Offset })
}

// claim marks the records of a call as its own, from the last back to one that is marked.
func (t *Timeline) claim(c *session.Call) {
	for _, part := range slices.Backward(c.Parts) {
		at := t.lineAt(part.Place)
		if t.lines[at].row == int32(c.Index) {
			return
		}
		t.lines[at].row = int32(c.Index)
	}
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
	lines := t.stderr[sort.Search(len(t.stderr), func(i int) bool { return t.lines[t.stderr[i]].offset > r.parts[0].Place.Offset }):]
	if r.Took >= 0 {
		lines = lines[:sort.Search(len(lines), func(i int) bool { return t.lines[lines[i]].Time > r.End()+stderrLag })]
	}
	return slices.Clip(lines)
}

// Settled reports whether no later record can change a row.
func (t *Timeline) Settled(index int) bool { return t.open[index] == nil }

// StderrCount returns how many lines of stderr there are.
func (t *Timeline) StderrCount() int { return len(t.stderr) }
