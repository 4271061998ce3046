package configfinder

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/base/home"
	"sightglass/internal/config/document"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/process/launch"
)

// Wrappable returns why a server cannot be recorded, or nil.
func (s *Server) Wrappable() error {
	switch {
	case s.ReadOnly:
		return fmt.Errorf("it is an extension, which only %s may change", s.File.Client.Name)
	case s.Fault != "":
		return errors.New(s.Fault)
	case s.Transport != Stdio && s.Wrapped:
	case s.Transport != Stdio:
		_, err := s.try(func(e *editor) {
			e.match(nil, s.bridged(s.value, "sightglass", wrapped.Options{}, s.isPrivateURL(s.url), nil))
		})
		return cmp.Or(s.bridgeable(), err)
	case !s.Wrapped && wrapped.IsProxy(s.argv[0]) && len(s.argv) > 1 && s.argv[1] == "run":
		return errors.New("it already runs through Sightglass, in a form that was written by hand")
	case !s.Wrapped && s.File.syntax() != asJSON: // only a trial shows whether its values are shared
		_, err := s.try(func(e *editor) { e.wrap("sightglass", wrapped.Options{}) })
		return err
	}
	return nil
}

// Wrap plans the edits that put the proxy in front of the servers, one edit a
// file. Servers that are wrapped already are left alone. It contacts no remote server.
func (f *Finder) Wrap(servers ...*Server) ([]*Edit, error) {
	return f.Rewrap(slices.DeleteFunc(slices.Clone(servers), func(s *Server) bool { return s.Wrapped })...)
}

// Rewrap is Wrap, except that an entry which is wrapped already is brought up to date: it gets its own name and id,
// which it lacks if it was copied or moved, and this machine's proxy if its own is missing.
func (f *Finder) Rewrap(servers ...*Server) ([]*Edit, error) {
	for _, s := range servers {
		if err := s.Wrappable(); err != nil {
			return nil, fmt.Errorf("cannot wrap %s: %w", s.Name, err)
		}
	}
	edits, err := plan(servers, func(e *editor) {
		if e.server.Wrapped {
			f.renew(e)
		}
		f.wrapEntry(e)
	})
	for _, edit := range edits {
		edit.needsProxy = true
	}
	if err = cmp.Or(err, f.permitted(edits)); err != nil {
		return nil, err
	}
	return edits, nil
}

// renew keeps all else that a wrapped entry has.
func (f *Finder) renew(e *editor) {
	s := e.server
	o, proxy := s.options, s.proxy
	o.Name, o.Client, o.Entry, o.Escaped = s.Name, s.File.Client.ID, s.ID(), s.Habits().JoinsWords
	if f.ProxyIsMissing(s) {
		here := f.options(s)
		o.Home, o.Exec, o.Path = here.Home, here.Exec, here.Path
	}
	if f.ProxyIsMissing(s) || s.options.Entry != o.Entry || o.Escaped {
		proxy = f.proxyFor(s)
	}
	if f.Adjust != nil {
		f.Adjust(s, &o)
	}
	if s.plain != nil {
		f.rebridge(e, s.plain, proxy, o)
	} else {
		e.setWords(slices.Concat([]string{proxy}, s.mockWords, wrapped.Update(s.flags, o), s.argv))
	}
}

// Outdated says, as a clause, why a wrapped entry may fail until it is wrapped again, or returns "".
func (f *Finder) Outdated(s *Server) string {
	habits, escaped := s.Habits(), s.options
	escaped.Escaped = true
	isSet := func(name string) bool { return f.ClientVariables(s, f.System).Get(name) != "" }
	switch {
	case f.ProxyIsMissing(s):
		return "its proxy is missing from " + s.proxy
	case s.Wrapped && habits.JoinsWords && !slices.Equal(escaped.Args(), s.options.Args()):
		return s.File.Client.Name + "'s command line may cut its arguments at a space"
	case s.plain != nil && habits.Passes != nil && len(s.carried()) == 0 && slices.ContainsFunc(proxyVariables, isSet):
		return s.File.Client.Name + " does not pass it the variables of your HTTP proxy"
	}
	return ""
}

// ProxyIsMissing reports whether a wrapped entry names a copy of the proxy that is not on this machine.
func (f *Finder) ProxyIsMissing(s *Server) bool {
	if !s.Wrapped || !strings.ContainsAny(s.proxy, `/\`) || s.hasPlaceholder(s.proxy) {
		return false
	}
	_, err := f.System.Find(s.proxy)
	return err != nil
}

// proxyFor returns the command to write into an entry. For a client that would cut it at a space, that
// is the stable copy's short name, or failing that the installed program.
func (f *Finder) proxyFor(s *Server) string {
	if s.Habits().JoinsWords {
		for _, path := range []string{f.Home.Proxy(), f.Proxy} {
			if short := launch.Spaceless(path); wrapped.IsProxy(short) && !strings.Contains(short, " ") {
				return short
			}
		}
	}
	return f.Home.Proxy()
}

func (f *Finder) wrapEntry(e *editor) {
	switch s := e.server; {
	case s.Wrapped:
	case s.Transport != Stdio:
		e.match(nil, s.bridged(s.value, f.proxyFor(s), f.options(s), s.isPrivateURL(s.url), f.toCarry(s)))
	default:
		e.wrap(f.proxyFor(s), f.options(s))
	}
}

// Unwrap plans the edits that take the proxy out again, and with it any mock. It needs
// nothing but the entry itself, and keeps whatever the user has changed in it since.
func (f *Finder) Unwrap(servers ...*Server) ([]*Edit, error) {
	return plan(servers, f.unwrapEntry)
}

func (f *Finder) unwrapEntry(e *editor) {
	if e.dropMock(); e.server.plain != nil {
		f.unbridge(e)
	} else if e.server.Wrapped {
		e.unwrap()
	}
}

func (f *Finder) options(s *Server) wrapped.Options {
	rescue, _ := f.rescue(s) // a command that is nowhere gets a warning, and is still wrapped
	o := wrapped.Options{
		Name: s.Name, Client: s.File.Client.ID, Entry: s.ID(), Split: s.split(), Escaped: s.Habits().JoinsWords,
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
	if f.Adjust != nil {
		f.Adjust(s, &o)
	}
	return o
}

// rescue looks the server's command up as the user's terminal would.
func (f *Finder) rescue(s *Server) (launch.Rescue, error) {
	if s.Transport != Stdio {
		return launch.Rescue{}, nil
	}
	words := s.words(f.System)
	command := strings.ReplaceAll(words[0], "${userHome}", f.UserHome)
	if s.hasPlaceholder(command) || launch.RelativePath(words, 0) != "" && (!s.anchored(command) || s.hasFolder()) {
		return launch.Rescue{}, nil // only the client knows what it means
	}
	terminal := f.terminal().Reaching(command)
	terminal.Dir = s.Project
	rescue, err := terminal.Rescue(command)
	if own, set := s.variable("PATH"); err != nil && set {
		terminal.System = terminal.WithPath(launch.Union(f.System.SplitPath(own), terminal.Path()))
		return terminal.Rescue(command)
	}
	return rescue, err
}

// wrap moves the command's literal, escapes and all, into the arguments.
func (e *editor) wrap(proxy string, o wrapped.Options) {
	k := e.keys
	if e.oneList() {
		e.insert(k.args, 0, document.Texts(append([]string{proxy}, o.Args()...)...).Items...)
		return
	}
	args := e.get(k.args)
	o.EmptyArgs = args.Exists() && len(args.Items) == 0
	added := slices.Concat(document.Texts(o.Args()...).Items, []document.Value{e.get(k.command)})
	if args.Exists() {
		e.insert(k.args, 0, added...)
	} else {
		e.addArgs(added...)
	}
	e.set(k.command, document.Text(proxy))
}

func (e *editor) unwrap() {
	k, flags := e.keys, len(e.server.flags)
	if e.oneList() {
		e.remove(k.args, 0, 1+flags)
		return
	}
	args := e.get(k.args).Items
	if flags+1 == len(args) && !e.server.options.EmptyArgs {
		e.delete(k.args)
	} else {
		e.remove(k.args, 0, flags+1)
	}
	e.set(k.command, args[flags])
}
