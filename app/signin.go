package app

import (
	"context"
	"errors"

	"github.com/pkg/browser"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/relay/auth"
)

var errCancelled = errors.New("that was cancelled, and nothing was changed")

type signIn struct {
	address string // for the user's browser; empty until the server has asked
	receipt string
}

// signingIn waits for work that may send the user to a browser, and that they can cancel meanwhile.
func (ui *serversScreen) signingIn(key string, work func(ctx context.Context, open func(address string)) (string, error)) (advice, error) {
	if !ui.signIns.start(ui.shared, key, signIn{}, func(ctx context.Context) error {
		receipt, err := work(ctx, func(address string) {
			ui.signIns.update(key, func(s *signIn) { s.address = address })
			if ui.desktop != nil { // a page in a browser offers a link instead
				go func() { _ = browser.OpenURL(address) }()
			}
		})
		ui.signIns.update(key, func(s *signIn) { *s = signIn{receipt: receipt} })
		return err
	}) {
		return advice{}, errors.New("a sign-in to that server is under way: finish it, or cancel it")
	}
	over := ui.signIns.wait(key, nil)
	if over.cancelled {
		return advice{}, errCancelled
	}
	return advice{over.state.receipt}, over.err
}

type signInList struct {
	ByServer map[string]signInState `json:"byServer"`
}

type signInState struct {
	State   auth.State `json:"state"`
	Address string     `json:"address"` // set while the browser is awaited
}

// listSignIns makes no connection, but it may wait for the user's shell and keyring.
func (ui *serversScreen) listSignIns(none) (signInList, error) {
	list, found := signInList{map[string]signInState{}}, ui.configs.current()
	for _, s := range found.Where(func(s *configfinder.Server) bool { return s.Transport != configfinder.Stdio }) {
		current, _ := ui.signIns.get(s.Key())
		list.ByServer[s.Key()] = signInState{auth.Status(found.Doctor(nil).Connection(s)), current.state.address}
	}
	return list, nil
}

func (ui *serversScreen) setSignIn(r recording) (advice, error) {
	found := ui.configs.read()
	s, err := found.server(r.Key)
	if err != nil {
		return advice{}, err
	}
	if r.On && !r.Agreed && actions.MayStart(found.Finder, s) != "" {
		return advice{}, errUnasked
	}
	o, system := found.Doctor(nil).Connection(s)
	defer ui.doctor.checks.forget(r.Key)
	return ui.signingIn(r.Key, func(ctx context.Context, open func(string)) (string, error) {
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
