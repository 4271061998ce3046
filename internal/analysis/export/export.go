// Package export writes a session, or the calls of it that match a filter, in
// formats that other programs read. It holds one call's payloads at a time.
package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/settings"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/timeline"
)

// A Format is one kind of file.
type Format struct {
	Name       string
	About      string
	Extensions []string // the first is the usual one
	Judges     bool     // it holds the verdict of a check
	// write need not look at errors from the writer, which keeps the first and ends the source's calls.
	write func(*bufio.Writer, *source) error
}

// Formats lists every format.
var Formats = []*Format{&report, &page, &jsonl, &yaml, &csvCalls, &har, &otlp}

// Names returns those of the formats.
func Names() (names []string) {
	for _, f := range Formats {
		names = append(names, f.Name)
	}
	return names
}

// Named returns the format with a name, or with that as an extension, in any letter case.
func Named(name string) (*Format, error) {
	for _, f := range Formats {
		if strings.EqualFold(f.Name, name) || f == ForPath("."+name) {
			return f, nil
		}
	}
	return nil, fmt.Errorf("%q is not a format. %s", name, phrase.DidYouMean(name, Names()))
}

// ForPath returns the format that a file's name implies, or nil.
func ForPath(path string) *Format {
	for _, f := range Formats {
		for _, extension := range f.Extensions {
			if strings.HasSuffix(strings.ToLower(path), extension) {
				return f
			}
		}
	}
	return nil
}

// Options say what is exported.
type Options struct {
	Filter   string // in the filter language; empty for the whole session
	Payloads bool   // spans carry arguments and results
	// Settings give the user's own secrets, and what counts as slow.
	Settings settings.Settings
	// Check and Strict give the verdict in a report or a page.
	Check  lint.Options
	Strict bool
	// UserHome and Users are kept out of a report and of the paths on a page, beside those that the session itself shows.
	UserHome string
	Users    []string
}

// An Export is a choice of calls, ready to be written.
type Export struct {
	options Options
	filter  filter.Filter
}

// New checks the options. An error is about the filter.
func New(o Options) (*Export, error) {
	o.Filter = strings.TrimSpace(o.Filter)
	f, err := filter.Parse(o.Filter, o.Settings.Slow)
	return &Export{o, f}, err
}

// Write exports a timeline that has been read, and returns how many calls were chosen.
func (e *Export) Write(ctx context.Context, to io.Writer, t *timeline.Timeline, f *Format) (calls int, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	w, s := bufio.NewWriterSize(stopper{to, stop}, 64<<10), e.open(ctx, t)
	err = f.write(w, s)
	return s.callCount, cmp.Or(w.Flush(), context.Cause(ctx), err)
}

// A stopper ends the export at the first failed write.
type stopper struct {
	io.Writer
	stop context.CancelCauseFunc
}

func (s stopper) Write(p []byte) (int, error) {
	n, err := s.Writer.Write(p)
	if err != nil {
		s.stop(err)
	}
	return n, err
}
