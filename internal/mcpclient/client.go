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

	"sightglass/internal/jsonrpc"
	"sightglass/internal/version"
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

// A Client is safe for concurrent use.
type Client struct {
	to     io.Writer
	closed chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan jsonrpc.Message
}

// New starts reading from the server. It passes each line that is not JSON-RPC
// to stray, if that is not nil.
func New(to io.Writer, from io.Reader, stray func(line string)) *Client {
	c := &Client{to: to, closed: make(chan struct{}), waiting: map[string]chan jsonrpc.Message{}}
	go func() {
		defer close(c.closed)
		lines := bufio.NewScanner(from)
		lines.Buffer(nil, maxLine)
		for lines.Scan() {
			noise, message := jsonrpc.SplitNoise(strings.TrimSpace(lines.Text()))
			if noise != "" && stray != nil {
				stray(noise)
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

func (c *Client) receive(m jsonrpc.Message) {
	switch {
	case m.Kind == jsonrpc.Response:
		c.mu.Lock()
		defer c.mu.Unlock()
		if answer := c.waiting[m.ID.Raw]; answer != nil {
			delete(c.waiting, m.ID.Raw)
			answer <- m
		}
	case m.Kind != jsonrpc.Request:
	case m.Method == "ping":
		go c.send(Object{"id": json.RawMessage(m.ID.Raw), "result": Object{}})
	default:
		go c.send(Object{"id": json.RawMessage(m.ID.Raw), "error": Object{"code": -32601, "message": "Method not found"}})
	}
}

// send ignores a broken pipe: the server's output then ends too, which says more.
func (c *Client) send(message Object) {
	message["jsonrpc"] = "2.0"
	_ = json.NewEncoder(c.to).Encode(message) // one write, so lines never mix
}

// Call makes a request and waits for its result.
func (c *Client) Call(ctx context.Context, method string, params Object) (gjson.Result, error) {
	answer := make(chan jsonrpc.Message, 1)
	c.mu.Lock()
	c.lastID++
	request := Object{"id": c.lastID, "method": method}
	c.waiting[strconv.Itoa(c.lastID)] = answer
	c.mu.Unlock()
	if params != nil {
		request["params"] = params
	}
	c.send(request)
	select {
	case m := <-answer:
		answer <- m
	case <-c.closed:
	case <-ctx.Done():
		return gjson.Result{}, ctx.Err()
	}
	if len(answer) == 0 {
		return gjson.Result{}, ErrClosed
	}
	m := <-answer
	if m.Error.Exists() {
		return gjson.Result{}, &Error{m.Error.Get("code").Int(), m.Error.Get("message").String()}
	}
	return m.Result, nil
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
		c.send(Object{"method": "notifications/initialized"})
	}
	return result, err
}
