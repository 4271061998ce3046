package replay

import (
	"strings"

	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/workspace"
)

// A Target is a server to play against. Making one starts nothing.
type Target struct {
	Name, Client, Entry string // as its sessions record them
	Shown               string // its command or address, without secrets

	Workspace *workspace.Workspace
	Flags     []string // of `sightglass run`
	Argv      []string // nil for a remote server
	System    launch.System
}

// WithHome puts the home folder back where a recording has ~ for it.
func WithHome(text, userHome string) string {
	return tilde.Get().ReplaceAllString(text, "${1}"+strings.ReplaceAll(userHome, "$", "$$")+"${2}")
}
