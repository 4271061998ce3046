package mock

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/bom"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/bridge"
)

// readAhead is how many lines a client may write before it reads any answer.
const readAhead = 1 << 14

// A fault is an error of the mock's own.
type fault struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

func (f *fault) reply(id gjson.Result) string {
	signed := fault{f.Code, "Sightglass mock: " + f.Message, f.Data}
	return jsonrpc.Envelope("id", cmp.Or(id.Raw, "null"), "error", encode(signed))
}

// A Server plays a recording to any number of clients, each from the start.
type Server struct {
	*Recording
	// Timing keeps the recorded delays.
	Timing bool
	// Missed hears of each request that was never recorded. It may be nil.
	Missed func(sentence string)
}

// A conn is one client's turn through the recording.
type conn struct {
	Server
	ctx     context.Context
	eof     context.Context // ends with the input
	playing sync.WaitGroup

	// Only the goroutine that takes the client's messages uses these.
	position     position
	greeted      bool
	capabilities gjson.Result // from the handshake

	writing sync.Mutex
	out     io.Writer

	mu            sync.Mutex
	running       map[string]*play         // by the client's id
	awaited       map[string]chan struct{} // by the mock's id
	outcomes      map[string]ref           // of the mock's own tasks
	lastID        int
	subscriptions []jsonrpc.Message
}

// Serve answers the lines of in on out, until ctx ends, or in has and nothing is owed.
// It may leave a read of in pending.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) {
	eof, end := context.WithCancel(ctx)
	c := &conn{
		Server: s, ctx: ctx, eof: eof, out: out, position: position{},
		running: map[string]*play{}, awaited: map[string]chan struct{}{}, outcomes: map[string]ref{},
	}
	defer c.playing.Wait()
	defer end()
	lines := make(chan string, readAhead)
	go func() {
		defer close(lines)
		for reader, err := bufio.NewReaderSize(bom.Reader(in), 64<<10), error(nil); err == nil && ctx.Err() == nil; {
			var line string
			line, _, err = bridge.ReadLine(reader) // an outline matches no recorded call
			select {
			case lines <- strings.TrimSpace(line):
			case <-ctx.Done():
			}
		}
	}()
	for {
		select {
		case line, more := <-lines:
			if !more {
				return
			}
			c.take(line)
		case <-ctx.Done():
			return
		}
	}
}

func (c *conn) send(message string) {
	if message == "" {
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = io.WriteString(c.out, message+"\n") // a client that has left closes its other pipe too
}

func (c *conn) take(line string) {
	if line == "" {
		return
	}
	if !gjson.Valid(line) {
		c.send((&fault{Code: mcp.CodeParse, Message: "The line is not JSON."}).reply(gjson.Result{}))
		return
	}
	messages := slices.Collect(jsonrpc.Each(line))
	if line[0] != '[' || len(messages) == 0 {
		c.handle(append(messages, jsonrpc.Message{})[0], c.send)
		return
	}
	var mu sync.Mutex
	var answers []string
	owed := len(messages)
	for _, m := range messages {
		c.handle(m, func(answer string) {
			mu.Lock()
			defer mu.Unlock()
			if owed--; answer != "" {
				answers = append(answers, answer)
			}
			if owed == 0 && len(answers) > 0 {
				c.send("[" + strings.Join(answers, ",") + "]")
			}
		})
	}
}

// handle calls respond once, now or later, with the answer or with "" for none.
func (c *conn) handle(m jsonrpc.Message, respond func(string)) {
	modern := !c.legacy || !c.Legacy() && !c.greeted && (m.Method == mcp.Discover || m.Params.Get(mcp.VersionPath).Exists())
	switch m.Kind {
	case jsonrpc.Invalid:
		respond((&fault{Code: mcp.CodeInvalidRequest, Message: "The message is not JSON-RPC."}).reply(m.ID))
	case jsonrpc.Response:
		c.heard(m)
		respond("")
	case jsonrpc.Notification:
		respond("")
		if m.Method == mcp.Cancelled {
			c.cancel(m.Params.Get("requestId"))
		} else if e, again := c.position.next(c.index.find(newQuestion(m, modern))); e != nil {
			c.start(&play{exchange: e, live: m, modern: modern, again: again})
		}
	case jsonrpc.Request:
		if answer := cmp.Or(c.opening(m, modern), c.aboutOwnTask(m)); answer != "" {
			respond(answer)
		} else {
			c.request(m, modern, respond)
		}
	}
}

func (c *conn) request(m jsonrpc.Message, modern bool, respond func(string)) {
	q := newQuestion(m, modern)
	if c.written != nil {
		q = newQuestion(jsonrpc.One(c.filler.WithSamples(m.Raw)), modern)
	}
	e, again := c.position.next(c.index.find(q))
	if m.Method == mcp.Initialize && len(c.handshakes) > 0 {
		e, again = c.handshakeFor(m), false
	}
	if m.Method == mcp.Listen && modern {
		c.subscribe(m, e, respond)
		return
	}
	if e == nil || again {
		if result := cmp.Or(c.finalState(m, modern), c.standIn(m, e)); result != "" {
			respond(jsonrpc.NewResult(m.ID.Raw, result))
			return
		}
	}
	if e != nil {
		c.start(&play{exchange: e, live: m, modern: modern, again: again, respond: respond})
		return
	}
	miss := c.miss(q)
	if c.Missed != nil {
		c.Missed(miss.Message)
	}
	respond(miss.reply(m.ID))
}
