package mock

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/wait"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// afterProgress parts an answer from the progress before it. The TypeScript SDK drops
// progress that it reads together with the answer.
const afterProgress = 20 * time.Millisecond

// A play is one exchange, as it is given to a live message.
type play struct {
	*exchange
	live          jsonrpc.Message
	modern, again bool
	respond       func(string) // nil for a notification

	capabilities gjson.Result
	stop         context.CancelFunc
	progressed   bool
	due          time.Time // when the last step was to be sent
}

// start plays at once whatever need not wait, so that answers keep the order of their requests.
func (c *conn) start(p *play) {
	if p.capabilities, p.due = c.capabilities, time.Now(); p.modern {
		p.capabilities = p.live.Params.Get(mcp.CapabilitiesPath)
	}
	if !c.Timing && !slices.ContainsFunc(p.during, func(s step) bool { return s.awaited }) {
		c.play(c.ctx, p)
		return
	}
	ctx, stop := context.WithCancel(c.ctx)
	p.stop = stop
	id := jsonrpc.Key(p.live.ID)
	c.mu.Lock()
	c.running[id] = p
	c.mu.Unlock()
	c.playing.Go(func() {
		defer stop()
		c.play(ctx, p)
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.running[id] == p {
			delete(c.running, id)
		}
	})
}

func (c *conn) play(ctx context.Context, p *play) {
	if p.respond != nil {
		if !c.steps(ctx, p, p.during) || !c.wait(ctx, p, p.took) {
			p.respond("")
			return
		}
		if p.progressed && !c.Timing {
			time.Sleep(afterProgress)
		}
		p.respond(c.answer(p))
	}
	if c.Timing {
		ctx = c.eof // what comes unasked is not owed
	}
	c.steps(ctx, p, p.after)
}

// wait reports whether the play may go on.
func (c *conn) wait(ctx context.Context, p *play, delay time.Duration) bool {
	if c.Timing {
		p.due = p.due.Add(delay)
		wait.Sleep(ctx, time.Until(p.due))
	}
	return ctx.Err() == nil
}

func (c *conn) steps(ctx context.Context, p *play, steps []step) bool {
	for _, s := range steps {
		if !c.wait(ctx, p, s.delay) {
			return false
		}
		if s.once && p.again || s.idle && !c.Timing {
			continue
		}
		switch m := c.read(s.ref); {
		case m.Kind == jsonrpc.Notification:
			c.notify(m, p)
		case m.Kind == jsonrpc.Request && !p.modern && lacks(p.capabilities, m.Method) == "":
			c.ask(ctx, m, s.awaited)
			p.due = time.Now()
		}
	}
	return true
}

func (c *conn) answer(p *play) string {
	if !p.answer.exists() {
		return (&fault{Code: mcp.CodeInternal, Message: "This call has no answer in the recording. " + p.why}).reply(p.live.ID)
	}
	m := c.read(p.answer)
	if m.Kind != jsonrpc.Response {
		return (&fault{Code: mcp.CodeInternal, Message: c.stream.Path + " has changed since the mock started. Start it again."}).reply(p.live.ID)
	}
	if !p.modern && c.isSnapshot() && p.live.Params.Get("task").IsObject() && m.Result.Exists() {
		return jsonrpc.NewResult(p.live.ID.Raw, c.asTask(p.answer))
	}
	if p.modern {
		if f := unfit(m.Result, p.capabilities); f != nil {
			return f.reply(p.live.ID)
		}
		if m.Result.Get("cacheScope").Exists() { // a client that caches would hide its calls
			m.Raw = jsonrpc.Replaced(m.Raw, "result.ttlMs", "0")
		}
	}
	return jsonrpc.Replaced(m.Raw, "id", p.live.ID.Raw)
}

func (c *conn) notify(m jsonrpc.Message, p *play) {
	switch token := p.live.Params.Get("_meta.progressToken"); {
	case m.Method == mcp.Progress:
		if p.progressed = token.Exists(); p.progressed {
			c.send(jsonrpc.Replaced(m.Raw, "params.progressToken", token.Raw))
		}
	case m.Params.Get(mcp.SubscriptionPath).Exists():
		c.publish(m)
	case m.Method != mcp.LogMessage || !p.modern || p.live.Params.Get(mcp.LogLevelPath).Exists():
		c.send(m.Raw)
	}
}

// ask sends a recorded request under a fresh id. The client's reply changes nothing that follows.
func (c *conn) ask(ctx context.Context, m jsonrpc.Message, await bool) {
	replied := make(chan struct{})
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.awaited[id] = replied
	c.mu.Unlock()
	if c.send(jsonrpc.Replaced(m.Raw, "id", id)); !await {
		return
	}
	select {
	case <-replied:
	case <-c.eof.Done():
	case <-ctx.Done():
		c.send(jsonrpc.NewNotification(mcp.Cancelled, `{"requestId":`+id+`}`))
	}
}

func (c *conn) heard(reply jsonrpc.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if replied := c.awaited[reply.ID.Raw]; replied != nil {
		delete(c.awaited, reply.ID.Raw)
		close(replied)
	}
}

func (c *conn) cancel(id gjson.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.running[jsonrpc.Key(id)]; p != nil && id.Exists() {
		p.stop()
	}
	c.subscriptions = slices.DeleteFunc(c.subscriptions, func(m jsonrpc.Message) bool { return jsonrpc.Key(m.ID) == jsonrpc.Key(id) })
}
