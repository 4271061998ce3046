// Package bridge translates between MCP's transports. A [Client] plays a stdio
// server in front of a remote one, and a [Server] plays a remote server in front
// of stdio ones. Neither re-encodes a message, and both carry malformed ones.
package bridge

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

const (
	// maxWaiting is how many messages may wait behind a handshake before the input does.
	maxWaiting = 1024
	// orderPatience is how long a notification that is not accepted holds up what follows it.
	orderPatience = 10 * time.Second
	// lastAnswers is how long requests get to be answered once the input has ended.
	lastAnswers = time.Minute
)

// A Client carries lines of JSON-RPC to a remote server, over Streamable HTTP
// or HTTP+SSE, whichever that speaks.
type Client struct {
	URL       *url.URL
	Transport http.RoundTripper

	// These may be nil, and may be called from several goroutines at once.

	// Failed hears why a message got no answer, before its sender does. A declined probe is no failure.
	Failed func(*Failure)
	// Exchanged hears of each HTTP exchange that failed, and of the first to succeed
	// at the start and after a failure. The response is nil if none came, and its body is not to be read.
	Exchanged func(*http.Request, *http.Response, *Failure)
	// Warn tells the user what no answer can, in one line.
	Warn func(string)
	// Conceal takes secrets out of a sentence before it is sent as an error.
	Conceal func(string) string
}

// A conversation is one run of a Client.
type conversation struct {
	Client
	ctx      context.Context
	calls    calls
	mirrors  mirrors
	unsent   sync.WaitGroup // requests that are not yet on the wire
	inFlight chan struct{}  // has a token for each that is being sent or answered

	writing sync.Mutex
	out     io.Writer // nil once the run is over
	quit    context.CancelFunc

	renewing sync.Mutex
	mu       sync.Mutex
	link     *link
	setup    setup
	modern   string // the revision of the latest request that named one
	working  bool   // the latest exchange succeeded
}

// Run sends each line of in, and writes each of the server's messages to out as
// one line. A request that fails over HTTP is answered with a JSON-RPC error.
// When in ends, Run waits for the answers to what is in flight; when ctx ends or
// out breaks, it does not. Then it ends the session. It may leave a read of in pending.
func (c Client) Run(ctx context.Context, in io.Reader, out io.Writer) {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	v := &conversation{Client: c, ctx: ctx, out: out, quit: quit, inFlight: make(chan struct{}, maxInFlight)}
	v.link = v.newLink()
	queue, ended, finished := make(chan *parcel, maxWaiting), make(chan struct{}), make(chan struct{})
	go func() {
		v.read(in, queue)
		close(queue)
		close(ended)
	}()
	go func() {
		defer close(finished)
		for p := range queue {
			v.dispatch(p)
		}
		for _, open := range v.calls.all() {
			if open.method != mcp.Listen {
				v.await(open)
			}
		}
	}()
	select {
	case <-ctx.Done():
	case <-ended:
		select {
		case <-ctx.Done():
		case <-finished:
		case <-time.After(lastAnswers):
			v.refuse(v.calls.all(), mcp.CodeInternal, &Failure{Cause: Cut, Sentence: c.URL.Host + " had not answered a minute after the client's input ended."})
		}
	}
	quit()
	v.hangUp(v.current())
	v.writing.Lock()
	defer v.writing.Unlock()
	v.out = nil
}

func (v *conversation) read(in io.Reader, queue chan<- *parcel) {
	for lines, err := bufio.NewReaderSize(in, 64<<10), error(nil); err == nil && v.ctx.Err() == nil; {
		var line string
		var whole bool
		if line, whole, err = ReadLine(lines); !whole {
			v.fail(v.pack(line), &Failure{Cause: OverLimit, Sentence: tooLong()})
			continue
		}
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		p := v.pack(line)
		if p.first.Kind == jsonrpc.Response {
			// The server may be waiting for this before it answers what the queue waits for.
			v.post(p, v.current())
		} else {
			queue <- p
		}
	}
}

// dispatch sends a message, and returns when the next may follow it.
func (v *conversation) dispatch(p *parcel) {
	switch {
	case p.first.Method == mcp.Initialize && len(p.calls) == 1:
		v.greet(p)
	case len(p.calls) > 0:
		l, failure := v.live(p)
		if failure != nil {
			v.fail(p, failure)
			return
		}
		select {
		case v.inFlight <- struct{}{}:
		case <-time.After(orderPatience):
			v.fail(p, &Failure{Cause: OverLimit, Sentence: "Too many requests await an answer from " + v.URL.Host + ", so this one was not sent."})
			return
		}
		v.unsent.Add(1)
		p.written = sync.OnceFunc(v.unsent.Done)
		go func() {
			v.send(p, l)
			<-v.inFlight
		}()
	case p.first.Method == mcp.Cancelled:
		v.cancel(p)
	default:
		v.unsent.Wait()
		if l, failure := v.live(p); failure != nil {
			v.fail(p, failure)
		} else {
			v.post(p, l)
		}
	}
}

// post sends what gets no answer, and waits for the server to take it.
func (v *conversation) post(p *parcel, l *link) {
	taken := make(chan struct{})
	go func() {
		defer close(taken)
		v.send(p, l)
	}()
	wait.For(taken, orderPatience)
}

// cancel passes a cancellation on: as a notification, or from 2026-07-28 by closing the request's stream.
func (v *conversation) cancel(p *parcel) {
	v.unsent.Wait()
	target := v.calls.take(idKey(p.first.Params.Get("requestId")))
	if target != nil {
		defer target.parcel.abandon()
		defer target.finish()
		p.modern = target.parcel.modern
	}
	if l := v.current(); !l.lost.Load() && (p.modern == "" || l.endpoint != nil) {
		v.post(p, l)
	}
}

func (v *conversation) await(c *call) {
	select {
	case <-c.done:
	case <-v.ctx.Done():
	}
}

func (v *conversation) write(line string) {
	v.writing.Lock()
	defer v.writing.Unlock()
	if v.out != nil {
		if _, err := io.WriteString(v.out, line+"\n"); err != nil {
			v.quit()
		}
	}
}

func (v *conversation) warn(sentence string) {
	if v.Warn != nil {
		v.Warn(v.conceal(sentence))
	}
}

func (v *conversation) conceal(sentence string) string {
	if v.Conceal == nil {
		return sentence
	}
	return v.Conceal(sentence)
}

var errEnded = errors.New("the stream ended")
