package launch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"sightglass/internal/base/lazy"
)

// Habits is how one client starts its servers. The zero value is a desktop app
// built on an official SDK.
type Habits struct {
	// FromTerminal is set if the client has a terminal's environment, because it is
	// started in one or asks the login shell. Others pass a few variables of a desktop's.
	FromTerminal bool
	// Passes, unless it is nil, limits that environment to PATH, the SDKs' few variables and these.
	Passes []string
	// PassesNamed is set if an entry can name more variables to pass.
	PassesNamed bool
	// KeepsSecrets is set if the variables that an entry names may come from the client's own store.
	KeepsSecrets bool
	// Drops tells the variables of its own that it keeps from a server.
	Drops Variables
	// Ignores tells the variables of an entry that it does not set.
	Ignores Variables
	// ProjectVariable is one in which it tells the server the folder that it was started in.
	ProjectVariable string
	// Reads has, for a variable that says how to reach the network, those that the client's own HTTP takes it from, first to last.
	Reads   map[string]string
	OwnPath OwnPath
	// MacFolders matches the folders that only some of its builds for macOS search for a program.
	MacFolders *lazy.Pattern
	// AddsNVM is set if it puts every version of nvm's on PATH, oldest first.
	AddsNVM bool
	// StartsAtRoot is set if servers start in /, and not in the project or the home folder.
	StartsAtRoot bool
	HonoursCwd   bool
	EnvFile      bool
	Expands      Syntax
	// ExpandsRemote adds forms that it replaces only in a URL, headers and cwd.
	ExpandsRemote Syntax
	// ExpandsValues adds forms that it replaces only in the values of an entry's variables.
	ExpandsValues Syntax
	// EmptiesValues is set if a placeholder whose variable is not set is taken out of a variable's or a header's value.
	EmptiesValues bool
	// Withholds tells the variables whose placeholders it replaces with nothing. WithholdsRemote does so for a URL and headers.
	Withholds, WithholdsRemote Variables

	Limit         time.Duration // for the handshake; zero for the SDKs' own
	CLILimit      time.Duration // a shorter one, of a command line that shares the client's config
	LimitVariable string        // the client's variable that replaces Limit, in milliseconds

	Scripts Scripts
	// JoinsWords is set if it may hand the command and arguments to cmd.exe with only spaces between.
	JoinsWords bool
	// Types lists the values of "type" that the client accepts, a local entry's first; nil for any.
	Types          []string
	NeedsType      bool // a remote entry must have a type
	NeedsLocalType bool // so must a local one
	LocalOnly      bool // it takes no remote entries

	// Tried are the facts that were seen in the real client, and Read those in its source, documents
	// or users' reports. The rest are assumed.
	Tried, Read Facts
}

// Facts is a set of the things that there are to know about a client.
type Facts int

// The facts.
const (
	FactEnvironment Facts = 1 << iota
	FactPath
	FactFolder
	FactPlaceholders
	FactStartLimit
	FactCallLimit

	// LaunchFacts are all that do not concern time.
	LaunchFacts = FactEnvironment | FactPath | FactFolder | FactPlaceholders
)

// Assumes reports whether there is no evidence for a fact.
func (h Habits) Assumes(fact Facts) bool { return (h.Tried|h.Read)&fact == 0 }

// Variables is a test of a variable's name and value. Nil passes none.
type Variables func(name, value string) bool

// Has applies the test.
func (v Variables) Has(name, value string) bool { return v != nil && v(name, value) }

// Named returns the variables whose whole name, in any letter case, matches one of the patterns, which spaces separate.
func Named(patterns string) Variables {
	pattern := sync.OnceValue(func() *regexp.Regexp { // the clients' lists are long, and every start would join them
		return regexp.MustCompile(`(?i)^(?:` + strings.Join(strings.Fields(patterns), "|") + `)$`)
	})
	return func(name, _ string) bool { return pattern().MatchString(name) }
}

// SentHeaders takes NAME=VARIABLE for each header. A client that passes variables by name leaves out those that have no value.
func (h Habits) SentHeaders(headers []string, s System) []string {
	return slices.DeleteFunc(slices.Clone(headers), func(header string) bool {
		return h.PassesNamed && strings.TrimSpace(s.Get(header[strings.IndexByte(header, '=')+1:])) == ""
	})
}

// Remote returns the habits as they apply to a remote entry's URL and headers.
func (h Habits) Remote() Habits {
	h.Expands, h.Withholds = h.Expands|h.ExpandsRemote, h.WithholdsRemote
	return h
}

// Scripts says how a client starts a .cmd file on Windows.
type Scripts int

// The ways.
const (
	Escaped Scripts = iota // through cmd.exe, rightly escaped
	BareCmd                // through cmd /c, with no thought for its rules on quotes
)

// OwnPath says what a client does with a PATH among an entry's variables.
type OwnPath int

// The ways.
const (
	PathReplaces OwnPath = iota // it is the server's PATH
	PathAppended                // it goes after the client's own
	PathIgnored                 // it is dropped or overwritten
)

// Inherited returns what the client passes on of a terminal's environment.
func (h Habits) Inherited(terminal System) System {
	if h.Passes != nil {
		few := terminal.Desktop().WithPath(terminal.Path())
		for _, name := range h.Passes {
			if value, set := terminal.Lookup(name); set {
				few = few.With(name, value)
			}
		}
		return few
	}
	return terminal.Without(slices.DeleteFunc(terminal.Names(), func(name string) bool { return !h.Drops.Has(name, terminal.Get(name)) })...)
}

// WithVariable returns s with one of an entry's variables, as the client would set it.
func (h Habits) WithVariable(s System, name, value string) System {
	switch isPath := name == "PATH" || s.Windows() && strings.EqualFold(name, "PATH"); {
	case isPath && h.OwnPath == PathIgnored, h.Ignores.Has(name, value):
		return s
	case isPath && h.OwnPath == PathAppended:
		return s.WithPath(Union(s.Path(), s.SplitPath(value)))
	}
	return s.With(name, value)
}

// StartLimit returns how long the client waits for a handshake.
func (h Habits) StartLimit(terminal System) time.Duration {
	if limit, err := time.ParseDuration(terminal.Get(h.LimitVariable) + "ms"); h.LimitVariable != "" && err == nil && limit > 0 {
		return limit
	}
	return cmp.Or(h.Limit, time.Minute)
}

// Desktop returns the environment that a desktop app gives its servers: the few
// variables that the official SDKs pass on, and a PATH that no profile has added to.
func (s System) Desktop() System {
	names := []string{"HOME", "LOGNAME", "SHELL", "TERM", "USER"}
	path := []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}
	switch s.OS {
	case "darwin":
		path = []string{"/usr/bin", "/bin", "/usr/sbin", "/sbin"}
	case "windows":
		path = s.Path()
		names = []string{
			"APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PROCESSOR_ARCHITECTURE", "PROGRAMFILES",
			"SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
		}
	}
	desktop := System{OS: s.OS}
	for _, name := range names {
		if value, set := s.Lookup(name); set {
			desktop = desktop.With(name, value)
		}
	}
	return desktop.WithPath(path)
}

// NVMFolders returns the folder of programs of each Node that nvm has, oldest first.
func NVMFolders(userHome string) []string {
	folders := newestFirst(userHome, ".nvm/versions/node/*/bin")
	slices.Reverse(folders)
	return folders
}
