package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/rawjson"
)

const (
	// MaxLine is the longest line that a Reader takes. A longer one is Damaged.
	MaxLine = 512 << 20
	// maxRecorded takes its place in a proxy's trace, for each 16 MiB of the payload
	// limit. It allows for a message of which every byte is escaped or redacted.
	maxRecorded = 128 << 20
	// piece is how much of a long line one buffer holds. One that grew would take three times the room.
	piece = 4 << 20
	// A Reader starts with a small buffer, since a folder can hold many thousands of short sessions.
	smallBuffer, largeBuffer = 4 << 10, 64 << 10
	// maxHeader keeps a large file that is no trace from being read to its end.
	maxHeader = 16 << 20
)

// Errors from NewReader.
var (
	ErrEmpty    = errors.New("the file is empty")
	ErrNotTrace = errors.New("it is not a Sightglass trace")
)

// A Reader streams the records of a trace, holding one line at a time. It can
// follow a file that is still growing: after io.EOF, call Next again.
type Reader struct {
	Header Header

	in     *bufio.Reader
	offset int64  // where the line being read starts
	line   []byte // its bytes so far, unless it is too long
	length int64  // how many there are
	// pieces are the start of a long line, and come before line.
	pieces  [][]byte
	longest int64
	// transcoded is set for a file that was saved again as UTF-16. Its places
	// are offsets in the decoded text, which Decoded gives.
	transcoded bool
}

// NewReader reads the header.
func NewReader(r io.Reader) (*Reader, error) {
	t := &Reader{in: bufio.NewReaderSize(r, smallBuffer)}
	// A decoder stays at its end once it has seen it, so only a file with a
	// UTF-16 mark, which no live trace has, is read through one.
	if first, _ := t.in.Peek(1); len(first) == 1 && first[0] >= 0xFE {
		t.in, t.transcoded = bufio.NewReaderSize(bom.Reader(t.in), largeBuffer), true
	}
	line, _, err := t.nextLine(maxHeader)
	switch {
	case errors.Is(err, io.EOF) && !t.Torn():
		return nil, ErrEmpty
	case errors.Is(err, io.EOF):
		return nil, ErrNotTrace
	case err != nil:
		return nil, err
	}
	format := gjson.Get(line, "sightglass")
	if format.Type != gjson.Number || format.Int() < 1 {
		return nil, ErrNotTrace
	}
	if format.Int() > Version {
		return nil, fmt.Errorf("it is in trace format %d, and this Sightglass reads up to format %d: upgrade Sightglass", format.Int(), Version)
	}
	if err := json.Unmarshal([]byte(line), &t.Header); err != nil {
		return nil, fmt.Errorf("its first line is damaged: %w", err)
	}
	t.longest = MaxLine
	if h := &t.Header; h.Origin == "" && h.Source == "" && h.PayloadLimit > 0 {
		t.longest = min((1+(min(h.PayloadLimit, MaxLine)-1)>>24)*maxRecorded, MaxLine)
	}
	return t, nil
}

// Next returns the next record, or io.EOF when no whole line is left.
func (t *Reader) Next() (r Record, err error) {
	err = t.Scan(&r, valueLength)
	return r, err
}

// A Scanner reads the JSON value that text starts with, and returns its length, or -1 if it is not valid.
type Scanner func(text string) int

// Scan is Next for a caller that takes messages apart. Its Scanner validates the message, so that one pass does both.
func (t *Reader) Scan(r *Record, message Scanner) error {
	line, place, err := t.nextLine(t.longest)
	if err == nil {
		r.decode(line, place, message)
	}
	return err
}

// Torn reports whether the input, as read so far, ends in part of a line.
func (t *Reader) Torn() bool { return t.length > 0 }

// Offset returns the number of bytes taken up by the lines read so far.
func (t *Reader) Offset() int64 { return t.offset }

// Transcoded reports whether places refer to the text that Decoded gives,
// and not to the file's own bytes.
func (t *Reader) Transcoded() bool { return t.transcoded }

// nextLine skips blank lines. It returns "" for a line longer than limit.
func (t *Reader) nextLine(limit int64) (string, Place, error) {
	for {
		if t.offset+t.length > largeBuffer/2 {
			t.in = bufio.NewReaderSize(t.in, largeBuffer) // it changes nothing once the buffer is large
		}
		part, err := t.in.ReadSlice('\n')
		t.length += int64(len(part))
		if t.length > limit {
			t.line, t.pieces, part = nil, nil, nil
			if limit == maxHeader {
				return "", Place{}, ErrNotTrace
			}
		} else if err != nil || t.length > int64(len(part)) {
			t.line = append(t.line, part...)
			part = t.line
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			if len(t.line) >= piece {
				t.pieces, t.line = append(t.pieces, t.line), make([]byte, 0, piece)
			}
			continue
		}
		if len(t.pieces) > 0 {
			t.line, t.pieces = bytes.Join(append(t.pieces, t.line), nil), nil
			part = t.line
		}
		text := trimLine(part)
		// An editor may drop the last newline, so a whole value counts as a line.
		if err != nil && (!errors.Is(err, io.EOF) || len(text) > 0 && !rawjson.Valid(string(text)) || t.length > limit || t.length == 0) {
			if t.length == 0 {
				t.line = nil // a window keeps dozens of Readers that are at their end
			}
			return "", Place{}, err
		}
		place, tooLong := Place{t.offset, int32(len(part))}, t.length > limit
		line := string(text)
		t.offset, t.length, t.line = t.offset+t.length, 0, t.line[:0]
		if cap(t.line) > 4<<20 {
			t.line = nil
		}
		if line != "" || tooLong {
			return line, place, nil
		}
	}
}

func trimLine(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\xef\xbb\xbf")))
}

// ReadAt reads one record again from the place that a Reader gave for it.
func ReadAt(f io.ReaderAt, p Place) (Record, error) {
	line := make([]byte, p.Length)
	if n, err := f.ReadAt(line, p.Offset); n < len(line) {
		return Record{}, err
	}
	return Decode(line, p), nil
}

// Decode returns the record whose line lies at a place. It keeps no reference to the line.
func Decode(line []byte, p Place) (r Record) {
	r.decode(string(trimLine(line)), p, valueLength)
	return r
}
