package lint

import (
	"reflect"
	"slices"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// A Message is one paired message. It is valid only during a hook, so a string
// that a rule keeps must be cloned.
type Message = session.Sighting

// maxRevisions bounds the revisions remembered for one session.
const maxRevisions = 32

type hook[T any] struct {
	pass *Pass
	run  func(T)
}

// An index holds hooks by key. Each list has those for every key too, in the order in which all were set.
type index[K comparable, T any] struct {
	every []hook[T]
	by    map[K][]hook[T]
	// What get returned last, and for what.
	last         []hook[T]
	lastKey      K
	lastRevision string
}

func (x *index[K, T]) add(h hook[T], keys []K) {
	if x.by == nil {
		x.by = map[K][]hook[T]{}
	}
	if len(keys) == 0 {
		x.every = append(x.every, h)
		for key := range x.by {
			x.by[key] = append(x.by[key], h)
		}
	}
	for _, key := range keys {
		x.by[key] = append(slices.Clip(x.find(key)), h)
	}
	x.last = nil
}

// anyRevision is for records, which have none.
const anyRevision = "any"

// get returns the hooks for a key whose rules cover a revision. The list is valid until the next call.
func (x *index[K, T]) get(key K, revision string) []hook[T] {
	if x.last == nil || key != x.lastKey || revision != x.lastRevision {
		all := x.find(key)
		x.last, x.lastKey, x.lastRevision = slices.Grow(x.last[:0], len(all)+1), key, revision
		for _, h := range all {
			if !h.pass.dated || revision == anyRevision || h.pass.rule.Needs.Covers(revision) {
				x.last = append(x.last, h)
			}
		}
	}
	return x.last
}

func (x *index[K, T]) find(key K) []hook[T] {
	if list, ok := x.by[key]; ok {
		return list
	}
	return x.every
}

type hooks struct {
	records  index[trace.Type, *trace.Record]
	messages [jsonrpc.Response + 1]index[string, *Message] // by kind, then method
	settled  index[string, *session.Call]
	end      []func()
}

// OnRecord sets a hook for records of those types, or of all, before they are paired.
func (p *Pass) OnRecord(run func(*trace.Record), types ...trace.Type) {
	p.checker.hooks.records.add(hook[*trace.Record]{p, run}, types)
}

// OnRequest sets a hook for either side's requests with those methods, or with any.
// Like the other hooks for messages, it gets none that was blocked or injected.
func (p *Pass) OnRequest(run func(*Message), methods ...string) { p.on(jsonrpc.Request, run, methods) }

// OnResponse sets a hook for the results and errors that answer those methods. With none, it gets orphans too.
func (p *Pass) OnResponse(run func(*Message), methods ...string) {
	p.on(jsonrpc.Response, run, methods)
}

// OnNotification sets a hook for notifications with those methods, or with any.
func (p *Pass) OnNotification(run func(*Message), methods ...string) {
	p.on(jsonrpc.Notification, run, methods)
}

// OnMessage sets a hook for every message, even one of no valid kind.
func (p *Pass) OnMessage(run func(*Message)) {
	for kind := range jsonrpc.Response + 1 {
		p.on(kind, run, nil)
	}
}

func (p *Pass) on(kind jsonrpc.Kind, run func(*Message), methods []string) {
	p.checker.hooks.messages[kind].add(hook[*Message]{p, run}, methods)
}

// OnSettled sets a hook for calls with those methods, or with any, once they cannot
// change. It follows the hooks for their last message. The method "" gets the rows that are no call.
func (p *Pass) OnSettled(run func(*session.Call), methods ...string) {
	if len(methods) == 0 {
		all := run
		run = func(c *session.Call) {
			if c.Kind == session.KindCall {
				all(c)
			}
		}
	}
	p.checker.hooks.settled.add(hook[*session.Call]{p, run}, methods)
}

// OnEnd sets a hook for when the session is over and every call is settled. It never runs while the session is live.
func (p *Pass) OnEnd(run func()) { p.checker.hooks.end = append(p.checker.hooks.end, run) }

// Shared returns the session's one tracker of type T. The first rule to ask has
// start make it, with a Pass that has no needs and cannot report. A tracker's hooks
// run before those that a rule sets after asking for it.
func Shared[T any](p *Pass, start func(*Pass) *T) *T {
	c, key := p.checker, reflect.TypeFor[T]()
	if c.trackers[key] == nil {
		c.trackers[key] = start(c.newPass(&Rule{}))
	}
	return c.trackers[key].(*T)
}

func (c *Checker) record(r *trace.Record) {
	for _, h := range c.hooks.records.get(r.Type, anyRevision) {
		h.run(r)
	}
}

func (c *Checker) message(m *Message) {
	if m.Record.Blocked || m.Record.Injected || m.Record.Redelivered {
		return
	}
	// A probe that is declined says nothing of what the session speaks.
	if !slices.Contains(c.revisions, m.Revision) && len(c.revisions) < maxRevisions && m.Subject != mcp.Discover {
		c.revisions = append(c.revisions, m.Revision)
	}
	for _, h := range c.hooks.messages[m.Kind].get(m.Subject, m.Revision) {
		if m.Record.Payload == trace.Whole {
			h.run(m)
			continue
		}
		switch needs := &h.pass.rule.Needs; {
		case needs.Payloads && m.Record.Payload == trace.Uncaptured:
			h.pass.Skip("A message's payload was not captured.")
		case needs.Payloads:
			h.pass.Skip("A message was too large to be recorded whole.")
		default:
			h.run(m)
		}
	}
}

func (c *Checker) settled(call *session.Call) {
	for _, h := range c.hooks.settled.get(call.Method, call.Revision) {
		h.run(call)
	}
	delete(c.blamed, call.Index)
}

func (c *Checker) ended() {
	for _, run := range c.hooks.end {
		run()
	}
}
