// Package configfinder finds AI clients' MCP configs, and wraps and unwraps the
// servers in them. An edit is planned first, and changes only its entry's bytes.
package configfinder

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/launch"
)

// Scope is where an entry applies.
type Scope string

// The scopes.
const (
	ScopeUser    Scope = "user"    // everywhere
	ScopeLocal   Scope = "local"   // in one project, for this user only
	ScopeProject Scope = "project" // in one project, from a file that is often committed
)

// A Client is an AI client, described as data.
type Client struct {
	ID   string
	Name string
	// BeforeEdit is what the user must know before an edit. It is usually empty.
	BeforeEdit string
	// Reload is how to make the client read its config again, as a clause.
	Reload string

	// Habits is how the client starts a server.
	Habits launch.Habits

	files []location
	// decoys are files in which people put servers, and which the client does not read.
	decoys []location
	// perProject is the key under which the user's file lists projects, each with servers of its own.
	perProject string
	// lockFolder is set if the client guards its file with a folder named FILE.lock.
	lockFolder bool
	// strict is set if the client refuses comments and trailing commas; noBOM if a byte-order mark.
	strict, noBOM bool
	// splits is set if the client splits a command that has no args at its spaces.
	splits bool
	// disabledKey is the member that switches an entry off, if the client honours one.
	disabledKey string
}

// clients is every client that Sightglass knows, in the order they are shown.
var clients = []*Client{&claudeDesktop, &claudeCode, &cursor, &windsurf}

// custom reads a file that the user names and no known client owns.
var custom = Client{
	ID: "custom", Name: "Other client", Reload: "Restart the client", disabledKey: "disabled",
	Habits: launch.Habits{Expands: launch.Plain | launch.EnvPrefix, HonoursCwd: true},
}

// ClientByID returns nil for an unknown id.
func ClientByID(id string) *Client {
	for _, c := range append(slices.Clip(clients), &custom) {
		if c.ID == id {
			return c
		}
	}
	return nil
}

// ClientIDs lists the known clients.
func ClientIDs() []string {
	ids := make([]string, len(clients))
	for i, c := range clients {
		ids[i] = c.ID
	}
	return ids
}

// A base is a folder from which a config's path starts.
type base int

const (
	inHome      base = iota
	inAppData        // ~/Library/Application Support, %APPDATA% or ~/.config
	inDotConfig      // ~/.config on macOS too; %APPDATA% on Windows
	inMSIX           // where Windows keeps the roaming data of the packaged app named by location.variable
	inProject
)

// A location is one place where a client keeps a config.
type location struct {
	base base
	path string // with forward slashes
	// variable names the environment variable that replaces the base, or for inMSIX the package.
	variable string
}

// paths returns where l is on a system. A location that the system lacks has none.
func (l location) paths(s launch.System, home, project string) []string {
	folder := func(variable string, fallback ...string) string {
		if dir := s.Get(variable); filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(append([]string{home}, fallback...)...)
	}
	dirs := []string{folder(l.variable)}
	switch {
	case l.base == inProject:
		dirs = []string{project}
	case l.base == inMSIX:
		dirs = nil
		if s.Windows() {
			dirs = packagedData(filepath.Join(folder("LOCALAPPDATA", "AppData", "Local"), "Packages"), l.variable)
		}
	case l.base == inHome:
	case s.Windows():
		dirs = []string{folder("APPDATA", "AppData", "Roaming")}
	case l.base == inAppData && s.OS == "darwin":
		dirs = []string{filepath.Join(home, "Library", "Application Support")}
	default:
		dirs = launch.Union([]string{folder("XDG_CONFIG_HOME", ".config")}, []string{filepath.Join(home, ".config")})
	}
	for i, dir := range dirs {
		dirs[i] = filepath.Join(dir, filepath.FromSlash(l.path))
	}
	return dirs
}

func packagedData(packages, name string) []string {
	var dirs []string
	entries, _ := os.ReadDir(packages)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+"_") {
			dirs = append(dirs, filepath.Join(packages, entry.Name(), "LocalCache", "Roaming"))
		}
	}
	return dirs
}

// ownerOf guesses whose config a file is from the end of its path.
func ownerOf(path string) *Client {
	path = filepath.ToSlash(path)
	for _, c := range clients {
		for _, l := range c.files {
			if strings.HasSuffix(path, "/"+l.path) {
				return c
			}
		}
	}
	if filepath.Base(path) == claudeDesktopFile {
		return &claudeDesktop
	}
	return &custom
}
