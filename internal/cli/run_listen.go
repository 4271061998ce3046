package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"sightglass/internal/base/home"
	"sightglass/internal/base/safewrite"
	"sightglass/proxy"
)

func bindListen(flags *pflag.FlagSet, l *proxy.Listen) {
	flags.StringVar(&l.Addr, "listen", "", "take HTTP clients at this `address`: a port on loopback, 0 for a free one, or HOST:PORT")
	flags.StringArrayVar(&l.Hosts, "allow-host", nil, "with --listen, also accept requests for this host `name`; repeatable")
	flags.StringArrayVar(&l.Origins, "allow-origin", nil, "with --listen, also accept requests from web pages at this `origin`; repeatable")
}

// listening returns the listener's options. It has a secret if the user set one, or if it needs one.
func (r *runner) listening(needsSecret bool) (proxy.Listen, error) {
	l := r.listen
	if l.Secret = os.Getenv(proxy.SecretVariable); l.Secret != "" || !needsSecret {
		return l, nil
	}
	dir, err := home.Find(r.in.home)
	path := filepath.Join(string(dir), "listen-secret")
	if err == nil {
		l.Secret, err = safewrite.Secret(path)
	}
	if err != nil {
		return l, fmt.Errorf("this listener adds credentials, so it needs a secret: %w; set %s", err, proxy.SecretVariable)
	}
	fmt.Fprintf(os.Stderr, "sightglass: this listener adds credentials, so callers must send the secret in %s as a bearer token\n", path)
	return l, nil
}
