package proxy

import (
	"errors"
	"net"
	"net/http"
	"testing"
)

type crowd struct{ net.Listener }

func (crowd) Accept() (net.Conn, error) { return nil, nil }

func TestACallerPastTheLimitWaitsForAPlace(t *testing.T) {
	full, admitted := make(chan bool, 2), make(chan error)
	door := doorway{crowd{}, t.Context(), make(chan struct{}, 2), func() { full <- true }}
	go func() {
		var errs []error
		for range 3 {
			_, err := door.Accept()
			errs = append(errs, err)
		}
		admitted <- errors.Join(errs...)
	}()
	<-full
	door.changed(nil, http.StateIdle)
	select {
	case err := <-admitted:
		t.Fatal("a third caller did not wait:", err)
	default:
	}
	door.changed(nil, http.StateClosed)
	if err := <-admitted; err != nil {
		t.Error(err)
	}
}
