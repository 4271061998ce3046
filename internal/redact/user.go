package redact

import "sync/atomic"

var userRules atomic.Pointer[func() Rules]

// SetUserRules says where this process gets the user's own rules. Everything that it shows
// or converts follows them, beside the built-in ones.
func SetUserRules(rules func() Rules) { userRules.Store(&rules) }

// UserRules returns the user's own rules as they are now.
func UserRules() Rules {
	if rules := userRules.Load(); rules != nil {
		return (*rules)()
	}
	return Rules{}
}

// ForDisplay returns the Redactor for whatever is shown about a server. It follows the user's
// rules, and knows the secrets in the server's environment and in the words of its command or URL.
// It leaves the home folder alone, since people need true paths to mend an entry.
func ForDisplay(env []string, words ...string) *Redactor {
	rules := UserRules()
	rules.Env, rules.Home, rules.Key = env, "", nil
	r := New(rules)
	r.Args(words)
	return r
}
