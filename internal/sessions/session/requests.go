package session

import (
	"cmp"
	"strings"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// target returns the name or URI that a request is for.
func (s *Sighting) target() string {
	return cmp.Or(s.text(s.layout.params.name), s.text(s.layout.params.uri))
}

// sign returns the request's signature, and whether a secret in its arguments has no hash.
func (s *Sighting) sign() (sign uint64, obscured bool) {
	name, text, args := s.Name, s.Raw, s.layout.params
	if len(s.Record.Removed) > 0 {
		labelled := Sighting{Message: s.Labelled(), layout: new(layout)}
		labelled.layout.scan(labelled.Raw)
		name, text, args = labelled.target(), labelled.Raw, labelled.layout.params
	}
	obscured = len(s.Record.Redacted) > 0 && (strings.Contains(args.uri.Of(text), redact.Marker) || strings.Contains(args.arguments.Of(text), redact.Marker))
	return signature(s.Method, name, args.argumentsHash), obscured
}

func (p *Pairer) request(s *Sighting) {
	from, args := s.Record.From, &s.layout.params
	s.Name = s.target()
	args.arguments.Fill(&s.Arguments, s.Raw)
	args.meta.Fill(&s.Meta, s.Raw)
	args.state.Fill(&s.State, s.Raw)
	s.Revision = p.revisions.request(s)
	if s.Method != p.method {
		p.method = strings.Clone(s.Method)
	}
	sign, obscured := s.sign()
	x, id := &exchange{method: p.method, sign: sign, revision: s.Revision}, jsonrpc.Key(s.ID)

	if x.call = p.taskOf(s); x.call != nil {
		x.call.add(s, Polled)
	} else if x.call = p.nextRound(sign, s); x.call != nil {
		x.call.add(s, Asked)
	} else {
		if s.Name != p.name {
			p.name = keep(s.Name, maxName)
		}
		x.call = &Call{
			Kind: KindCall, ID: strings.Clone(id), Method: x.method, Name: p.name,
			Arguments: keep(s.Arguments.Raw, maxArguments), Status: Pending, Rounds: 1, Obscured: obscured,
		}
		if s.Record.Payload == trace.Whole {
			x.call.Sign = sign
		}
		x.call.Retry = p.recent.repeats(x.call)
		p.Calls++
		p.start(x.call, s)
	}
	asker := from
	if s.Record.Blocked {
		asker = proxySide
		p.conclude(x.call, Blocked, s.Record.Time)
		x.call.Note = "A rule blocked this call, so the server never got it."
		if s.Record.Refused {
			x.call.Note = "This call came before the restart, while no server was running. Sightglass answered it, and no server got it."
		}
		p.Blocked++
	}
	at := keyOf(asker, id, s.Record.Conn)
	first := p.open[at]
	if first != nil && asker != proxySide {
		first = p.giveUp(at)
	}
	if post := p.posts[s.Record.Exchange]; post != nil {
		post.carry(at, x)
	}
	if first != nil {
		first.last.next, first.last, s.Reused = x, x, true
	} else {
		x.last, p.open[at] = x, x
	}

	if s.Meta.IsObject() {
		if token := s.ProgressToken(); token.Exists() && x.method == x.call.Method {
			p.forgetToken(x.call)
			x.call.token = keyOf(from, jsonrpc.Key(token), s.Record.Conn)
			p.tokens[x.call.token] = x.call
		}
		if from == trace.Client && (p.Client.Name == "" || p.Protocol == "") {
			p.learnFromMeta(s.Method, s.Meta)
		}
	}
	if s.Method == mcp.Initialize {
		p.Client.learn(s.Params.Get("clientInfo"), s.Params.Get("capabilities"))
	}
}

// giveUp forgets the requests with that id whose answer the asker has stopped
// waiting for, so that the answer to a new one is not taken for theirs. It returns the oldest that is left.
func (p *Pairer) giveUp(id key) (x *exchange) {
	for x = p.open[id]; x != nil && x.method == x.call.Method && (x.call.Status != Pending || x.method == mcp.Discover); x = p.open[id] {
		if p.take(id); x.call.Status != Pending {
			p.settle(x.call)
		}
	}
	return x
}

// take removes the oldest open request with that id.
func (p *Pairer) take(id key) *exchange {
	x := p.open[id]
	if x == nil {
		return nil
	}
	if x.next == nil {
		delete(p.open, id)
	} else {
		x.next.last, p.open[id] = x.last, x.next
	}
	return x
}
