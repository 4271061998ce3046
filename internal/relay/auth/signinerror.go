package auth

import (
	"net/http"
	"strings"

	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
)

// A SignInError means that only the user can go on, by signing in.
type SignInError struct {
	Server  string // its name, or else its URL
	Command string // what to run
	Expired bool   // there was a sign-in, and the server no longer takes it
	// Scope is what the server wants and the sign-in lacks. It is usually empty.
	Scope string
	// Challenge is the server's WWW-Authenticate header.
	Challenge string
}

func (e *SignInError) Error() string {
	switch {
	case e.Scope != "":
		return "the sign-in to " + e.Server + " lacks the scope " + e.Scope + ": reconnect it with `" + e.Command + "`"
	case e.Expired:
		return "the sign-in to " + e.Server + " has expired: reconnect it with `" + e.Command + "`, or choose Sign in on the Servers screen"
	}
	return e.Server + " needs a sign-in: run `" + e.Command + "`, or choose Sign in on the Servers screen"
}

// Challenged returns the error for a 401, or a 403 for want of a scope, that
// RoundTrip has returned. It returns nil for any other response, and if signing
// in would not help, as when the user gave an Authorization header.
func (c *Credentials) Challenged(response *http.Response) *SignInError {
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden ||
		c.header.Get("Authorization") != "" || response.Request != nil && response.Request.Header.Get("Authorization") != "" {
		return nil
	}
	h := c.keeper.held.Load()
	signedIn := h != nil && h.grant != nil
	e := &SignInError{Server: c.options.Label(), Challenge: response.Header.Get("WWW-Authenticate")}
	words := c.loginWords()
	switch challenge := bearerChallenge(response); {
	case response.StatusCode == http.StatusUnauthorized:
		e.Expired = signedIn
	case signedIn && challenge["error"] == "insufficient_scope" && challenge["scope"] != "":
		e.Scope = challenge["scope"]
		words = append(words, "--scope", strings.Join(launch.Union(h.grant.Scopes, strings.Fields(e.Scope)), " "))
	default:
		return nil
	}
	e.Command = c.system.ForShell(words)
	return e
}

// loginWords gives the URL, since no config need have the name, unless the URL may hold a secret.
func (c *Credentials) loginWords() []string {
	o, words := c.options, []string{"sightglass", "login"}
	if o.Name == c.url.Hostname() {
		o.Name = "" // the name of a session that was given none
	}
	switch {
	case o.Name == "" && c.url.RawQuery != "":
		words = append(words, "URL")
	case o.Name == "":
		words = append(words, display(c.url))
	case c.url.RawQuery != "":
		words = append(words, o.Name)
	default:
		words = append(words, o.Name, "--url", display(c.url))
	}
	if o.CAFile != "" {
		words = append(words, "--ca-file", c.system.Abs(o.CAFile))
	}
	if o.Home != "" && o.Home != home.Default(userHome(c.system)) {
		words = append(words, "--home", string(o.Home))
	}
	return words
}
