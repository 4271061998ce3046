package auth

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"

	"sightglass/internal/process/launch"
)

// Credentials is the transport to one remote server. It adds credentials to
// requests for that server's origin and to no others, follows no redirect, and
// is safe for concurrent use.
type Credentials struct {
	options   Options
	system    launch.System
	url       *url.URL
	header    http.Header
	transport loggedTransport
	secrets   secrets
	keeper    keeper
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
	if c.transport.Transport, err = newTransport(o.CAFile, system); err != nil {
		return nil, err
	}
	if user := c.url.User; user != nil && c.header.Get("Authorization") == "" {
		password, _ := user.Password()
		c.secrets.add(password)
		c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	c.secrets.addHeader(c.header)
	c.keeper = keeper{refresh: c.refresh, secrets: &c.secrets, warn: o.warn, turn: make(chan struct{}, 1)}
	if c.header.Get("Authorization") == "" {
		c.keeper.sources = sources(o, c.url, system)
	}
	for _, s := range c.keeper.sources {
		c.keeper.files = append(c.keeper.files, s.files()...)
	}
	return c, nil
}

// Adds reports whether requests get any credential, as things stand. A later
// sign-in changes the answer, unless [Credentials.AddNothing] has been called.
func (c *Credentials) Adds() bool {
	if len(c.header) > 0 {
		return true
	}
	if h := c.keeper.held.Load(); h != nil && h.stamp.equal(stampOf(c.keeper.files)) {
		return h.grant != nil
	}
	_, state := c.keeper.first()
	return state != None
}

// AddNothing keeps a later sign-in from being used, as a listener that asks its
// callers for no secret must. Call it before the first request.
func (c *Credentials) AddNothing() { c.keeper.sources, c.keeper.files = nil, nil }

// OnSecret has hear called with each credential so far, and with each later
// one before it is first sent. Calls may come from any goroutine, one at a time.
func (c *Credentials) OnSecret(hear func(string)) { c.secrets.listen(hear) }

// CloseIdleConnections closes the connections that no request is using.
func (c *Credentials) CloseIdleConnections() { c.transport.CloseIdleConnections() }

// RoundTrip sends a request with its credentials. A request's own Authorization
// header goes before a stored token. If a request gets a 401 and there is a
// newer token, it is sent once more, provided that it has no body or has
// GetBody. A 401 that remains is returned as a response: see Challenged.
func (c *Credentials) RoundTrip(r *http.Request) (*http.Response, error) {
	if !sameOrigin(r.URL, c.url) {
		return c.transport.RoundTrip(r)
	}
	if len(c.keeper.sources) == 0 || r.Header.Get("Authorization") != "" {
		return c.send(r, "", false)
	}
	token, err := c.token(r, "")
	if err != nil {
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return nil, err
	}
	response, err := c.send(r, token, false)
	if err != nil || response.StatusCode != http.StatusUnauthorized {
		return response, err
	}
	newer, err := c.token(r, token)
	if err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	if newer == "" || newer == token || r.Body != nil && r.Body != http.NoBody && r.GetBody == nil {
		return response, nil
	}
	_ = response.Body.Close()
	if response, err = c.send(r, newer, true); err == nil && response.StatusCode == http.StatusUnauthorized {
		c.keeper.rest(newer)
	}
	return response, err
}

func (c *Credentials) token(r *http.Request, rejected string) (string, error) {
	token, err := c.keeper.token(r.Context(), rejected)
	if err != nil {
		return "", fmt.Errorf("cannot use the sign-in to %s: %w", c.options.Label(), err)
	}
	return token, nil
}

// send puts credentials on a copy, which the caller never sees: a client that
// follows a redirect, or a recorder, has none to pass on.
func (c *Credentials) send(r *http.Request, token string, again bool) (response *http.Response, err error) {
	if token == "" && len(c.header) == 0 {
		return c.transport.RoundTrip(r)
	}
	sent := r.Clone(r.Context())
	if again && r.GetBody != nil {
		if sent.Body, err = r.GetBody(); err != nil {
			return nil, err
		}
	}
	for name, values := range c.header {
		sent.Header[name] = values
	}
	sent.Host = cmp.Or(c.header.Get("Host"), sent.Host)
	if token != "" {
		sent.Header.Set("Authorization", "Bearer "+token)
	}
	if response, err = c.transport.RoundTrip(sent); err == nil {
		response.Request = r
	}
	return response, err
}
