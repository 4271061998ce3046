package proxy

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/record"
)

const (
	// maxHeldBody is how much of a request is read before it is forwarded, and how
	// much of a reply is held to take tools out of it.
	maxHeldBody = 16 << 20
	// maxJudgedBody is the largest request that can be checked for a blocked tool.
	maxJudgedBody = 64 << 20
)

// takeRequest reads and records the request, and reports whether it goes on to the server.
// The body is read first: net/http closes it once a reply begins, and a
// transport that is still reading it then cuts that reply.
func (p *passage) takeRequest() bool {
	var tools trace.Tools
	limit := maxHeldBody
	if p.in.ContentLength != 0 {
		if tools = p.rules.now(); len(tools.Blocked) > 0 {
			limit = maxJudgedBody
		}
	}
	body, err := readUpTo(p.in.Body, p.in.ContentLength, limit+1)
	var plain []byte
	readable := false
	if err == nil && len(body) <= limit {
		plain, readable = decoded(codingOf(p.in.Header), body, limit)
	}
	if readable {
		p.method = gjson.GetBytes(plain, "method").Str
	}
	answersOn := p.begin()

	switch {
	case err != nil:
		p.recordUnread(record.ClientToServer, body)
		p.close(trace.ClientLeft, err)
		panic(http.ErrAbortHandler)
	case len(tools.Blocked) > 0 && (!readable || bytes.IndexByte(plain, 0) >= 0):
		p.refuseUnread(body, len(body) > limit)
		return false
	case len(body) > limit:
		p.upload = p.newUpload(body)
		p.out.Body, p.out.ContentLength = io.NopCloser(p.upload), p.in.ContentLength
		return true
	case !readable:
		p.recordUnread(record.ClientToServer, body)
		p.setBody(body)
		return true
	}
	if rest, changed := p.judge(plain, tools, answersOn); changed {
		if rest == nil {
			return false
		}
		body, plain = rest, rest
		p.out.Header.Del("Content-Encoding")
	}
	if p.mcp && len(plain) > 0 {
		if p.method == mcp.Initialized {
			p.scope.audience.observe(trace.Client, string(plain))
		}
		p.x.Message(record.ClientToServer, plain)
	}
	p.setBody(body)
	return true
}

// begin addresses the request and opens its exchange. It returns the HTTP+SSE stream that brings the answers, if one does.
func (p *passage) begin() (answersOn *eventRelay) {
	p.scope, answersOn = p.scopes.of(p.in)
	address, own := p.route.upstream(p.in.URL)
	if answersOn != nil {
		address = p.route.mirror(p.in.URL)
	}
	header := p.in.Header.Clone()
	dropHopHeaders(header)
	if _, given := header["User-Agent"]; !given {
		header["User-Agent"] = []string{""} // or net/http sends its own
	}
	p.out = (&http.Request{Method: p.in.Method, URL: address, Header: header}).WithContext(p.in.Context())

	// What else passes is a sign-in, whose bodies are secrets and whose statuses say nothing of MCP.
	metadata := strings.Contains(address.Path, "/.well-known/")
	hasHeaders := header.Get(mcp.HeaderSession) != "" || strings.Contains(header.Get("Accept"), eventStreamType)
	p.mcp = !metadata && (own || answersOn != nil || p.method != "" || hasHeaders)
	if p.mcp || metadata {
		if header["Accept-Encoding"] != nil {
			acceptReadable(header)
		}
		p.learnTokens(header)
		p.x = p.recorder.Request(p.scope.conn, p.out)
	}
	return answersOn
}

func (p *passage) setBody(body []byte) {
	if len(body) == 0 {
		return
	}
	p.out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	p.out.Body, p.out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
}

// recordUnread notes a body that was cut, or is in a coding that cannot be read.
func (p *passage) recordUnread(stream record.Stream, body []byte) {
	if p.mcp && len(body) > 0 {
		p.x.Unread(stream, int64(len(body)))
	}
}

// readUpTo reads at most limit bytes of a body, whose length is negative if unknown.
func readUpTo(r io.Reader, length int64, limit int) ([]byte, error) {
	if length < 0 || length > 1<<20 { // a large length is not trusted with memory before the bytes come
		return io.ReadAll(io.LimitReader(r, int64(limit)))
	}
	body := make([]byte, length)
	n, err := io.ReadFull(r, body)
	return body[:n], err
}

// An upload is a request's body that is forwarded as it arrives. It looks one
// byte ahead, so that it is recorded before its last byte leaves.
type upload struct {
	rest *bufio.Reader

	mu     sync.Mutex
	body   *record.Body // nil if the request is not recorded, or once it is
	origin record.Origin
	ended  bool
}

func (p *passage) newUpload(start []byte) *upload {
	u := &upload{rest: bufio.NewReader(io.MultiReader(bytes.NewReader(start), p.in.Body))}
	if codingOf(p.in.Header) != "" {
		p.recordUnread(record.ClientToServer, start)
	} else if p.mcp {
		u.body, u.origin = p.recorder.NewBody(), p.x.Origin(record.ClientToServer)
	}
	return u
}

func (u *upload) Read(buffer []byte) (int, error) {
	if u.ended {
		return 0, io.EOF
	}
	n, err := u.rest.Read(buffer)
	if err == nil {
		_, err = u.rest.Peek(1)
	}
	u.mu.Lock()
	if u.body != nil {
		_, _ = u.body.Write(buffer[:n]) // it never fails
	}
	u.ended = err == io.EOF
	u.mu.Unlock()
	if err != nil {
		u.record()
	}
	return n, err
}

// record fixes the place of what has been sent so far, once. A server may answer before it has read the rest.
func (u *upload) record() {
	if u == nil {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.body != nil {
		u.origin.Unterminated = !u.ended
		u.body.Record(u.origin)
		u.body = nil
	}
}
