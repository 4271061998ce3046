package mcpclient

import (
	"context"
	"errors"
	"strings"
	"time"

	"sightglass/internal/base/version"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// fallbackLimit is how long the second era's opening may take, since a server that knows neither may say nothing.
const fallbackLimit = 2 * time.Second

// Named returns the hello of one of Sightglass's own clients, which declare no capabilities.
func Named(name string) mcp.Hello { return mcp.Hello{Info: mcp.Info(name, version.Number)} }

// A Greeting is the server's response to a handshake.
type Greeting struct {
	jsonrpc.Message
	Revision string // the one that was agreed
	Meta     string // what each request must carry in a modern revision; empty in a legacy one
}

// Handshake opens in the era of the hello's revision, or the legacy one if it has none, and then tries the other.
// If the server accepts neither, it returns the first refusal, with an *Error. Call it before any other request.
func (c *Client) Handshake(ctx context.Context, h mcp.Hello) (Greeting, error) {
	g, err := c.open(ctx, h, mcp.IsModern(h.Revision))
	if _, refused := errors.AsType[*Error](err); refused {
		ctx, cancel := context.WithTimeout(ctx, fallbackLimit)
		defer cancel()
		if other, failed := c.open(ctx, h, !mcp.IsModern(h.Revision)); failed == nil {
			g, err = other, nil
		}
	}
	c.meta = g.Meta
	return g, err
}

func (c *Client) open(ctx context.Context, h mcp.Hello, modern bool) (Greeting, error) {
	if !modern {
		h.Revision = mcp.Legacy(h.Revision)
		m, err := c.ask(ctx, mcp.Initialize, h.Params())
		if err == nil {
			c.Notify(mcp.Initialized, "")
		}
		return Greeting{Message: m, Revision: m.Result.Get("protocolVersion").Str}, err
	}
	h.Revision = max(h.Revision, mcp.FirstModern)
	m, err := c.ask(ctx, mcp.Discover, jsonrpc.Object("_meta", h.Meta()))
	if err == nil && !strings.Contains(m.Result.Get("supportedVersions").Raw, jsonrpc.Quote(h.Revision)) {
		err = &Error{mcp.CodeVersionUnsupported, "it does not speak " + h.Revision}
	}
	return Greeting{m, h.Revision, h.Meta()}, err
}
