package proxy

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/record"
)

const (
	eventStreamType = "text/event-stream"
	// maxMetadata is how much of an OAuth metadata document is searched for its resource.
	maxMetadata = 64 << 10
)

var replyBuffers = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// A reply is a response's body on its way to the client. Each Read first sends
// what is pending, so bytes leave once they are recorded and before more are awaited.
type reply struct {
	w    http.ResponseWriter
	body io.Reader
	left int64 // bytes still to come; negative if that is unknown
	// verbatim makes what is read pending as it is. Otherwise the reader says what is.
	verbatim bool

	mu        sync.Mutex // held, except while the server is awaited
	pending   []byte
	unflushed bool // the client is owed the headers
	size      int64
	readErr   error
	writeErr  error
}

func (r *reply) Read(buffer []byte) (int, error) {
	if r.left == 0 {
		return 0, io.EOF
	}
	if r.readErr != nil {
		return 0, r.readErr
	}
	if r.flush(); r.writeErr != nil {
		return 0, r.writeErr
	}
	r.mu.Unlock()
	n, err := r.body.Read(buffer)
	r.mu.Lock()
	r.left, r.size, r.readErr = r.left-int64(n), r.size+int64(n), err
	if r.verbatim {
		r.pending = append(r.pending, buffer[:n]...)
	}
	return n, err
}

func (r *reply) write() {
	if len(r.pending) > 0 && r.writeErr == nil {
		_, r.writeErr = r.w.Write(r.pending)
		r.unflushed = true
	}
	if r.pending = r.pending[:0]; cap(r.pending) > 1<<20 {
		r.pending = nil
	}
}

func (r *reply) flush() {
	if r.write(); r.unflushed && r.writeErr == nil {
		r.writeErr, r.unflushed = http.NewResponseController(r.w).Flush(), false
	}
}

// finish sends what is left, and returns why the reply ended early, if it did.
// decodeErr is what stopped the reader of its plain text.
func (r *reply) finish(decodeErr error) (trace.Break, error) {
	if r.verbatim {
		_, _ = io.Copy(io.Discard, r) // what the decoder left; r keeps the error
	} else if r.readErr == nil || errors.Is(r.readErr, io.EOF) {
		r.readErr = decodeErr
	}
	cut := r.readErr != nil && !errors.Is(r.readErr, io.EOF)
	if r.write(); cut {
		r.flush()
	}
	switch {
	case r.writeErr != nil:
		return trace.ClientLeft, r.writeErr
	case cut:
		return trace.ServerLeft, r.readErr
	}
	return "", nil
}

// relayResponse records and forwards the response, and returns why it ended early, if it did.
func (p *passage) relayResponse(resp *http.Response) (trace.Break, error) {
	header := p.w.Header()
	dropHopHeaders(resp.Header)
	maps.Copy(header, resp.Header)
	if header["Content-Type"] == nil {
		header["Content-Type"] = nil // or net/http guesses one
	}
	if p.mcp && resp.StatusCode/100 == 3 && header["Location"] != nil {
		p.redirect(header)
	}
	if id := header.Get(mcp.HeaderSession); id != "" && id != p.in.Header.Get(mcp.HeaderSession) {
		p.scopes.bindSession(id, p.scope)
	}
	if p.refusal != "" && resp.StatusCode == http.StatusAccepted {
		p.answerInPlace()
		return "", nil
	}

	coding, ok := codingOf(header), resp.StatusCode == http.StatusOK
	events := strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), eventStreamType)
	r := &reply{w: p.w, body: resp.Body, left: resp.ContentLength, verbatim: true, unflushed: events || resp.ContentLength < 0}
	if resp.Body == http.NoBody {
		r.left = 0
	}
	listens := events && ok && (p.in.Method == http.MethodGet || p.method == mcp.Listen)
	if p.mcp && ok && r.left != 0 && readableCoding(coding) && (listens || p.filtered || p.refusal != "") {
		r.verbatim = false
		delete(header, "Content-Encoding")
		delete(header, "Content-Length")
	}
	if p.mcp {
		p.x.Response(resp)
	} else if p.x != nil {
		p.x.Status(resp.StatusCode, resp.Header, peekResource(r, coding))
	}
	p.w.WriteHeader(resp.StatusCode)

	r.mu.Lock()
	defer r.mu.Unlock()
	if !p.mcp || r.left == 0 || p.saysOnlyItsStatus(resp) {
		return r.finish(nil)
	}
	plain, err := decoding(coding, r)
	switch {
	case err != nil:
		why, err := r.finish(err)
		p.x.Unread(record.ServerToClient, r.size)
		return why, err
	case events:
		return r.finish(p.relayEvents(r, plain, listens))
	}
	return r.finish(p.relayWhole(r, plain))
}

// saysOnlyItsStatus reports whether a body is the page of a redirect, or of a
// declined GET or DELETE. Both are part of healthy traffic.
func (p *passage) saysOnlyItsStatus(resp *http.Response) bool {
	declined := resp.StatusCode >= 400 && p.in.Method != http.MethodPost
	return (declined || resp.StatusCode/100 == 3) && !strings.Contains(resp.Header.Get("Content-Type"), "json")
}

// peekResource returns the resource that an OAuth metadata document names, and leaves r unread.
func peekResource(r *reply, coding string) string {
	start, _ := io.ReadAll(io.LimitReader(r.body, maxMetadata)) // a body repeats its error
	r.body = io.MultiReader(bytes.NewReader(start), r.body)
	plain, _ := decoded(coding, start, maxMetadata)
	return gjson.GetBytes(plain, "resource").Str
}

// relayWhole takes a body that is one message or batch.
func (p *passage) relayWhole(r *reply, plain io.Reader) (err error) {
	buffer, _ := replyBuffers.Get().(*[16 << 10]byte)
	defer replyBuffers.Put(buffer)
	body, origin := p.recorder.NewBody(), p.x.Origin(record.ServerToClient)
	holding := !r.verbatim
	for err == nil {
		var n int
		n, err = plain.Read(buffer[:])
		if holding && len(body.Bytes())+n > maxHeldBody {
			r.pending, holding = append(r.pending, body.Bytes()...), false
		}
		if _, _ = body.Write(buffer[:n]); !holding && !r.verbatim {
			r.pending = append(r.pending, buffer[:n]...)
		}
	}
	origin.Unterminated = err != io.EOF
	if p.method == mcp.Initialize {
		p.scope.audience.observe(trace.Server, string(body.Bytes()))
	}
	if !holding {
		body.Record(origin)
		return err
	}
	message, _ := p.hide(body.Bytes(), false)
	p.recorder.Message(origin, message)
	if p.refusal != "" && !origin.Unterminated {
		p.x.Message(record.Injected, []byte(p.refusal))
		message = joinBatches(p.refusal, message)
	}
	r.pending = append(r.pending, message...)
	return err
}
