package proxy

import (
	"hash/maphash"
	"maps"
	"net/http"
	"net/url"
	"sync"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/record"
)

const (
	// recentSessions is how many idle sessions keep their scope, and recentEvents
	// how many of a scope's events are known again when they are repeated.
	recentSessions = 4096
	recentEvents   = 512
)

// A scope is one client's session, within which an id means one thing.
type scope struct {
	conn     int64
	listings listings
	audience audience

	mu     sync.Mutex
	events recently[uint64, bool]
}

// repeats notes an event, and reports whether the scope has had it before.
func (s *scope) repeats(id string, data []byte) bool {
	var h maphash.Hash
	h.SetSeed(eventSeed())
	_, _ = h.WriteString(id) // neither write fails
	_, _ = h.Write(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.events.get(h.Sum64(), recentEvents)
	s.events.set(h.Sum64(), true, recentEvents)
	return seen
}

var eventSeed = sync.OnceValue(maphash.MakeSeed)

// scopes finds the scope of each request, and the streams that are open.
type scopes struct {
	recorder *record.Recorder

	mu        sync.Mutex
	sessions  recently[string, *scope] // by session id
	resumable recently[string, *scope] // by an event's id, where there is no session
	endpoints map[string]*eventRelay   // HTTP+SSE streams, by the address of their POSTs
	listening map[*eventRelay]bool     // the streams that may be sent notifications
}

// of returns r's scope, and the HTTP+SSE stream that brings its answers, if one does.
func (s *scopes) of(r *http.Request) (*scope, *eventRelay) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.endpoints) > 0 && r.Method == http.MethodPost {
		if stream := s.endpoints[endpointKey(r.URL)]; stream != nil {
			return stream.scope, stream
		}
	}
	var found *scope
	id := r.Header.Get(mcp.HeaderSession)
	if id != "" {
		found = s.sessions.get(id, recentSessions)
	} else if last := r.Header.Get(mcp.HeaderLastEvent); last != "" {
		found = s.resumable.get(last, recentSessions)
	}
	if found == nil {
		found = &scope{conn: s.recorder.NewConn()}
		if id != "" {
			s.sessions.set(id, found, recentSessions)
		}
	}
	return found, nil
}

func (s *scopes) bindSession(id string, to *scope) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions.set(id, to, recentSessions)
}

func (s *scopes) bindEvent(id string, to *scope) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resumable.set(id, to, recentSessions)
}

func (s *scopes) bindEndpoint(endpoint *url.URL, to *eventRelay) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endpoints == nil {
		s.endpoints = map[string]*eventRelay{}
	}
	s.endpoints[endpointKey(endpoint)] = to
}

// endpointKey is the same however a client encodes the query.
func endpointKey(u *url.URL) string { return u.Path + "?" + u.Query().Encode() }

// listen lists a stream until forget is called.
func (s *scopes) listen(stream *eventRelay) (forget func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listening == nil {
		s.listening = map[*eventRelay]bool{}
	}
	s.listening[stream] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.listening, stream)
		maps.DeleteFunc(s.endpoints, func(_ string, to *eventRelay) bool { return to == stream })
	}
}

// listeners returns one listening stream for each scope that has any.
func (s *scopes) listeners() map[*scope]*eventRelay {
	s.mu.Lock()
	defer s.mu.Unlock()
	streams := map[*scope]*eventRelay{}
	for stream := range s.listening {
		streams[stream.scope] = stream
	}
	return streams
}

// recently is a map that keeps the keys used last: at least size of them, and at most twice that.
type recently[K, V comparable] struct{ young, old map[K]V }

func (r *recently[K, V]) get(key K, size int) V {
	value, found := r.young[key]
	if !found {
		if value, found = r.old[key]; found {
			r.set(key, value, size)
		}
	}
	return value
}

func (r *recently[K, V]) set(key K, value V, size int) {
	if r.young == nil || len(r.young) >= size {
		r.young, r.old = map[K]V{}, r.young
	}
	r.young[key] = value
}
