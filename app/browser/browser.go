// Package browser serves the window's handler to a browser on this machine.
// Like package app, it is not a public interface.
package browser

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// A Listener is a port on loopback, and the secret that opens it.
type Listener struct {
	listener net.Listener
	token    string
	ticket   atomic.Pointer[string] // nil once it is used
}

// Listen takes the port, or a free one if that is 0.
func Listen(port int) (*Listener, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	return &Listener{listener: listener, token: rand.Text()}, err
}

// URL is the address to open, secret included.
func (l *Listener) URL() string { return "http://" + l.listener.Addr().String() + "/?token=" + l.token }

// OnceURL is an address that leads to URL one time only. It is the one to hand to a
// browser's command line, which other users of the machine can read.
func (l *Listener) OnceURL() string {
	ticket := rand.Text()
	l.ticket.Store(&ticket)
	return "http://" + l.listener.Addr().String() + "/?ticket=" + ticket
}

func (l *Listener) redeem(given string) bool {
	ticket := l.ticket.Load()
	return ticket != nil && same(given, *ticket) && l.ticket.CompareAndSwap(ticket, nil)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// Serve serves h until ctx ends.
func (l *Listener) Serve(ctx context.Context, h http.Handler) error {
	server := &http.Server{Handler: l.guard(h), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(l.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard keeps out other users of the machine, who lack the token, and other
// sites in the browser, which cannot forge Host or Origin.
func (l *Listener) guard(h http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(l.listener.Addr().String())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if r.URL.Path == "/" {
			token = r.URL.Query().Get("token")
		}
		// The page's own scripts, styles and icon are the same for everyone, and a tag cannot send a header.
		asset := strings.HasPrefix(r.URL.Path, "/assets/") && !strings.Contains(r.URL.Path, "..")
		public := r.Method == http.MethodGet && (asset || r.URL.Path == "/icon.svg")
		switch origin := r.Header.Get("Origin"); {
		case r.Host != "127.0.0.1:"+port && r.Host != "localhost:"+port:
			http.Error(w, "Sightglass answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "Sightglass answers only its own page.", http.StatusForbidden)
		case l.redeem(r.URL.Query().Get("ticket")):
			http.Redirect(w, r, "/?token="+l.token, http.StatusSeeOther)
		case !public && !same(token, l.token):
			http.Error(w, "Open the whole address that `sightglass ui` printed, with its token.", http.StatusUnauthorized)
		default:
			h.ServeHTTP(w, r)
		}
	})
}
