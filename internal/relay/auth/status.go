package auth

import (
	"net/url"

	"sightglass/internal/process/launch"
)

// A State says what sign-in there is for a URL.
type State string

// The states.
const (
	None     State = "none"
	SignedIn State = "signed-in" // its token works, or can be refreshed
	Expired  State = "expired"   // the user must sign in again
	Borrowed State = "borrowed"  // OpenCode's token is used
)

// Status reads only files: it makes no connection, and the keyring never prompts.
// A sign-in that the server has ended is Expired once a proxy has found that out.
func Status(o Options, system launch.System) State {
	u, err := parseURL(o.URL)
	if err != nil {
		return None
	}
	_, state := (&keeper{sources: sources(o, u, system)}).first()
	return state
}

// sources lists the places where a token for u may be, in order.
func sources(o Options, u *url.URL, system launch.System) []source {
	if o.Home == "" || !confidential(u) {
		return nil
	}
	if o.NoAutoAuth {
		return []source{newStore(o, u, system)}
	}
	return []source{newStore(o, u, system), newOpenCode(o, system)}
}
