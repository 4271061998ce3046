package session

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/convert"
	"sightglass/internal/formats/trace"
)

// ErrRewritten means that a file no longer holds what was read from it, so it
// must be opened again.
var ErrRewritten = errors.New("the trace was replaced while it was being read")

// A Stream reads one session, and can follow it while it is being recorded.
type Stream struct {
	*Pairer
	Header trace.Header
	Path   string
	// Live reports whether a proxy was still recording at the last Advance.
	Live bool
	// Others holds the rest of the sessions in another tool's file, each as a trace.
	Others [][]byte

	reader               *trace.Reader
	file                 *os.File // nil when reading a pipe
	opening              []byte   // the file's first bytes, which hold its time and id; none for a pipe
	decoded              *io.SectionReader
	release              func() // frees decoded, if it is set
	older                *rescrubber
	finished, transcoded bool
}

// Open reads a trace's header.
func Open(path string, o Observer) (*Stream, error) {
	f, err := trace.Open(path)
	if err != nil {
		return nil, err
	}
	s, err := Read(f, path, o)
	if err != nil {
		f.Close()
		return nil, err
	}
	s.file, s.Live = f, trace.Live(f)
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		s.opening = s.readOpening(128)
	}
	return s, nil
}

// Read is Open for a trace that is not a file. The name appears in errors.
func Read(r io.Reader, name string, o Observer) (*Stream, error) {
	s, start := &Stream{Pairer: NewPairer(o), Path: name}, &rewinder{Reader: r}
	var err error
	if s.reader, err = trace.NewReader(start); errors.Is(err, trace.ErrNotTrace) {
		err = s.convert(io.MultiReader(bytes.NewReader(start.seen), r), r, o)
	}
	if start.seen, start.done = nil, true; err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	s.Header, s.Last, s.transcoded = s.reader.Header, s.reader.Header.Time, s.decoded != nil || s.reader.Transcoded()
	s.older = rescrubberFor(&s.Header)
	return s, nil
}

// A rewinder keeps what is read until it is done, so that another format can be tried on a pipe.
type rewinder struct {
	io.Reader
	seen []byte
	done bool
}

func (r *rewinder) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if !r.done {
		r.seen = append(r.seen, p[:n]...)
	}
	return n, err
}

// convert reads a text that is in another format. The source is what it comes from, which may be a file.
func (s *Stream) convert(text, source io.Reader, o Observer) error {
	size, modified := int64(0), time.Now()
	if f, isFile := source.(*os.File); isFile {
		if info, err := f.Stat(); err == nil {
			size, modified = info.Size(), info.ModTime()
		}
	}
	c, err := convert.Open(text, size, s.Path, modified)
	if err != nil {
		return err
	}
	if c.Snapshot != nil && o.Snapshot != nil {
		o.Snapshot(c.Snapshot)
	}
	s.decoded, s.Others, s.release, c.Snapshot = c.First, c.Others, c.Close, nil
	s.reader, err = trace.NewReader(c.First)
	return err
}

// Advance reads up to limit records, and reports whether more are waiting.
// When a session is over and read to its end, its open calls are settled.
func (s *Stream) Advance(limit int) (more bool, err error) {
	if s.rewritten() {
		return false, ErrRewritten
	}
	if s.finished {
		return false, nil
	}
	// Asked before reading, so that a proxy's last records are never missed.
	s.Live = s.Live && trace.Live(s.file)
	if err = s.pair(limit); errors.Is(err, io.EOF) {
		if s.Live = s.Live && s.Ending == nil; !s.Live {
			s.finished = true
			s.Finish()
		}
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("cannot read %s: %w", s.Path, err)
	}
	return true, nil
}

func (s *Stream) rewritten() bool {
	if len(s.opening) == 0 || s.transcoded {
		return false
	}
	info, err := s.file.Stat()
	return err == nil && (info.Size() < s.reader.Offset() || !bytes.Equal(s.opening, s.readOpening(len(s.opening))))
}

func (s *Stream) readOpening(size int) []byte {
	opening := make([]byte, size)
	n, _ := s.file.ReadAt(opening, 0)
	return opening[:n]
}

// ReadAll reads every record that is there now.
func (s *Stream) ReadAll() error {
	for {
		if more, err := s.Advance(1 << 16); !more {
			return err
		}
	}
}

// Finished reports whether the session is over and wholly read.
func (s *Stream) Finished() bool { return s.finished }

// Torn reports whether what has been read ends in part of a line.
func (s *Stream) Torn() bool { return s.reader.Torn() }

// Offset returns how many bytes have been read.
func (s *Stream) Offset() int64 { return s.reader.Offset() }

// RecordAt reads a record again, for its payload.
func (s *Stream) RecordAt(place trace.Place) (trace.Record, error) {
	if !s.transcoded {
		return s.older.scrubbed(trace.ReadAt(s.file, place))
	}
	if s.decoded == nil {
		text, err := io.ReadAll(bom.Reader(io.NewSectionReader(s.file, 0, 1<<62)))
		if err != nil {
			return trace.Record{}, err
		}
		s.decoded = io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	}
	return s.older.scrubbed(trace.ReadAt(s.decoded, place))
}

// Notices lists, in sentences, whatever makes the recording less than whole.
func (s *Stream) Notices() []string {
	notices := append([]string{}, s.Header.Notes...)
	if len(s.Others) > 0 && s.Header.Logged {
		notices = append(notices, "The log has "+phrase.Count(len(s.Others)+1, "start")+" of servers, and this is one of them. "+
			"`sightglass check` checks them all, and `sightglass import` adds them to your sessions.")
	} else if len(s.Others) > 0 {
		notices = append(notices, "This is the first of "+phrase.Count(len(s.Others)+1, "session")+" in the file. `sightglass import` adds them all to your "+
			"sessions.")
	}
	if s.Header.Incomplete != "" {
		notices = append(notices, s.Header.Source+" marked this recording as incomplete: "+s.Header.Incomplete+".")
	}
	if text := s.NotCaptured(); text != "" {
		notices = append(notices, text)
	}
	if s.Lost > 0 {
		notices = append(notices, phrase.Count(s.Lost, "record")+" could not be written to the trace.")
	}
	if s.Damaged > 0 {
		notices = append(notices, phrase.Count(s.Damaged, "damaged line")+" could not be read.")
	}
	switch {
	case !s.finished:
	case s.reader.Torn():
		notices = append(notices, "The last line of the trace is cut short; everything before it is shown.")
	case s.Unended():
		notices = append(notices, NoEnding)
	}
	return notices
}

// What a verdict says of a recording that lacks its evidence.
const (
	NoEnding  = "The trace has no ending: the proxy was killed, or the file was cut."
	NoTraffic = "The session has no messages, so there is no traffic to check."
)

// Unended reports whether the session is over, and its trace lacks the last line that its recorder writes.
func (s *Stream) Unended() bool {
	return s.finished && s.Ending == nil && !s.Header.Lacks(trace.NoEnding)
}

// NotCaptured says in a sentence what the session's format never recorded, or returns "".
func (s *Stream) NotCaptured() string {
	if len(s.Header.NotCaptured) == 0 {
		return ""
	}
	var aspects []string
	for _, a := range s.Header.NotCaptured {
		aspects = append(aspects, a.Words())
	}
	return "Not captured by " + cmp.Or(s.Header.Source, "its recorder") + ": " + strings.Join(aspects, "; ") + "."
}

// Close closes the file.
func (s *Stream) Close() {
	if s.file != nil {
		s.file.Close()
	}
	if s.release != nil {
		s.release()
	}
}
