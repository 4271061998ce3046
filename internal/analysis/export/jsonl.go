package export

import (
	"bufio"
	"cmp"
	"io"
	"slices"

	"sightglass/internal/formats/convert"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/timeline"
)

var jsonl = Format{
	Name: "jsonl", About: "A Sightglass trace, which Sightglass can open again", Extensions: []string{".jsonl", ".ndjson"},
	write: func(w *bufio.Writer, s *source) error { return s.writeTrace(w) },
}

func (s *source) writeTrace(w io.Writer) error {
	header, scrub := s.header, convert.ScrubberOf(s.secrets).Record
	if s.Filter == "" {
		return s.copyTrace(w, header, nil, scrub)
	}
	header.Replay = nil // it speaks of all the calls
	header.Notes = append(slices.Clip(header.Notes), "This is part of a session: the calls that match "+s.Filter)
	if !header.Lacks(trace.NoHandshake) && !slices.ContainsFunc(s.chosen, func(i int32) bool { return s.Rows()[i].Method == mcp.Initialize }) {
		header.NotCaptured = append(slices.Clip(header.NotCaptured), trace.NoHandshake) // so that a check blames nobody for it
	}
	return s.copyTrace(w, header, s.picker(), scrub)
}

// picker returns a test for the records of the chosen rows, with their stderr and
// HTTP exchanges, and for those that are about the session as a whole.
func (s *source) picker() func(line int, r *trace.Record) bool {
	lines, exchanges := s.Lines(), map[int64]bool{}
	picked := make([]bool, len(lines))
	for _, index := range s.chosen {
		for _, p := range s.Call(int(index)).Parts {
			at, _ := slices.BinarySearchFunc(lines, p.Place.Offset, func(l timeline.Line, offset int64) int { return cmp.Compare(l.Place().Offset, offset) })
			if picked[at] = true; s.Header.Transport != trace.Stdio {
				exchanges[s.Record(p.Place).Exchange] = true
			}
		}
		// Calls begin in order, so all before a line that is picked already has been too.
		for _, line := range slices.Backward(s.StderrDuring(int(index))) {
			if picked[line] {
				break
			}
			picked[line] = true
		}
	}
	return func(line int, r *trace.Record) bool {
		return picked[line] || r.Type == trace.Rules || r.Type == trace.Gap || r.Type == trace.End || r.Type == trace.HTTP && r.Exchange != 0 && exchanges[r.Exchange]
	}
}

// copyTrace writes the records that keep takes, or all if it is nil, after scrub has changed them.
func (s *source) copyTrace(w io.Writer, header trace.Header, keep func(int, *trace.Record) bool, scrub func(*trace.Record)) error {
	out := trace.NewCopier(header, trace.Stream{Writer: w})
	for i, line := range s.Lines() {
		if s.ctx.Err() != nil {
			return s.ctx.Err()
		}
		r := s.Record(line.Place())
		if scrub(&r); r.Type == trace.Damaged {
			r.Time = timeOf(line)
		}
		if keep == nil {
			out.Add(&r)
		} else if keep(i, &r) {
			r.Seq = 0 // a jump in the numbers would pass for a loss
			out.Add(&r)
		}
	}
	return out.Flush()
}
