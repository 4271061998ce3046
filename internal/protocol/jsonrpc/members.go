package jsonrpc

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Quote returns a text as a JSON string, with no more escapes than it needs.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 becomes U+FFFD
	return string(quoted)
}

// With returns an object with one member set to a JSON value. Anything but an object counts as an empty one.
func With(object, name, value string) string {
	out := []byte(Except(object, name))
	if out = out[:len(out)-1]; len(out) > 1 {
		out = append(out, ',')
	}
	return string(out) + Quote(name) + ":" + value + "}"
}

// Except returns an object less some of its members. Anything but an object counts as an empty one.
func Except(object string, names ...string) string {
	var kept []byte
	if v := gjson.Parse(object); v.IsObject() {
		for name, value := range v.All() {
			if !slices.Contains(names, name.Str) {
				kept = append(append(append(append(kept, ','), name.Raw...), ':'), value.Raw...)
			}
		}
	}
	return "{" + string(kept[min(len(kept), 1):]) + "}"
}
