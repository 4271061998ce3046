package redact

import "testing"

func TestURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/v1/mcp":                                      "https://example.com/v1/mcp",
		"https://example.com/.well-known/oauth-protected-resource":        "https://example.com/.well-known/oauth-protected-resource",
		"https://example.com/2025-11-25/getStreamableServer":              "https://example.com/2025-11-25/getStreamableServer",
		"https://me:pw@example.com:8443/mcp?key=k&bare#part":              "https://example.com:8443/mcp?key=[REDACTED]&[REDACTED]",
		"https://example.com/s/NjQ1ZTk3YWItZGM0Mi00/mcp":                  "https://example.com/s/[REDACTED]/mcp",
		"https://example.com/0b9f6c1e-52d7-4a38-9c41-7e2f8d03a6b5/stream": "https://example.com/[REDACTED]/stream",
		"not a URL": Marker,
	} {
		if got := URL(address); got != want {
			t.Errorf("%s gives %s, want %s", address, got, want)
		}
	}
}

func TestHeaderIsRedactedAsAnArgument(t *testing.T) {
	r := New(Rules{})
	r.Learn("open-sesame")
	for _, c := range [][3]string{
		{"region", "eu-west", "eu-west"},
		{"region", "=?base64?w6k=?=", "=?base64?w6k=?="},
		{"api-key", "hunter22", Marker},
		{"region", "=?base64?b3Blbi1zZXNhbWU=?=", Marker},
	} {
		if got := r.Header(c[0], c[1]); got != c[2] {
			t.Errorf("%s: %s gives %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
