package lint

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// subscribable pairs each notification with the member of a filter that asks for it.
var subscribable = [...][2]string{
	{mcp.ToolsChanged, "toolsListChanged"},
	{mcp.PromptsChanged, "promptsListChanged"},
	{mcp.ResourcesChanged, "resourcesListChanged"},
	{mcp.ResourceUpdated, "resourceSubscriptions"},
}

type subscription struct {
	acknowledged bool
	wants        map[string]bool // by method
}

var subscriptionViolation = Rule{
	ID: "subscription-violation", Severity: Error, Fault: ServerFault,
	Summary: "A change notification names no subscription, comes before its subscription is acknowledged, or was not asked for.",
	Why:     "The client cannot route it, and so keeps stale tools or resources.",
	Fix:     "Acknowledge subscriptions/listen first. Then send only what its filter asks for, with the request's id as the subscriptionId in _meta.",
	Except:  "Each subscription has its own order. A notification that was already on its way when the subscription was cancelled passes.",
	Source:  modernSpec + "basic/patterns/subscriptions",
	Needs:   Needs{Since: mcp.FirstModern, Evidence: "There is no subscription, and no change notification."},
	Watch: func(p *Pass) {
		type key struct {
			conn int64
			id   uint64
		}
		lost := Shared(p, trackLosses)
		var open recentCache[key, *subscription]
		p.OnRequest(func(m *Message) {
			p.Checked()
			s := &subscription{wants: map[string]bool{}}
			for _, pair := range subscribable {
				asked := m.Params.Get("notifications." + pair[1])
				s.wants[pair[0]] = asked.Type == gjson.True || asked.Get("0").Exists()
			}
			open.set(key{m.Record.Conn, digest(m.ID.String())}, s)
		}, mcp.Listen)
		methods := []string{mcp.Acknowledged}
		for _, pair := range subscribable {
			methods = append(methods, pair[0])
		}
		p.OnNotification(func(m *Message) {
			id := protocolMeta(m.Params.Get("_meta"), mcp.MetaSubscription)
			s, known := open.get(key{m.Record.Conn, digest(id.String())})
			flaw := ""
			switch {
			case m.Record.From != trace.Server:
			case !id.Exists():
				flaw = " without a subscriptionId"
			case !known:
				flaw = " for a subscription that does not exist"
			case m.Method == mcp.Acknowledged:
				s.acknowledged = true
			case !s.acknowledged:
				flaw = " before it acknowledged the subscription"
			case !s.wants[m.Method]:
				flaw = ", which the subscription did not ask for"
			}
			if flaw != "" && !lost.excuse(p, 0) {
				p.Report(bySender(m, "sent "+m.Method+flaw))
			}
		}, methods...)
	},
}
