package auth

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/config/jsonedit"
	"sightglass/internal/process/launch"
)

// openCode is the sign-in that OpenCode has stored for exactly one URL.
type openCode struct {
	url   string
	paths []string // where its file may be; the first that exists counts
	lock  string
}

// An openCodeEntry is one member of mcp-auth.json.
type openCodeEntry struct {
	ServerURL string `json:"serverUrl"`
	Tokens    struct {
		AccessToken  string  `json:"accessToken"`
		RefreshToken string  `json:"refreshToken"`
		ExpiresAt    float64 `json:"expiresAt"` // Unix seconds
		Scope        string  `json:"scope"`
	} `json:"tokens"`
	ClientInfo struct {
		ClientID     string `json:"clientId"`
		ClientSecret string `json:"clientSecret"`
	} `json:"clientInfo"`
}

func newOpenCode(o Options, system launch.System) *openCode {
	c := &openCode{url: o.URL, lock: filepath.Join(loginsFolder(o.Home), "opencode.lock")}
	add := func(base string, below ...string) {
		if base != "" {
			c.paths = append(c.paths, filepath.Join(base, filepath.Join(below...), "opencode", "mcp-auth.json"))
		}
	}
	user := userHome(system)
	add(system.Get("XDG_DATA_HOME"))
	add(user, ".local", "share")
	if system.Windows() {
		add(system.Get("APPDATA"))
	} else if system.OS == "darwin" {
		add(user, "Library", "Application Support")
	}
	return c
}

func userHome(system launch.System) string {
	if system.Windows() {
		return system.Get("USERPROFILE")
	}
	return system.Get("HOME")
}

func (c *openCode) files() []string  { return c.paths }
func (c *openCode) lockPath() string { return c.lock }

func (c *openCode) path() string {
	for _, path := range c.paths {
		if exists(path) {
			return path
		}
	}
	return ""
}

// entries returns the grants for the URL in a file, by their servers' names.
func (c *openCode) entries(data []byte) map[string]*grant {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(data, &members) // a file that cannot be read lends nothing
	grants := map[string]*grant{}
	for name, raw := range members {
		var e openCodeEntry
		if json.Unmarshal(raw, &e) != nil || e.ServerURL != c.url || e.Tokens.AccessToken == "" {
			continue
		}
		g := &grant{tokens: tokens{e.Tokens.AccessToken, e.Tokens.RefreshToken, e.ClientInfo.ClientSecret}}
		g.ClientID, g.Scopes = e.ClientInfo.ClientID, strings.Fields(e.Tokens.Scope)
		g.Refreshable = g.Refresh != "" && g.ClientID != ""
		if e.Tokens.ExpiresAt > 0 {
			// It is not refreshed early: OpenCode may be using it, and takes no lock of ours.
			g.Expiry = time.Unix(int64(e.Tokens.ExpiresAt), 0)
			g.RefreshAt = g.Expiry
		}
		grants[name] = g
	}
	return grants
}

// read returns the grant that lasts longest, if several servers have the URL.
func (c *openCode) read() (*grant, error) {
	data, _ := os.ReadFile(c.path())
	var best *grant
	for _, g := range c.entries(data) {
		if best == nil || best.ended() && !g.ended() ||
			best.ended() == g.ended() && cmp.Or(g.Expiry.Compare(best.Expiry), cmp.Compare(g.Access, best.Access)) > 0 {
			best = g
		}
	}
	return best, nil
}

func (c *openCode) state() State {
	switch g, _ := c.read(); {
	case g == nil:
		return None
	case g.ended():
		return Expired
	}
	return Borrowed
}

func (c *openCode) writable() error { return canReplace(c.path()) }

// refuse leaves OpenCode to find out for itself.
func (c *openCode) refuse() {}

// update changes only the tokens of the entries that still hold the old refresh token.
func (c *openCode) update(old, next *grant) (err error) {
	for range 5 {
		if err = c.replace(old, next); !errors.Is(err, safewrite.ErrChanged) {
			break
		}
	}
	return err
}

func (c *openCode) replace(old, next *grant) error {
	path := c.path()
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !json.Valid(before) {
		time.Sleep(50 * time.Millisecond) // OpenCode writes in place, and may be halfway
		return safewrite.ErrChanged
	}
	var expiry string
	if !next.Expiry.IsZero() {
		expiry = strconv.FormatInt(next.Expiry.Unix(), 10)
	}
	after := before
	for name, g := range c.entries(before) {
		if g.Refresh != old.Refresh {
			continue
		}
		for _, field := range [][2]string{{"accessToken", jsonedit.Quote(next.Access)}, {"refreshToken", jsonedit.Quote(next.Refresh)}, {"expiresAt", expiry}} {
			root, err := jsonedit.Parse(after)
			if err != nil {
				return err
			}
			if object := root.Get(name, "tokens"); field[1] != "" {
				after = object.Set(field[0], field[1])
			} else if object.Get(field[0]).Exists() {
				after = object.Delete(field[0])
			}
		}
	}
	return safewrite.Replace(path, before, after)
}
