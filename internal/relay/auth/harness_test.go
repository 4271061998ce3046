package auth

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
	"sightglass/internal/testkit/oauthtest"
	"sightglass/internal/testkit/product"
)

func TestMain(m *testing.M) {
	absent := errors.New("tests have no keyring")
	osKeyring = vault{
		set: func(_, _, _ string) error { return absent }, get: func(_, _ string) (string, error) { return "", absent },
		delete: func(_, _ string) error { return absent }, patience: time.Minute,
	}
	os.Exit(m.Run())
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// A user has a scratch home, and one server to reach.
type user struct {
	t      *testing.T
	o      Options
	system launch.System
}

func newUser(t *testing.T, url string) *user {
	dir := product.TempDir(t)
	o := Options{URL: url, Name: "notes", Home: home.Default(dir), Warn: func(text string) { t.Errorf("warned: %s", text) }}
	return &user{t, o, launch.System{OS: "linux", Env: []string{"HOME=" + dir}}}
}

func signedIn(t *testing.T, o oauthtest.Options) (*user, *oauthtest.Server) {
	s := oauthtest.Start(t, o)
	u := newUser(t, s.URL)
	u.login()
	return u, s
}

func (u *user) login() Receipt {
	u.t.Helper()
	receipt, err := Login(u.t.Context(), u.o, u.system, func(address string) {
		if err := oauthtest.Browse(address); err != nil {
			u.t.Fatal(err)
		}
	})
	if err != nil {
		u.t.Fatal(err)
	}
	return receipt
}

// proxy returns what one running proxy has.
func (u *user) proxy() *Credentials {
	u.t.Helper()
	c, err := Client(u.o, u.system)
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(c.CloseIdleConnections)
	return c
}

func (u *user) wantState(want State) {
	u.t.Helper()
	if got := Status(u.o, u.system); got != want {
		u.t.Errorf("the status is %s, want %s", got, want)
	}
}

// call sends a request, and returns its status and what a proxy would report.
func call(c *Credentials) (int, error) {
	r, _ := http.NewRequest(http.MethodPost, c.options.URL, strings.NewReader(initialize))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	response, err := c.RoundTrip(r)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	if e := c.Challenged(response); e != nil {
		return response.StatusCode, e
	}
	return response.StatusCode, nil
}

func (u *user) wantOK(c *Credentials) {
	u.t.Helper()
	if status, err := call(c); status != http.StatusOK || err != nil {
		u.t.Errorf("got %d, %v; want 200", status, err)
	}
}

func (u *user) wantSignIn(c *Credentials, expired bool) *SignInError {
	u.t.Helper()
	status, err := call(c)
	e, ok := errors.AsType[*SignInError](err)
	if !ok || e.Expired != expired {
		u.t.Fatalf("got %d, %v; want a SignInError with Expired %v", status, err, expired)
	}
	return e
}

func (u *user) store() *store {
	parsed, _ := parseURL(u.o.URL)
	return newStore(u.o, parsed, u.system)
}

// age moves the stored token's times, as if it had this long left and were due.
func (u *user) age(left time.Duration) {
	u.t.Helper()
	file, err := u.store().peek()
	if err != nil {
		u.t.Fatal(err)
	}
	file.Expiry, file.RefreshAt = time.Now().Add(left), time.Now().Add(-time.Hour).Truncate(time.Second)
	if err := u.store().save(file); err != nil {
		u.t.Fatal(err)
	}
}

// disk returns all that Sightglass has written.
func (u *user) disk() string {
	var all strings.Builder
	paths, _ := filepath.Glob(filepath.Join(loginsFolder(u.o.Home), "*"))
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		all.Write(data)
	}
	return all.String()
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
