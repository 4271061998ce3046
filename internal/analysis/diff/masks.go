package diff

import (
	"slices"
	"strings"

	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// A mask that a server sent hides nothing from the comparison. It is the server's answer, and a secret in its place is a change.

// passesForSecret reports whether a value would be removed as a password. A mask such as <redacted> would not.
func passesForSecret(value string) bool {
	if strings.Contains(value, redact.Marker) || snapshot.HasPlaceholder(value) {
		return true
	}
	_, kinds, _ := redact.New(redact.Rules{}).JSON([]byte(`{"password":` + jsonrpc.Quote(value) + `}`))
	return len(kinds) > 0
}

// WithServerMasks returns a record in which the markers that the server itself sent are snapshot.ServerMask.
// Only a proxy's own recording says which those are.
func WithServerMasks(h *trace.Header, r trace.Record) trace.Record {
	if h.Recorder.PID == 0 || r.From != trace.Server || !strings.Contains(r.Message, redact.Marker) {
		return r
	}
	if !slices.ContainsFunc(r.Redacted, func(kind string) bool { return kind != redact.KindHome && kind != redact.KindState }) {
		r.Message, r.Removed = strings.ReplaceAll(r.Message, redact.Marker, snapshot.ServerMask), nil
		return r
	}
	parts := strings.Split(r.Message, redact.Marker)
	if len(parts) != len(r.Removed)+1 {
		return r
	}
	var own []redact.Removal
	for i, removal := range r.Removed {
		if removal.Kind == "" {
			parts[i] += snapshot.ServerMask
		} else {
			parts[i], own = parts[i]+redact.Marker, append(own, removal)
		}
	}
	r.Message, r.Removed = strings.Join(parts, ""), own
	return r
}
