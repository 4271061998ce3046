package session

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// A Sighting is one message and what pairing made of it. It is valid only during
// Observer.Message, and its strings share the memory of the whole line.
type Sighting struct {
	jsonrpc.Message
	Record *trace.Record
	// Call is the row that the message is part of, with the message applied.
	// It is nil for a notification about no open call.
	Call *Call
	// Subject is the method, and for a response that of its request. It is empty for an orphan.
	Subject string
	// Revision is the protocol revision that governs the message, or "" if nothing tells.
	Revision string
	// Reused marks a request whose id another request in flight has.
	Reused bool

	Name      string       // a request's params.name or params.uri
	Arguments gjson.Result // a request's params.arguments
	// Meta and State are the _meta and requestState of a request's params, or of
	// a result. ResultType is a result's.
	Meta, State, ResultType gjson.Result

	index int32 // within a batch
}

// OpensBatch reports whether the message is the first of a batch.
func (s *Sighting) OpensBatch() bool { return s.index == 0 && s.Record.Message[0] == '[' }

// Labelled returns the message with the hash of each secret on its marker, as redact.Label writes it.
func (s *Sighting) Labelled() jsonrpc.Message {
	if len(s.Record.Removed) == 0 {
		return s.Message
	}
	index := s.index
	for m := range jsonrpc.Each(redact.Label(s.Record.Message, s.Record.Removed)) {
		if index--; index < 0 {
			return m
		}
	}
	return s.Message
}
