package jsonrpc

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/base/rawjson"
)

// A Layout says where the members of one message lie in its text. It lets a reader
// that walks the text anyway make the Message that One would, without a second pass.
type Layout struct {
	version, id, method, params, result, failure rawjson.Span
	nullError                                    bool
}

// Set takes the message's next member.
func (l *Layout) Set(name string, value rawjson.Span, text string) {
	switch name {
	case "jsonrpc":
		l.version = value
	case "id":
		l.id = value
	case "method":
		l.method = value
	case "params":
		l.params = value
	case "result":
		l.result = value
	case "error":
		if l.nullError = value.Of(text) == "null"; !l.nullError {
			l.failure = value
		}
	}
}

// Fill sets m, which must be zero, to the message whose text that is.
func (l *Layout) Fill(m *Message, text string) {
	var method gjson.Result
	l.method.Fill(&method, text)
	l.id.Fill(&m.ID, text)
	l.params.Fill(&m.Params, text)
	l.result.Fill(&m.Result, text)
	l.failure.Fill(&m.Error, text)
	m.Raw, m.Version, m.Method, m.NullError = text, l.version.Of(text), method.Str, l.nullError
	m.classify(method.Type == gjson.String)
}
