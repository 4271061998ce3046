package configfinder

import (
	"errors"
	"fmt"
	"strings"

	"sightglass/internal/home"
	"sightglass/internal/jsonedit"
	"sightglass/internal/launch"
	"sightglass/internal/wrapped"
)

// Wrappable returns why a server cannot be recorded, or nil.
func (s *Server) Wrappable() error {
	switch {
	case s.Fault != "":
		return errors.New(s.Fault)
	case s.Transport != Stdio:
		return errors.New("it is a remote server, and only local (stdio) servers can be recorded")
	case !s.Wrapped && wrapped.IsProxy(s.argv[0]) && len(s.argv) > 1 && s.argv[1] == "run":
		return errors.New("it already runs through Sightglass, in a form that was written by hand")
	}
	return nil
}

// Wrap plans the edits that put the proxy in front of the servers, one edit a
// file. Servers that are wrapped already are left alone.
func (f *Finder) Wrap(servers ...*Server) ([]*Edit, error) {
	edits, err := plan(servers, func(s *Server, entry *entryText) error {
		if s.Wrapped {
			return nil
		}
		if err := s.Wrappable(); err != nil {
			return fmt.Errorf("cannot wrap %s: %w", s.Name, err)
		}
		entry.wrap(f.Home.Proxy(), f.options(s))
		return nil
	})
	for _, edit := range edits {
		edit.needsProxy = true
	}
	return edits, err
}

// Unwrap plans the edits that take the proxy out again. It needs nothing but
// the entry itself, and keeps whatever the user has changed in it since.
func (f *Finder) Unwrap(servers ...*Server) ([]*Edit, error) {
	return plan(servers, func(s *Server, entry *entryText) error {
		if s.Wrapped {
			entry.unwrap()
		}
		return nil
	})
}

func (f *Finder) options(s *Server) wrapped.Options {
	rescue, _ := f.rescue(s) // a command that is nowhere gets a warning, and is still wrapped
	o := wrapped.Options{
		Name: s.Name, Client: s.File.Client.ID, Split: s.split(),
		Exec: rescue.Exec, Path: f.System.JoinPath(rescue.Path),
	}
	moved := f.Home != home.Default(f.UserHome)
	for _, name := range []string{"HOME", "USERPROFILE", home.Variable} {
		_, set := s.variable(name)
		moved = moved || set
	}
	if moved {
		o.Home = string(f.Home)
	}
	return o
}

// rescue looks the server's command up as the user's terminal would.
func (f *Finder) rescue(s *Server) (launch.Rescue, error) {
	words := s.words(f.System)
	command := strings.ReplaceAll(words[0], "${userHome}", f.UserHome)
	if hasPlaceholder(command) || launch.RelativePath(words, 0) != "" && !s.anchored(command) {
		return launch.Rescue{}, nil // only the client knows what it means
	}
	terminal := f.Terminal().Reaching(command)
	terminal.Dir = s.Project
	rescue, err := terminal.Rescue(command)
	if own, set := s.variable("PATH"); err != nil && set {
		terminal.System = terminal.WithPath(launch.Union(f.System.SplitPath(own), terminal.Path()))
		return terminal.Rescue(command)
	}
	return rescue, err
}

// An entryText is the JSON of one entry, as it is being edited.
type entryText struct{ text []byte }

func (e *entryText) root() jsonedit.Node {
	root, _ := jsonedit.Parse(e.text) // the plan as a whole is checked afterwards
	return root
}

// wrap moves the command's literal, escapes and all, into args.
func (e *entryText) wrap(proxy string, o wrapped.Options) {
	root := e.root()
	args := root.Get("args")
	o.EmptyArgs = args.Exists() && len(args.Elements()) == 0
	added := append(jsonedit.QuoteAll(o.Args()), root.Get("command").Raw())
	if args.Exists() {
		e.text = args.Insert(0, added...)
	} else {
		e.text = root.Add("command", "args", "["+strings.Join(added, ", ")+"]")
	}
	e.text = e.root().Get("command").Replace(jsonedit.Quote(proxy))
}

func (e *entryText) unwrap() {
	root := e.root()
	args := root.Get("args")
	o, at, _ := wrapped.Parse(root.Get("command").String(), args.Strings())
	elements := args.Elements()
	if at+1 == len(elements) && !o.EmptyArgs {
		e.text = root.Delete("args")
	} else {
		e.text = args.Remove(0, at+1)
	}
	e.text = e.root().Get("command").Replace(elements[at].Raw())
}
