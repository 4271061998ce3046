// Package jsonrpc writes JSON-RPC messages, and reads them leniently: one that breaks the
// specification is still taken apart as far as it can be, so that it can be shown.
package jsonrpc

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind is the role of a message.
type Kind uint8

// The kinds of message.
const (
	Invalid Kind = iota
	Request
	Notification
	Response // a result or an error
)

// A Message is the envelope of one message. Its parts share the input's memory.
type Message struct {
	Kind Kind
	Raw  string
	// Version is the "jsonrpc" member as it was written, quotes included.
	Version string
	ID      gjson.Result
	Method  string
	Params  gjson.Result
	Result  gjson.Result
	Error   gjson.Result
	// NullError marks "error": null, which is otherwise read as no error.
	NullError bool
}

// Each yields the message in raw, which is valid JSON, or those of a batch.
func Each(raw string) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		value := gjson.Parse(raw)
		if !value.IsArray() {
			yield(parse(value))
			return
		}
		for element := range value.Values() {
			if !yield(parse(element)) {
				return
			}
		}
	}
}

// One is Each for valid JSON that is no batch.
func One(raw string) Message { return parse(gjson.Parse(raw)) }

func parse(value gjson.Result) Message {
	m := Message{Raw: value.Raw}
	if !value.IsObject() {
		return m
	}
	hasMethod := false
	for key, v := range value.All() {
		switch key.Str {
		case "jsonrpc":
			m.Version = v.Raw
		case "id":
			m.ID = v
		case "method":
			m.Method, hasMethod = v.Str, v.Type == gjson.String
		case "params":
			m.Params = v
		case "result":
			m.Result = v
		case "error":
			if m.NullError = v.Type == gjson.Null; !m.NullError { // some servers send "error": null beside a result
				m.Error = v
			}
		}
	}
	m.classify(hasMethod)
	return m
}

func (m *Message) classify(hasMethod bool) {
	answers := m.Result.Exists() || m.Error.Exists()
	switch {
	case answers && (m.ID.Exists() || !hasMethod):
		m.Kind = Response
	case hasMethod && m.ID.Type != gjson.Null:
		m.Kind = Request
	case hasMethod:
		m.Kind = Notification
	}
}

// Key returns a string that is equal for two ids, or two progress tokens, when
// they are the same: 1 and "1" differ, and a large number keeps all its digits.
func Key(id gjson.Result) string {
	if id.Type == gjson.String && strings.Contains(id.Raw, `\`) {
		return `"` + id.Str + `"`
	}
	return id.Raw
}

// IsMessage reports whether raw, which is valid JSON, is meant as JSON-RPC,
// as opposed to a log line that happens to be JSON.
func IsMessage(raw string) bool {
	// SDKs put the version first, last or next to last; none needs the payload walked.
	if strings.HasPrefix(raw, `{"jsonrpc"`) || endsInEnvelope(raw) {
		return true
	}
	for m := range Each(raw) {
		if m.Kind != Invalid && m.ID.Exists() || strings.HasPrefix(m.Raw, "{") && gjson.Get(m.Raw, "jsonrpc").Exists() {
			return true
		}
	}
	return false
}

// endsInEnvelope reports whether the version is a member of raw that little, such as the id, follows.
func endsInEnvelope(raw string) bool {
	const version, longestID = `,"jsonrpc":"2.0"`, 96
	tail := raw[max(0, len(raw)-len(version)-longestID):]
	at := strings.LastIndex(tail, version)
	if at < 0 {
		return false
	}
	// If it were a member of an inner object, a bracket would close that first.
	after := tail[at:]
	return strings.IndexByte(after, '}') == len(after)-1
}
