package auth

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sightglass/internal/process/launch"
	"sightglass/internal/testkit/oauthtest"
)

// witness starts a server that hands over the headers of each request.
func witness(t *testing.T) (string, chan http.Header) {
	seen := make(chan http.Header, 8)
	s := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { seen <- r.Header }))
	t.Cleanup(s.Close)
	return s.URL, seen
}

func TestHeadersComeFromFlagsAndVariables(t *testing.T) {
	address, seen := witness(t)
	u := newUser(t, address)
	u.o.Headers, u.o.HeaderEnv, u.o.BearerEnv = []string{"x-team: a: b", "Accept: text/plain"}, []string{"X-Key=KEY"}, "TOKEN"
	u.system = u.system.With("KEY", "key-value").With("TOKEN", "token-value\n")
	c := u.proxy()
	u.wantOK(c)
	got := <-seen
	for name, want := range map[string]string{"X-Team": "a: b", "X-Key": "key-value", "Authorization": "Bearer token-value", "Accept": "text/plain", "Accept-Encoding": ""} {
		if got.Get(name) != want {
			t.Errorf("%s is %q, want %q", name, got.Get(name), want)
		}
	}
	var heard []string
	c.OnSecret(func(secret string) { heard = append(heard, secret) })
	if slices.Sort(heard); !slices.Equal(heard, []string{"a: b", "key-value", "token-value"}) || !c.Adds() {
		t.Errorf("heard %q, and Adds is %v", heard, c.Adds())
	}
}

func TestBadOptionsAreNamedWithoutTheirValues(t *testing.T) {
	for want, o := range map[string]Options{
		"Name: value": {Headers: []string{"hunter2"}}, "header's name": {Headers: []string{"Bearer hunter2: x"}},
		"line break": {Headers: []string{"A: hunter2\nB: c"}}, "NAME=VARIABLE": {HeaderEnv: []string{"hunter2"}},
		"variable MISSING": {HeaderEnv: []string{"A=MISSING"}}, "not the value itself": {BearerEnv: "hunter2"},
		"--ca-file": {CAFile: filepath.Join(t.TempDir(), "missing")}, "must start with": {URL: "localhost/?key=hunter2"},
	} {
		if o.URL == "" {
			o.URL = "http://127.0.0.1/mcp"
		}
		_, err := Client(o, launch.System{})
		if wantError(t, err, want); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v quotes the value", err)
		}
	}
}

func TestAGivenAuthorizationGoesBeforeASignIn(t *testing.T) {
	u, s := signedIn(t, oauthtest.Options{})
	u.o.Headers = []string{"Authorization: Bearer wrong"}
	if status, err := call(u.proxy()); status != http.StatusUnauthorized || err != nil || s.Counts() != (oauthtest.Counts{Rejected: 1}) {
		t.Errorf("got %d, %v, %+v", status, err, s.Counts())
	}
}

func TestCredentialsDoNotFollowARedirect(t *testing.T) {
	elsewhere, seen := witness(t)
	var moved atomic.Bool
	u, s := signedIn(t, oauthtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if moved.Load() {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		}
		return moved.Load()
	}})
	moved.Store(true)
	u.o.Headers = []string{"X-Key: key-value"}
	response, err := (&http.Client{Transport: u.proxy()}).Get(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got := <-seen; got.Get("Authorization") != "" || got.Get("X-Key") != "" {
		t.Errorf("another origin got %v", got)
	}

	u.age(-time.Second)
	_, err = call(u.proxy())
	wantError(t, err, "307")
	if err := Logout(t.Context(), u.o, u.system); err == nil || len(seen) != 0 {
		t.Errorf("logout gave %v, and another origin was sent %d tokens", err, len(seen))
	}
}

func TestHeadersDoNotGoToTheAuthorizationServer(t *testing.T) {
	s := oauthtest.Start(t, oauthtest.Options{Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
		if own, got := strings.HasSuffix(r.URL.Path, "/mcp"), r.Header.Get("X-Key") != ""; own != got {
			t.Errorf("%s: has the header: %v", r.URL.Path, got)
		}
		return false
	}})
	u := newUser(t, s.URL)
	u.o.Headers = []string{"X-Key: key-value"}
	u.login()
}

// These URLs are only compared: nothing connects to them.
func TestWhereATokenMayGo(t *testing.T) {
	parse := func(text string) *url.URL { u, _ := url.Parse(text); return u }
	for _, c := range []struct {
		server, target    string
		visit, same, owns bool
	}{
		{"https://a.invalid/mcp", "https://A.invalid:443/", true, true, true},
		{"https://a.invalid/mcp", "https://a.invalid/mcp/", true, true, true},
		{"https://a.invalid/mcp", "https://a.invalid/mc", true, true, false},
		{"https://a.invalid/mcp", "https://b.a.invalid/mcp", true, false, false},
		{"https://a.invalid/mcp", "http://a.invalid:443/mcp", false, false, false},
		{"https://a.invalid/mcp", "http://127.0.0.1/mcp", false, false, false},
		{"http://127.0.0.1/mcp", "http://[::1]/mcp", true, false, false},
		{"http://127.0.0.1/mcp", "http://localhost.invalid/mcp", false, false, false},
	} {
		server, target := parse(c.server), parse(c.target)
		visit, same, owns := (&Credentials{url: server}).mayVisit(target), sameOrigin(server, target), covers(c.target, server)
		if visit != c.visit || same != c.same || owns != c.owns {
			t.Errorf("%+v: got %v, %v, %v", c, visit, same, owns)
		}
	}
	if got := sources(Options{Home: "home"}, parse("http://a.invalid/mcp"), launch.System{}); got != nil {
		t.Errorf("plain HTTP has %d sources of tokens", len(got))
	}
}

func TestProxyVariablesChooseTheRoute(t *testing.T) {
	transport, err := newTransport("", launch.System{Env: []string{"https_proxy=http://127.0.0.1:1", "NO_PROXY=b.invalid"}})
	if err != nil {
		t.Fatal(err)
	}
	for target, want := range map[string]bool{"https://a.invalid": true, "https://b.invalid": false, "http://a.invalid": false} {
		r, _ := http.NewRequest(http.MethodGet, target, nil) // never sent
		if via, _ := transport.Proxy(r); (via != nil) != want {
			t.Errorf("%s goes by way of %v", target, via)
		}
	}
}

func TestACustomCAIsTrusted(t *testing.T) {
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	defer s.Close()
	path := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	u := newUser(t, s.URL)
	_, err := call(u.proxy())
	wantError(t, err, "certificate")
	for _, variable := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"} {
		with := *u
		with.system = u.system.With(variable, path)
		with.wantOK(with.proxy())
	}
	u.o.CAFile = path
	u.wantOK(u.proxy())
}
