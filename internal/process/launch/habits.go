package launch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sightglass/internal/redact"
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
	// DropsSecrets is set if it withholds variables whose names look secret.
	DropsSecrets bool
	OwnPath      OwnPath
	// AddsNVM is set if it puts every version of nvm's on PATH, oldest first.
	AddsNVM bool
	// StartsAtRoot is set if servers start in /, and not in the project or the home folder.
	StartsAtRoot bool
	HonoursCwd   bool
	EnvFile      bool
	Expands      Syntax
	// ExpandsRemote adds forms that it replaces only in a URL, headers and cwd.
	ExpandsRemote Syntax

	Limit         time.Duration // for the handshake; zero for the SDKs' own
	LimitVariable string        // the client's variable that replaces Limit, in milliseconds

	Scripts Scripts
	// Types lists the values of "type" that the client accepts, a local entry's first; nil for any.
	Types          []string
	NeedsType      bool // a remote entry must have a type
	NeedsLocalType bool // so must a local one
	LocalOnly      bool // it takes no remote entries
}

// Scripts says how a client starts a .cmd file on Windows.
type Scripts int

// The ways.
const (
	Escaped   Scripts = iota // through cmd.exe, rightly escaped
	BareCmd                  // through cmd /c, with no thought for its rules on quotes
	NoScripts                // not at all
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
	if h.DropsSecrets {
		return terminal.Without(slices.DeleteFunc(terminal.Names(), func(name string) bool { return !redact.SecretName(name) })...)
	}
	return terminal
}

// WithVariable returns s with one of an entry's variables, as the client would set it.
func (h Habits) WithVariable(s System, name, value string) System {
	switch isPath := name == "PATH" || s.Windows() && strings.EqualFold(name, "PATH"); {
	case isPath && h.OwnPath == PathIgnored:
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
