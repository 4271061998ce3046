package record

import (
	"bytes"

	"sightglass/internal/protocol/jsonrpc"
)

// A line is one line of a stream, without its ending.
type line struct {
	data         []byte // all of it, or else its start
	size         int64
	outline      *jsonrpc.Outline // non-nil when data is only the start
	unterminated bool             // its stream ended first
	passed       bool             // by a Screen that the redactor trusts
	origin       *Origin          // non-nil for a whole message, which may span lines
}

// A framer cuts one stream into lines, holding at most hold bytes of each.
type framer struct {
	hold    int
	lasting bool // it serves a whole session, not one message
	partial line
	discard bool // the start of the current line was dropped, so the rest is too
}

func (f *framer) feed(p []byte, emit func(line)) {
	for len(p) > 0 {
		end := bytes.IndexByte(p, '\n')
		switch {
		case end < 0:
			f.add(p)
			return
		case f.partial.size == 0 && !f.discard && end <= f.hold:
			emit(line{data: p[:end], size: int64(end)})
		default:
			f.add(p[:end])
			f.flush(emit)
		}
		p = p[end+1:]
	}
}

func (f *framer) add(p []byte) {
	if f.discard {
		return
	}
	l := &f.partial
	l.size += int64(len(p))
	if l.outline == nil {
		fits := min(len(p), f.hold-len(l.data))
		if f.lasting {
			l.data = grown(l.data, fits)
		}
		if l.data, p = append(l.data, p[:fits]...), p[fits:]; len(p) == 0 {
			return
		}
		l.outline = new(jsonrpc.Outline)
		l.outline.Feed(l.data)
	}
	l.outline.Feed(p)
}

// flush ends the current line.
func (f *framer) flush(emit func(line)) {
	if f.partial.size > 0 {
		emit(f.partial)
	}
	f.reset(false)
}

func (f *framer) reset(discard bool) {
	f.partial, f.discard = line{data: f.partial.data[:0]}, discard
	if cap(f.partial.data) > 4<<20 {
		f.partial.data = nil
	}
}

// drop accounts for bytes that never arrived, and returns how many lines they cost.
func (f *framer) drop(d dropped) int64 {
	lost := d.lines
	if d.midLine {
		lost++
	}
	if f.discard {
		lost-- // the line that was under way is already counted
	}
	f.reset(d.midLine)
	return lost
}
