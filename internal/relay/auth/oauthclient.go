package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// mayVisit reports whether a URL that the server named may be used. A server
// on another machine cannot send Sightglass to a port of this one.
func (c *Credentials) mayVisit(u *url.URL) bool {
	return confidential(u) && (!isLoopback(u) || isLoopback(c.url))
}

// oauthClient returns the client for discovery and for the authorization
// server. The user's headers go to the server's own origin, where a gateway may want them.
func (c *Credentials) oauthClient() *http.Client {
	return &http.Client{
		Timeout: requestPatience,
		Transport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
			if !c.mayVisit(r.URL) {
				return nil, fmt.Errorf("%s is not HTTPS, or is on this machine while the server is not", display(r.URL))
			}
			if sameOrigin(r.URL, c.url) {
				r = r.Clone(r.Context())
				for name, values := range c.header {
					if name != "Authorization" && r.Header[name] == nil {
						r.Header[name] = values
					}
				}
			}
			return c.transport.RoundTrip(r)
		}),
		CheckRedirect: func(r *http.Request, via []*http.Request) error {
			r.Header.Del("Referer") // the server's URL may hold a secret
			if len(via) >= 5 {
				return errors.New("too many redirects")
			}
			if via[0].Method != http.MethodGet && !sameOrigin(r.URL, via[0].URL) {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

// refresh first discovers the token endpoint for a grant that names none, as OpenCode's do not.
func (c *Credentials) refresh(ctx context.Context, g *grant) (*grant, error) {
	next := *g
	if next.TokenURL == "" {
		a, err := c.discover(ctx)
		if err != nil {
			return nil, err
		}
		next.TokenURL, next.Resource, next.BasicAuth = a.TokenEndpoint, a.resource, next.ClientSecret != "" && a.wantsBasic()
	}
	return next.refreshed(ctx, c.oauthClient())
}
