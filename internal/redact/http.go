package redact

import (
	"encoding/base64"
	"strings"
)

// Header redacts the value of an MCP header as that of an argument with its
// name, looking inside the protocol's base64 form.
func (r *Redactor) Header(name, value string) string {
	plain := value
	if inner, found := strings.CutPrefix(value, "=?base64?"); found {
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(inner, "?=")); err == nil {
			plain = string(decoded)
		}
	}
	if s := r.secrecyOf([]byte(name)); s > doubtful || s == doubtful && lookOf([]byte(plain)) == generated {
		return Marker
	}
	if redacted := r.String(plain); redacted != plain {
		return redacted
	}
	return value
}
