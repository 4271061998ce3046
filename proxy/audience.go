package proxy

import (
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

const (
	// maxSignal is the longest line that can begin or end a subscription.
	maxSignal        = 4096
	maxSubscriptions = 64
	// maxLongLines is how many longer lines are searched for the handshake, which comes first.
	maxLongLines = 8
)

// An audience knows whether the protocol lets the client be told that the tools
// have changed. It learns that from the recorder's copy, off the relay's path.
type audience struct {
	mu            sync.Mutex
	greeted       bool // the server has answered initialize
	declared      bool // with the capability tools.listChanged
	initialized   bool // the client has finished the handshake
	longLines     int
	subscriptions map[string]string // the ids of those that take the notification, by their key
}

func (a *audience) observe(from trace.Side, line string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	long := len(line) > maxSignal
	if long {
		a.longLines++
	}
	switch {
	case a.greeted && a.initialized, long && a.longLines > maxLongLines:
		return
	case from == trace.Server && strings.Contains(line, `"protocolVersion"`):
	case long:
		return
	case from == trace.Server && len(a.subscriptions) > 0:
	case !strings.Contains(line, "notifications"):
		return
	}
	for m := range jsonrpc.Each(line) {
		switch {
		case m.Method == mcp.Initialized && from == trace.Client:
			a.initialized = true
		case m.Method == mcp.Cancelled:
			delete(a.subscriptions, jsonrpc.Key(m.Params.Get("requestId")))
		case from == trace.Client:
		case m.Method == mcp.Acknowledged:
			a.subscribe(m.Params)
		case m.Kind == jsonrpc.Response:
			delete(a.subscriptions, jsonrpc.Key(m.ID))
			if m.Result.Get("protocolVersion").Exists() {
				a.greeted, a.declared = true, m.Result.Get("capabilities.tools.listChanged").Bool()
			}
		}
	}
}

func (a *audience) subscribe(params gjson.Result) {
	id := params.Get(mcp.SubscriptionPath)
	if !gjson.Valid(id.Raw) || !params.Get("notifications.toolsListChanged").Bool() || len(a.subscriptions) == maxSubscriptions {
		return
	}
	if a.subscriptions == nil {
		a.subscriptions = map[string]string{}
	}
	a.subscriptions[strings.Clone(jsonrpc.Key(id))] = strings.Clone(id.Raw)
}

// toolsChanged returns the notifications that may be sent now.
func (a *audience) toolsChanged() (messages []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.greeted && a.initialized {
		if a.declared {
			messages = append(messages, jsonrpc.NewNotification(mcp.ToolsChanged, ""))
		}
		return messages
	}
	for _, id := range a.subscriptions {
		messages = append(messages, jsonrpc.NewNotification(mcp.ToolsChanged, jsonrpc.Object("_meta", jsonrpc.Object(mcp.MetaSubscription, id))))
	}
	return messages
}
