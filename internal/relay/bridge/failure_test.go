package bridge_test

import (
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"sightglass/internal/relay/auth"
	"sightglass/internal/relay/bridge"
)

func TestClassifyNamesWhyNoResponseCame(t *testing.T) {
	get := func(address string) error {
		response, err := (&http.Client{Transport: new(http.Transport)}).Get(address + "?key=hunter2")
		if err == nil {
			response.Body.Close()
			t.Fatalf("%s answered", address)
		}
		return err
	}
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	plain := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	closed := httptest.NewServer(nil)
	closed.Close()

	target := &url.URL{Scheme: "https", Host: "mcp.example", RawQuery: "key=hunter2"}
	for _, c := range []struct {
		cause bridge.Cause
		err   error
	}{
		{bridge.DNS, &net.OpError{Op: "dial", Err: &net.DNSError{Name: "mcp.example", IsNotFound: true}}},
		{bridge.Unreachable, &net.OpError{Op: "dial", Err: errors.New("no route to host")}},
		{bridge.Unauthorized, &auth.SignInError{Server: "mcp.example", Expired: true}},
		{bridge.Refused, get(closed.URL)},
		{bridge.TLS, get(secure.URL)},
		{bridge.TLS, get(strings.Replace(plain, "http", "https", 1))},
		{bridge.Cut, get(plain)},
	} {
		f := bridge.Classify(target, nil, nil, c.err)
		if f.Cause != c.cause || !strings.Contains(f.Sentence, "mcp.example") || strings.Contains(f.Sentence, "hunter2") {
			t.Errorf("%v is %s, want %s: %s", c.err, f.Cause, c.cause, f.Sentence)
		}
	}
}
