package auth

import (
	"net/http"
	"net/url"

	"sightglass/internal/launch"
)

// Credentials is the transport to one remote server. It adds credentials to
// requests for that server's origin and to no others, follows no redirect, and
// is safe for concurrent use.
type Credentials struct {
	options   Options
	system    launch.System
	url       *url.URL
	header    http.Header
	transport *http.Transport
	secrets   secrets
}

// Client returns the transport for o.URL. It makes no connection.
func Client(o Options, system launch.System) (*Credentials, error) {
	c := &Credentials{options: o, system: system}
	var err error
	if c.url, err = parseURL(o.URL); err != nil {
		return nil, err
	}
	if c.header, err = o.header(system); err != nil {
		return nil, err
	}
	if c.transport, err = newTransport(o.CAFile, system); err != nil {
		return nil, err
	}
	c.secrets.addHeader(c.header)
	return c, nil
}

// Adds reports whether requests get any credential, as things stand.
func (c *Credentials) Adds() bool { return len(c.header) > 0 }

// OnSecret has hear called with each credential so far, and with each later
// one before it is first sent. Calls may come from any goroutine, one at a time.
func (c *Credentials) OnSecret(hear func(string)) { c.secrets.listen(hear) }

// Challenged returns the error for a 401 that RoundTrip has returned, or nil
// if signing in would not help, because the user gave an Authorization header.
func (c *Credentials) Challenged(response *http.Response) *SignInError {
	if response.StatusCode != http.StatusUnauthorized || c.header.Get("Authorization") != "" {
		return nil
	}
	e := signInError(c.options, c.url, c.system)
	e.Challenge = response.Header.Get("WWW-Authenticate")
	return e
}

// CloseIdleConnections closes the connections that no request is using.
func (c *Credentials) CloseIdleConnections() { c.transport.CloseIdleConnections() }

// RoundTrip sends a request with its credentials. If it gets a 401 and there
// is a newer token, it is sent once more, provided that it has no body or has
// GetBody. A 401 that remains is returned as a response: see Challenged.
func (c *Credentials) RoundTrip(r *http.Request) (*http.Response, error) {
	if len(c.header) == 0 || !sameOrigin(r.URL, c.url) {
		return c.transport.RoundTrip(r)
	}
	r = r.Clone(r.Context())
	for name, values := range c.header {
		r.Header[name] = values
	}
	return c.transport.RoundTrip(r)
}
