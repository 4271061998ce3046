package usage

import (
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

const (
	// mostListed bounds the listings of one session whose place is kept.
	mostListed = 100
	// recordsAtOnce is how many records are read between looks at whether to give up.
	recordsAtOnce = 1 << 14
	// fewRecords takes its place where little is to be read, since a record can be large.
	fewRecords = 16
)

// A reader follows one trace, and keeps its Session up to date.
type reader struct {
	*Session
	stream *session.Stream
	tools  map[string]int        // the index of each in Tools
	open   session.ByCall[int64] // the calls that may still change, and the Media of each
	found  []found               // since they were last taken
}

// found is a listing that the store has yet to hear of.
type found struct {
	definitions.Sighting
	listing *definitions.Listing
}

// openReader returns nil if there is nothing to read: the session is not a real one, or its file is no trace.
func openReader(s *Session, path string, pool *definitions.Pool) *reader {
	r := &reader{Session: s, tools: map[string]int{}}
	collector := &definitions.Collector{Pool: pool, Found: r.listed}
	message := func(m *session.Sighting) {
		collector.SeeMessage(m)
		r.measure(m)
	}
	var err error
	if r.stream, err = session.Open(path, session.Observer{Record: collector.SeeRecord, Message: message, Started: r.started, Settled: r.settled}); err != nil {
		if !errors.Is(err, trace.ErrEmpty) {
			s.fault = err
		}
		return nil
	}
	var summary library.Summary
	// Another tool's file may lie in the folder without having been imported.
	if summary.Describe(r.stream.Header); !summary.Real() || r.stream.Header.Source != "" {
		r.stream.Close()
		return nil
	}
	s.Real, s.ID, s.Started = true, summary.ID, summary.Started.UnixMicro()
	s.Source = definitions.Source{Client: summary.Client, Name: summary.Name, Entry: summary.Entry, Folder: summary.Folder}
	return r
}

// advance reads what is new, and reports whether there was any. It closes the file once the session is over.
// A live session is read only as far as liveLimit, unless that is 0.
func (r *reader) advance(ctx context.Context, liveLimit int64) (moved bool, err error) {
	offset := r.stream.Offset()
	for more := true; more && err == nil; {
		records := recordsAtOnce
		if liveLimit > 0 && r.stream.Live {
			if records = fewRecords; r.stream.Offset() > liveLimit {
				break
			}
		}
		if more, err = r.stream.Advance(records); more {
			err = ctx.Err()
		}
	}
	r.Last, r.Lost, r.ClientName = r.stream.Last.UnixMicro(), r.stream.Lost+r.stream.Damaged, r.stream.Client.Name
	if r.reader = r; err != nil || r.stream.Finished() {
		r.stream.Close()
		r.reader, r.Packed = nil, slices.Clone(r.Packed)
	}
	if slices.Contains(library.OwnClients, r.ClientName) {
		r.Real, r.found = false, nil
	}
	return r.reader == nil || r.stream.Offset() != offset, err
}

func (r *reader) started(c *session.Call) {
	if c.Kind == session.KindCall && c.Method == mcp.CallTool && c.From == trace.Client {
		r.open.Set(c, 0)
	}
}

func (r *reader) settled(c *session.Call) {
	if media, isToolCall := r.open.Get(c); isToolCall {
		r.pack(r.callOf(c, media))
		r.open.Delete(c)
	}
}

// callOf counts a call as package stats does.
func (r *reader) callOf(c *session.Call, media int64) Call {
	call := Call{Tool: r.indexOf(c.Name), Start: c.Start.UnixMicro(), Took: -1, Size: c.Size, Media: media, Failed: c.Status == session.Failed || c.Fatal}
	if !c.End.IsZero() && c.Status != session.Blocked {
		call.Took = c.Took().Microseconds()
	}
	return call
}

func (r *reader) indexOf(tool string) int {
	index, known := r.tools[tool]
	if !known {
		index = len(r.Tools)
		r.tools[tool], r.Tools = index, append(r.Tools, tool)
	}
	return index
}

// measure notes the binary data in a large answer, which a model does not read as text.
func (r *reader) measure(m *session.Sighting) {
	if m.Kind != jsonrpc.Response || m.Record.Size <= largeOnAverage || m.Call == nil {
		return
	}
	if _, isToolCall := r.open.Get(m.Call); isToolCall {
		var media int64
		for block := range gjson.Parse(m.Content()).Values() {
			media += int64(len(block.Get("data").Raw) + len(block.Get("resource.blob").Raw))
		}
		r.open.Set(m.Call, media)
	}
}

func (r *reader) listed(l *definitions.Listing, m *session.Sighting) {
	id, at := l.ID(), r.stream.Last
	if len(r.Listings) < mostListed && !slices.ContainsFunc(r.Listings, func(had Listed) bool { return had.ID == id }) {
		r.Listings = append(r.Listings, Listed{id, m.Record.Seq, m.Call.Index})
	}
	recent := r.found[max(len(r.found)-mostListed, 0):]
	if i := slices.IndexFunc(recent, func(had found) bool { return had.Listing == id }); i >= 0 {
		recent[i].Last = at
		return
	}
	seen := definitions.Sighting{Source: r.Source, Part: l.Part, Listing: id, First: at, Last: at, Session: r.ID}
	seen.Watched = slices.Contains(r.stream.Header.Altered, trace.Watch)
	r.found = append(r.found, found{seen, l})
}
