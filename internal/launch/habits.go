package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Habits is how one client starts its servers. The zero value is a desktop app
// built on an official SDK.
type Habits struct {
	// FromTerminal is set if the client is started in a terminal, and passes all
	// of that environment on. Others pass a few variables of a desktop's.
	FromTerminal bool
	// AddsNVM is set if it puts every version of nvm's on PATH, oldest first.
	AddsNVM bool
	// StartsAtRoot is set if servers start in /, and not in the project or the home folder.
	StartsAtRoot bool
	HonoursCwd   bool
	EnvFile      bool
	Expands      Syntax

	Limit         time.Duration // for the handshake; zero for the SDKs' own
	LimitVariable string        // the client's variable that replaces Limit, in milliseconds

	Scripts Scripts
	// Types lists the values of "type" that the client accepts; nil for any.
	Types     []string
	NeedsType bool // a remote entry must have a type
	LocalOnly bool // it takes no remote entries
}

// Scripts says how a client starts a .cmd file on Windows.
type Scripts int

// The ways.
const (
	Escaped   Scripts = iota // through cmd.exe, rightly escaped
	BareCmd                  // through cmd /c, with no thought for its rules on quotes
	NoScripts                // not at all
)

// Syntax is a set of the forms of placeholder that a client replaces.
type Syntax int

// The forms.
const (
	Plain      Syntax = 1 << iota // ${NAME} and ${NAME:-default}; an unset one stays as text
	EnvPrefix                     // ${env:NAME}; an unset one becomes empty
	Editor                        // ${userHome}, ${workspaceFolder} and their like
	FilePrefix                    // ${file:PATH}
)

// StartLimit returns how long the client waits for a handshake.
func (h Habits) StartLimit(terminal System) time.Duration {
	if limit, err := time.ParseDuration(terminal.Get(h.LimitVariable) + "ms"); h.LimitVariable != "" && err == nil && limit > 0 {
		return limit
	}
	return cmp.Or(h.Limit, time.Minute)
}

var braces = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^{}]+\}`) })

// Expand replaces the placeholders that the client would. The project may be empty.
func (h Habits) Expand(text string, terminal System, userHome, project string) string {
	return braces().ReplaceAllStringFunc(text, func(placeholder string) string {
		name := placeholder[2 : len(placeholder)-1]
		if name, ok := strings.CutPrefix(name, "env:"); ok && h.Expands&EnvPrefix != 0 {
			return terminal.Get(name)
		}
		if path, ok := strings.CutPrefix(name, "file:"); ok && h.Expands&FilePrefix != 0 {
			contents, _ := os.ReadFile(strings.Replace(path, "~", userHome, 1))
			return strings.TrimSpace(string(contents))
		}
		folder := cmp.Or(project, userHome)
		if value, ok := map[string]string{
			"userHome": userHome, "workspaceFolder": folder, "workspaceFolderBasename": filepath.Base(folder),
			"/": string(filepath.Separator), "pathSeparator": string(filepath.Separator),
		}[name]; ok && h.Expands&Editor != 0 {
			return value
		}
		name, fallback, hasFallback := strings.Cut(name, ":-")
		if value, set := terminal.Lookup(name); h.Expands&Plain != 0 && (set || hasFallback) {
			return cmp.Or(value, fallback)
		}
		return placeholder
	})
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
