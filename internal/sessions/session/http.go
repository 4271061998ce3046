package session

import (
	"cmp"
	"fmt"
	"net/http"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// A post is an open HTTP exchange, and the requests that it carried.
type post struct {
	revision string // from its header, or else its request
	status   int
	requests []carried
}

type carried struct {
	id key
	x  *exchange
}

func (post *post) carry(id key, x *exchange) {
	post.requests = append(post.requests, carried{id, x})
	post.revision = cmp.Or(x.revision, post.revision)
}

func (p *Pairer) step(r *trace.Record) {
	open := p.posts[r.Exchange]
	switch {
	case r.HTTP.Phase == trace.Requested && r.Exchange != 0:
		p.posts[r.Exchange] = &post{revision: dated(r.HTTP.Headers[trace.HeaderVersion])}
	case open == nil:
	case r.HTTP.Phase == trace.Responded:
		open.status = r.HTTP.Status
	case r.HTTP.Phase == trace.Closed:
		delete(p.posts, r.Exchange)
		for _, request := range open.requests {
			if p.open[request.id] == request.x {
				p.closed(request, open, r)
			}
		}
	}
}

// closed takes the end of an exchange whose request has no answer. Unless that
// failed or cancelled the request, the answer can still come on another stream.
func (p *Pairer) closed(request carried, post *post, r *trace.Record) {
	c, cause := request.x.call, ""
	redirected := post.status == http.StatusTemporaryRedirect || post.status == http.StatusPermanentRedirect
	switch {
	case post.status >= 300:
		cause = fmt.Sprintf("HTTP status %d", post.status)
	case r.HTTP.Break == trace.NoConnection || r.HTTP.Break == trace.BadTLS:
		cause = cmp.Or(r.HTTP.Error, "The server could not be reached")
	case r.HTTP.Break == trace.ServerLeft && post.status == 0:
		cause = cmp.Or(r.HTTP.Error, "The server closed the connection without answering")
	case r.HTTP.Break != trace.ClientLeft || !mcp.IsModern(post.revision):
		return
	}
	if p.take(request.id); request.x.method != c.Method {
		return // only a poll; its task goes on
	}
	switch {
	case c.Status != Pending:
	case redirected:
		p.conclude(c, Cancelled, r.Time)
		c.Note = "The server told the client to send this to another address."
	case c.Method == mcp.Discover && post.status >= 300:
		p.conclude(c, OK, r.Time)
		c.Note = "The server declined this probe for a newer protocol, which is normal."
	case cause != "":
		p.conclude(c, Failed, r.Time)
		c.Failure, c.Error = HTTPError, keep(cause, maxError)
	case c.Method == mcp.Listen:
		p.conclude(c, OK, r.Time)
		c.Note = "The client ended the subscription."
	default:
		p.conclude(c, Cancelled, r.Time)
		c.Note = "The client closed the stream."
	}
	p.settle(c)
}
