package app

import (
	"context"
	"errors"
	"sync"

	"github.com/pkg/browser"

	"sightglass/configfinder"
	"sightglass/internal/relay/auth"
)

var errCancelled = errors.New("the sign-in was cancelled, and nothing was changed")

// signIns are those under way, by the server's key.
type signIns struct {
	mu  sync.Mutex
	all map[string]*signIn
}

type signIn struct {
	address string // for the user's browser; empty until the server has asked
	cancel  context.CancelFunc
}

// signingIn runs work that may send the user to a browser, and that they can cancel meanwhile.
func (a *App) signingIn(key string, work func(ctx context.Context, open func(address string)) (string, error)) (advice, error) {
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	current := &signIn{cancel: cancel}
	update := func(change func()) {
		a.signIns.mu.Lock()
		change()
		a.signIns.mu.Unlock()
		a.changes.bump(&a.changes.now.SignIns)
	}
	update(func() { a.signIns.all[key] = current })
	defer update(func() { delete(a.signIns.all, key) })
	text, err := work(ctx, func(address string) {
		update(func() { current.address = address })
		if a.desktop != nil { // a page in a browser offers a link instead
			go func() { _ = browser.OpenURL(address) }()
		}
	})
	if ctx.Err() != nil {
		return advice{}, errCancelled
	}
	return advice{text}, err
}

type signInList struct {
	ByServer map[string]signInState `json:"byServer"`
}

type signInState struct {
	State   auth.State `json:"state"`
	Address string     `json:"address"` // set while the browser is awaited
}

// listSignIns makes no connection, but it may wait for the user's shell and keyring.
func (a *App) listSignIns(none) (signInList, error) {
	list, d := signInList{map[string]signInState{}}, a.doctor()
	for _, s := range a.configs.servers() {
		if s.Transport == configfinder.Stdio {
			continue
		}
		state := signInState{State: auth.Status(d.Connection(s))}
		a.signIns.mu.Lock()
		if current := a.signIns.all[s.Key()]; current != nil {
			state.Address = current.address
		}
		a.signIns.mu.Unlock()
		list.ByServer[s.Key()] = state
	}
	return list, nil
}

func (a *App) setSignIn(r recording) (advice, error) {
	s, err := a.freshServer(r.Key)
	if err != nil {
		return advice{}, err
	}
	o, system := a.doctor().Connection(s)
	defer a.forgetCheck(r.Key)
	return a.signingIn(r.Key, func(ctx context.Context, open func(string)) (string, error) {
		if !r.On {
			err := auth.Logout(ctx, o, system)
			if errors.Is(err, auth.ErrNotRevoked) {
				return err.Error(), nil
			}
			return "Signed out.", err
		}
		receipt, err := auth.Login(ctx, o, system, open)
		return receipt.String(), err
	})
}

func (a *App) cancelSignIn(s serverKey) (none, error) {
	a.signIns.mu.Lock()
	defer a.signIns.mu.Unlock()
	if current := a.signIns.all[s.Key]; current != nil {
		current.cancel()
	}
	return none{}, nil
}
