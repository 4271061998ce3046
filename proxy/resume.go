package proxy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/ledger"
	"sightglass/internal/relay/record"
	"sightglass/internal/relay/restart"
)

const (
	// helloPatience is how long a new server gets for the handshake. It is the SDKs' own limit.
	helloPatience = time.Minute
	// setupPatience is how long it then gets to take the client's settings, and again to list its tools.
	setupPatience = 5 * time.Second
)

var errOver = errors.New("the server has ended")

// An opening is what came of bringing a new server to where the client believes it is.
type opening struct {
	hello jsonrpc.Message // the answer to initialize
	tools ledger.Tools
	notes []string
}

// resume repeats what the client has set up, under the proxy's own ids, and then reports to serve.
func (r *relay) resume(s ledger.State, greeting *ledger.Call) {
	if greeting != nil {
		s = ledger.State{Hello: greeting.Params}
	}
	var o opening
	err := r.greet(s, &o)
	if err == nil && (s.Initialized || s.Modern()) {
		r.restore(s, &o)
		if o.tools, err = r.listTools(s, setupPatience); !errors.Is(err, errOver) {
			err = nil
		}
	}
	switch {
	case err == nil:
		r.recorder.Sync() // the session is on disk before anyone is told of it
		r.turns <- turn{opened: &o}
	case !errors.Is(err, errOver):
		r.turns <- turn{trouble: err.Error()}
	}
}

func (r *relay) greet(s ledger.State, o *opening) (err error) {
	deadline := time.Now().Add(helloPatience)
	switch {
	case s.Hello != "":
		if o.hello, err = r.call(mcp.Initialize, s.Hello, deadline); err != nil {
			return err
		}
		if now := o.hello.Result.Get("protocolVersion").Str; s.Revision != "" && now != s.Revision {
			const note = "The new server speaks the protocol's revision %.20s, but the client has agreed on %.20s. Restart the client if calls fail."
			o.notes = append(o.notes, fmt.Sprintf(note, now, s.Revision))
		}
		if s.Initialized {
			r.say(jsonrpc.NewNotification(mcp.Initialized, ""))
		}
	case s.Modern() && s.Discovered:
		m, err := r.call(mcp.Discover, jsonrpc.Object("_meta", s.Meta), deadline)
		if err == nil && !strings.Contains(m.Result.Get("supportedVersions").Raw, jsonrpc.Quote(s.Revision)) {
			return fmt.Errorf("it does not speak the client's revision of the protocol, %.20s", s.Revision)
		}
		return err
	case s.Modern(): // any answer shows that it runs
		if m, err := r.call(mcp.ListTools, jsonrpc.Object("_meta", s.Meta), deadline); m.Kind != jsonrpc.Response {
			return err
		}
	}
	return nil
}

func (r *relay) restore(s ledger.State, o *opening) {
	deadline, lost := time.Now().Add(setupPatience), 0
	if s.LogLevel != "" {
		if _, err := r.call(mcp.SetLogLevel, jsonrpc.Except(s.LogLevel, "_meta"), deadline); err != nil {
			o.notes = append(o.notes, "The new server did not accept the client's log level.")
		}
	}
	for _, resource := range slices.Sorted(maps.Keys(s.Subscriptions)) {
		if _, err := r.call(mcp.Subscribe, jsonrpc.Except(s.Subscriptions[resource], "_meta"), deadline); err != nil {
			lost++
		}
	}
	if lost > 0 {
		o.notes = append(o.notes, fmt.Sprintf("The new server did not accept %d of the client's %s.", lost, phrase.Count(len(s.Subscriptions), "subscription")))
	}
	for key, listen := range s.Listens {
		if listen.Granted != "" {
			r.client.ids.expectAcknowledgement(key)
		}
		r.say(listen.Request)
	}
}

func (r *relay) listTools(s ledger.State, patience time.Duration) (ledger.Tools, error) {
	tools, deadline, meta := ledger.Tools{}, time.Now().Add(patience), ""
	if s.Modern() {
		meta = s.Meta
	} else if !gjson.Get(s.Capabilities, "tools").Exists() { // the client would never list them; a ping shows that the server lives
		_, err := r.call(mcp.Ping, "", deadline)
		return tools, err
	}
	for cursor := ""; ; {
		m, err := r.call(mcp.ListTools, jsonrpc.Object("cursor", cursor, "_meta", meta), deadline)
		if err != nil {
			return nil, err
		}
		if cursor = tools.Add(m.Result); cursor == "" {
			return tools, nil
		}
	}
}

// say sends the server a message while the client's input is held.
func (r *relay) say(message string) { r.deliver([]byte(message+"\n"), false) }

// call is say for a request, whose answer the client never sees. The client's answers to the server pass meanwhile.
func (r *relay) call(method, params string, deadline time.Time) (m jsonrpc.Message, err error) {
	c := r.client
	id, answer := c.ids.expect()
	defer c.ids.forget(id)
	var arrived chan struct{}
	if r.opening.Load() {
		arrived = c.in.arrived
	}
	r.say(jsonrpc.NewRequest(id, method, params))
	for late := time.After(time.Until(deadline)); ; {
		select {
		case m = <-answer:
			if m.Error.Exists() {
				return m, fmt.Errorf("it refused %s: %s", method, jsonrpc.Clip(m.Error.Get("message").Str, 1000))
			}
			return m, nil
		case <-arrived:
			lines, _ := c.in.extract(func(line []byte) bool {
				return len(line) <= maxHeld && jsonrpc.One(string(line)).Kind == jsonrpc.Response
			})
			for _, line := range lines {
				r.deliver(c.ids.fromClient(line), false)
			}
		case <-late:
			return m, fmt.Errorf("it did not answer %s in time", method)
		case <-r.over:
			return m, errOver
		}
	}
}

// release tells the client what has changed, and gives the new server the calls that have waited.
func (c *connection) release(r *relay, o *opening) {
	if c.greeting != nil {
		c.ledger.Succeeded(*c.greeting, o.hello.Result)
		c.tell(strings.TrimSpace(string(r.judgeOutput([]byte(jsonrpc.NewResult(c.greeting.ID, o.hello.Result.Raw))))))
		c.greeting = nil
	}
	changes, news := o.tools.Since(c.tools), c.ledger.OthersChanged()
	outcome := &r.order.outcome
	if changes.Any() || c.stale || changes == nil && slices.Contains(c.ledger.State().Listed, mcp.ListTools) {
		tools := c.ledger.ToolsChanged()
		news, outcome.Notified = append(news, tools...), len(tools) > 0
	}
	c.ledger.SetTools(o.tools)
	c.tools, c.stale = o.tools, false
	for _, message := range news {
		r.recorder.Tap(record.Injected, []byte(message+"\n"))
	}
	c.tell(news...)
	r.opening.Store(false)
	r.input = c.in.open(r)

	known := r.recorder.Known()
	outcome.Session, outcome.Stderr, outcome.Tools, outcome.Notes = known.ID, known.Stderr, changes, append(outcome.Notes, o.notes...)
	r.order.finish(restart.Restarted, "")
}
