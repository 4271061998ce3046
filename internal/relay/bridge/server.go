package bridge

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// maxBody is the largest message that a client may post.
const maxBody = 256 << 20

// A Server takes Streamable HTTP clients, and gives each session a stdio server
// of its own. Clients of 2026-07-28, which have no sessions, share one.
type Server struct {
	// Serve runs one stdio server between in and out, and returns how that ended,
	// as a clause such as "exited with status 1". Stop is closed when in is.
	Serve func(in io.Reader, out io.WriteCloser, stop <-chan struct{}) string
	Limit int           // of stdio servers at once
	Idle  time.Duration // how long one may have no open request or stream
	Warn  func(string)
	// Strict refuses a request of 2026-07-28 whose _meta is incomplete, or whose headers do not
	// repeat its body. Legacy refuses them all, as an older server does, so that clients fall back.
	Strict, Legacy bool

	mu       sync.Mutex
	sessions sessions
	closed   bool
	running  sync.WaitGroup
}

// sessions are keyed by id, and the shared one by "".
type sessions map[string]*session

// ServeHTTP serves the MCP endpoint at any path.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := r.Header.Get(mcp.HeaderSession)
	switch {
	case strings.Contains(r.URL.Path, "/.well-known/"):
		http.NotFound(w, r)
	case r.Method == http.MethodPost:
		s.post(w, r, id)
	case id == "" || r.Method != http.MethodGet && r.Method != http.MethodDelete:
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed, "null", mcp.CodeInvalidRequest, "This address speaks Streamable HTTP. Start with a POST.")
	default:
		session := s.find(w, id, "null")
		if session == nil {
			return
		}
		defer s.release(session)
		if r.Method == http.MethodGet {
			session.listen(w, r)
		} else {
			s.end(session)
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

// Close ends every stdio server, and waits for them.
func (s *Server) Close() {
	s.mu.Lock()
	s.closed = true
	for _, session := range s.sessions {
		s.drop(session)
	}
	s.mu.Unlock()
	s.running.Wait()
}

func (s *Server) post(w http.ResponseWriter, r *http.Request, id string) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		refuse(w, http.StatusRequestEntityTooLarge, "null", mcp.CodeInvalidRequest, "The message is incomplete, or larger than 256 MiB.")
		return
	}
	messages := parse(string(body))
	if len(messages) == 0 {
		s.Warn("refused a request whose body is not JSON-RPC")
		refuse(w, http.StatusBadRequest, "null", mcp.CodeParse, "The body is not JSON-RPC.")
		return
	}
	line, first := oneLine(string(body)), messages[0]
	asker := cmp.Or(first.ID.Raw, "null")
	modern := modernVersion(first) != "" || r.Header.Get(mcp.HeaderVersion) >= mcp.FirstModern
	var session *session
	switch greets := first.Kind == jsonrpc.Request && first.Method == mcp.Initialize; {
	case greets:
		if session = s.open(w, rand.Text(), asker); session != nil {
			w.Header().Set(mcp.HeaderSession, session.id)
		}
	case id != "":
		session = s.find(w, id, asker)
	case !modern || line[0] == '[':
		refuse(w, http.StatusBadRequest, asker, mcp.CodeInvalidRequest, "The request has no Mcp-Session-Id. Start with initialize.")
	case first.Kind != jsonrpc.Request:
		w.WriteHeader(http.StatusAccepted) // it could speak only of an id, and nothing says whose
	case s.turnsAway(w, r, first):
	default:
		if session = s.open(w, "", asker); session != nil {
			defer s.release(session)
			session.share(w, r, line, first)
		}
		return
	}
	if session != nil {
		defer s.release(session)
		if session.post(w, r, line, messages); first.Method == mcp.Initialize && !session.greeted.Load() {
			s.end(session)
		}
	}
}

// find returns a session, which the caller must release, or else answers w.
func (s *Server) find(w http.ResponseWriter, id, asker string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	session := s.sessions[id]
	if session == nil {
		refuse(w, http.StatusNotFound, asker, mcp.CodeInvalidRequest, "The session has ended. Start another with initialize.")
		return nil
	}
	session.users++
	return session
}

// open is find for a session that may have to be started.
func (s *Server) open(w http.ResponseWriter, id, asker string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	session, shared := s.sessions[id], s.sessions[""]
	switch {
	case session != nil:
	case shared != nil && shared.spare():
		// As over stdio, the process that declined the probe gets the initialize.
		delete(s.sessions, "")
		session = shared
	case s.closed:
		refuse(w, http.StatusServiceUnavailable, asker, mcp.CodeInternal, "The proxy is stopping.")
		return nil
	case len(s.sessions) >= s.Limit:
		why := fmt.Sprintf("The limit of %d sessions is reached. End one, or raise --max-sessions.", s.Limit)
		s.Warn("refused a client: " + why)
		refuse(w, http.StatusServiceUnavailable, asker, mcp.CodeInternal, why)
		return nil
	default:
		session = s.start()
	}
	if s.sessions == nil {
		s.sessions = sessions{}
	}
	if s.sessions[id] == nil {
		session.id, s.sessions[id] = id, session
		session.shared.Store(id == "")
	}
	session.users++
	return session
}

func (s *Server) start() *session {
	in, stdin := io.Pipe()
	stdout, out := io.Pipe()
	session := newSession(stdin)
	ending := make(chan string, 1)
	s.running.Go(func() {
		ending <- s.Serve(in, out, session.stop)
		in.Close()
		out.Close()
	})
	s.running.Go(func() {
		session.route(stdout)
		s.end(session)
		session.died(<-ending)
	})
	return session
}

// release starts a session's idle time, if no other request is using it.
func (s *Server) release(session *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session.users--; session.users > 0 || s.sessions[session.id] != session {
		return
	}
	if session.idle != nil {
		session.idle.Stop()
	}
	var timer *time.Timer
	timer = time.AfterFunc(s.Idle, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if session.users == 0 && session.idle == timer {
			s.drop(session)
		}
	})
	session.idle = timer
}

func (s *Server) end(session *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(session)
}

// drop is end with the lock held.
func (s *Server) drop(session *session) {
	if s.sessions[session.id] == session {
		delete(s.sessions, session.id)
		close(session.stop)
		session.stdin.Close()
	}
}

func refuse(w http.ResponseWriter, status int, id string, code int, sentence string) {
	writeJSON(w, status, errorReply(id, code, sentence, ""))
}

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // a client that has left needs no answer
}
