// Package mcpclient is the least of an MCP client: requests over a pair of
// streams. It reads as leniently as the recorder does, so that it can talk to a
// faulty server and say what is wrong with it.
package mcpclient

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/version"
	"sightglass/internal/protocol/jsonrpc"
)

// maxLine is the longest line that is read from a server.
const maxLine = 64 << 20

// ErrClosed means that the server's output ended before the answer came.
var ErrClosed = errors.New("the server closed its output")

// An Error is a JSON-RPC error in answer to a request.
type Error struct {
	Code    int64
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s (error %d)", e.Message, e.Code) }

// Object is a JSON object.
type Object = map[string]any

// Hooks hear what is no answer to the client's own requests. Any may be nil.
type Hooks struct {
	Stray    func(line string)     // not JSON-RPC
	Unasked  func(jsonrpc.Message) // a notification, or a response to no open request
	Question func(request jsonrpc.Message) (result, failure string)
}

// A Client is safe for concurrent use.
type Client struct {
	to     io.Writer
	hooks  Hooks
	closed chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[string]*Request
	written chan struct{} // closed once all lines so far are written
}

// New starts reading from the server. It passes each line that is not JSON-RPC
// to stray, if that is not nil.
func New(to io.Writer, from io.Reader, stray func(line string)) *Client {
	return WithHooks(to, from, Hooks{Stray: stray})
}

// WithHooks starts reading from the server.
func WithHooks(to io.Writer, from io.Reader, hooks Hooks) *Client {
	c := &Client{to: to, hooks: hooks, closed: make(chan struct{}), waiting: map[string]*Request{}, written: make(chan struct{})}
	close(c.written)
	go func() {
		defer close(c.closed)
		lines := bufio.NewScanner(from)
		lines.Buffer(nil, maxLine)
		for lines.Scan() {
			noise, message := jsonrpc.SplitNoise(strings.TrimSpace(lines.Text()))
			if noise != "" && hooks.Stray != nil {
				hooks.Stray(noise)
			}
			for m := range jsonrpc.Each(message) {
				c.receive(m)
			}
		}
	}()
	return c
}

// Closed is closed once all of the server's output has been read.
func (c *Client) Closed() <-chan struct{} { return c.closed }

// NotFound is the error for a request that a client does not serve.
const NotFound = `{"code":-32601,"message":"Method not found"}`

func (c *Client) receive(m jsonrpc.Message) {
	if m.Kind == jsonrpc.Request {
		result, failure := "", NotFound
		if m.Method == "ping" {
			result, failure = "{}", ""
		} else if c.hooks.Question != nil {
			result, failure = c.hooks.Question(m)
		}
		c.Line(`{"jsonrpc":"2.0","id":` + m.ID.Raw + member("result", result) + member("error", failure) + `}`)
		return
	}
	c.mu.Lock()
	r := c.waiting[m.ID.Raw]
	answers := r != nil && m.Kind == jsonrpc.Response
	if answers {
		delete(c.waiting, m.ID.Raw)
	}
	c.mu.Unlock()
	if answers {
		r.response = m
		close(r.answered)
	} else if m.Raw != "" && c.hooks.Unasked != nil {
		c.hooks.Unasked(m)
	}
}

// member writes JSON that may span lines on one: a line break cannot be within a string.
func member(name, json string) string {
	if json == "" {
		return ""
	}
	return `,"` + name + `":` + strings.NewReplacer("\n", " ", "\r", " ").Replace(json)
}

// Line sends a line as it is, in its turn. It never waits, even for a server
// that does not read, and ignores a broken pipe: the server's output then ends too, which says more.
func (c *Client) Line(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier, written := c.written, make(chan struct{})
	c.written = written
	go func() {
		defer close(written)
		<-earlier
		_, _ = io.WriteString(c.to, line+"\n")
	}()
}

// Written is closed once all that has been sent so far has been written.
func (c *Client) Written() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.written
}

// Notify sends a notification. Its params are JSON, or empty.
func (c *Client) Notify(method, params string) {
	c.Line(`{"jsonrpc":"2.0"` + member("method", jsonrpc.Quote(method)) + member("params", params) + `}`)
}

// A Request is one that has been sent.
type Request struct {
	ID       string
	closed   <-chan struct{}
	answered chan struct{}
	response jsonrpc.Message
}

// Send makes a request without waiting. Its params are JSON, or empty.
func (c *Client) Send(method, params string) *Request {
	c.mu.Lock()
	c.lastID++
	r := &Request{ID: strconv.Itoa(c.lastID), closed: c.closed, answered: make(chan struct{})}
	c.waiting[r.ID] = r
	c.mu.Unlock()
	c.Line(`{"jsonrpc":"2.0","id":` + r.ID + member("method", jsonrpc.Quote(method)) + member("params", params) + `}`)
	return r
}

// Wait returns the response, which may be an error.
func (r *Request) Wait(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case <-r.answered:
	case <-r.closed:
	case <-ctx.Done():
	}
	select {
	case <-r.answered:
		return r.response, nil
	case <-r.closed:
		return jsonrpc.Message{}, ErrClosed
	default:
		return jsonrpc.Message{}, ctx.Err()
	}
}

// Call makes a request and waits for its result.
func (c *Client) Call(ctx context.Context, method string, params Object) (gjson.Result, error) {
	var raw []byte
	if params != nil {
		raw, _ = json.Marshal(params) // the callers' own plain values
	}
	m, err := c.Send(method, string(raw)).Wait(ctx)
	if m.Error.Exists() {
		return gjson.Result{}, &Error{m.Error.Get("code").Int(), m.Error.Get("message").String()}
	}
	return m.Result, err
}

// Meta is what each request carries in the 2026-07-28 revision, which has no handshake.
func Meta(name string) Object {
	const prefix = "io.modelcontextprotocol/"
	return Object{
		prefix + "protocolVersion": "2026-07-28", prefix + "clientCapabilities": Object{},
		prefix + "clientInfo": Object{"name": name, "version": version.Number},
	}
}

// Initialize shakes hands under the given name, and returns the server's result.
func (c *Client) Initialize(ctx context.Context, name string) (gjson.Result, error) {
	result, err := c.Call(ctx, "initialize", Object{
		"protocolVersion": "2025-11-25", "capabilities": Object{}, "clientInfo": Object{"name": name, "version": version.Number},
	})
	if err == nil {
		c.Notify("notifications/initialized", "")
	}
	return result, err
}
