package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
)

// headerPatience is how long a caller gets to send a request's headers. Bodies and replies have no limit.
const headerPatience = 30 * time.Second

var errProxyStopped = errors.New("the proxy was stopped")

// Listen says where a proxy takes HTTP clients, and which it admits.
type Listen struct {
	// Addr is HOST:PORT. Without a host it is on loopback, and port 0 picks a free one.
	Addr string
	// Hosts and Origins are admitted besides those on loopback.
	Hosts, Origins []string
	// Secret, unless empty, must come with every request.
	Secret string
}

// Serve gives handler the requests that it admits, until a signal says to stop. Warn
// hears the address, and of each refusal. The error says why it could not listen.
func (l Listen) Serve(handler http.Handler, warn func(string)) error {
	listener, err := l.open()
	if err != nil {
		return err
	}
	return listener.serveMCP(handler, warn)
}

// A listener is a bound address.
type listener struct {
	Listen
	socket  net.Listener
	signals chan os.Signal
}

// open binds the address. From then on, a signal to stop is kept for serve.
func (l Listen) open() (*listener, error) {
	address := bindAddress(l.Addr)
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %s; give --listen another address, or 0 for a free port", address, trace.Cause(err))
	}
	bound := &listener{Listen: l, socket: socket, signals: make(chan os.Signal, 8)}
	proctree.Notify(bound.signals)
	return bound, nil
}

func bindAddress(addr string) string {
	if port := strings.TrimPrefix(addr, ":"); strings.Trim(port, "0123456789") == "" {
		return "127.0.0.1:" + port
	}
	return addr
}

// serve prints the listener's address with the given path, and gives handler the
// requests that it admits, until a signal to stop. It then cancels those under way,
// waits a moment for their handlers, and returns the ending for the trace.
func (l *listener) serve(path string, handler http.Handler, warn func(string)) trace.Ending {
	var handling sync.RWMutex
	ctx, cancel := context.WithCancelCause(context.Background())
	door := doorway{l.socket, ctx, make(chan struct{}, maxConnections), sync.OnceFunc(func() {
		warn(fmt.Sprintf("%d connections are open, which is the limit, so further callers wait", maxConnections))
	})}
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !handling.TryRLock() {
				panic(http.ErrAbortHandler)
			}
			defer handling.RUnlock()
			if l.admit(w, r, warn) {
				handler.ServeHTTP(w, r)
			}
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerPatience,
		IdleTimeout:       idlePatience,
		ConnState:         door.changed,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	warn("listening on http://" + l.socket.Addr().String() + path)
	if at, _ := l.socket.Addr().(*net.TCPAddr); !at.IP.IsLoopback() && l.Secret == "" {
		warn("anyone who can reach this address can use the server; set " + SecretVariable + " to require a secret")
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(door) }()
	ending := l.awaitStop(failed)

	cancel(errProxyStopped)
	server.Close()
	idle := make(chan struct{})
	go func() {
		handling.Lock() // and never unlocked, so that no handler starts later
		close(idle)
	}()
	wait.For(idle, lastOutput)
	return ending
}

func (l *listener) serveMCP(handler http.Handler, warn func(string)) error {
	if ending := l.serve("/mcp", handler, warn); ending.Error != "" {
		return fmt.Errorf("cannot listen any longer: %s", ending.Error)
	}
	return nil
}

func (l *listener) awaitStop(failed <-chan error) trace.Ending {
	for {
		select {
		case err := <-failed:
			return trace.Ending{Error: err.Error()}
		case sig := <-l.signals:
			if name := proctree.SignalName(sig); proctree.Stops(sig) {
				return trace.Ending{Signal: name, Asked: name}
			}
		}
	}
}

// stoppedBy returns errProxyStopped if that is what cancelled a request, and otherwise nil.
func stoppedBy(ctx context.Context) error {
	if cause := context.Cause(ctx); errors.Is(cause, errProxyStopped) {
		return cause
	}
	return nil
}
