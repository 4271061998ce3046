package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/bom"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

const (
	maxLine = 16 << 20
	// lastAnswers is how long the requests that are open at the end of input may still take.
	lastAnswers = time.Minute
)

// A connection answers the lines of one client. It outlives a line that is no message.
type connection struct {
	server  *server
	running sync.WaitGroup

	mu     sync.Mutex
	out    io.Writer
	broken error                         // of out
	open   map[string]context.CancelFunc // by the key of a request's id
}

// serve returns once the input has ended and the open requests are answered.
func (c *connection) serve(ctx context.Context, in io.Reader) error {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	lines := bufio.NewScanner(bom.Reader(in))
	for lines.Buffer(nil, maxLine); lines.Scan(); {
		if line := strings.TrimSpace(lines.Text()); line != "" {
			c.accept(ctx, line)
		}
	}
	defer time.AfterFunc(lastAnswers, giveUp).Stop()
	c.running.Wait()
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a request is over the limit of 16 MiB")
	}
	return errors.Join(lines.Err(), c.broken)
}

// accept answers a line at once, unless it calls a tool. The next line may cancel that call.
func (c *connection) accept(ctx context.Context, line string) {
	if !json.Valid([]byte(line)) {
		c.send(refusal(mcp.CodeParse, "the line is not JSON"))
		return
	}
	parts := gjson.Parse(line).Array()
	batch := line[0] == '[' && len(parts) > 0
	if !batch {
		parts = []gjson.Result{gjson.Parse(line)}
	}
	var answers []string
	var calls []func() string
	for _, part := range parts {
		switch m := jsonrpc.One(part.Raw); {
		case !wellFormed(part, m):
			answers = append(answers, refusal(mcp.CodeInvalidRequest, "this is not a JSON-RPC 2.0 message"))
		case m.Kind == jsonrpc.Notification && m.Method == mcp.Cancelled:
			c.cancel(jsonrpc.Key(m.Params.Get("requestId")))
		case m.Kind != jsonrpc.Request:
		case m.Method == mcp.CallTool:
			if call := c.begin(ctx, m); call != nil {
				calls = append(calls, call)
			} else {
				answers = append(answers, refusal(mcp.CodeInvalidRequest, "a request with this id is still open"))
			}
		default:
			answers = append(answers, c.server.answer(ctx, m, c.send))
		}
	}
	finish := func() {
		for _, call := range calls {
			if answer := call(); answer != "" {
				answers = append(answers, answer)
			}
		}
		if text := strings.Join(answers, ","); batch && text != "" {
			c.send("[" + text + "]")
		} else if text != "" {
			c.send(text)
		}
	}
	if len(calls) == 0 {
		finish()
	} else {
		c.running.Go(finish)
	}
}

func wellFormed(part gjson.Result, m jsonrpc.Message) bool {
	usableID := m.Kind != jsonrpc.Request || m.ID.Type == gjson.String || m.ID.Type == gjson.Number
	return part.IsObject() && m.Kind != jsonrpc.Invalid && m.Version == `"2.0"` && usableID
}

// begin opens a request, and returns the work that answers it, or nil if its id is in use. A cancelled request has an empty answer.
func (c *connection) begin(ctx context.Context, request jsonrpc.Message) func() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := jsonrpc.Key(request.ID)
	if c.open[key] != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	c.open[key] = cancel
	return func() string {
		defer cancel()
		answer := c.server.answer(ctx, request, c.send)
		c.mu.Lock()
		defer c.mu.Unlock()
		if delete(c.open, key); ctx.Err() != nil {
			return ""
		}
		return answer
	}
}

func (c *connection) cancel(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.open[key]; cancel != nil {
		cancel()
	}
}

func (c *connection) send(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.broken == nil {
		_, c.broken = fmt.Fprintln(c.out, line)
	}
}

// refusal has no id: MCP, unlike JSON-RPC, allows no null there.
func refusal(code int, why string) string {
	return jsonrpc.Envelope("error", jsonrpc.ErrorObject(code, why, ""))
}
