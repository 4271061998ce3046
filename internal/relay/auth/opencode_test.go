package auth

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/testkit/oauthtest"
)

const openCodeFile = `{
  "other": {"serverUrl": "elsewhere", "tokens": {"accessToken": "a"}, "odd": [1.50]},
  "notes": {
    "serverUrl": %q,
    "tokens": {"accessToken": %q, "refreshToken": %q, "expiresAt": %s, "scope": "notes:read"},
    "clientInfo": {"clientId": %q, "clientSecret": %q},
    "codeVerifier": "kept"
  }
}`

// lend writes OpenCode's file for url, with a token for an audience.
func (u *user) lend(s *oauthtest.Server, url, audience string, left time.Duration) (path, text string) {
	u.t.Helper()
	id, secret := s.AddClient("")
	access, refresh, err := s.Issue(id, secret, audience)
	if err != nil {
		u.t.Fatal(err)
	}
	path = filepath.Join(u.system.Get("HOME"), ".local", "share", "opencode", "mcp-auth.json")
	text = fmt.Sprintf(openCodeFile, url, access, refresh, fmt.Sprint(time.Now().Add(left).Unix(), ".25"), id, secret)
	if err := safewrite.Create(path, []byte(text), 0o600); err != nil {
		u.t.Fatal(err)
	}
	return path, text
}

func TestOpenCodesTokenNeedsTheExactURL(t *testing.T) {
	s := oauthtest.Start(t, oauthtest.Options{})
	u := newUser(t, s.URL)
	for _, near := range []string{s.URL + "/", s.URL + "?a=b", strings.TrimSuffix(s.URL, "/mcp")} {
		u.lend(s, near, s.URL, time.Hour)
		u.wantState(None)
		_ = u.wantSignIn(u.proxy(), false)
	}
	u.lend(s, s.URL, s.URL, time.Hour)
	u.wantState(Borrowed)
	u.wantOK(u.proxy())

	u.o.NoAutoAuth = true
	u.wantState(None)
	_ = u.wantSignIn(u.proxy(), false)
}

func TestRefreshingKeepsOpenCodeSignedIn(t *testing.T) {
	for _, confidential := range []bool{false, true} {
		s := oauthtest.Start(t, oauthtest.Options{Confidential: confidential})
		u := newUser(t, s.URL)
		path, want := u.lend(s, s.URL, s.URL, -time.Hour)
		u.crowd(u.proxies(8))
		if got := s.Counts(); got != (oauthtest.Counts{Refreshes: 1, Accepted: 32}) {
			t.Errorf("got %+v", got)
		}
		after, _ := os.ReadFile(path)
		tokens := gjson.GetBytes(after, "notes.tokens")
		for _, field := range []string{"accessToken", "refreshToken", "expiresAt"} {
			want = strings.Replace(want, gjson.Get(want, "notes.tokens."+field).Raw, tokens.Get(field).Raw, 1)
		}
		if string(after) != want {
			t.Errorf("more than the tokens changed:\n%s", after)
		}
		if !s.Live(tokens.Get("accessToken").Str) || !s.Live(tokens.Get("refreshToken").Str) || tokens.Get("expiresAt").Int() < time.Now().Unix() {
			t.Errorf("OpenCode is left with tokens that do not work: %s", tokens)
		}
		if u.disk() != "" {
			t.Error("Sightglass kept a copy")
		}
	}
}

func TestOpenCodesFileOutlastsRefusalAndLogout(t *testing.T) {
	s := oauthtest.Start(t, oauthtest.Options{})
	u := newUser(t, s.URL)
	path, before := u.lend(s, s.URL, s.URL, time.Hour)
	u.login()
	u.wantState(SignedIn)
	if err := Logout(t.Context(), u.o, u.system); err != nil {
		t.Fatal(err)
	}
	c := u.proxy()
	u.wantOK(c)
	s.Revoke()
	_ = u.wantSignIn(c, true)
	if after, _ := os.ReadFile(path); string(after) != before {
		t.Errorf("the file changed:\n%s", after)
	}
	u.login()
	u.wantOK(c)
}

func TestOpenCodeMayRefreshFirst(t *testing.T) {
	racing := make(chan func(), 1)
	s := oauthtest.Start(t, oauthtest.Options{Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/token" && len(racing) > 0 {
			(<-racing)()
		}
		return false
	}})
	u := newUser(t, s.URL)
	u.lend(s, s.URL, s.URL, -time.Hour)
	racing <- func() {
		s.Revoke()
		u.lend(s, s.URL, s.URL, time.Hour)
	}
	u.wantOK(u.proxy())
}

func TestTheServerChecksTheAudience(t *testing.T) {
	s := oauthtest.Start(t, oauthtest.Options{})
	u := newUser(t, s.URL)
	u.lend(s, s.URL, s.Issuer, time.Hour)
	_ = u.wantSignIn(u.proxy(), true)
}
