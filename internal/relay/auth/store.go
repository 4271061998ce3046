package auth

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/zalando/go-keyring"

	"sightglass/internal/base/home"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
)

const loginVersion = 1

// A loginFile is the file of one sign-in. It is there even when the tokens are
// in the keyring, so that a proxy can notice a change without asking that.
type loginFile struct {
	Version int    `json:"version"`
	Host    string `json:"host"` // for a person who looks in the folder
	terms
	Keyring *keyringItem `json:"keyring,omitempty"`
	Tokens  *tokens      `json:"tokens,omitempty"`
}

// A store keeps Sightglass's own sign-in to one URL. All but peek need its lock.
type store struct {
	path   string
	host   string
	system launch.System
	warn   func(string)
}

func loginsFolder(dir home.Dir) string { return filepath.Join(string(dir), "logins") }

func newStore(o Options, u *url.URL, system launch.System) *store {
	key := sha256.Sum256([]byte(u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + port(u) + u.RequestURI()))
	return &store{filepath.Join(loginsFolder(o.Home), hex.EncodeToString(key[:16])+".json"), u.Host, system, o.warn}
}

func (s *store) files() []string  { return []string{s.path} }
func (s *store) lockPath() string { return strings.TrimSuffix(s.path, ".json") + ".lock" }

// peek reads the file alone. It returns nil if there is no sign-in.
func (s *store) peek() (*loginFile, error) {
	if !exists(s.path) {
		return nil, nil // a broken home folder must not stop a server that needs no sign-in
	}
	data, err := os.ReadFile(s.path)
	if err != nil {
		return nil, err
	}
	var file loginFile
	err = json.Unmarshal(data, &file)
	if file.Version > loginVersion {
		return nil, fmt.Errorf("%s is from a newer Sightglass: upgrade, or sign in again", s.path)
	}
	if err != nil || file.Keyring == nil && file.Tokens == nil {
		return nil, fmt.Errorf("%s is damaged: sign in again", s.path)
	}
	return &file, nil
}

func (s *store) state() State {
	switch file, err := s.peek(); {
	case err != nil || file != nil && file.ended():
		return Expired
	case file != nil:
		return SignedIn
	}
	return None
}

func (s *store) read() (*grant, error) {
	file, err := s.peek()
	if file == nil {
		return nil, err
	}
	g := &grant{terms: file.terms}
	if file.Keyring == nil {
		g.tokens = *file.Tokens
		return g, nil
	}
	value, err := osKeyring.fetch(s.system, *file.Keyring)
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return nil, fmt.Errorf("%w: unlock the keyring, or sign in again with %s=off", err, KeyringVariable)
	}
	if json.Unmarshal(value, &g.tokens) != nil {
		g.Refused = true // the user has taken it out of the keyring
		s.refuse()
	}
	return g, nil
}

func (s *store) writable() error { return canReplace(s.path) }

// update keeps refreshed tokens where the old ones were. If the keyring fails,
// they go to the file: the old refresh token may be spent.
func (s *store) update(_, next *grant) error {
	old, err := s.peek()
	if old == nil {
		return err
	}
	receipt, err := s.write(next, old.Keyring != nil)
	if err == nil && receipt.Why != "" {
		s.warn(receipt.String())
	}
	return err
}

func (s *store) refuse() {
	if file, _ := s.peek(); file != nil {
		file.Refused = true
		debuglog.Failure("noting a refused sign-in", s.save(file)) // it only spares other proxies a request
	}
}

func (s *store) write(g *grant, useKeyring bool) (Receipt, error) {
	old, _ := s.peek()
	file := &loginFile{Version: loginVersion, Host: s.host, terms: g.terms, Tokens: &g.tokens}
	receipt := Receipt{Where: s.path}
	if useKeyring {
		var bus string
		if old != nil && old.Keyring != nil {
			bus = old.Keyring.Bus
		}
		value, _ := json.Marshal(g.tokens)
		if item, err := osKeyring.store(s.system, bus, s.host, value); err != nil {
			receipt.Why = err.Error()
		} else {
			file.Keyring, file.Tokens, receipt.Where = item, nil, InKeyring
		}
	}
	if err := s.save(file); err != nil {
		s.discard(file)
		return Receipt{}, err
	}
	s.discard(old)
	return receipt, nil
}

func (s *store) save(file *loginFile) error {
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return safewrite.Create(s.path, append(data, '\n'), 0o600)
}

func (s *store) discard(file *loginFile) {
	if file == nil || file.Keyring == nil {
		return
	}
	if err := osKeyring.discard(s.system, *file.Keyring); err != nil {
		s.warn(fmt.Sprintf("the old tokens for %s are still in the keyring, under %s: %v", s.host, keyringService, err))
	}
}

func (s *store) remove() error {
	file, _ := s.peek()
	s.discard(file)
	safewrite.Sweep(s.path)
	if err := os.Remove(s.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
