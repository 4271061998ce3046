package library

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/home"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/convert"
	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/record"
)

// maxHeld bounds what is read into memory, which is anything but a trace file in UTF-8.
const maxHeld = 256 << 20

// An Imported is one session of a file, as the library now holds it.
type Imported struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	File   string `json:"file"`
	Source string `json:"source"` // the tool that recorded it
	Added  bool   `json:"added"`  // false if the library had it already
}

// Import copies every session of a file into the library, unless it is there already, and keeps of it
// what a recording with those settings would. Call Scan first. The file's name appears in errors.
func (l *Library) Import(f *os.File, name string, s settings.Settings) (all []Imported, err error) {
	traces, release, err := tracesIn(f, name)
	if release != nil {
		defer release()
	}
	byID := map[string]Imported{}
	for known := range l.All() {
		byID[known.ID] = Imported{ID: known.ID, Name: known.Name, Path: known.Path}
	}
	for len(traces) > 0 && err == nil {
		var one Imported
		var rest *io.SectionReader
		if one, rest, err = l.importTrace(traces[0], byID, s); err == nil {
			one.File = name
			all, byID[one.ID] = append(all, one), one
		}
		if traces[0] = rest; rest == nil {
			traces = traces[1:]
		}
	}
	if err != nil {
		return all, fmt.Errorf("cannot import %s: %w", name, err)
	}
	return all, nil
}

func tracesIn(f *os.File, name string) (traces []*io.SectionReader, release func(), err error) {
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	hold := func(text []byte) *io.SectionReader {
		return io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	}
	whole, modified := io.NewSectionReader(f, 0, info.Size()), info.ModTime()
	if !info.Mode().IsRegular() || isUTF16(f) {
		text, err := io.ReadAll(io.LimitReader(bom.Reader(f), maxHeld+1))
		if err != nil {
			return nil, nil, err
		} else if len(text) > maxHeld {
			return nil, nil, fmt.Errorf("it is over %s, the limit for a pipe or for UTF-16: save it as a file in UTF-8", phrase.Size(maxHeld))
		}
		whole, modified = hold(text), time.Now()
	}
	if _, err := trace.NewReader(rewound(whole)); !errors.Is(err, trace.ErrNotTrace) {
		return []*io.SectionReader{whole}, nil, err
	}
	converted, err := convert.Open(rewound(whole), whole.Size(), name, modified)
	if err != nil {
		return nil, nil, err
	}
	traces, converted.Snapshot = append(traces, converted.First), nil
	for _, text := range converted.Others {
		traces = append(traces, hold(text))
	}
	return traces, converted.Close, nil
}

func isUTF16(f io.ReaderAt) bool {
	var first [1]byte
	_, err := f.ReadAt(first[:], 0)
	return err == nil && first[0] >= 0xFE
}

func rewound(s *io.SectionReader) io.Reader { return io.NewSectionReader(s, 0, s.Size()) }

// importTrace also returns the traces that were joined to the end of this one, or nil.
func (l *Library) importTrace(source *io.SectionReader, byID map[string]Imported, s settings.Settings) (Imported, *io.SectionReader, error) {
	h, shape, next, err := survey(rewound(source))
	if err != nil {
		return Imported{}, nil, err
	}
	var rest *io.SectionReader
	if next > 0 {
		outer, offset, size := source.Outer()
		source, rest = io.NewSectionReader(outer, offset, next), io.NewSectionReader(outer, offset+next, size-next)
	}
	// An id is kept unless it is unfit for a file's name, or is that of a different session, such as the whole of which this is a part.
	ids := []string{h.ID, fmt.Sprintf("%.6x", sha256.Sum256([]byte(h.ID+shape)))}
	if len(h.ID) != len(ids[1]) || strings.Trim(h.ID, "0123456789abcdef") != "" {
		ids = ids[1:]
	}
	result := Imported{Source: cmp.Or(h.Source, "sightglass")}
	for _, h.ID = range ids {
		known, taken := byID[h.ID]
		if !taken {
			break
		} else if shapeOf(known.Path) == shape || h.ID == ids[len(ids)-1] {
			result.ID, result.Name, result.Path = known.ID, known.Name, known.Path
			return result, rest, nil
		}
	}
	scrubber := convert.NewScrubber(s, home.User())
	h = scrubber.Header(h)
	// Process ids from elsewhere must never be taken for processes here.
	h.Origin, h.Recorder, h.Launch.PID, h.Launch.Started = trace.FromImport, trace.Recorder{Version: h.Recorder.Version, Zone: h.Recorder.Zone}, 0, 0
	h.Launch.Group, h.Launch.Pipes = 0, nil
	h.Client, h.Entry, h.ImportedClient = "", "", cmp.Or(h.Client, h.ImportedClient)
	result.ID, result.Name, result.Path, result.Added = h.ID, h.Name, filepath.Join(l.Dir, record.FileName(h)), true
	if err := copyTrace(result.Path, h, rewound(source), scrubber); err != nil {
		return Imported{}, nil, err
	}
	l.Notice(result.Path)
	return result, rest, nil
}

// survey reads one trace. Its shape tells sessions apart by what redaction leaves alone.
// If another trace follows, next is where.
func survey(r io.Reader) (h trace.Header, shape string, next int64, err error) {
	in, err := trace.NewReader(r)
	if err != nil {
		return h, "", 0, err
	}
	sum := sha256.New()
	for {
		switch one, err := in.Next(); {
		case errors.Is(err, io.EOF) || one.Type == trace.Start:
			return in.Header, fmt.Sprintf("%x", sum.Sum(nil)), one.Place.Offset, nil
		case err != nil:
			return h, "", 0, err
		case one.Type == trace.Message || one.Type == trace.Stderr || one.Type == trace.Stray:
			fmt.Fprintln(sum, one.Type, one.From, one.Size)
		}
	}
}

func shapeOf(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	_, shape, _, _ := survey(f) // empty is no trace's shape
	return shape
}

// copyTrace writes beside the path, so that no reader ever sees a part of the session.
func copyTrace(path string, h trace.Header, source io.Reader, scrubber *convert.Scrubber) error {
	in, err := trace.NewReader(source)
	if err != nil {
		return err
	}
	temporary := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	sink, err := trace.Create(temporary)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	out, last := trace.NewCopier(h, sink), h.Time
	for {
		r, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return cmp.Or(err, sink.Close())
		}
		if r.Time.IsZero() {
			r.Time = last
		}
		last = r.Time
		scrubber.Record(&r)
		out.Add(&r)
	}
	if in.Torn() {
		out.Add(&trace.Record{Type: trace.Damaged, Time: last})
	}
	if err := cmp.Or(out.Flush(), sink.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
