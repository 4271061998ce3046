package auth

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

// ErrLoginTimeout means that the browser did not come back in time.
var ErrLoginTimeout = errors.New("timed out waiting for the browser: try again, and finish signing in at the address given")

// A callback is the loopback listener to which the browser returns.
type callback struct {
	listener net.Listener
	server   http.Server
	once     sync.Once
	done     chan struct{} // closed once receipt and err are set
	receipt  Receipt
	err      error
}

func listenForBrowser(ctx context.Context, port int) (*callback, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, fmt.Errorf("cannot listen for the browser: %w", err)
	}
	return &callback{listener: listener, server: http.Server{ReadHeaderTimeout: requestPatience}, done: make(chan struct{})}, nil
}

func (c *callback) url() string { return "http://" + c.listener.Addr().String() + "/callback" }

// expect has finish called for the first answer that carries state. Any other
// request is turned away, and does not end the wait.
func (c *callback) expect(state string, finish func(url.Values) (Receipt, error)) {
	c.server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := r.URL.Query()
		if r.URL.Path != "/callback" || subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(state)) != 1 {
			page(w, http.StatusBadRequest, "This sign-in is out of date", "Use the newest address that Sightglass gave you.")
			return
		}
		c.once.Do(func() {
			c.receipt, c.err = finish(answer)
			close(c.done)
		})
		if c.err != nil {
			page(w, http.StatusBadRequest, "Not signed in", c.err.Error())
		} else {
			page(w, http.StatusOK, "Signed in", "You can close this tab and go back to Sightglass.")
		}
	})
	go func() { _ = c.server.Serve(c.listener) }() // it ends with close
}

func (c *callback) wait(ctx context.Context) (Receipt, error) {
	select {
	case <-c.done:
	case <-ctx.Done():
		// An answer that is being dealt with goes first, so that the result is true.
		c.once.Do(func() {
			if c.err = ctx.Err(); errors.Is(c.err, context.DeadlineExceeded) {
				c.err = ErrLoginTimeout
			}
		})
	}
	return c.receipt, c.err
}

// close lets the last page finish, but does not wait on a browser's spare connections.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.server.Shutdown(ctx)
	_ = c.server.Close()
	_ = c.listener.Close()
}

func page(w http.ResponseWriter, status int, title, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	w.WriteHeader(status)
	fmt.Fprintf(w, `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>%[1]s - Sightglass</title>`+
		`<body style="font: 16px system-ui; margin: 20vh auto; max-width: 32em; text-align: center"><h1>%[1]s</h1><p>%[2]s</p>`,
		title, html.EscapeString(text))
}
