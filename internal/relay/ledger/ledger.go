// Package ledger follows a conversation between a client and a stdio server, and keeps what a new
// server would need to take the old one's place: the handshake, the subscriptions and the open requests.
// It is fed from the recorder's copy, off the relay's path. What it keeps is unredacted, and stays in memory.
package ledger

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

const (
	// MaxOpen is how many of the client's requests, and how many subscriptions, are followed.
	MaxOpen = 1 << 16
	// maxAsked is how many of the server's requests are.
	maxAsked = 1 << 12
)

// A Call is a request that awaits its answer.
type Call struct {
	ID     string // JSON
	Method string
	Params string // JSON; kept only where the answer changes the state

	order int64
}

type toolCall struct {
	number uint64
	order  int64
}

// A Ledger is safe for concurrent use. Its zero value is ready.
type Ledger struct {
	// Own starts the JSON of each id that the proxy uses for itself. The client knows nothing of those requests.
	Own string
	// Declares is set if the proxy tells the client that the list of tools can change, whatever the server says.
	Declares bool

	mu                     sync.Mutex
	fromClient, fromServer map[string]Call // by Key
	// toolCalls has the client's calls that glance took, by rising number. It costs far less than fromClient.
	toolCalls  []toolCall
	count      int64
	overflowed bool
	state      State
	pages      Tools // of a listing under way
}

// Key is equal for an id and for what a peer that parses it sends back.
func Key(id gjson.Result) string {
	if id.Type == gjson.Number && strings.ContainsAny(id.Raw, ".eE") {
		return strconv.FormatFloat(id.Num, 'f', -1, 64)
	}
	return jsonrpc.Key(id)
}

// Observe takes a line that has passed. It does not keep the line.
func (l *Ledger) Observe(from trace.Side, line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.glance(from, line) {
		return
	}
	for m := range jsonrpc.Each(line) {
		switch {
		case m.Kind == jsonrpc.Notification:
			l.notified(from, m)
		case m.Kind == jsonrpc.Request && !gjson.Valid(m.ID.Raw): // nothing could answer it
		case from == trace.Server && m.Kind == jsonrpc.Request:
			l.open(&l.fromServer, m.ID, "", "")
		case from == trace.Client && m.Kind == jsonrpc.Response:
			delete(l.fromServer, Key(m.ID))
		case l.Own != "" && strings.HasPrefix(m.ID.Raw, l.Own):
		case m.Kind == jsonrpc.Request:
			l.asked(m)
		case m.Kind == jsonrpc.Response:
			l.answered(m)
		}
	}
}

// glance deals with a tool call or its answer in the forms that the SDKs write, without
// walking the payload. That is nearly all of a flood. It reports false for any other line.
func (l *Ledger) glance(from trace.Side, line string) bool {
	const before, after, longestID = `{"jsonrpc":"2.0","id":`, `,"jsonrpc":"2.0","id":`, 20
	var id, members string
	if rest, found := strings.CutPrefix(line, before); found {
		id, members, _ = strings.Cut(rest, ",")
	} else if _, rest, found := strings.Cut(line[max(0, len(line)-len(after)-longestID):], after); found && line[0] == '{' && strings.HasSuffix(rest, "}") {
		id, members = rest[:len(rest)-1], line[1:]
	}
	number, isNumber := plainNumber(id)
	switch {
	case !isNumber:
		return false
	case l.overflowed:
		return true
	case from == trace.Server:
		return strings.HasPrefix(members, `"result":`) && l.forget(number)
	case !l.state.eraKnown || len(l.toolCalls) >= MaxOpen || !strings.HasPrefix(members, `"method":"`+mcp.CallTool+`"`):
		return false
	case len(l.toolCalls) > 0 && number <= l.toolCalls[len(l.toolCalls)-1].number:
		l.forget(number) // if the id is used again, the later call takes its place
		return false
	}
	l.count++
	l.toolCalls = append(l.toolCalls, toolCall{number, l.count})
	return true
}

// forget reports whether a call was among toolCalls. Most answers are to the oldest.
func (l *Ledger) forget(number uint64) bool {
	if len(l.toolCalls) > 0 && l.toolCalls[0].number == number {
		l.toolCalls = l.toolCalls[1:]
		return true
	}
	at, found := slices.BinarySearchFunc(l.toolCalls, number, func(c toolCall, n uint64) int { return cmp.Compare(c.number, n) })
	if found {
		l.toolCalls = slices.Delete(l.toolCalls, at, at+1)
	}
	return found
}

// plainNumber reads an id that is written as strconv would write it.
func plainNumber(id string) (n uint64, ok bool) {
	const mostDigits = 18
	for i := range len(id) {
		if id[i] < '0' || id[i] > '9' {
			return 0, false
		}
		n = n*10 + uint64(id[i]-'0')
	}
	return n, id == "0" || id != "" && id[0] != '0' && len(id) <= mostDigits
}

// settle forgets one of the client's requests.
func (l *Ledger) settle(key string) {
	delete(l.fromClient, key)
	if number, isNumber := plainNumber(key); isNumber {
		l.forget(number)
	}
}

func (l *Ledger) open(calls *map[string]Call, id gjson.Result, method, params string) {
	if l.overflowed || len(l.fromClient)+len(l.toolCalls) >= MaxOpen || len(l.fromServer) >= maxAsked {
		l.overflowed, l.fromClient, l.toolCalls, l.fromServer = true, nil, nil, nil // part of them is of no use
		return
	}
	if *calls == nil {
		*calls = map[string]Call{}
	}
	id.Raw = strings.Clone(id.Raw)
	l.count++
	(*calls)[Key(id)] = Call{ID: id.Raw, Method: method, Params: params, order: l.count}
}

func (l *Ledger) asked(m jsonrpc.Message) {
	l.state.asked(m)
	switch m.Method {
	case mcp.Listen:
	case mcp.Initialize, mcp.Discover, mcp.SetLogLevel, mcp.Subscribe, mcp.Unsubscribe, mcp.ListTools:
		l.open(&l.fromClient, m.ID, strings.Clone(m.Method), strings.Clone(m.Params.Raw))
	default:
		l.open(&l.fromClient, m.ID, strings.Clone(m.Method), "")
	}
}

func (l *Ledger) answered(m jsonrpc.Message) {
	key := Key(m.ID)
	c, open := l.fromClient[key]
	l.settle(key)
	delete(l.state.Listens, key)
	switch {
	case !open || m.Error.Exists():
	case c.Method == mcp.ListTools:
		if gjson.Get(c.Params, "cursor").Type == gjson.Null {
			l.pages = Tools{}
		}
		if l.pages != nil && l.pages.Add(m.Result) == "" {
			l.state.Tools, l.pages = l.pages, nil
		}
	default:
		l.state.succeeded(c, m.Result)
	}
}

func (l *Ledger) notified(from trace.Side, m jsonrpc.Message) {
	switch {
	case m.Method == mcp.Cancelled:
		key := Key(m.Params.Get("requestId"))
		if from == trace.Client {
			l.settle(key)
		} else if _, open := l.fromServer[key]; open {
			delete(l.fromServer, key)
			return
		}
		delete(l.state.Listens, key) // either side may end a subscription
	case from == trace.Client:
		l.state.Initialized = l.state.Initialized || m.Method == mcp.Initialized
	case m.Method == mcp.Acknowledged:
		l.state.acknowledged(m.Params)
	case m.Method == mcp.ToolsChanged:
		l.state.Tools = nil
	}
}

// Whole reports whether every open request and subscription is known.
func (l *Ledger) Whole() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.overflowed && len(l.state.Subscriptions) < MaxOpen && len(l.state.Listens) < MaxOpen
}

// Abandon forgets the open requests of a server that has ended, and returns them, oldest first.
// A subscription is not among them, since the next server takes it over.
func (l *Ledger) Abandon() (fromClient, fromServer []Call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	byAge := func(a, b Call) int { return cmp.Compare(a.order, b.order) }
	fromClient, fromServer = slices.Collect(maps.Values(l.fromClient)), slices.SortedFunc(maps.Values(l.fromServer), byAge)
	for _, c := range l.toolCalls {
		fromClient = append(fromClient, Call{ID: strconv.FormatUint(c.number, 10), Method: mcp.CallTool, order: c.order})
	}
	slices.SortFunc(fromClient, byAge)
	l.fromClient, l.toolCalls, l.fromServer, l.pages = nil, nil, nil, nil
	return fromClient, fromServer
}
