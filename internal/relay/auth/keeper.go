package auth

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"sightglass/internal/debuglog"
)

const (
	// requestPatience is how long one exchange with an authorization server may take.
	requestPatience = 30 * time.Second
	// pause is how long a refresh that did no good is not tried again.
	pause = 10 * time.Second
)

// A source is a place where a grant is kept.
type source interface {
	// files lists the files whose change means that the grant may have changed.
	files() []string
	lockPath() string
	// state asks neither the network nor the keyring.
	state() State
	// read returns nil if there is no grant.
	read() (*grant, error)
	writable() error
	update(old, next *grant) error
	// refuse notes that the server has ended the grant.
	refuse()
}

// A holding is what a keeper last read. It is never changed once it is shared.
type holding struct {
	stamp  stamp
	source source
	grant  *grant    // nil if no source has one
	rest   time.Time // until when the grant is not refreshed
}

func (h *holding) token() string {
	if h.grant == nil {
		return ""
	}
	return h.grant.Access
}

// serves reports whether h can be used as it is, though the server may have rejected a token.
func (h *holding) serves(rejected string) bool {
	switch {
	case h.grant == nil || h.grant.Refused || time.Now().Before(h.rest):
		return true
	case rejected != "" && rejected == h.grant.Access:
		return false
	}
	return !h.grant.due()
}

// A keeper has the current token of the first source that has a grant.
// Keepers in any number of processes refresh a grant once between them: each
// takes the source's lock, and reads it again before deciding.
type keeper struct {
	sources []source
	files   []string
	refresh func(context.Context, *grant) (*grant, error)
	secrets *secrets
	warn    func(string)

	held atomic.Pointer[holding]
	turn chan struct{} // holds one value while the sources are being read
}

// first returns the source that counts, and its state.
func (k *keeper) first() (source, State) {
	for _, s := range k.sources {
		if state := s.state(); state != None {
			return s, state
		}
	}
	return nil, None
}

// token returns the token to send, or "". rejected is one that has just had a
// 401. A token that has ended is still returned: the server's answer to it
// says more than we can, and a request is never quietly made anonymous.
func (k *keeper) token(ctx context.Context, rejected string) (string, error) {
	current := func() *holding {
		if h := k.held.Load(); h != nil && h.serves(rejected) && h.stamp.equal(stampOf(k.files)) {
			return h
		}
		return nil
	}
	if h := current(); h != nil {
		return h.token(), nil
	}
	select {
	case k.turn <- struct{}{}:
		defer func() { <-k.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if h := current(); h != nil {
		return h.token(), nil
	}
	h, err := k.renew(ctx, rejected)
	if err != nil {
		return "", err
	}
	k.held.Store(h)
	return h.token(), nil
}

// rest stops refreshes for a while, after the server has rejected a new token too.
func (k *keeper) rest(rejected string) {
	if h := k.held.Load(); h != nil && h.token() == rejected {
		resting := *h
		resting.rest = time.Now().Add(pause)
		k.held.CompareAndSwap(h, &resting)
	}
}

func (k *keeper) renew(ctx context.Context, rejected string) (*holding, error) {
	h := &holding{stamp: stampOf(k.files)}
	if h.source, _ = k.first(); h.source == nil {
		return h, nil
	}
	// Without the lock, as in a read-only home, a token can be used but not refreshed.
	unlock, unlocked := lock(ctx, h.source.lockPath())
	if unlocked == nil {
		defer unlock()
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := k.read(h); err != nil {
		return nil, err
	}
	if before := k.held.Load(); before != nil && before.token() == h.token() {
		h.rest = before.rest
	}
	if h.serves(rejected) {
		return h, nil
	}
	old, err := h.grant, unlocked
	if err == nil {
		err = k.replace(ctx, h)
	}
	switch {
	case errors.Is(err, errRefused):
		// OpenCode takes no lock of ours, so it may have spent the refresh token first.
		if err := k.read(h); err != nil {
			return nil, err
		}
		if h.token() == old.Access {
			h.grant.Refused = true
			h.source.refuse()
		}
	case err != nil && (passed(old.Expiry) || old.Access == rejected):
		return nil, fmt.Errorf("refreshing it failed: %w", err)
	case err != nil:
		h.rest = time.Now().Add(min(pause, time.Until(old.Expiry)))
	}
	return h, nil
}

func (k *keeper) read(h *holding) (err error) {
	if h.grant, err = h.source.read(); h.grant != nil {
		k.secrets.add(h.grant.Access, h.grant.Refresh, h.grant.ClientSecret)
	}
	return err
}

// replace refreshes h's grant and keeps the result.
func (k *keeper) replace(ctx context.Context, h *holding) error {
	if !h.grant.Refreshable {
		return errRefused
	}
	if err := h.source.writable(); err != nil {
		return fmt.Errorf("new tokens could not be kept: %w", err)
	}
	// A caller that gives up must not abandon the only copy of a rotated token.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestPatience)
	defer cancel()
	next, err := k.refresh(ctx, h.grant)
	debuglog.Note("refreshing a sign-in", "error", err)
	if err != nil {
		return err
	}
	k.secrets.add(next.Access, next.Refresh)
	if err := h.source.update(h.grant, next); err != nil {
		k.warn("cannot keep the refreshed tokens, so another sign-in may be needed: " + err.Error())
	}
	h.grant = next
	return nil
}
