package usage

import (
	"encoding/binary"
	"iter"
	"time"

	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/library"
)

// A Session is what the ledger keeps of one trace: a few bytes for each call of a tool.
type Session struct {
	File     string `json:"file"` // its name in the folder
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"` // nanoseconds since 1970
	// Real is set if a real client made it with a real server. Otherwise nothing below need be.
	Real bool `json:"real,omitzero"`

	definitions.Source `json:",inline"`
	ID                 string `json:"id,omitzero"`
	ClientName         string `json:"clientName,omitzero"` // what the client calls itself
	// Started and Last, the time of its newest record, are in microseconds since 1970.
	Started int64 `json:"started,omitzero"`
	Last    int64 `json:"last,omitzero"`
	Lost    int64 `json:"lost,omitzero"` // records that were not written, or cannot be read

	Tools    []string `json:"tools,omitzero"` // those that were called
	Packed   []byte   `json:"calls,omitzero"`
	Listings []Listed `json:"listings,omitzero"`

	reader *reader // while it is live
	open   []Call  // in a copy of a live one: the calls that are not over
	fault  error   // why the file cannot be read
}

// Listed says where a session first had a listing.
type Listed struct {
	ID  string `json:"id"`
	Seq int64  `json:"seq"`
	Row int    `json:"row"`
}

// Live reports whether a proxy was still recording at the last Sync.
func (s *Session) Live() bool { return s.reader != nil }

// SummaryOf returns what package entries needs to find the entry of a source at some time.
func SummaryOf(source definitions.Source, at time.Time) *library.Summary {
	return &library.Summary{Client: source.Client, Name: source.Name, Entry: source.Entry, Folder: source.Folder, Started: at}
}

// A Call is one call of a tool. Its times are in microseconds.
type Call struct {
	Tool  int // among the session's Tools
	Start int64
	Took  int64 // negative if it has not ended, or never reached the server
	Size  int64 // bytes of the answer
	// Media is how many of those bytes are images, audio and other binary data. It is known only of a large answer.
	Media  int64
	Failed bool
}

func (s *Session) pack(c Call) {
	tool := int64(c.Tool) << 1
	if c.Failed {
		tool++
	}
	for _, n := range [...]int64{tool, c.Start - s.Started, c.Took, c.Size, c.Media} {
		s.Packed = binary.AppendVarint(s.Packed, n)
	}
}

// Calls yields the calls that are over, and then those that are still open.
func (s *Session) Calls() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for rest := s.Packed; len(rest) > 0; {
			var n [5]int64
			for i := range n {
				size := 0
				if n[i], size = binary.Varint(rest); size <= 0 {
					return // only a damaged cache has this, or a tool that is out of range
				}
				rest = rest[size:]
			}
			if tool := int(n[0] >> 1); tool < 0 || tool >= len(s.Tools) || !yield(Call{tool, s.Started + n[1], n[2], n[3], n[4], n[0]&1 == 1}) {
				return
			}
		}
		for _, c := range s.open {
			if !yield(c) {
				return
			}
		}
	}
}

// frozen returns the session as it is now, which no later Sync changes.
func (s *Session) frozen() *Session {
	if !s.Live() {
		return s
	}
	var open []Call
	for c := range s.reader.open.Calls() {
		media, _ := s.reader.open.Get(c)
		open = append(open, s.reader.callOf(c, media))
	}
	now := *s // its lists are only ever appended to
	now.open = open
	return &now
}
