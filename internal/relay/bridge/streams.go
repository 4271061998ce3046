package bridge

import (
	"cmp"
	"context"
	"io"
	"iter"
	"net/http"
	"strings"
	"sync"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/sse"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 30 * time.Second
	// maxResumes is how many attempts in a row may fail before an answer is given up.
	maxResumes = 4
	// listenPatience is how long the handshake waits for the stream on which the server may at once ask something.
	listenPatience = 250 * time.Millisecond
	// endpointPatience is how long an HTTP+SSE stream gets to name its endpoint.
	endpointPatience = 10 * time.Second
	maxRemembered    = 4096
)

func events(body io.Reader) iter.Seq2[sse.Event, error] { return sse.Events(body, maxBody) }

// A stream is a run of events that may span several connections.
type stream struct {
	lastID     string
	retry      time.Duration
	connection int
	seen       map[string]int // the connection on which each id came
}

// fresh notes an event, and reports whether it is a message that no earlier connection gave.
func (s *stream) fresh(e sse.Event) bool {
	s.retry = cmp.Or(e.Retry, s.retry)
	if !e.HasID {
		return e.IsMessage()
	}
	s.lastID = e.ID
	if on, seen := s.seen[e.ID]; seen && on != s.connection && e.ID != "" {
		return false
	}
	if s.seen == nil || len(s.seen) == maxRemembered {
		s.seen = map[string]int{}
	}
	s.seen[e.ID] = s.connection
	return e.IsMessage()
}

// pause waits before the next connection, longer after each failure. It reports false if ctx ends first.
func (s *stream) pause(ctx context.Context, failures int) bool {
	return wait.Sleep(ctx, max(s.retry, min(cmp.Or(s.retry, firstPause)<<min(failures, 16), longestPause)))
}

// get opens or resumes a stream, and delivers it to its end. Opened is called if the server gives one.
func (v *conversation) get(ctx context.Context, l *link, s *stream, on *parcel, opened func()) *Failure {
	request := newRequest(ctx, http.MethodGet, v.URL, "")
	l.stamp(request.Header)
	if s.lastID != "" {
		request.Header.Set(mcp.HeaderLastEvent, s.lastID)
	}
	response, err := v.do(request)
	if err != nil {
		return Classify(v.URL, nil, nil, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || mediaType(response) != eventsType {
		return v.explain(response, nil)
	}
	opened()
	s.connection++
	for e, err := range events(response.Body) {
		if err == nil && s.fresh(e) {
			v.deliverEvent(e, on)
		}
	}
	return nil
}

// passing reports whether the same request may succeed later.
func (f *Failure) passing() bool {
	return f.Status == 0 || f.Status >= 500 || f.Status == http.StatusConflict || f.Status == http.StatusTooManyRequests
}

// follow delivers the stream that answers a POST. If that ends early, it is resumed; the POST is never repeated.
func (v *conversation) follow(p *parcel, l *link, request *http.Request, response *http.Response) {
	s, reason, begun := new(stream), errEnded, false
	for e, err := range events(response.Body) {
		switch {
		case err != nil:
			reason = err
			continue
		case !begun && e.Type == "endpoint": // an HTTP+SSE server that takes any method for GET
			response.Body.Close()
			v.declined(p, l, request, response, Classify(v.URL, response, nil, nil))
			return
		case !begun:
			begun = true
			v.succeeded(request, response)
		}
		if s.fresh(e) {
			v.deliverEvent(e, p)
		}
	}
	for failures := 0; p.awaited() && p.modern == "" && s.lastID != "" && failures < maxResumes && s.pause(p.ctx, failures); {
		switch f := v.get(p.ctx, l, s, p, func() {}); {
		case f == nil:
			failures = 0
		case f.passing():
			failures++
		default:
			failures = maxResumes
		}
	}
	if p.awaited() {
		v.failed(p, request, response, cut(v.URL, reason))
	}
}

// listen keeps open the stream for what the server sends unasked, if the server has one.
func (v *conversation) listen(l *link) {
	tried := make(chan struct{})
	proceed := sync.OnceFunc(func() { close(tried) })
	go func() {
		s := new(stream)
		for failures := 0; ; {
			began, before := time.Now(), s.lastID
			f := v.get(l.ctx, l, s, nil, func() {
				l.listening.Store(true)
				proceed()
			})
			l.listening.Store(false)
			proceed()
			switch id, _ := l.identity(); {
			case f == nil && (s.lastID != before || time.Since(began) > lingering):
				failures = 0
			case f == nil, f.passing(), s.connection > 0 && f.Cause == Unauthorized:
				failures++
			case f.Status == http.StatusNotFound && s.connection > 0 && id != "": // without a route for GET, a server says 404 from the first
				l.lost.Store(true)
				return
			case f.Status == http.StatusBadRequest && s.connection > 0 && id != "" && v.forgotten(l):
				l.lost.Store(true)
				return
			case s.lastID != "":
				s.lastID = "" // the server may take a new stream, though it cannot resume this one
			default:
				return
			}
			if !s.pause(l.ctx, failures) {
				return
			}
		}
	}()
	wait.For(tried, listenPatience)
}

// openOlder opens the one stream of HTTP+SSE. It returns neither a link nor a failure if the server has no such stream.
func (v *conversation) openOlder() (*link, *Failure) {
	l := v.newLink()
	defer time.AfterFunc(endpointPatience, l.end).Stop()
	request := newRequest(l.ctx, http.MethodGet, v.URL, "")
	response, err := v.do(request)
	if err != nil {
		l.end()
		return nil, nil
	}
	context.AfterFunc(l.ctx, func() { response.Body.Close() })
	if f := v.explain(response, nil); f.Cause == Unauthorized || f.Cause == Forbidden {
		l.end()
		v.report(request, response, f)
		return nil, f
	}
	named := make(chan string, 1)
	go v.readOlder(l, response, named)
	address, ok := <-named
	if !ok {
		return nil, nil
	}
	if l.endpoint, err = response.Request.URL.Parse(address); err != nil || !sameOrigin(l.endpoint, v.URL) {
		l.end()
		return nil, &Failure{Cause: Redirected, Sentence: v.URL.Host + " named an endpoint for messages that is not on its own origin, so nothing was sent there."}
	}
	v.succeeded(request, response)
	return l, nil
}

// readOlder sends the stream's endpoint to named, and then delivers the rest. The session ends with the stream.
func (v *conversation) readOlder(l *link, response *http.Response, named chan<- string) {
	defer l.end()
	defer l.lost.Store(true)
	defer close(named)
	if response.StatusCode != http.StatusOK || mediaType(response) != eventsType {
		return
	}
	begun := false
	for e, err := range events(response.Body) {
		switch {
		case err != nil:
		case !begun && e.Type == "endpoint":
			begun = true
			named <- strings.TrimSpace(string(e.Data))
		case begun && e.IsMessage():
			v.deliverEvent(e, nil)
		}
	}
}
