package lint

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// capabilityPaths are the declarations that rules ask about.
var capabilityPaths = []string{
	"tools", "prompts", "resources", "resources.subscribe", "logging", "completions",
	"sampling", "roots", "elicitation", "elicitation.url", mcp.TasksExtensionPath,
	"tools.listChanged", "prompts.listChanged", "resources.listChanged", "roots.listChanged",
}

// capabilities has a bit for each of capabilityPaths.
type capabilities uint16

func readCapabilities(declared gjson.Result) (set capabilities) {
	for i, path := range capabilityPaths {
		if t := declared.Get(path).Type; t != gjson.Null && t != gjson.False {
			set |= 1 << i
		}
	}
	return set
}

func (set capabilities) has(path string) bool {
	return set&(1<<slices.Index(capabilityPaths, path)) != 0
}

// perRequest holds what the client declared in each open modern call that can ask for input.
type perRequest struct{ session.ByCall[capabilities] }

func trackPerRequest(p *Pass) *perRequest {
	t := &perRequest{}
	var lastRaw string // clients repeat themselves
	var last capabilities
	p.OnRequest(func(m *Message) {
		if !mcp.IsModern(m.Revision) {
			return
		}
		if declared := m.MetaCapabilities(); declared.IsObject() {
			if declared.Raw != lastRaw {
				lastRaw, last = strings.Clone(declared.Raw), readCapabilities(declared)
			}
			t.Set(m.Call, last)
		}
	}, mcp.WorkMethods...)
	p.OnSettled(t.Delete, mcp.WorkMethods...)
	return t
}

// serverCapabilityFor returns what a server must declare to be sent a method, or "".
func serverCapabilityFor(method, revision string) string {
	switch family, _, _ := strings.Cut(method, "/"); {
	case method == mcp.Subscribe && !mcp.IsModern(revision):
		return "resources.subscribe"
	case method == mcp.Complete && revision >= mcp.SinceCompletionsCapability:
		return "completions"
	case family == "tools" || family == "prompts" || family == "resources" || family == "logging":
		return family
	}
	return ""
}

// clientCapabilityFor returns what a client must declare to be sent a request, or "".
func clientCapabilityFor(method string, params gjson.Result) string {
	switch method {
	case mcp.CreateMessage:
		return "sampling"
	case mcp.ListRoots:
		return "roots"
	case mcp.Elicit:
		if params.Get("mode").Str == "url" {
			return "elicitation.url"
		}
		return "elicitation"
	}
	return ""
}

var capabilityUndeclared = Rule{
	ID: "capability-undeclared", Severity: Error, Fault: ServerFault, Traits: AboutCall,
	Summary: "One side uses a feature that was never declared as a capability.",
	Why:     "A client or server that relies on the declared capabilities refuses the request, or never offers the feature.",
	Fix:     "Declare each capability that you provide, and check that the other side has declared one before you use it.",
	Except: "It is a warning before 2025-06-18, and when a client merely tries a listing or sets the log level. " +
		"A server that serves an undeclared method is at fault; if it refuses, the client is. An empty object is a declaration.",
	Source: legacySpec + "basic/lifecycle " + modernSpec + "basic/index",
	Needs:  Needs{Evidence: "No capabilities were recorded."},
	Watch: func(p *Pass) {
		w := capabilityWatch{p: p, openings: Shared(p, trackOpenings), perRequest: Shared(p, trackPerRequest)}
		p.OnResponse(w.response)
		p.OnRequest(func(m *Message) {
			if o := w.openings.of(m); o != nil && m.Record.From == trace.Server && !mcp.IsModern(m.Revision) {
				w.askedOfClient(m, o.client, m.Method, m.Params)
			}
		}, mcp.CreateMessage, mcp.ListRoots, mcp.Elicit)
		p.OnNotification(func(m *Message) {
			if server, known := w.server(m); known && m.Record.From == trace.Server && !server.has("logging") {
				w.report(m, bySender(m, `sent log messages without declaring "logging"`))
			}
		}, mcp.LogMessage)
	},
}

var listChangedUndeclared = Rule{
	ID: "list-changed-undeclared", Severity: Warning, Fault: ServerFault,
	Summary: "One side announces that a list has changed, but never declared listChanged for that list.",
	Why:     "The other side may ignore the announcement, and keep its old list of tools, prompts, resources or roots.",
	Fix:     `Declare "listChanged": true in that capability.`,
	Except:  "An announcement that comes before the handshake's answer passes. From 2026-07-28 subscription-violation judges these notifications.",
	Source:  legacySpec + "server/tools",
	Needs:   Needs{Until: mcp.LastLegacy, Evidence: "No capabilities were recorded."},
	Watch: func(p *Pass) {
		openings := Shared(p, trackOpenings)
		p.OnResponse(func(m *Message) {
			if o := openings.of(m); o != nil && o.accepted {
				p.Checked()
			}
		}, mcp.Initialize)
		p.OnNotification(func(m *Message) {
			o, list := openings.of(m), strings.Split(m.Method, "/")[1]
			if o == nil || !o.accepted {
				return
			}
			declared := o.server
			if m.Record.From == trace.Client {
				declared = o.client
			}
			if !declared.has(list + ".listChanged") {
				p.Report(bySender(m, "announced that its "+list+` changed, without declaring "listChanged" for them`))
			}
		}, "notifications/tools/list_changed", "notifications/prompts/list_changed", "notifications/resources/list_changed", "notifications/roots/list_changed")
	},
}

type capabilityWatch struct {
	p          *Pass
	openings   *openings
	perRequest *perRequest
	discovered *capabilities
}

func (w *capabilityWatch) server(m *Message) (set capabilities, known bool) {
	if mcp.IsModern(m.Revision) && w.discovered != nil {
		return *w.discovered, true
	}
	if o := w.openings.of(m); o != nil && o.accepted && !mcp.IsModern(m.Revision) {
		return o.server, true
	}
	return 0, false
}

// response judges the client's requests by their answers, which tell whose fault it is.
func (w *capabilityWatch) response(m *Message) {
	if m.Record.From != trace.Server || m.Subject == "" {
		return
	}
	if m.Subject == mcp.Discover && m.OffersModern() {
		w.discovered = new(readCapabilities(m.Result.Get("capabilities")))
	}
	if m.ResultType.Str == "input_required" || m.Call.Task != "" {
		if client, known := w.perRequest.Get(m.Call); known {
			for input := range m.Result.Get("inputRequests").Values() {
				w.askedOfClient(m, client, input.Get("method").Str, input.Get("params"))
			}
		}
	}
	server, known := w.server(m)
	if !known {
		return
	}
	w.p.Checked()
	need := serverCapabilityFor(m.Subject, m.Revision)
	if need == "" || server.has(need) {
		return
	}
	hit := bySender(m, "serves "+m.Subject+` without declaring "`+need+`"`)
	if m.Error.Exists() {
		hit.Fault, hit.Message = ClientFault, "The client sent "+m.Subject+` to a server that did not declare "`+need+`".`
	}
	if m.Subject == mcp.SetLogLevel || m.Error.Exists() && slices.Contains(mcp.ListMethods, m.Subject) {
		hit.Severity = Warning
	}
	w.report(m, hit)
}

func (w *capabilityWatch) askedOfClient(m *Message, client capabilities, method string, params gjson.Result) {
	w.p.Checked()
	if need := clientCapabilityFor(method, params); need != "" && !client.has(need) {
		w.report(m, bySender(m, "sent "+method+` to a client that did not declare "`+need+`"`))
	}
}

func (w *capabilityWatch) report(m *Message, hit Hit) {
	if m.Revision < mcp.SinceBindingCapabilities {
		hit.Severity = Warning
	}
	w.p.Report(hit)
}
