package bridge

import (
	"bufio"
	"io"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

const (
	// probePatience is how long a server may be silent before it is taken to be older than 2026-07-28.
	probePatience = 10 * time.Second
	// maxBacklog is how many messages wait for a client that has no stream open. Older ones stay only in the trace.
	maxBacklog = 256
)

// route gives each of the server's messages to the reply that it belongs on, until they end.
func (s *session) route(stdout io.Reader) {
	for lines, err := bufio.NewReaderSize(stdout, 64<<10), error(nil); err == nil; {
		var line string
		var whole bool
		line, whole, err = ReadLine(lines)
		if line = oneLine(line); gjson.Valid(line) && jsonrpc.IsMessage(line) {
			for m := range jsonrpc.Each(line) {
				if whole {
					s.take(m)
				} else if m.Kind == jsonrpc.Response {
					s.take(parse(errorReply(m.ID.Raw, mcp.CodeInternal, tooLong(), ""))[0])
				}
			}
		}
	}
}

func (s *session) take(m jsonrpc.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch token := m.Params.Get("progressToken"); {
	case m.Kind == jsonrpc.Response:
		s.answer(m)
		return
	case m.Method == mcp.Progress && token.Exists():
		if w := s.find(func(w *waiter) bool { return w.tokenKey == idKey(token) && w.reply.streams }); w != nil {
			w.reply.add(jsonrpc.Replaced(m.Raw, "params.progressToken", w.token))
			return
		}
	}
	if s.shared.Load() {
		s.takeShared(m)
	} else {
		s.takeOwn(m)
	}
}

func (s *session) answer(m jsonrpc.Message) {
	w := s.remove(idKey(m.ID))
	switch {
	case w == nil:
		return // its client has cancelled it, or left
	case w.method == mcp.Initialize:
		s.greeted.Store(m.Result.Exists())
	case w.method == mcp.Discover:
		s.declined, s.worked = !m.Result.Exists(), s.worked || m.Result.Exists()
	}
	if s.shared.Load() {
		m.Raw = jsonrpc.Replaced(jsonrpc.Replaced(m.Raw, "id", w.id), "result."+mcp.SubscriptionPath, w.id)
	}
	w.reply.answer(m.Raw)
}

// takeOwn routes a message that names no request. Over stdio nothing says which
// call a question or a log line belongs to, so the newest open one carries it.
func (s *session) takeOwn(m jsonrpc.Message) {
	ofACall := m.Kind == jsonrpc.Request || m.Method == mcp.LogMessage || m.Method == mcp.Cancelled
	switch w := s.find(func(w *waiter) bool { return w.reply.streams }); {
	case w != nil && (ofACall || s.listener == nil):
		w.reply.add(m.Raw)
	case s.listener != nil:
		s.listener.add(m.Raw)
	default:
		if s.backlog = append(s.backlog, m.Raw); len(s.backlog) > maxBacklog {
			s.backlog = s.backlog[1:]
		}
	}
}

// takeShared routes a message only if it is certain whose it is.
func (s *session) takeShared(m jsonrpc.Message) {
	switch subscription := m.Params.Get(mcp.SubscriptionPath); {
	case m.Method == mcp.Cancelled:
		if w := s.remove(idKey(m.Params.Get("requestId"))); w != nil {
			w.reply.add(jsonrpc.Replaced(jsonrpc.Replaced(m.Raw, "params.requestId", w.id), "params."+mcp.SubscriptionPath, w.id))
			w.reply.answer("")
		}
	case subscription.Exists():
		if w := s.find(func(w *waiter) bool { return w.key == idKey(subscription) }); w != nil {
			w.reply.add(jsonrpc.Replaced(m.Raw, "params."+mcp.SubscriptionPath, w.id))
		}
	case m.Kind == jsonrpc.Request:
		go s.send(errorReply(m.ID.Raw, mcp.CodeMethodNotFound, "A client of "+mcp.FirstModern+" does not accept requests.", ""))
	case m.Method == mcp.LogMessage:
		logged := slices.DeleteFunc(slices.Clone(s.waiters), func(w *waiter) bool { return !w.wantsLogs })
		if len(logged) == 1 {
			logged[0].reply.add(m.Raw)
		}
	}
}

func (s *session) flush(to *reply) {
	for _, message := range s.backlog {
		to.add(message)
	}
	s.backlog = nil
}

// find returns the newest waiter that is wanted, or nil.
func (s *session) find(wanted func(*waiter) bool) *waiter {
	for _, w := range slices.Backward(s.waiters) {
		if wanted(w) {
			return w
		}
	}
	return nil
}

// remove takes out the oldest waiter with a key, and returns it or nil.
func (s *session) remove(key string) *waiter {
	i := slices.IndexFunc(s.waiters, func(w *waiter) bool { return w.key == key })
	if i < 0 {
		return nil
	}
	w := s.waiters[i]
	s.waiters = slices.Delete(s.waiters, i, i+1)
	return w
}
