// Package transfer copies a server from one client's config to another's. It converts
// the entry's shape and placeholders, and never reads a variable, a file or a secret.
package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/phrase"
)

// A Copy is a planned edit, and what the user should know of it.
type Copy struct {
	*configfinder.Edit
	Name string
	// Notes has a sentence for each thing that does not carry over as it is. None holds a value.
	Notes []string
}

// A Target is a client, as a place to copy one server to.
type Target struct {
	Client    *configfinder.Client
	Path      string
	Installed bool
	Taken     bool  // it has a server of the same name
	Refusal   error // why it cannot take the server under any name
}

// ErrTaken means that the copy needs another name.
var ErrTaken = errors.New("that name is taken")

// Targets lists every client but the server's own.
func Targets(f *configfinder.Finder, s *configfinder.Server) []Target {
	var targets []Target
	for _, id := range configfinder.ClientIDs() {
		t := Target{Client: configfinder.ClientByID(id)}
		files, installed := f.UserFiles(t.Client)
		if t.Client == s.File.Client || len(files) == 0 {
			continue
		}
		t.Path, t.Installed, t.Taken = files[0].Path, installed, holder(files, s.Name) != nil
		free := s.Name
		for holder(files, free) != nil {
			free += "-copy"
		}
		_, t.Refusal = plan(f, s, files, free)
		targets = append(targets, t)
	}
	return targets
}

// Plan adds the server, without its proxy, to the config that a client reads in every
// project. An empty name means the server's own.
func Plan(f *configfinder.Finder, s *configfinder.Server, clientID, name string) (*Copy, error) {
	ids := configfinder.ClientIDs()
	if !slices.Contains(ids, clientID) {
		return nil, fmt.Errorf("%q is not a client: use one of %s", clientID, strings.Join(ids, ", "))
	}
	to, name := configfinder.ClientByID(clientID), cmp.Or(strings.TrimSpace(name), s.Name)
	files, installed := f.UserFiles(to)
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no user config on this system", to.Name)
	}
	c, err := plan(f, s, files, name)
	if err != nil {
		return nil, fmt.Errorf("cannot copy %s to %s: %w", s.Name, to.Name, err)
	}
	if !installed {
		c.Notes = append(c.Notes, to.Name+" does not seem to be installed, so its config is created.")
	}
	return c, nil
}

func holder(files []*configfinder.File, name string) *configfinder.File {
	for _, file := range files {
		if slices.ContainsFunc(file.Servers, func(s *configfinder.Server) bool { return s.Name == name && s.Project == "" }) {
			return file
		}
	}
	return nil
}

func plan(f *configfinder.Finder, s *configfinder.Server, files []*configfinder.File, name string) (*Copy, error) {
	d := s.Definition()
	switch {
	case s.Fault != "":
		return nil, errors.New(s.Fault)
	case s.ReadOnly:
		return nil, fmt.Errorf("it is an extension, which only %s can start", s.File.Client.Name)
	case strings.HasPrefix(d.URL, "ws://") || strings.HasPrefix(d.URL, "wss://"):
		return nil, errors.New("it uses a WebSocket, which other clients do not")
	case holder(files, name) != nil:
		return nil, fmt.Errorf("%w: %s already has a server named %s", ErrTaken, holder(files, name).Path, name)
	}
	c := &conversion{from: s.File.Client, to: files[0].Client, project: s.Project, userHome: f.UserHome}
	edit, err := f.Add(files[0], name, c.convert(d))
	if err != nil {
		return nil, err
	}
	if extras := s.Extras(); len(extras) > 0 {
		c.note("Only the settings that start or reach the server are copied, so these are left out: %s.", phrase.List(extras))
	}
	// The folder is a repair too, and has been carried over or noted.
	repairs := s.Entry().Options
	if repairs.Cwd = ""; len(repairs.Repairs()) > 0 {
		c.note("The copy runs without the proxy, and so without its repairs: %s.", phrase.List(repairs.Repairs()))
	}
	if s.Project != "" {
		c.note("The server belongs to the project %s, and the copy applies in every project.", s.Project)
	}
	if s.Disabled {
		c.note("The server is switched off in %s, and the copy is on.", c.from.Name)
	}
	return &Copy{edit, name, c.notes}, nil
}
