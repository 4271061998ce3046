package auth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sightglass/internal/testkit/oauthtest"
)

// crowd has each proxy make several calls, all at once.
func (u *user) crowd(proxies []*Credentials) {
	var calls sync.WaitGroup
	for _, c := range proxies {
		for range 4 {
			calls.Go(func() { u.wantOK(c) })
		}
	}
	calls.Wait()
}

func (u *user) proxies(n int) (all []*Credentials) {
	for range n {
		all = append(all, u.proxy())
	}
	return all
}

func TestManyProxiesRefreshOnce(t *testing.T) {
	u, s := signedIn(t, oauthtest.Options{})
	proxies := u.proxies(12)
	u.crowd(proxies)
	for round := 1; round <= 4; round++ {
		if round%2 == 0 {
			u.age(-time.Second)
		}
		s.Expire()
		u.crowd(proxies)
		if got := s.Counts(); got.Refreshes != round || got.Refused != 0 || got.Accepted != (round+1)*48 {
			t.Fatalf("round %d: %+v", round, got)
		}
	}
}

func TestRefreshComesBeforeExpiry(t *testing.T) {
	u, s := signedIn(t, oauthtest.Options{})
	if file, _ := u.store().peek(); file.Expiry.Sub(file.RefreshAt) != earliestRefresh {
		t.Errorf("it expires at %v, and is refreshed at %v", file.Expiry, file.RefreshAt)
	}
	u.age(time.Hour)
	u.wantOK(u.proxy())
	if got := s.Counts(); got != (oauthtest.Counts{Refreshes: 1, Accepted: 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEndedSignInSaysWhatToReconnect(t *testing.T) {
	for name, o := range map[string]oauthtest.Options{"revoked": {}, "no refresh token": {NoRefresh: true}} {
		t.Run(name, func(t *testing.T) {
			u, s := signedIn(t, o)
			c := u.proxy()
			u.wantOK(c)
			s.Revoke()
			for _, proxy := range []*Credentials{c, c, u.proxy()} {
				wantError(t, u.wantSignIn(proxy, true), "the sign-in to notes has expired: reconnect it with `sightglass login notes")
			}
			if got := s.Counts(); got.Refused > 1 || got.Rejected != 3 {
				t.Errorf("requests were repeated: %+v", got)
			}
			u.wantState(Expired)
			u.login()
			u.wantOK(c)
		})
	}
}

func TestAnOutageDoesNotEndASignIn(t *testing.T) {
	var down atomic.Bool
	u, _ := signedIn(t, oauthtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if !down.Load() || r.URL.Path != "/token" {
			return false
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusServiceUnavailable)
		_, _ = io.WriteString(w, `{"error":"server_error","error_description":"lost `+r.FormValue("refresh_token")+`"}`)
		return true
	}})
	down.Store(true)
	u.age(time.Hour)
	u.wantOK(u.proxy())

	u.age(-time.Second)
	c := u.proxy()
	_, err := call(c)
	wantError(t, err, "503 server_error lost [redacted]")
	u.wantState(SignedIn)
	down.Store(false)
	u.wantOK(c)
}

func TestACancelledCallKeepsTheRotatedToken(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	u, s := signedIn(t, oauthtest.Options{Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/token" && r.FormValue("grant_type") == "refresh_token" {
			cancel()
		}
		return false
	}})
	u.age(-time.Second)
	r, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.URL, nil)
	if _, err := u.proxy().RoundTrip(r); !errors.Is(err, context.Canceled) { //nolint:bodyclose // there is no response
		t.Fatalf("got %v", err)
	}
	u.wantOK(u.proxy())
	if got := s.Counts(); got.Refreshes != 1 || got.Refused != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyA401IsRepeatedAndOnlyOnce(t *testing.T) {
	for status, want := range map[int]int32{401: 2, 403: 1, 500: 1, 307: 1} {
		var sent atomic.Int32
		u, _ := signedIn(t, oauthtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") == "" {
				return false
			}
			if body, _ := io.ReadAll(r.Body); string(body) != initialize {
				t.Errorf("the body is %q", body)
			}
			sent.Add(1)
			w.Header().Set("Location", "/mcp")
			w.WriteHeader(status)
			return true
		}})
		c := u.proxy()
		if got, _ := call(c); got != status || sent.Load() != want {
			t.Errorf("for a %d it returned %d after %d requests", status, got, sent.Load())
		}
	}
}

func TestAServerThatRejectsEveryTokenIsNotFlooded(t *testing.T) {
	u, s := signedIn(t, oauthtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return r.Header.Get("Authorization") != ""
	}})
	c, start := u.proxy(), time.Now()
	for range 5 {
		_ = u.wantSignIn(c, true)
	}
	if got := s.Counts().Refreshes; got > 1+int(time.Since(start)/pause) {
		t.Errorf("it refreshed %d times", got)
	}
}

func TestABodyThatCannotBeReadAgainIsNotRepeated(t *testing.T) {
	u, s := signedIn(t, oauthtest.Options{})
	s.Expire()
	r, _ := http.NewRequest(http.MethodPost, s.URL, io.MultiReader(strings.NewReader(initialize)))
	response, err := u.proxy().RoundTrip(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got := s.Counts(); response.StatusCode != http.StatusUnauthorized || got.Accepted != 0 {
		t.Errorf("got %s and %+v", response.Status, got)
	}
}

func TestAMissingScopeIsAskedForWithTheOldOnes(t *testing.T) {
	u, _ := signedIn(t, oauthtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "" {
			return false
		}
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="notes:write"`)
		w.WriteHeader(http.StatusForbidden)
		return true
	}})
	wantError(t, u.wantSignIn(u.proxy(), false), "--scope 'notes:read notes:write'")
}
