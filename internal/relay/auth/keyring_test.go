package auth

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"sightglass/internal/process/launch"
	"sightglass/internal/testkit/oauthtest"
)

// A fakeKeyring has the smallest limit of any system's.
type fakeKeyring struct {
	mu    sync.Mutex
	items map[string]string
	full  bool
	reads int
}

const testBus = "unix:path=unused"

func withKeyring(t *testing.T, o oauthtest.Options) (*user, *oauthtest.Server, *fakeKeyring) {
	k, before := &fakeKeyring{items: map[string]string{}}, osKeyring
	t.Cleanup(func() { osKeyring = before })
	t.Setenv(busVariable, "")
	osKeyring = vault{
		patience: time.Minute,
		set: func(_, name, value string) error {
			k.mu.Lock()
			defer k.mu.Unlock()
			if len(value) > 2560 || k.full {
				return keyring.ErrSetDataTooBig
			}
			k.items[name] = value
			return nil
		},
		get: func(_, name string) (string, error) {
			k.mu.Lock()
			defer k.mu.Unlock()
			if k.reads++; k.items[name] == "" {
				return "", keyring.ErrNotFound
			}
			return k.items[name], nil
		},
		delete: func(_, name string) error {
			k.mu.Lock()
			defer k.mu.Unlock()
			delete(k.items, name)
			return nil
		},
	}
	s := oauthtest.Start(t, o)
	u := newUser(t, s.URL)
	u.system = u.system.With(busVariable, testBus)
	return u, s, k
}

func TestLongTokensLiveInTheKeyring(t *testing.T) {
	u, s, k := withKeyring(t, oauthtest.Options{TokenLength: 3000, Confidential: true})
	if receipt := u.login(); receipt != (Receipt{Where: InKeyring}) {
		t.Fatalf("got %+v", receipt)
	}
	parts, reads := len(k.items), k.reads
	if u.wantState(SignedIn); !u.proxy().Adds() || k.reads != reads {
		t.Error("Status or Adds asked the keyring")
	}

	u.system = u.system.Without(busVariable) // as a client starts the proxy
	s.Expire()
	u.crowd(u.proxies(4))
	if len(k.items) != parts || s.Counts().Refreshes != 1 {
		t.Errorf("%d parts became %d, after %+v", parts, len(k.items), s.Counts())
	}
	for _, secret := range s.Secrets() {
		if strings.Contains(u.disk(), secret[:20]) {
			t.Error("a secret is on disk")
		}
	}
	if err := Logout(t.Context(), u.o, u.system); err != nil || len(k.items) != 0 {
		t.Errorf("logout gave %v, and left %d items", err, len(k.items))
	}
}

func TestLeavingEmptiesTheKeyring(t *testing.T) {
	u, _, k := withKeyring(t, oauthtest.Options{TokenLength: 3000})
	if u.login(); len(k.items) < 2 {
		t.Fatalf("the keyring has %d items", len(k.items))
	}
	if EmptyKeyring(u.o.Home, u.system, func(text string) { t.Error(text) }); len(k.items) != 0 {
		t.Errorf("%d items are left", len(k.items))
	}
}

func TestAKeyringThatFailsCostsNoRotatedToken(t *testing.T) {
	u, s, k := withKeyring(t, oauthtest.Options{})
	var warned []string
	u.o.Warn = func(text string) { warned = append(warned, text) }
	u.login()
	k.full = true
	s.Expire()
	u.wantOK(u.proxy())
	u.wantOK(u.proxy())
	if len(warned) != 1 || !strings.Contains(warned[0], u.store().path) || len(k.items) != 0 {
		t.Errorf("warned %q, and left %d items", warned, len(k.items))
	}
}

func TestAnEmptiedKeyringEndsTheSignIn(t *testing.T) {
	u, _, k := withKeyring(t, oauthtest.Options{})
	u.login()
	clear(k.items)
	_ = u.wantSignIn(u.proxy(), true)
	u.wantState(Expired)
}

func TestTheFileStandsInForTheKeyring(t *testing.T) {
	u, _, k := withKeyring(t, oauthtest.Options{})
	desktop := u.system
	for why, system := range map[string]launch.System{"no keyring": desktop.Without(busVariable), "is off": desktop.With(KeyringVariable, "off")} {
		u.system = system
		if receipt := u.login(); receipt.Where != u.store().path || !strings.Contains(receipt.String(), why) || len(k.items) != 0 {
			t.Errorf("got %+v, and %d items", receipt, len(k.items))
		}
	}

	hung, called := make(chan struct{}), make(chan struct{})
	defer close(hung)
	osKeyring.patience, osKeyring.set = time.Millisecond, func(_, _, _ string) error {
		close(called)
		<-hung
		return errors.New("dismissed")
	}
	u.system = desktop
	if receipt := u.login(); !strings.Contains(receipt.Why, "did not answer") {
		t.Errorf("got %+v", receipt)
	}
	<-called
	u.wantOK(u.proxy())
}

func TestADismissedPromptCostsNoSignIn(t *testing.T) {
	u, _, _ := withKeyring(t, oauthtest.Options{})
	osKeyring.set = func(_, _, _ string) error { return nil }
	if receipt := u.login(); receipt.Where != u.store().path {
		t.Errorf("got %+v", receipt)
	}
	u.wantOK(u.proxy())
}

func TestAKeyringThatIsUnlockedTooLateKeepsNoToken(t *testing.T) {
	unlocked, deleted := make(chan struct{}), make(chan string)
	v := vault{
		set:    func(_, _, _ string) error { <-unlocked; return nil },
		get:    func(_, _ string) (string, error) { return "token", nil },
		delete: func(_, name string) error { deleted <- name; return nil },
	}
	item, err := v.store(launch.System{OS: "darwin"}, "", "host", []byte("token"))
	if close(unlocked); err == nil {
		t.Fatal("a locked keyring was waited for")
	}
	select {
	case name := <-deleted:
		if name != item.part(0) {
			t.Errorf("%s was deleted", name)
		}
	case <-time.After(20 * time.Second):
		t.Error("the token stays in the keyring, where no sign-out would find it")
	}
}
