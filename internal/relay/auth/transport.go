package auth

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"golang.org/x/net/http/httpproxy"

	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
)

// idleConnections is how many connections stay open between requests, so that
// a burst of streams does not dial afresh for each.
const idleConnections = 256

// newTransport returns a transport that passes bodies on as they are, and
// honours the system's proxy variables and extra certificates.
func newTransport(caFile string, system launch.System) (*http.Transport, error) {
	roots, err := trusted(caFile, system)
	if err != nil {
		return nil, err
	}
	either := func(upper, lower string) string { return cmp.Or(system.Get(upper), system.Get(lower)) }
	proxyFor := (&httpproxy.Config{
		HTTPProxy: either("HTTP_PROXY", "http_proxy"), HTTPSProxy: either("HTTPS_PROXY", "https_proxy"), NoProxy: either("NO_PROXY", "no_proxy"),
	}).ProxyFunc()
	return &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) },
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		TLSHandshakeTimeout: 15 * time.Second,
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConns:        idleConnections,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     90 * time.Second,
	}, nil
}

// trusted returns the system's certificates with the user's added, or nil if
// the user has none. As in Node, a variable that names a bad file is passed over.
func trusted(caFile string, system launch.System) (*x509.CertPool, error) {
	var pool *x509.CertPool
	add := func(path string) error {
		data, err := os.ReadFile(system.Abs(path))
		if err != nil {
			return err
		}
		if pool == nil {
			if pool, err = x509.SystemCertPool(); err != nil {
				pool = x509.NewCertPool()
			}
		}
		if !pool.AppendCertsFromPEM(data) {
			return fmt.Errorf("%s holds no PEM certificate", path)
		}
		return nil
	}
	for _, variable := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"} {
		if path := system.Get(variable); path != "" {
			debuglog.Failure("reading certificates", add(path))
		}
	}
	if caFile != "" {
		if err := add(caFile); err != nil {
			return nil, fmt.Errorf("cannot use --ca-file: %w", err)
		}
	}
	return pool, nil
}

// A loggedTransport notes each request in the debug log, those of signing in included.
type loggedTransport struct{ *http.Transport }

func (t loggedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if !debuglog.On() {
		return t.Transport.RoundTrip(r)
	}
	began, status := time.Now(), 0
	response, err := t.Transport.RoundTrip(r)
	if err == nil {
		status = response.StatusCode
	}
	debuglog.Note("HTTP request", "method", r.Method, "url", r.URL, "status", status, "took", time.Since(began), "error", err)
	return response, err
}
