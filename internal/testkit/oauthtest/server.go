// Package oauthtest is an MCP server behind OAuth, on loopback. The
// authorization server is go-oauth2's, with registration, resource indicators
// and revocation added; the MCP server is the Go SDK's, on another port.
package oauthtest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/store"
)

// Scope is the scope that the MCP server requires.
const Scope = "notes:read"

// Options vary the server. The zero value is a sound one.
type Options struct {
	Lifetime       time.Duration // of an access token; an hour if zero
	NoRefresh      bool          // issue no refresh tokens
	NoRegistration bool          // take only clients from AddClient
	Confidential   bool          // give each client a secret, to be sent in a header
	NoHint         bool          // leave resource_metadata out of the challenge
	Resource       string        // what the metadata names, in place of URL
	TokenLength    int           // pad tokens to this length
	// Intercept sees each request to either server first, and reports whether it has answered.
	Intercept func(http.ResponseWriter, *http.Request) bool
}

// Counts say what a server has done.
type Counts struct {
	Refreshes int // that succeeded
	Refused   int // requests to the token endpoint that failed
	Accepted  int // requests that reached the MCP server
	Rejected  int // requests that its token check turned away
}

// A Server is safe for concurrent use. Every refresh rotates both tokens.
type Server struct {
	// URL is the MCP endpoint, which has the tools echo and leak. leak returns the caller's token.
	URL    string
	Issuer string

	options Options
	servers []*httptest.Server
	manager *manage.Manager
	clients *store.ClientStore

	mu       sync.Mutex
	access   []string
	refresh  []string
	secrets  []string
	counts   Counts
	exchange sync.Mutex // makes spending a refresh token atomic
}

// New starts a server that the caller must close.
func New(o Options) *Server {
	s := &Server{options: o}
	authorization, resource := httptest.NewUnstartedServer(nil), httptest.NewUnstartedServer(nil)
	s.Issuer, s.URL = "http://"+authorization.Listener.Addr().String(), "http://"+resource.Listener.Addr().String()+"/mcp"
	s.servers = []*httptest.Server{authorization, resource}
	for i, handler := range []http.Handler{s.authorizationServer(), s.resourceServer()} {
		s.servers[i].Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if o.Intercept == nil || !o.Intercept(w, r) {
				handler.ServeHTTP(w, r)
			}
		})
		s.servers[i].Start()
	}
	return s
}

// Start starts a server that ends with the test.
func Start(t testing.TB, o Options) *Server {
	s := New(o)
	t.Cleanup(s.Close)
	return s
}

// Close stops the server and cuts its streams.
func (s *Server) Close() {
	for _, server := range s.servers {
		_ = server.Config.Close()
		server.Close()
	}
}

// Browse plays a user who opens the address and agrees: the server redirects at once.
func Browse(address string) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the browser got %s: %s", response.Status, page)
	}
	return err
}

// Expire ends every access token, without its holder knowing.
func (s *Server) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, token := range s.access {
		_ = s.manager.RemoveAccessToken(context.Background(), token)
	}
}

// Revoke ends every token, as a user does on the server's own site.
func (s *Server) Revoke() {
	s.Expire()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, token := range s.refresh {
		_ = s.manager.RemoveRefreshToken(context.Background(), token)
	}
}

// Secrets returns every token and client secret that has been issued.
func (s *Server) Secrets() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Concat(s.access, s.refresh, s.secrets)
}

// Live reports whether a token of either kind still works.
func (s *Server) Live(token string) bool {
	_, notAccess := s.manager.LoadAccessToken(context.Background(), token)
	_, notRefresh := s.manager.LoadRefreshToken(context.Background(), token)
	return notAccess == nil || notRefresh == nil
}

// Counts returns the counts so far.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

func (s *Server) count(counter *int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*counter++
}
