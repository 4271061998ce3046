package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

const (
	// goodbye is how long the server gets to take the end of a session.
	goodbye = 3 * time.Second
	// renewal is how long each step of a repeated handshake may take.
	renewal = 30 * time.Second
)

// A link is one session with the server, or the lack of one.
type link struct {
	ctx context.Context
	end context.CancelFunc
	// endpoint takes the messages of HTTP+SSE, and is nil for Streamable HTTP. It never changes once the link is in use.
	endpoint  *url.URL
	lost      atomic.Bool // the server has forgotten the session
	accepted  atomic.Bool // the server has taken a message in this session
	listening atomic.Bool // a stream is open on which any answer could come

	mu          sync.Mutex
	id, version string
}

// setup is what the client has told a session, and a new one must be told again.
type setup struct {
	hello, level  string
	subscriptions map[string]string // by URI
}

func (v *conversation) newLink() *link {
	l := new(link)
	l.ctx, l.end = context.WithCancel(v.ctx)
	return l
}

func (l *link) identity() (id, version string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.id, l.version
}

func (l *link) stamp(h http.Header) {
	id, version := l.identity()
	if id != "" {
		h.Set(mcp.HeaderSession, id)
	}
	if version != "" {
		h.Set(mcp.HeaderVersion, headerValue(version))
	}
}

func (v *conversation) current() *link {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.link
}

func (v *conversation) adopt(l *link) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.link = l
}

// remember takes a request of the client's that has succeeded.
func (v *conversation) remember(m jsonrpc.Message) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch m.Method {
	case mcp.Initialize:
		v.setup = setup{hello: m.Raw, subscriptions: map[string]string{}}
	case mcp.SetLogLevel:
		v.setup.level = m.Raw
	case mcp.Subscribe:
		if v.setup.subscriptions != nil {
			v.setup.subscriptions[m.Params.Get("uri").Str] = m.Raw
		}
	case mcp.Unsubscribe:
		delete(v.setup.subscriptions, m.Params.Get("uri").Str)
	}
}

// greet starts a session with an initialize, and returns once that is answered.
func (v *conversation) greet(p *parcel) {
	old, l, hello := v.current(), v.newLink(), p.calls[0]
	if !p.own && !old.lost.Load() {
		v.hangUp(old)
	}
	old.end()
	v.adopt(l)
	go v.send(p, l)
	if v.await(hello); !hello.settled() || !hello.answer.Exists() {
		return
	}
	l = v.current()
	l.mu.Lock()
	l.version = strings.Clone(hello.answer.Get("protocolVersion").Str)
	l.mu.Unlock()
	if l.endpoint == nil {
		v.listen(l)
	}
}

// live returns the link for a parcel. If the server has lost the session, it first starts another.
func (v *conversation) live(p *parcel) (*link, *Failure) {
	v.renewing.Lock()
	defer v.renewing.Unlock()
	old := v.current()
	if !old.lost.Load() || p.modern != "" && old.endpoint == nil {
		return old, nil
	}
	v.mu.Lock()
	hello, rest := v.setup.hello, append(slices.Collect(maps.Values(v.setup.subscriptions)), v.setup.level)
	v.mu.Unlock()
	if hello == "" {
		old.end()
		v.adopt(v.newLink())
		return v.current(), nil
	}
	greeting := v.again(hello, v.greet)
	_, was := old.identity()
	l, failure := v.current(), greeting.failure
	if _, version := l.identity(); failure == nil && version != was {
		failure = &Failure{Cause: SessionExpired, Sentence: "The session with " + v.URL.Host + " has expired, and the server would not start a new one on the " +
			"same terms. Reconnect the server in your client."}
	}
	if failure != nil {
		v.hangUp(l)
		v.adopt(old)
		return nil, failure
	}
	v.post(v.packAs(jsonrpc.NewNotification(mcp.Initialized, ""), true), l)
	for _, request := range rest {
		if request != "" {
			v.again(request, func(p *parcel) { go v.send(p, l) })
		}
	}
	v.warn("the session with " + v.URL.Host + " had ended, so a new one was started")
	return l, nil
}

// again repeats a request of the client's under an id of the bridge's, and returns it once it is settled.
func (v *conversation) again(request string, send func(*parcel)) *call {
	p := v.packAs(jsonrpc.Replaced(request, "id", jsonrpc.Quote("sightglass-"+rand.Text())), true)
	giveUp := func() {
		v.refuse(p.calls, mcp.CodeInternal, &Failure{Cause: Unreachable, Sentence: v.URL.Host + " did not answer when its session was started again."})
	}
	defer time.AfterFunc(renewal, giveUp).Stop()
	defer context.AfterFunc(v.ctx, giveUp)()
	send(p)
	<-p.calls[0].done
	return p.calls[0]
}

// forgotten finds out whether a 400 was about the session, as some servers say it, and not about
// the message. It is if a session that used to work now refuses a ping in the same way.
func (v *conversation) forgotten(l *link) bool {
	if l.lost.Load() || !l.accepted.Load() {
		return l.lost.Load()
	}
	ctx, stop := context.WithTimeout(v.ctx, renewal)
	defer stop()
	// The older transport would answer a request on the client's stream, so there it is a notification.
	probe := `{"jsonrpc":"2.0","method":"ping"}`
	if l.endpoint == nil {
		probe = `{"jsonrpc":"2.0","id":` + jsonrpc.Quote("sightglass-"+rand.Text()) + `,"method":"ping"}`
	}
	request := newRequest(ctx, http.MethodPost, cmp.Or(l.endpoint, v.URL), probe)
	l.stamp(request.Header)
	response, err := v.do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusBadRequest && response.StatusCode != http.StatusNotFound {
		return false
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal))
	return gjson.GetBytes(body, "error.code").Int() != mcp.CodeMethodNotFound
}

// expired takes a parcel that the server refused because it has lost the session.
func (v *conversation) expired(p *parcel, l *link, status int) {
	l.lost.Store(true)
	f := &Failure{Cause: SessionExpired, Status: status, Sentence: fmt.Sprintf("The session with %s had expired (HTTP %d).", v.URL.Host, status)}
	if p.own || p.resent {
		v.fail(p, f)
		return
	}
	if len(p.calls) == 0 {
		return // it spoke of the old session, and the next request starts a new one
	}
	next, failure := v.live(p)
	switch {
	case failure != nil:
		v.fail(p, failure)
	case slices.ContainsFunc(p.calls, func(c *call) bool { return !repeatable(c.method) }):
		f.Sentence += " The request was not run. A new session is open, so it can be sent again."
		v.fail(p, f)
	default:
		p.resent = true
		v.send(p, next)
	}
}

// repeatable reports whether a request means the same in a new session, and does no harm if it arrives twice.
func repeatable(method string) bool {
	switch method {
	case mcp.Ping, mcp.ReadResource, mcp.GetPrompt, mcp.Complete, mcp.SetLogLevel, mcp.Subscribe, mcp.Unsubscribe:
		return true
	}
	return strings.HasSuffix(method, "/list")
}

// hangUp ends a session.
func (v *conversation) hangUp(l *link) {
	l.end()
	if id, _ := l.identity(); id == "" || l.lost.Swap(true) {
		return
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(v.ctx), goodbye)
	defer stop()
	request := newRequest(ctx, http.MethodDelete, v.URL, "")
	l.stamp(request.Header)
	if response, err := v.do(request); err == nil {
		response.Body.Close()
	}
}
