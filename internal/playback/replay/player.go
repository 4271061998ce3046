package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/base/version"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/mcpclient"
	"sightglass/internal/sessions/session"
)

const (
	// DefaultTimeout is how long a call may take, unless the recorded one was slower.
	DefaultTimeout = 30 * time.Second
	// leastToStart is the time that a server gets to shake hands, however short the timeout.
	leastToStart = 10 * time.Second
)

// Why a call has no answer.
var (
	ErrHung  = errors.New("the server did not answer in time")
	ErrEnded = errors.New("the server ended before it answered")
)

// Options say how to play.
type Options struct {
	Timeout time.Duration // for each call; 0 for the default
	Timing  bool          // keep the recorded pauses between calls
	// ReadOnly has Run skip each tool that the live server does not mark read-only, whatever the recording says.
	ReadOnly bool
	Out      string                // the file to record in; empty for a new session in the library
	Folder   string                // without Out, takes the place of the library
	Progress func(done, total int) // may be nil

	live *Live // set if a person makes the calls and answers the server
}

// A Player is a client of one running server. It is safe for concurrent use.
type Player struct {
	*process
	// Capabilities are those that the server declared in the handshake.
	Capabilities gjson.Result
	revision     string // the one that was agreed

	script  *Script
	options Options
	client  *mcpclient.Client
	handles *handles
	began   time.Time
	meta    string // what each request carries in the 2026-07-28 revision; empty before it

	relisted  atomic.Int64 // counts the server's list_changed notifications
	tokens    atomic.Int64
	starting  atomic.Bool // there was no handshake, so the first call waits for the server to start
	abandoned atomic.Bool // a call was given up, so the server may be too busy to end by itself

	mu            sync.Mutex
	answered      []bool // the script's answers that have been given
	oddities      []Oddity
	notes         []string
	failure, left string // left says when the server's output ended, as a clause
	hung          bool

	closing sync.Once
	outcome Outcome
}

// A HandshakeError means that the server ran, and crashed, hung or refused before any call.
type HandshakeError struct{ Outcome }

func (e *HandshakeError) Error() string {
	return strings.Join(append([]string{strings.ToLower(e.Failure[:1]) + e.Failure[1:]}, e.Stderr...), "\n  ")
}

// Start launches the target and shakes hands. The caller must Close the result.
func Start(ctx context.Context, s *Script, t Target, o Options) (*Player, error) {
	if err := s.Fill(func(string) (string, bool) { return "", false }); err != nil {
		return nil, err
	}
	running, err := t.start(o, s.Secrets())
	if err != nil {
		return nil, err
	}
	p := &Player{process: running, script: s, began: time.Now(), options: o, handles: newHandles(s), answered: make([]bool, len(s.asks))}
	hooks := mcpclient.Hooks{
		Stray: func(line string) { p.odd(StrayLine, line) }, Unasked: p.unasked,
		Question: func(m jsonrpc.Message, reply func(result, failure string)) { reply(p.answer(m.Method, m.Params.Raw)) },
	}
	if o.live != nil {
		o.live.player, hooks.Unasked, hooks.Question = p, o.live.notified, o.live.asked
	}
	p.client = mcpclient.WithHooks(p.pipes.Stdin, p.pipes.Stdout, hooks)
	if s.Bare && t.Argv != nil {
		p.starting.Store(true)
		return p, nil
	}
	refusal, err := p.shakeHands(ctx)
	if refusal == "" && err == nil {
		return p, nil
	}
	switch outcome := p.Close(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case outcome.unstarted != nil:
		return nil, outcome.unstarted
	case refusal != "" && t.Argv == nil:
		return nil, fmt.Errorf("cannot connect to %s: %s", t.Shown, strings.TrimPrefix(refusal, jsonrpc.OwnError))
	default:
		outcome.Failure = cmp.Or(outcome.Failure, "The server refused the handshake: "+refusal)
		return nil, &HandshakeError{outcome}
	}
}

// shakeHands opens in the recorded era, and then tries the other.
func (p *Player) shakeHands(ctx context.Context) (refusal string, err error) {
	limit := max(cmp.Or(p.options.Timeout, DefaultTimeout), leastToStart)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	recorded, facts := p.script.Protocol, p.script.Facts.Client
	info := cmp.Or(gjson.Get(p.script.hello, "clientInfo").Raw, mcp.Info(cmp.Or(facts.Name, "sightglass"), cmp.Or(facts.Version, version.Number)))
	g, err := p.client.Handshake(ctx, mcp.Hello{Revision: recorded, Capabilities: facts.Capabilities, Info: info})
	if refused, is := errors.AsType[*mcpclient.Error](err); is {
		return cmp.Or(session.ErrorOf(g.Message), refused.Message, "it does not speak "+recorded), nil
	} else if err != nil {
		return "", p.lost(err, "the handshake", limit)
	}
	p.Capabilities, p.revision = g.Result.Get("capabilities"), g.Revision
	if p.meta = g.Meta; recorded != "" && g.Revision != recorded {
		p.note("The server speaks protocol " + g.Revision + ", but the recording uses " + recorded + ".")
	}
	return "", nil
}

// lost notes why there was no answer to something, and returns that as an error.
func (p *Player) lost(err error, what string, limit time.Duration) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		p.failure, p.hung = cmp.Or(p.failure, "The server did not answer "+what+" within "+phrase.Duration(limit)+"."), true
		return ErrHung
	case errors.Is(err, mcpclient.ErrClosed):
		p.left = cmp.Or(p.left, "before it answered "+what)
		return ErrEnded
	}
	return err
}

// Send writes a line as it is.
func (p *Player) Send(line string) { p.client.Line(line) }

func (p *Player) unasked(m jsonrpc.Message) {
	switch {
	case strings.HasSuffix(m.Method, "/list_changed"):
		p.relisted.Add(1)
	case m.Kind == jsonrpc.Invalid:
		p.odd(InvalidMessage, m.Raw)
	case m.Kind == jsonrpc.Response:
		p.odd(UnaskedResponse, m.Raw)
	}
}

// An Oddity is something that the server wrote which is no reply and no notification.
type Oddity struct {
	Kind OddityKind
	Text string // its start
	// IsError is set for a JSON-RPC error, which is a fit answer to a broken line.
	IsError bool
}

// An OddityKind is what the server did, worded as a clause about it.
type OddityKind string

// The kinds of oddity.
const (
	StrayLine       OddityKind = "wrote a line that is not JSON-RPC"
	InvalidMessage  OddityKind = "sent a message that is not valid JSON-RPC"
	UnaskedResponse OddityKind = "sent a response that matches no open request"
)

func (p *Player) odd(kind OddityKind, text string) {
	m := jsonrpc.One(text)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.oddities) < 100 {
		p.oddities = append(p.oddities, Oddity{kind, jsonrpc.Clip(text, 460), m.Version != "" && m.Error.Exists()})
	}
}

// Oddities returns those that have come since it was last called.
func (p *Player) Oddities() []Oddity {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := p.oddities
	p.oddities = nil
	return all
}

func (p *Player) note(sentence string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.notes) < 20 && !strings.Contains(strings.Join(p.notes, "\n"), sentence) {
		p.notes = append(p.notes, sentence)
	}
}
