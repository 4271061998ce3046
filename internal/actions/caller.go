// Package actions holds each use case once, for the command line, the window and the MCP server.
// An action takes a request and returns a plan, which changes nothing and can be shown.
// The plan is carried out with the user's consent, and gives a result.
package actions

import (
	"os"
	"path/filepath"

	"sightglass/internal/analysis/project"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/workspace"
)

// A Caller is a command or a window: one user's workspace, and where they have asked to look.
type Caller struct {
	*workspace.Workspace
	Selection
	// Here is the folder that a command was run in. A window has none.
	Here string
	// Projects and Files are the folders and configs that the user has added to a window.
	Projects, Files []string
}

// A Selection narrows the configs and sessions that an action works on.
type Selection struct{ Client, Config, Project string }

// Library returns a view of the folder of sessions, in which a name means a session of the selected client.
func (c Caller) Library() *library.Library {
	l := c.Workspace.Library()
	l.Client = c.Client
	return l
}

// sessions lists the folder by headers and cached counts alone. One that cannot be read has none.
func (c Caller) sessions() []library.Summary {
	l := c.Library()
	defer l.Close()
	debuglog.Failure("listing the sessions", l.Scan())
	return l.List()
}

// describe reads a session's header.
func (c Caller) describe(path string) (h trace.Header, s library.Summary, err error) {
	stream, err := session.Open(path, session.Observer{})
	if err != nil {
		return h, s, err
	}
	stream.Close()
	return stream.Header, c.Summarise(path, stream.Header), nil
}

// Summarise describes the session with a header, wherever its file is.
func (c Caller) Summarise(path string, h trace.Header) library.Summary {
	s := library.Summary{Path: path, Outside: !SameFile(filepath.Dir(path), c.Sessions)}
	s.Describe(h)
	return s
}

// project returns the settings of the project that a file is in, or else of the one that the caller is in.
func (c Caller) project(near string) (file *project.File, err error) {
	file = &project.File{}
	if near != "" {
		file, err = project.Find(filepath.Dir(near))
	}
	if err == nil && file.Path == "" && c.Here != "" {
		return project.Find(c.Here)
	}
	return file, err
}

// SameFile is false if either is missing.
func SameFile(a, b string) bool {
	one, err := os.Stat(a)
	other, missing := os.Stat(b)
	return err == nil && missing == nil && os.SameFile(one, other)
}
