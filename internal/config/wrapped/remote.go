package wrapped

import (
	"slices"

	"github.com/spf13/pflag"
)

// Remote holds the flags of a wrapped entry whose server is a URL. No secret is
// among them: header values, and a URL that may hold one, are in variables.
type Remote struct {
	URL        string
	HeaderEnv  []string // NAME=VARIABLE
	BearerEnv  string
	NoAutoAuth bool
	Notes
}

// Notes are the flags of a remote entry that only its wrapping uses.
type Notes struct {
	URLEnv string // the variable that holds the URL
	// Expand has the proxy replace ${NAME} in those variables, for a client that
	// does so in a header and not in a variable.
	Expand bool
	// Was has KEY=VALUE for each member that the entry lost, so that unwrapping
	// can put it back. The URL's own key has no value.
	Was []string
}

// Bind declares the flags.
func (n *Notes) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&n.URLEnv, "url-env", "", "the `variable` that holds the URL, for one with a secret in it")
	flags.BoolVar(&n.Expand, "expand", false, "replace ${NAME} in the variables that hold the URL and headers")
	flags.StringArrayVar(&n.Was, "was", nil, "has no effect on the server; records a key that unwrap must put back")
	flags.Lookup("expand").Hidden, flags.Lookup("was").Hidden = true, true
}

// Args returns all of the entry's arguments.
func (r Remote) Args(o Options) []string {
	args := o.Args()
	args = args[:len(args)-1] // no command follows
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				args = append(args, flag, value)
			}
		}
	}
	add("--url", r.URL)
	add("--url-env", r.URLEnv)
	add("--header-env", r.HeaderEnv...)
	add("--bearer-env", r.BearerEnv)
	if r.Expand {
		args = append(args, "--expand")
	}
	if r.NoAutoAuth {
		args = append(args, "--no-auto-auth")
	}
	add("--was", r.Was...)
	return args
}

// ParseRemote recognises a wrapped remote entry. One that was written by hand,
// and so has no --was, is left to its author.
func ParseRemote(command string, args []string) (r Remote, ok bool) {
	if !IsProxy(command) || len(args) == 0 || args[0] != "run" || slices.Contains(args, "--") {
		return r, false
	}
	flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
	flags.Usage = func() {}
	flags.ParseErrorsAllowlist.UnknownFlags = true
	r.Bind(flags)
	flags.StringVar(&r.URL, "url", "", "")
	flags.StringArrayVar(&r.HeaderEnv, "header-env", nil, "")
	flags.StringVar(&r.BearerEnv, "bearer-env", "", "")
	flags.BoolVar(&r.NoAutoAuth, "no-auto-auth", false, "")
	_ = flags.Parse(args[1:])
	return r, len(r.Was) > 0 && r.URL+r.URLEnv != ""
}
