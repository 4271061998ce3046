package proxy

import (
	"context"
	"net"
	"net/http"
	"time"
)

const (
	// maxConnections is how many a listener holds open. Further callers wait for one to close.
	maxConnections = 4096
	// idlePatience is how long a connection with no request keeps its place.
	idlePatience = 5 * time.Minute
)

// A doorway accepts connections while there is room. It does not wrap them, as
// netutil.LimitListener does, since the server must be able to half-close one.
type doorway struct {
	net.Listener
	ctx    context.Context
	inside chan struct{}
	full   func()
}

func (d doorway) Accept() (net.Conn, error) {
	if len(d.inside) == cap(d.inside) {
		d.full()
	}
	select {
	case d.inside <- struct{}{}:
	case <-d.ctx.Done():
		return nil, net.ErrClosed
	}
	conn, err := d.Listener.Accept()
	if err != nil {
		<-d.inside
	}
	return conn, err
}

// changed is for http.Server.ConnState.
func (d doorway) changed(_ net.Conn, state http.ConnState) {
	if state == http.StateClosed || state == http.StateHijacked {
		<-d.inside
	}
}
