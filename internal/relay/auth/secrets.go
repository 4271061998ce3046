package auth

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"sightglass/internal/debuglog"
	"sightglass/internal/protocol/mcp"
)

// secrets tells listeners of each credential once.
type secrets struct {
	mu        sync.Mutex
	known     []string
	listeners []func(string)
}

func (s *secrets) listen(hear func(string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners = append(s.listeners, hear)
	for _, value := range s.known {
		hear(value)
	}
}

func (s *secrets) add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if value == "" || slices.Contains(s.known, value) {
			continue
		}
		s.known = append(s.known, value)
		debuglog.Learn(nil, value)
		for _, hear := range s.listeners {
			hear(value)
		}
	}
}

// addHeader adds each value without its scheme, such as Bearer. It leaves out
// the headers that HTTP and MCP define for other ends, whose values, such as
// application/json, are all over a trace.
func (s *secrets) addHeader(header http.Header) {
	for name, values := range header {
		if strings.HasPrefix(name, "Accept") || slices.Contains([]string{"Content-Type", "User-Agent", "Host", "Origin", mcp.HeaderVersion}, name) {
			continue
		}
		for _, value := range values {
			if _, rest, found := strings.Cut(value, " "); found && strings.HasSuffix(name, "Authorization") {
				value = strings.TrimSpace(rest)
			}
			s.add(value)
		}
	}
}
