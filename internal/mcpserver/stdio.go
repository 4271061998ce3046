package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/base/bom"
	names "sightglass/internal/protocol/mcp"
)

const (
	maxLine = 16 << 20
	// lastAnswers is how long the requests that are open at the end of input may still take.
	lastAnswers = time.Minute
)

// Stdio is the stdio transport on a pair of streams. Unlike the SDK's, it answers the
// requests that are open when its input ends, and it outlives a line that is no message.
func Stdio(in io.Reader, out io.Writer) mcp.Transport {
	return &stdio{in: in, out: out, messages: make(chan jsonrpc.Message), closed: make(chan struct{}), answered: make(chan struct{}, 1), open: map[jsonrpc.ID]*reply{}}
}

type stdio struct {
	in       io.Reader
	messages chan jsonrpc.Message
	ended    error // why messages is closed
	closed   chan struct{}
	closing  sync.Once
	answered chan struct{}

	mu   sync.Mutex
	out  io.Writer
	open map[jsonrpc.ID]*reply
}

// A reply gathers the answers to one line, which are several if that was a batch.
type reply struct {
	batch   bool
	waiting int
	answers [][]byte
	// cancelled are the requests that must get no answer, though the SDK gives one.
	cancelled []jsonrpc.ID
}

func (s *stdio) Connect(context.Context) (mcp.Connection, error) {
	go func() {
		defer close(s.messages)
		if s.ended = s.readLines(); s.ended == nil {
			s.awaitAnswers()
			s.ended = io.EOF
		}
	}()
	return s, nil
}

func (s *stdio) readLines() error {
	lines := bufio.NewScanner(bom.Reader(s.in))
	for lines.Buffer(nil, maxLine); lines.Scan(); {
		messages, err := s.accept(bytes.TrimSpace(lines.Bytes()))
		if err != nil {
			return err
		}
		for _, m := range messages {
			select {
			case s.messages <- m:
			case <-s.closed:
				return nil
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a request is over the limit of 16 MiB")
	}
	return lines.Err()
}

// accept returns the messages of a line, and refuses whatever else is in it.
func (s *stdio) accept(line []byte) (messages []jsonrpc.Message, err error) {
	if len(line) == 0 {
		return nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !json.Valid(line) {
		return nil, s.send(&reply{answers: [][]byte{refusal(jsonrpc.CodeParseError, "the line is not JSON")}})
	}
	var parts []json.RawMessage
	r := &reply{batch: json.Unmarshal(line, &parts) == nil && len(parts) > 0}
	if !r.batch {
		parts = []json.RawMessage{bytes.Clone(line)}
	}
	for _, part := range parts {
		m, err := jsonrpc.DecodeMessage(part)
		request, _ := m.(*jsonrpc.Request)
		switch {
		case err != nil:
			r.answers = append(r.answers, refusal(jsonrpc.CodeInvalidRequest, "this is not a JSON-RPC 2.0 message"))
			continue
		case request == nil:
		case !request.IsCall():
			s.noteCancel(request)
		case s.open[request.ID] != nil:
			r.answers = append(r.answers, refusal(jsonrpc.CodeInvalidRequest, "a request with this id is still open"))
			continue
		case request.Method != "subscriptions/listen": // that stays open until the client leaves
			s.open[request.ID] = r
			r.waiting++
		}
		messages = append(messages, m)
	}
	return messages, s.send(r)
}

// noteCancel is called with the lock held.
func (s *stdio) noteCancel(notification *jsonrpc.Request) {
	var params mcp.CancelledParams
	if notification.Method != names.Cancelled || json.Unmarshal(notification.Params, &params) != nil {
		return
	}
	if id, err := jsonrpc.MakeID(params.RequestID); err == nil && s.open[id] != nil {
		s.open[id].cancelled = append(s.open[id].cancelled, id)
	}
}

// refusal has no id: MCP, unlike JSON-RPC, allows no null there.
func refusal(code int, why string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","error":{"code":%d,"message":%q}}`, code, why)
}

// send is called with the lock held, and writes a reply once it is whole.
func (s *stdio) send(r *reply) error {
	if r.waiting > 0 || len(r.answers) == 0 {
		return nil
	}
	format := "%s\n"
	if r.batch {
		format = "[%s]\n"
	}
	_, err := fmt.Fprintf(s.out, format, bytes.Join(r.answers, []byte(",")))
	return err
}

func (s *stdio) awaitAnswers() {
	for late := time.After(lastAnswers); ; {
		s.mu.Lock()
		open := len(s.open)
		s.mu.Unlock()
		if open == 0 {
			return
		}
		select {
		case <-s.answered:
		case <-late:
			return
		case <-s.closed:
			return
		}
	}
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case m, more := <-s.messages:
		if !more {
			return nil, s.ended
		}
		return m, nil
	case <-s.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *stdio) Write(_ context.Context, m jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(m)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	response, _ := m.(*jsonrpc.Response)
	if response == nil || s.open[response.ID] == nil {
		return s.send(&reply{answers: [][]byte{text}})
	}
	r := s.open[response.ID]
	delete(s.open, response.ID)
	if r.waiting--; !slices.Contains(r.cancelled, response.ID) {
		r.answers = append(r.answers, text)
	}
	select {
	case s.answered <- struct{}{}:
	default:
	}
	return s.send(r)
}

func (s *stdio) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

func (s *stdio) SessionID() string { return "" }
