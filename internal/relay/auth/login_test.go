package auth

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/testkit/oauthtest"
)

func TestARunningProxyFollowsLoginAndLogout(t *testing.T) {
	for name, o := range map[string]oauthtest.Options{"public": {}, "confidential": {Confidential: true}, "well-known path": {NoHint: true}} {
		t.Run(name, func(t *testing.T) {
			s := oauthtest.Start(t, o)
			u := newUser(t, s.URL)
			c := u.proxy()
			var heard []string
			c.OnSecret(func(secret string) { heard = append(heard, secret) })
			wantError(t, u.wantSignIn(c, false), "notes needs a sign-in: run `sightglass login notes --url ")
			if u.wantState(None); c.Adds() {
				t.Error("it adds a credential before a sign-in")
			}

			receipt := u.login()
			if info, err := os.Stat(receipt.Where); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 || receipt.Why == "" {
				t.Errorf("the receipt is %+v, of %v, %v", receipt, info, err)
			}
			if u.wantState(SignedIn); !c.Adds() {
				t.Error("it adds no credential after a sign-in")
			}
			u.wantOK(c)
			s.Expire()
			u.wantOK(c)

			if err := Logout(t.Context(), u.o, u.system); err != nil {
				t.Fatal(err)
			}
			for i, secret := range s.Secrets() {
				if live, kept, told := s.Live(secret), strings.Contains(u.disk(), secret), slices.Contains(heard, secret); live || kept || !told {
					t.Errorf("secret %d: live %v, on disk %v, heard %v", i, live, kept, told)
				}
			}
			u.wantState(None)
			_ = u.wantSignIn(c, false)
		})
	}
}

func TestAddNothingIgnoresALaterSignIn(t *testing.T) {
	u := newUser(t, oauthtest.Start(t, oauthtest.Options{}).URL)
	c := u.proxy()
	c.AddNothing()
	u.login()
	if status, _ := call(c); status != http.StatusUnauthorized || c.Adds() {
		t.Errorf("got %d, and Adds is %v", status, c.Adds())
	}
}

func TestLoginWithAGivenClient(t *testing.T) {
	s := oauthtest.Start(t, oauthtest.Options{NoRegistration: true, Confidential: true})
	u := newUser(t, s.URL)
	_, err := Login(t.Context(), u.o, u.system, func(string) { t.Fatal("it opened a browser") })
	wantError(t, err, "--client-id")

	id, secret := s.AddClient("")
	u.o.ClientID, u.o.ClientSecretEnv, u.system = id, "SECRET", u.system.With("SECRET", secret)
	u.login()
	u.wantOK(u.proxy())
}

func TestLoginStopsAtBadMetadata(t *testing.T) {
	metadata := func(fields string) oauthtest.Options {
		return oauthtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/.well-known/oauth-authorization-server" {
				return false
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(strings.ReplaceAll("{"+fields+"}", "SELF", "http://"+r.Host)))
			return true
		}}
	}
	for want, o := range map[string]oauthtest.Options{
		"is for the resource": {Resource: "urn:another"},
		"does not match":      metadata(`"issuer":"SELF/another","code_challenge_methods_supported":["S256"]`),
		"S256":                metadata(`"issuer":"SELF","code_challenge_methods_supported":["plain"]`),
		"not safe to use":     metadata(`"issuer":"SELF","code_challenge_methods_supported":["S256"],"token_endpoint":"SELF/token","authorization_endpoint":"file://localhost/page"`),
	} {
		u := newUser(t, oauthtest.Start(t, o).URL)
		_, err := Login(t.Context(), u.o, u.system, func(string) { t.Fatal("it opened a browser") })
		wantError(t, err, want)
	}
}

func TestLoginToAnOpenServer(t *testing.T) {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) }))
	defer s.Close()
	u := newUser(t, s.URL)
	if _, err := Login(t.Context(), u.o, u.system, func(string) { t.Fatal("it opened a browser") }); !errors.Is(err, ErrNoOAuth) {
		t.Errorf("got %v", err)
	}
}

func TestLoginJudgesTheBrowsersAnswer(t *testing.T) {
	s := oauthtest.Start(t, oauthtest.Options{})
	u := newUser(t, s.URL)
	answer := func(address, query string) error {
		parsed, _ := url.Parse(address)
		return oauthtest.Browse(parsed.Query().Get("redirect_uri") + "?" + strings.ReplaceAll(query, "STATE", parsed.Query().Get("state")))
	}
	for query, want := range map[string]string{
		"state=STATE&error=access_denied": "access_denied", "state=STATE&code=c&iss=another": `the issuer "another"`,
		"state=STATE": "no code", "state=STATE&code=unknown": "invalid_grant",
	} {
		_, err := Login(t.Context(), u.o, u.system, func(address string) { wantError(t, answer(address, query), "Not signed in") })
		wantError(t, err, want)
		u.wantState(None)
	}
	_, err := Login(t.Context(), u.o, u.system, func(address string) {
		wantError(t, answer(address, "state=stale&code=c"), "This sign-in is out of date")
		if parsed, _ := url.Parse(address); parsed.Query().Get("scope") != oauthtest.Scope {
			t.Errorf("%s does not ask for just the challenge's scope", address)
		}
		if err := oauthtest.Browse(address); err != nil {
			t.Fatal(err)
		}
	})
	if err != nil {
		t.Errorf("a stale tab ended the sign-in: %v", err)
	}
}

func TestWaitingForTheBrowserTimesOut(t *testing.T) {
	back, err := listenForBrowser(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer back.close()
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := back.wait(ctx); !errors.Is(err, ErrLoginTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestLogoutForgetsWhenTheServerIsDown(t *testing.T) {
	u, _ := signedIn(t, oauthtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/revoke" {
			w.WriteHeader(http.StatusBadGateway)
		}
		return r.URL.Path == "/revoke"
	}})
	if err := Logout(t.Context(), u.o, u.system); !errors.Is(err, ErrNotRevoked) {
		t.Errorf("got %v", err)
	}
	u.wantState(None)
}

func TestUnreadableSignInsAreNamed(t *testing.T) {
	u, _ := signedIn(t, oauthtest.Options{})
	for text, want := range map[string]string{`{"version":2}`: "newer Sightglass", `{"version":1,`: "damaged"} {
		if err := os.WriteFile(u.store().path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := call(u.proxy())
		wantError(t, err, want)
		u.wantState(Expired)
		u.login()
		u.wantOK(u.proxy())
	}
}

// testdata/v1 is a sign-in as the first release stored it. It is never rewritten.
func TestASignInOfVersion1Opens(t *testing.T) {
	u := newUser(t, "https://notes.example/mcp")
	u.o.Home = "testdata/v1"
	g, err := u.store().read()
	if err != nil || g == nil || g.tokens != (tokens{Access: "FAKE-access", Refresh: "FAKE-refresh"}) || g.ClientID != "FAKE-client" || !g.Refreshable || g.Expiry.IsZero() {
		t.Errorf("got %+v, %v", g, err)
	}
}
