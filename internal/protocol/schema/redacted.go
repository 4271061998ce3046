package schema

import (
	"slices"
	"strings"

	"sightglass/internal/redact"
)

// redacted reports whether a string, or one in a list or object, has lost a secret.
func redacted(v any) bool {
	switch v := v.(type) {
	case string:
		return redact.MayHaveMarker(v)
	case []any:
		return slices.ContainsFunc(v, redacted)
	case map[string]any:
		for name, member := range v {
			if redacted(name) || redacted(member) {
				return true
			}
		}
	}
	return false
}

// A masker replaces each string that is not as it was sent by the bare marker.
type masker struct {
	marks        []string
	values, keys bool // whether any was altered
}

func (m *masker) altered(s string) bool {
	return redact.MayHaveMarker(s) || slices.ContainsFunc(m.marks, func(mark string) bool { return strings.Contains(s, mark) })
}

func (m *masker) mask(v any) any {
	switch v := v.(type) {
	case string:
		if m.altered(v) {
			m.values = true
			return redact.Marker
		}
	case []any:
		for i := range v {
			v[i] = m.mask(v[i])
		}
	case map[string]any:
		for name := range v {
			m.keys = m.keys || m.altered(name)
			v[name] = m.mask(v[name])
		}
	}
	return v
}
