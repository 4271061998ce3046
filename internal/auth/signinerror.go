package auth

import (
	"cmp"
	"net/url"

	"sightglass/internal/launch"
)

// A SignInError means that only the user can go on, by signing in.
type SignInError struct {
	Server  string // its name, or else its URL
	Command string // what to run
	Expired bool   // there was a sign-in, and the server no longer takes it
	// Challenge is the server's WWW-Authenticate header, if it was asked.
	Challenge string
}

func (e *SignInError) Error() string {
	if e.Expired {
		return "the sign-in to " + e.Server + " has expired: reconnect it with `" + e.Command + "`, or Sign in on the Servers screen"
	}
	return e.Server + " needs a sign-in: run `" + e.Command + "`, or Sign in on the Servers screen"
}

func signInError(o Options, u *url.URL, system launch.System) *SignInError {
	// A name works only if a config has it, and a URL only if it is whole.
	words := []string{"sightglass", "login", display(u)}
	if o.Name != "" && (u.RawQuery != "" || u.User != nil) {
		words[2] = o.Name
	} else if o.Name != "" {
		words = []string{"sightglass", "login", o.Name, "--url", display(u)}
	}
	return &SignInError{Server: cmp.Or(o.Name, display(u)), Command: system.ForShell(words)}
}
