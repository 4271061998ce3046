package bridge

import (
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// A session is one stdio server, and the HTTP replies that await its messages.
type session struct {
	// The Server's lock guards these.
	id    string
	users int
	idle  *time.Timer

	stdin   io.WriteCloser // takes whole lines from any goroutine
	stop    chan struct{}
	shared  atomic.Bool // its clients are of 2026-07-28
	greeted atomic.Bool // initialize has succeeded
	lastID  atomic.Int64

	mu       sync.Mutex
	waiters  []*waiter // oldest first
	listener *reply    // to GET
	backlog  []string  // messages that no reply could take yet
	ending   string    // how the server ended, once it has
	declined bool      // it has refused or ignored a probe
	worked   bool      // it has been sent something else, or has accepted a probe
}

// A waiter is a request that the server has yet to answer.
type waiter struct {
	key, tokenKey string // as the server knows them
	id, token     string // as the client wrote them
	method        string
	wantsLogs     bool
	reply         *reply
}

func newSession(stdin io.WriteCloser) *session {
	return &session{stdin: stdin, stop: make(chan struct{})}
}

func newWaiter(m jsonrpc.Message, to *reply) *waiter {
	w := &waiter{key: idKey(m.ID), id: m.ID.Raw, method: m.Method, reply: to}
	if token := m.Params.Get(mcp.ProgressTokenPath); token.Exists() {
		w.tokenKey, w.token = idKey(token), token.Raw
	}
	to.awaited++
	return w
}

// send gives the server a line. If the server has ended, died answers for it.
func (s *session) send(line string) { _, _ = io.WriteString(s.stdin, line+"\n") }

// post sends a message or batch of the session's own client, and answers w.
func (s *session) post(w http.ResponseWriter, r *http.Request, line string, messages []jsonrpc.Message) {
	to := newReply(r)
	to.batch = line[0] == '['
	var waiters []*waiter
	for _, m := range messages {
		if m.Kind == jsonrpc.Request {
			waiters = append(waiters, newWaiter(m, to))
		}
	}
	s.expect(waiters...)
	s.send(line)
	for _, m := range messages {
		if m.Method == mcp.Cancelled {
			s.giveUp(idKey(m.Params.Get("requestId")))
		}
	}
	if len(waiters) == 0 {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	defer s.forget(to) // before 2026-07-28, leaving cancels nothing
	to.serve(w, r)
}

// share sends a request of 2026-07-28 under an id and a progress token that no other client has, and answers w.
func (s *session) share(w http.ResponseWriter, r *http.Request, line string, m jsonrpc.Message) {
	to := newReply(r)
	to.modern = true
	waiter, id := newWaiter(m, to), jsonrpc.Quote("sightglass-"+strconv.FormatInt(s.lastID.Add(1), 10))
	waiter.key, waiter.wantsLogs = idKey(gjson.Parse(id)), m.Params.Get(mcp.LogLevelPath).Exists()
	if line = jsonrpc.Replaced(line, "id", id); waiter.token != "" {
		waiter.tokenKey, line = waiter.key, jsonrpc.Replaced(line, "params."+mcp.ProgressTokenPath, id)
	}
	s.expect(waiter)
	if m.Method == mcp.Discover {
		defer time.AfterFunc(probePatience, func() {
			s.take(parse(errorReply(id, mcp.CodeMethodNotFound, "The server did not answer the probe for a newer protocol.", ""))[0])
		}).Stop()
	}
	s.send(line)
	to.serve(w, r)
	if s.forget(to) && m.Method != mcp.Discover {
		s.send(jsonrpc.NewNotification(mcp.Cancelled, `{"requestId":`+id+`,"reason":"The client closed the stream."}`))
	}
}

// listen answers a GET with what the server sends unasked. It takes over from an earlier one.
func (s *session) listen(w http.ResponseWriter, r *http.Request) {
	to := newReply(r)
	to.streams, to.awaited = true, 1
	s.mu.Lock()
	if s.listener != nil {
		s.listener.answer("")
	}
	if s.listener = to; s.ending != "" {
		to.answer("")
	}
	s.flush(to)
	s.mu.Unlock()
	defer s.forget(to)
	to.begin(w)
	to.serve(w, r)
}

func (s *session) expect(waiters ...*waiter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range waiters {
		s.worked = s.worked || w.method != mcp.Discover
		if s.waiters = append(s.waiters, w); w.reply.streams && !s.shared.Load() {
			s.flush(w.reply)
		}
	}
	s.mourn()
}

// giveUp ends the wait for a request that its client has cancelled, and the server need not answer.
func (s *session) giveUp(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.remove(key); w != nil {
		w.reply.answer("")
	}
}

// forget routes nothing more to a reply, and reports whether it still awaited an answer.
func (s *session) forget(to *reply) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener == to {
		s.listener = nil
	}
	before := len(s.waiters)
	s.waiters = slices.DeleteFunc(s.waiters, func(w *waiter) bool { return w.reply == to })
	return len(s.waiters) < before
}

// spare reports whether the server has done nothing but decline probes.
func (s *session) spare() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.declined && !s.worked && len(s.waiters) == 0
}

// died answers every open request, and every later one, with an error.
func (s *session) died(how string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ending = how; s.listener != nil {
		s.listener.answer("")
	}
	s.mourn()
}

func (s *session) mourn() {
	if s.ending == "" {
		return
	}
	for _, w := range s.waiters {
		w.reply.answer(errorReply(w.id, mcp.CodeInternal, "There is no answer, since the server "+s.ending+".", `{"cause":"server-ended"}`))
	}
	s.waiters = nil
}
