package bridge

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/sse"
)

const (
	// keepAlive is how often a quiet stream gets a comment, so that nothing on the way takes it for dead.
	keepAlive = 15 * time.Second
	// maxUnread is how far a client may fall behind before its stream is ended. The server never waits for it.
	maxUnread = 64 << 20
)

// A reply is the body of one HTTP response, which the server's messages are routed to.
type reply struct {
	streams, batch, modern bool // the client takes events; it posted a batch; it is of 2026-07-28
	begun                  bool // as a stream; only the handler uses this
	wake                   chan struct{}

	mu      sync.Mutex
	awaited int // answers
	unread  []string
	size    int
	noisy   bool // it has more than answers
}

func newReply(r *http.Request) *reply {
	accepted := strings.Join(r.Header.Values("Accept"), ",")
	return &reply{streams: strings.Contains(accepted, eventsType), wake: make(chan struct{}, 1)}
}

// add queues a message that is no answer. A client that takes only JSON cannot be given one.
func (p *reply) add(message string) {
	if p.streams {
		p.put(message, false)
	}
}

// answer queues one of the answers that p awaits, or with "" does without it.
func (p *reply) answer(message string) { p.put(message, true) }

func (p *reply) put(message string, answers bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.size > maxUnread {
		p.awaited = 0
	} else if message != "" && p.awaited > 0 {
		p.unread, p.size, p.noisy = append(p.unread, message), p.size+len(message), p.noisy || !answers
	}
	if answers {
		p.awaited--
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// collect returns the messages to write now. Answers alone are held until all have come, unless the stream has begun.
func (p *reply) collect() (messages []string, complete, noisy bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if complete = p.awaited <= 0; complete || p.noisy || p.begun {
		messages, p.unread, p.size = p.unread, nil, 0
	}
	return messages, complete, p.noisy
}

// serve writes the reply until it is complete or the client leaves: as JSON if only answers come, and soon; else as events.
func (p *reply) serve(w http.ResponseWriter, r *http.Request) {
	quiet := time.NewTicker(keepAlive)
	defer quiet.Stop()
	for {
		messages, complete, noisy := p.collect()
		switch {
		case complete && !p.begun && !noisy && (len(messages) > 0 || !p.streams):
			p.whole(w, messages)
			return
		case complete || len(messages) > 0:
			p.begin(w)
			for _, message := range messages {
				_, _ = w.Write(sse.Append(nil, sse.Event{Type: "message", Data: []byte(message)})) // the context tells of a client that has left
			}
			if complete {
				return
			}
			_ = http.NewResponseController(w).Flush()
		}
		select {
		case <-r.Context().Done():
			return
		case <-p.wake:
		case <-quiet.C:
			if p.streams {
				p.begin(w)
				_, _ = io.WriteString(w, ":\n\n")
				_ = http.NewResponseController(w).Flush()
			}
		}
	}
}

func (p *reply) begin(w http.ResponseWriter) {
	if !p.begun {
		p.begun = true
		w.Header().Set("Content-Type", eventsType)
		w.Header().Set("Cache-Control", "no-cache")
		_ = http.NewResponseController(w).Flush()
	}
}

func (p *reply) whole(w http.ResponseWriter, answers []string) {
	switch {
	case len(answers) == 0:
		w.WriteHeader(http.StatusAccepted)
	case p.batch:
		writeJSON(w, http.StatusOK, "["+strings.Join(answers, ",")+"]")
	case p.modern:
		writeJSON(w, modernStatus(answers[0]), answers[0])
	default:
		writeJSON(w, http.StatusOK, answers[0])
	}
}

// modernStatus returns the status that 2026-07-28 gives an answer.
func modernStatus(answer string) int {
	switch failure := gjson.Get(answer, "error"); {
	case failure.Get("code").Int() == mcp.CodeMethodNotFound:
		return http.StatusNotFound
	case modernRefusal(failure):
		return http.StatusBadRequest
	}
	return http.StatusOK
}
