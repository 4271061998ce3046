package proxy

import (
	"io"
	"net/http"
	"strings"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/sse"
	"sightglass/internal/relay/record"
)

// An eventRelay records one stream of events. Unless its reply is verbatim, it can
// also change an event or add one. The reply's lock guards it.
type eventRelay struct {
	*passage
	reply  *reply
	parser sse.Parser
	data   *record.Body // of the event under way

	listens  bool // the stream outlives a call, and brings the server's notifications
	greeting bool // the next event could name an HTTP+SSE endpoint
	holding  bool // the event under way is kept back until it ends
	held     []byte
	injected []string // messages that await the end of an event
	ended    bool
}

func (p *passage) relayEvents(r *reply, plain io.Reader, listens bool) (err error) {
	s := &eventRelay{passage: p, reply: r, data: p.recorder.NewBody(), listens: listens}
	s.parser.Sink = s.data
	if listens && !r.verbatim {
		s.greeting = p.in.Method == http.MethodGet && p.in.Header.Get(mcp.HeaderSession) == ""
		defer p.scopes.listen(s)()
	}
	if p.refusal != "" && !r.verbatim {
		s.injected = append(s.injected, p.refusal)
		s.sendInjected()
	}
	buffer, _ := replyBuffers.Get().(*[16 << 10]byte)
	defer replyBuffers.Put(buffer)
	for err == nil {
		var n int
		n, err = plain.Read(buffer[:])
		s.feed(buffer[:n])
	}
	s.release()
	s.ended = true
	origin := p.x.Origin(record.ServerToClient)
	origin.Unterminated = true
	s.data.Record(origin)
	return err
}

func (s *eventRelay) feed(data []byte) {
	for len(data) > 0 {
		if !s.reply.verbatim && s.parser.Between() {
			s.holding = s.greeting || (s.filtered || s.in.Method == http.MethodGet) && len(s.rules.latest().Hidden) > 0
		}
		n, event, ended := s.parser.Next(data)
		if !s.reply.verbatim {
			s.held = append(s.held, data[:n]...)
		}
		if data = data[n:]; len(s.held) > maxHeldBody {
			s.holding = false
		}
		if ended {
			s.event(event)
		}
		if s.parser.Between() {
			s.release()
			s.sendInjected()
		} else if !s.holding {
			s.release()
		}
	}
}

func (s *eventRelay) release() {
	if s.reply.pending, s.held = append(s.reply.pending, s.held...), s.held[:0]; cap(s.held) > 1<<20 {
		s.held = nil
	}
}

// replace sends other data in the place of the event that is held.
func (s *eventRelay) replace(e sse.Event, data []byte) {
	e.Data = data
	s.held = sse.Append(s.held[:0], e)
}

func (s *eventRelay) event(e sse.Event) {
	defer s.data.Reset()
	if e.HasID && s.in.Header.Get(mcp.HeaderSession) == "" && s.w.Header().Get(mcp.HeaderSession) == "" {
		s.scopes.bindEvent(e.ID, s.scope)
	}
	switch {
	case e.IsMessage():
		s.greeting = false
		s.message(e)
	case e.Type == "endpoint" && s.in.Method == http.MethodGet:
		s.greeting = false
		s.endpoint(e)
	}
}

func (s *eventRelay) message(e sse.Event) {
	data, origin := s.data.Bytes(), s.x.Origin(record.ServerToClient)
	origin.Redelivered = e.ID != "" && s.scope.repeats(e.ID, data) && s.in.Header.Get(mcp.HeaderLastEvent) != ""
	if (s.listens || s.method == mcp.Initialize) && len(data) <= maxMetadata {
		s.scope.audience.observe(trace.Server, string(data))
	}
	if s.holding {
		if kept, changed := s.hide(data, origin.Redelivered); changed {
			s.recorder.Message(origin, kept)
			s.replace(e, kept)
			return
		}
	}
	s.data.Record(origin)
}

// endpoint leads an HTTP+SSE client's POSTs through the proxy. They go to the
// server's origin whatever host the event names, as credentials go nowhere else.
func (s *eventRelay) endpoint(e sse.Event) {
	given := strings.TrimSpace(string(s.data.Bytes()))
	meant, text, err := s.leadBack(given)
	if err != nil {
		return
	}
	if !s.reply.verbatim {
		s.scopes.bindEndpoint(meant, s)
	}
	rewritten := s.holding && text != given
	if rewritten {
		s.replace(e, []byte(text))
	}
	s.x.Endpoint(meant, rewritten)
}

// inject sends a message in the server's place, between two of its events. Any goroutine may call it.
func (s *eventRelay) inject(message string) {
	s.reply.mu.Lock()
	defer s.reply.mu.Unlock()
	if s.ended {
		return
	}
	if s.injected = append(s.injected, message); s.parser.Between() {
		s.sendInjected()
		s.reply.flush()
	}
}

func (s *eventRelay) sendInjected() {
	for _, message := range s.injected {
		s.x.Message(record.Injected, []byte(message))
		s.reply.pending = sse.Append(s.reply.pending, sse.Event{Type: "message", Data: []byte(message)})
	}
	s.injected = nil
}
