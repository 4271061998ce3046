package record

import (
	"bytes"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
)

// An Origin says where a whole message belongs.
type Origin struct {
	// Stream is ClientToServer, ServerToClient, Blocked or Injected.
	Stream         Stream
	Conn, Exchange int64
	Redelivered    bool
	// Unterminated says that the body or event never ended, so that the peer did not take it for a message.
	Unterminated bool
}

// An event is a record that needs no framing: a whole message, whose bytes are
// those of its chunk, or a step of an exchange.
type event struct {
	Origin
	size    int64            // of a message on the wire
	outline *jsonrpc.Outline // non-nil when the chunk is only the message's start
	step    *trace.Step      // not yet redacted
	unread  bool             // only the size is known
}

// Message fixes the place of one whole message or batch, which may span lines.
// What is not JSON-RPC becomes a stray record. Call it before forwarding data, which it copies.
func (r *Recorder) Message(o Origin, data []byte) {
	body := r.NewBody()
	if len(data) <= body.framer.hold {
		r.put(event{Origin: o, size: int64(len(data))}, data)
		return
	}
	_, _ = body.Write(data) // it never fails
	body.Record(o)
}

func (r *Recorder) put(e event, data []byte) {
	if !r.queue.putEvent(e, data) {
		r.trouble(stalled)
	}
}

// Learn has a secret redacted wherever it turns up in what is recorded from now on.
func (r *Recorder) Learn(secret string) {
	r.queue.mu.Lock()
	defer r.queue.mu.Unlock()
	if !r.queue.closed {
		r.queue.batch.secrets = append(r.queue.batch.secrets, secret)
	}
}

// A Body collects a message that arrives in pieces. Of a huge one it holds only
// the start and an outline. It is not safe for concurrent use.
type Body struct {
	recorder *Recorder
	framer   framer
}

// NewBody returns an empty Body.
func (r *Recorder) NewBody() *Body { return &Body{r, framer{hold: int(r.hold.Load())}} }

// Write copies p, and never fails.
func (b *Body) Write(p []byte) (int, error) {
	b.framer.add(p)
	return len(p), nil
}

// Bytes returns what b holds, which is valid until its next call.
func (b *Body) Bytes() []byte { return b.framer.partial.data }

// Record is Recorder.Message for what was written, if anything was. It empties b.
func (b *Body) Record(o Origin) {
	b.framer.flush(func(l line) { b.recorder.put(event{Origin: o, size: l.size, outline: l.outline}, l.data) })
}

// Reset empties b.
func (b *Body) Reset() { b.framer.reset(false) }

func (s *scribe) event(e *event, data []byte, at time.Time) {
	if e.step != nil {
		s.scrubStep(e.step)
		s.out.Add(&trace.Record{Time: at, Type: trace.HTTP, Conn: e.Conn, Exchange: e.Exchange, HTTP: e.step})
		return
	}
	if e.unread {
		s.out.Add(&trace.Record{
			Time: at, Type: trace.Stray, From: e.Stream.side(), Size: e.size, Payload: trace.Uncaptured,
			Blocked: e.Stream == Blocked, Conn: e.Conn, Exchange: e.Exchange,
		})
		return
	}
	if e.outline == nil {
		data = bytes.TrimRight(data, "\r\n")
	}
	s.line(e.Stream, line{data: data, size: e.size, outline: e.outline, unterminated: e.Unterminated, origin: &e.Origin}, at)
}
