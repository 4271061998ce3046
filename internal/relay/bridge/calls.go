package bridge

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// lingering is how long a stream that has given its answers may take to end, so that its connection can be used again.
const lingering = time.Second

// A parcel is one line on its way to the server.
type parcel struct {
	text    string
	first   jsonrpc.Message
	calls   []*call
	modern  string // its revision, if that has no sessions
	own     bool   // the bridge made it, so the client hears nothing of it
	resent  bool
	ctx     context.Context
	stop    context.CancelFunc
	written func()
}

// A call is a request that awaits its answer.
type call struct {
	id, key, method string
	parcel          *parcel
	done            chan struct{}
	// One of these is set before done is closed, unless the call was cancelled.
	answer  gjson.Result
	failure *Failure
}

func (c *call) settled() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *call) finish() {
	close(c.done)
	if !c.parcel.awaited() {
		time.AfterFunc(lingering, c.parcel.stop)
	}
}

func (p *parcel) awaited() bool {
	return slices.ContainsFunc(p.calls, func(c *call) bool { return !c.settled() })
}

// abandon closes the parcel's stream, unless an answer is still to come on it.
func (p *parcel) abandon() {
	if !p.awaited() {
		p.stop()
	}
}

// calls are the open requests. Of two with one id, the older is answered first.
type calls struct {
	mu   sync.Mutex
	open map[string][]*call
}

func (cs *calls) add(c *call) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.open == nil {
		cs.open = map[string][]*call{}
	}
	cs.open[c.key] = append(cs.open[c.key], c)
}

// take removes the oldest call with a key. Whoever removes a call must finish it.
func (cs *calls) take(key string) *call { return cs.takeIf(key, func(*call) bool { return true }) }

func (cs *calls) takeIf(key string, wanted func(*call) bool) *call {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	i := slices.IndexFunc(cs.open[key], wanted)
	if i < 0 {
		return nil
	}
	c := cs.open[key][i]
	if cs.open[key] = slices.Delete(cs.open[key], i, i+1); len(cs.open[key]) == 0 {
		delete(cs.open, key)
	}
	return c
}

func (cs *calls) all() (all []*call) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, same := range cs.open {
		all = append(all, same...)
	}
	return all
}

// pack reads a line, and opens a call for each request in it.
func (v *conversation) pack(line string) *parcel { return v.packAs(line, false) }

func (v *conversation) packAs(line string, own bool) *parcel {
	p := &parcel{text: line, own: own, written: func() {}}
	p.ctx, p.stop = context.WithCancel(v.ctx)
	messages := parse(line)
	for _, m := range messages {
		if m.Kind == jsonrpc.Request {
			p.calls = append(p.calls, &call{id: m.ID.Raw, key: idKey(m.ID), method: m.Method, parcel: p, done: make(chan struct{})})
		}
	}
	if len(messages) > 0 {
		p.first = messages[0]
		if len(messages) > 1 && p.first.Kind != jsonrpc.Request && len(p.calls) > 0 {
			p.first = jsonrpc.Message{}
		}
	}
	v.mu.Lock()
	switch p.modern = modernVersion(p.first); {
	case p.first.Method == mcp.Initialize:
		p.modern, v.modern = "", ""
	case p.modern != "" && v.setup.hello == "":
		v.modern = strings.Clone(p.modern)
	case p.modern == "" && p.first.Kind == jsonrpc.Notification:
		p.modern = v.modern
	}
	v.mu.Unlock()
	for _, c := range p.calls {
		v.calls.add(c)
	}
	return p
}

// deliver gives the client a message or batch of the server's. The parcel is that on whose stream it came, if any.
func (v *conversation) deliver(text string, on *parcel) {
	if text = oneLine(text); text == "" {
		return
	}
	var answered []*call
	for _, m := range parse(text) {
		if m.Kind != jsonrpc.Response {
			continue
		}
		key := idKey(m.ID)
		c := v.calls.takeIf(key, func(c *call) bool { return c.parcel == on })
		if c == nil {
			c = v.calls.take(key)
		}
		if c == nil {
			continue
		}
		c.answer, answered = m.Result, append(answered, c)
		if c.method == mcp.ListTools && c.parcel.modern != "" {
			v.mirrors.learn(m.Result)
		} else if m.Result.Exists() && !c.parcel.own {
			v.remember(c.parcel.first)
		}
	}
	if len(answered) != 1 || !answered[0].parcel.own {
		v.write(text)
	}
	for _, c := range answered {
		c.finish()
	}
}

// fail tells the sender of a parcel why it gets no answer.
func (v *conversation) fail(p *parcel, f *Failure) {
	if p.ctx.Err() != nil || len(p.calls) > 0 && !p.awaited() {
		return
	}
	if v.Failed != nil && !p.own {
		v.Failed(f)
	}
	if len(p.calls) == 0 && !p.own {
		v.warn("a message was not delivered: " + f.Sentence)
	}
	v.refuse(p.calls, mcp.CodeInternal, f)
}

// refuse answers those of the calls that are still open with an error.
func (v *conversation) refuse(list []*call, code int, f *Failure) {
	data := `{"cause":` + jsonrpc.Quote(string(f.Cause))
	if f.Status != 0 {
		data += `,"status":` + strconv.Itoa(f.Status)
	}
	for _, c := range list {
		if v.calls.takeIf(c.key, func(open *call) bool { return open == c }) == nil {
			continue
		}
		if c.failure = f; !c.parcel.own {
			v.write(errorReply(c.id, code, v.conceal(f.Sentence), data+"}"))
		}
		c.finish()
	}
}
