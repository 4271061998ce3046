package redact

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// A namedValue recognises {"name": "Authorization", "value": "…"}, in either order.
type namedValue struct {
	secrecy secrecy
	start   int // of the value's opening quote
}

func (p *namedValue) see(r *Redactor, key, text []byte, start int) {
	switch string(key) {
	case "name", "key", "Name", "Key":
		p.secrecy = max(p.secrecy, r.secrecyOf(text))
	case "value", "Value":
		p.start = start
	}
}

func (w *walker) hideNamed(p namedValue) {
	end, text, _, err := w.r.unquote(w.src, p.start, w.level)
	if err == nil {
		end--
	}
	if p.secrecy.hides(text) && !harmless(text) {
		w.r.add(p.start+1, end, KindField)
	}
}

// endsList reports whether one more string, and no other header's name, ends the list at i.
func (w *walker) endsList(i int) bool {
	i, more, _ := w.next(i, ']')
	if !more || i == len(w.src) || w.src[i] != '"' {
		return false
	}
	end, text, _, err := w.r.unquote(w.src, i, w.level)
	if isHeaderName(text) {
		return false
	}
	_, more, _ = w.next(end, ']')
	return err != nil || !more
}

func (w *walker) isFlag(i int) bool {
	_, text, _, _ := w.r.unquote(w.src, i, w.level)
	return bytes.HasPrefix(text, []byte("--"))
}

// isHeaderName keeps a list of fields, such as ["password", "user"], from being read as a pair.
func isHeaderName(text []byte) bool { return len(text) > 2 && text[0]|0x20 == 'x' && text[1] == '-' }

// isSchema reports whether the object at the start of src opens as a JSON Schema does.
// Outside a list of properties it must have a type, and only a schema's keywords.
func isSchema(src []byte, property bool) bool {
	const enough = 512
	schema := false
	for key, value := range gjson.ParseBytes(src[:min(len(src), enough)]).All() {
		switch key.Str {
		case "value":
			return false
		case "type":
			switch value.Str {
			case "string", "object", "array", "integer", "number", "boolean", "null":
				schema = true
			default:
				schema = schema || value.IsArray()
			}
		case "$ref", "anyOf", "oneOf", "allOf", "enum", "description":
			schema = schema || property
		case "title", "format", "required", "default", "pattern", "minLength", "maxLength", "writeOnly", "nullable", "properties":
		default:
			if !property {
				return false
			}
		}
	}
	return schema
}
