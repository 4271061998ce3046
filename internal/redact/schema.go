package redact

import "github.com/tidwall/gjson"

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
