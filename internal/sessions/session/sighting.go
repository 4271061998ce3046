package session

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/base/rawjson"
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

	index  int32 // within a batch
	layout *layout
}

// OnlyText reports whether the result's content is a list of well-formed text blocks, as most are.
func (s *Sighting) OnlyText() bool { return s.layout.result.onlyText }

// Content returns the JSON of the result's content, or "" if it has none.
func (s *Sighting) Content() string { return s.layout.result.content.Of(s.Raw) }

// ProgressToken returns that member of a request's _meta.
func (s *Sighting) ProgressToken() gjson.Result { return s.value(s.layout.params.token) }

// MetaVersion returns the revision in a request's _meta.
func (s *Sighting) MetaVersion() gjson.Result { return s.value(s.layout.params.version) }

// MetaCapabilities returns the client's capabilities in a request's _meta.
func (s *Sighting) MetaCapabilities() gjson.Result { return s.value(s.layout.params.capabilities) }

// Structured returns the JSON of the result's structuredContent, or "" if it has none.
func (s *Sighting) Structured() string { return s.layout.result.structured.Of(s.Raw) }

// value returns a part of the message.
func (s *Sighting) value(at rawjson.Span) (v gjson.Result) {
	at.Fill(&v, s.Raw)
	return v
}

// text returns a part of the message if that is a string, and else "".
func (s *Sighting) text(at rawjson.Span) string {
	if !at.Exists() {
		return ""
	}
	return s.value(at).Str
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
