package mock

import (
	"cmp"
	"slices"
	"strings"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// subscribe acknowledges a subscription, as it was if it was recorded, and leaves it open.
func (c *conn) subscribe(m jsonrpc.Message, recorded *exchange, respond func(string)) {
	params := jsonrpc.Object("_meta", jsonrpc.Object(mcp.MetaSubscription, "0"), "notifications", cmp.Or(m.Params.Get("notifications").Raw, "{}"))
	acknowledgement := jsonrpc.NewNotification(mcp.Acknowledged, params)
	if recorded != nil {
		if refusal := c.read(recorded.answer); refusal.Error.Exists() && len(recorded.during) == 0 {
			respond(jsonrpc.Replaced(refusal.Raw, "id", m.ID.Raw))
			return
		}
		if len(recorded.during) > 0 {
			acknowledgement = c.read(recorded.during[0].ref).Raw
		}
	}
	c.send(jsonrpc.Replaced(acknowledgement, "params."+mcp.SubscriptionPath, m.ID.Raw))
	c.mu.Lock()
	c.subscriptions = append(c.subscriptions, m)
	c.mu.Unlock()
	respond("")
}

// publish sends a notification to each subscription that asked for its kind.
func (c *conn) publish(m jsonrpc.Message) {
	c.mu.Lock()
	subscriptions := slices.Clone(c.subscriptions)
	c.mu.Unlock()
	for _, s := range subscriptions {
		filter, wanted := s.Params.Get("notifications"), true
		if kind, is := strings.CutSuffix(strings.TrimPrefix(m.Method, "notifications/"), "/list_changed"); is {
			wanted = filter.Get(kind + "ListChanged").Bool()
		} else if m.Method == mcp.ResourceUpdated {
			wanted = false
			for uri := range filter.Get("resourceSubscriptions").Values() {
				wanted = wanted || strings.HasPrefix(m.Params.Get("uri").Str, uri.Str)
			}
		}
		if wanted {
			c.send(jsonrpc.Replaced(m.Raw, "params."+mcp.SubscriptionPath, s.ID.Raw))
		}
	}
}
