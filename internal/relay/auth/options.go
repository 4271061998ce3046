// Package auth gives requests to a remote server their credentials: headers
// that the user names, Sightglass's own OAuth sign-in, or OpenCode's.
package auth

import (
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
)

// Options name a remote server and say how to reach it.
type Options struct {
	URL  string
	Name string   // for messages; may be empty
	Home home.Dir // where sign-ins are kept; empty to use none

	Headers    []string // "Name: value"
	HeaderEnv  []string // "NAME=VARIABLE": the variable holds the header's whole value
	BearerEnv  string   // the variable that holds a bearer token
	NoAutoAuth bool     // never use OpenCode's token
	CAFile     string

	// ClientID and ClientSecretEnv are for [Login] to a server that registers no clients itself.
	ClientID, ClientSecretEnv string
	// Scopes replace those that the server asks for at [Login].
	Scopes []string
	// RedirectPort fixes the port to which the browser returns; 0 picks a free one.
	RedirectPort int

	// Warn hears of trouble that stops no request. If it is nil, that goes to stderr.
	Warn func(string)
}

// Label names the server in a message: by its name, or else by its URL less any secret.
func (o Options) Label() string {
	if u, err := parseURL(o.URL); o.Name == "" && err == nil {
		return display(u)
	}
	return o.Name
}

func (o Options) warn(text string) {
	if o.Warn != nil {
		o.Warn(text)
	} else {
		fmt.Fprintln(os.Stderr, "sightglass:", text)
	}
}

// Bind adds the flags of a connection, apart from --url and --name.
func (o *Options) Bind(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.Headers, "header", nil, "send this `header`, as \"Name: value\"; repeatable")
	flags.StringArrayVar(&o.HeaderEnv, "header-env", nil, "send a header whose value is in a variable, as `NAME=VARIABLE`; repeatable")
	flags.StringVar(&o.BearerEnv, "bearer-env", "", "send the bearer token that this `variable` holds")
	flags.StringVar(&o.CAFile, "ca-file", "", "also trust the certificates in this PEM `file`")
	flags.BoolVar(&o.NoAutoAuth, "no-auto-auth", false, "do not use the token that OpenCode has stored for the URL")
}

// header gathers the headers that the user gave. No error quotes a value.
func (o Options) header(system launch.System) (http.Header, error) {
	header := http.Header{}
	add := func(flag, name, value string) error {
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !isToken(name) {
			return fmt.Errorf("%s needs a header's name first, such as X-Api-Key", flag)
		}
		if strings.ContainsFunc(value, func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }) {
			return fmt.Errorf("the value of the header %s has a line break or another control character in it", name)
		}
		header.Add(name, value)
		return nil
	}
	for _, text := range o.Headers {
		name, value, found := strings.Cut(text, ":")
		if !found {
			return nil, fmt.Errorf("write --header as %q", "Name: value")
		}
		if err := add("--header", name, value); err != nil {
			return nil, err
		}
	}
	for _, text := range o.HeaderEnv {
		name, variable, found := strings.Cut(text, "=")
		if !found {
			return nil, fmt.Errorf("write --header-env as %s", "NAME=VARIABLE")
		}
		value, set := system.Lookup(variable)
		if !set {
			return nil, unset("--header-env", variable)
		}
		if err := add("--header-env", name, value); err != nil {
			return nil, err
		}
	}
	if o.BearerEnv != "" {
		token := strings.TrimSpace(system.Get(o.BearerEnv))
		if token == "" {
			return nil, unset("--bearer-env", o.BearerEnv)
		}
		header.Del("Authorization")
		if err := add("--bearer-env", "Authorization", "Bearer "+strings.TrimPrefix(token, "Bearer ")); err != nil {
			return nil, err
		}
	}
	return header, nil
}

// unset names a variable only if it looks like one: a token is easily passed in its place.
func unset(flag, variable string) error {
	if variable == "" || strings.Trim(variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return fmt.Errorf("the variable that %s names has no value: give the name of a variable, not the value itself", flag)
	}
	return fmt.Errorf("the variable %s, which %s names, has no value", variable, flag)
}

func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(c rune) bool {
		return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
	})
}
