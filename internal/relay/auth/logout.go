package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
)

// ErrNotRevoked means that the tokens are gone from this machine, but the server may still take them.
var ErrNotRevoked = errors.New("the server may still accept its tokens until they expire")

// Logout forgets Sightglass's own sign-in to o.URL, if there is one, and
// revokes it where the server can. It is forgotten even if the error is
// ErrNotRevoked. OpenCode's sign-in is never touched.
func Logout(ctx context.Context, o Options, system launch.System) error {
	c, err := Client(o, system)
	if err != nil {
		return err
	}
	defer c.CloseIdleConnections()
	s := newStore(o, c.url, system)
	if o.Home == "" || s.state() == None {
		return nil
	}
	unlock, err := lock(ctx, s.lockPath())
	if err != nil {
		return err
	}
	defer unlock()
	g, failure := s.read()
	if g != nil && g.RevokeURL != "" && !g.Refused {
		failure = c.revoke(ctx, g, "refresh_token", g.Refresh)
		// Many servers revoke only refresh tokens, and let access tokens run out.
		if failure == nil {
			if err := c.revoke(ctx, g, "access_token", g.Access); g.Refresh == "" {
				failure = err
			}
		}
	}
	if err := s.remove(); err != nil {
		return fmt.Errorf("cannot sign out of %s: %w", c.options.Label(), err)
	}
	if failure != nil {
		return fmt.Errorf("signed out of %s here, but %w: %w", c.options.Label(), ErrNotRevoked, failure)
	}
	return nil
}

// EmptyKeyring takes every sign-in's tokens out of the keyring, before the files that name
// them are deleted. It contacts no server.
func EmptyKeyring(dir home.Dir, system launch.System, warn func(string)) {
	entries, _ := os.ReadDir(loginsFolder(dir))
	for _, entry := range entries {
		s := &store{path: filepath.Join(loginsFolder(dir), entry.Name()), system: system, warn: warn}
		if file, _ := s.peek(); file != nil {
			s.host = file.Host
			s.discard(file)
		}
	}
}

// revoke follows RFC 7009.
func (c *Credentials) revoke(ctx context.Context, g *grant, kind, token string) error {
	if token == "" {
		return nil
	}
	form := url.Values{"token": {token}, "token_type_hint": {kind}}
	if !g.BasicAuth {
		form.Set("client_id", g.ClientID)
		if g.ClientSecret != "" {
			form.Set("client_secret", g.ClientSecret)
		}
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, g.RevokeURL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if g.BasicAuth {
		r.SetBasicAuth(url.QueryEscape(g.ClientID), url.QueryEscape(g.ClientSecret))
	}
	response, err := c.oauthClient().Do(r)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	if response.StatusCode >= 300 {
		return fmt.Errorf("the revocation endpoint answered %s", response.Status)
	}
	return nil
}
