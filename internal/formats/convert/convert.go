// Package convert reads a file that is not in Sightglass's trace format as one that is.
// A format is a file here and an entry in formats.
package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
)

// headSize is how much of a file its format is told by.
const headSize = 64 << 10

// A format has either read or own.
type format struct {
	name string
	is   func(head string) bool
	// read is for another tool's file. It returns at least one session.
	read func(text, path string) ([]*draft, error)
	// own is for a file that Sightglass wrote, which is redacted already.
	own func(text []byte, modified time.Time) (*Converted, error)
}

// formats are tried in order.
var formats = []*format{&mcpsnoop, &greenlight, &vcrLines, &replayMCP, &mcpx, &ownTranscript, &ownSnapshot, &vcrYAML, &clientLogs}

// Tools lists the other tools whose files are read.
func Tools() string {
	var names []string
	for _, f := range formats {
		if f.read != nil && f != &clientLogs && !slices.Contains(names, f.name) {
			names = append(names, f.name)
		}
	}
	slices.Sort(names)
	return phrase.List(names)
}

// Converted holds the sessions in a file, each as a redacted trace.
type Converted struct {
	First  *io.SectionReader
	Others [][]byte
	// Snapshot is set if the file is one.
	Snapshot *snapshot.File
}

// Read is Open for a small file. It returns all the sessions.
func Read(r io.Reader, path string, modified time.Time) ([][]byte, error) {
	c, err := Open(r, 0, path, modified)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	first, err := io.ReadAll(c.First)
	return append([][]byte{first}, c.Others...), err
}

// Open converts a file, whose size is 0 if it is not known. The path and the time are for a format that holds no name or no time.
// The error is trace.ErrNotTrace if the file is in no known format.
func Open(r io.Reader, size int64, path string, modified time.Time) (*Converted, error) {
	r = bom.Reader(r)
	var text bytes.Buffer
	if _, err := text.ReadFrom(io.LimitReader(r, headSize)); err != nil {
		return nil, err
	}
	head := text.String()
	f := &errorText
	if at := slices.IndexFunc(formats, func(f *format) bool { return f.is(head) }); at >= 0 {
		f = formats[at]
	} else if !isErrorText(head, path) {
		return nil, fmt.Errorf("%w, snapshot or transcript. The other formats that open are those of %s, and the logs of %s",
			trace.ErrNotTrace, Tools(), LogClients())
	}
	all, err := snapshot.ReadAll(io.MultiReader(&text, r), size)
	if errors.Is(err, snapshot.ErrTooLarge) {
		return nil, tooLarge(snapshot.MaxSize)
	} else if err != nil {
		return nil, err
	}
	return f.convert(all, path, modified)
}

func (f *format) convert(text []byte, path string, modified time.Time) (*Converted, error) {
	if f.own != nil {
		return f.own(text, modified)
	}
	drafts, err := f.read(string(text), path)
	if err != nil {
		return nil, fmt.Errorf("as a file of %s: %w", f.name, err)
	}
	traces, rules := make([][]byte, len(drafts)), redact.UserRules()
	for i, d := range drafts {
		d.Source = cmp.Or(d.Source, f.name)
		traces[i], drafts[i] = d.trace(path, modified, ScrubberOf(redact.New(rules))), nil
	}
	return &Converted{First: hold(traces[0]), Others: traces[1:]}, nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is over %s, the limit for its format: split it, or record a shorter session", phrase.Size(limit))
}
