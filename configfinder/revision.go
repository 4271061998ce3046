package configfinder

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
)

// A Revision is what a user changes in an entry. What it leaves empty stays as it is.
type Revision struct {
	Argv []string // the server's own command and arguments
	URL  string
	// Env and Headers have the names and values to set, and Unset the variables or headers to take out.
	Env, Headers [][2]string
	Unset        []string
}

// Applied returns a definition with the changes made.
func (r Revision) Applied(d Definition) Definition {
	if len(r.Argv) > 0 {
		d.Command, d.Args = r.Argv[0], r.Argv[1:]
	}
	change := func(pairs, set [][2]string, same func(a, b string) bool) [][2]string {
		pairs = slices.DeleteFunc(slices.Clone(pairs), func(pair [2]string) bool {
			return slices.ContainsFunc(r.Unset, func(name string) bool { return same(name, pair[0]) })
		})
		for _, pair := range set {
			if at := slices.IndexFunc(pairs, func(had [2]string) bool { return same(had[0], pair[0]) }); at >= 0 {
				pairs[at][1] = pair[1]
			} else {
				pairs = append(pairs, pair)
			}
		}
		return pairs
	}
	d.URL = cmp.Or(r.URL, d.URL)
	d.Env, d.Headers = change(d.Env, r.Env, func(a, b string) bool { return a == b }), change(d.Headers, r.Headers, strings.EqualFold)
	return d
}

// Suits returns why the changes cannot be made to a server of some transport, or nil.
func (r Revision) Suits(transport string) error {
	switch local := transport == Stdio; {
	case local && (r.URL != "" || len(r.Headers) > 0):
		return errors.New("it is started by a command, and so has no URL or headers")
	case !local && len(r.Argv)+len(r.Env) > 0:
		return errors.New("it is reached at a URL, and so has no command or variables")
	case len(r.Argv) > 0 && strings.TrimSpace(r.Argv[0]) == "":
		return errors.New("its command cannot be empty")
	case r.URL != "" && !isURL(document.Text(r.URL)) && !strings.Contains(r.URL, "{"):
		return errors.New("its URL must start with http:// or https://")
	case slices.ContainsFunc(slices.Concat(r.Env, r.Headers), func(pair [2]string) bool { return pair[0] == "" || strings.ContainsAny(pair[0], "= \t\r\n") }):
		return errors.New("a variable or a header needs a name, with no space or = in it")
	case slices.ContainsFunc(r.Headers, func(pair [2]string) bool { return strings.ContainsAny(pair[1], "\r\n") }):
		return errors.New("a header's value must be one line")
	}
	return nil
}

// Change plans a revision, or returns nil if it changes nothing. A wrapped entry stays wrapped, and a parked one parked.
func (f *Finder) Change(s *Server, r Revision) (*Edit, error) {
	err := cmp.Or(s.manageable(), r.Suits(s.Transport))
	if err == nil && s.Fault != "" && (len(r.Argv) == 0 || s.value.Kind != document.Map) {
		err = errors.New(s.Fault)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", s.Name, err)
	}
	want := r.Applied(s.Definition())
	if s.Transport == Stdio && len(r.Argv) > 0 && !slices.Equal(r.Argv, s.words(f.System)) {
		return f.changeWords(s, r)
	}
	e, err := planOne(s, func(e *editor) {
		if s.Transport == Stdio {
			e.setPairs(e.keys.env, want.Env)
		} else if s.plain == nil {
			e.setRemote(want)
		} else if plain := s.changedPlain(want); plain != nil {
			f.rebridge(e, plain, s.proxy, s.options)
		} else {
			e.err = errors.New("its URL or headers cannot be written")
		}
	})
	return onDisk(s.reparked(e, err))
}

// changeWords is Change for a revision with a new command line.
func (f *Finder) changeWords(s *Server, r Revision) (*Edit, error) {
	entry := s.Entry()
	entry.Argv = r.Argv
	revised := f.Revise(s, entry)
	if revised != nil && s.Wrapped && r.Argv[0] != s.words(f.System)[0] { // the proxy was told where the old program is
		fresh, entry := f.options(revised), revised.Entry()
		entry.Options.Exec = fresh.Exec
		entry.Options.Path = f.System.JoinPath(launch.Union(f.System.SplitPath(fresh.Path), f.System.SplitPath(entry.Options.Path)))
		revised = f.Revise(revised, entry)
	}
	if revised != nil {
		revised = revised.with(func(e *editor) { e.setPairs(e.keys.env, r.Applied(s.Definition()).Env) })
	}
	if revised == nil {
		return nil, fmt.Errorf("cannot edit %s safely, so nothing was written", s.File.Path)
	}
	return onDisk(s.reparked(checked(s.File, revised.File.text, []*Server{s}, 0)))
}

// reparked makes the edit of a parked entry one of the store.
func (s *Server) reparked(e *Edit, err error) (*Edit, error) {
	if err != nil || e == nil || !s.Parked() {
		return e, err
	}
	was, _ := s.parking() // it has been parked so before
	now := was
	now.Text = string(e.after)
	e.unparks, e.parks, e.needsProxy = []parkedEntry{was}, []parkedEntry{now}, false
	return e, nil
}

// setPairs makes a map hold some names and texts. A value that reads the same keeps its kind, and a null stays.
func (e *editor) setPairs(at document.Path, want [][2]string) {
	had := pairs(e.get(at))
	for _, pair := range want {
		if v := e.get(at); v.Kind != document.Map && v.Kind > document.Null {
			e.err = fmt.Errorf("its %q is not a set of names and values", dotted(at))
		} else if !slices.Contains(had, pair) {
			e.set(at.To(pair[0]), document.Text(pair[1]))
		}
	}
	for _, pair := range had {
		if !slices.ContainsFunc(want, func(kept [2]string) bool { return kept[0] == pair[0] }) {
			e.delete(at.To(pair[0]))
			e.prune(at.To(pair[0]), nil)
		}
	}
}

func (e *editor) setRemote(want Definition) {
	sh, own := e.server.File.Client.shape, e.get(e.keys.at)
	e.match(e.keys.at.To(sh.urlKey(own)), document.Text(want.URL))
	if at := sh.headersPath(); own.Get(at...).Exists() || !own.Get("headers").Exists() {
		e.setPairs(e.keys.at.To(at...), want.Headers)
	} else {
		e.setPairs(e.keys.at.To("headers"), want.Headers)
	}
}

// changedPlain returns a bridged entry as it would be unwrapped and revised, in a file of its own, or nil.
func (s *Server) changedPlain(want Definition) *Server {
	text, err := s.alone(s.plain.value.Afresh())
	if plain := s.File.holding(text).server(s); err == nil && plain != nil {
		return plain.with(func(e *editor) { e.setRemote(want) })
	}
	return nil
}

// Secrets returns each word and value of a definition that is, or has in it, what looks like a secret.
func (d Definition) Secrets() (secrets []string) {
	var env []string
	for _, pair := range slices.Concat(d.Env, d.Headers) {
		env = append(env, pair[0]+"="+pair[1])
	}
	m := newMask(&Server{File: &File{Client: &custom}, env: env, url: d.URL, argv: append([]string{d.Command}, d.Args...)})
	for _, pair := range slices.Concat(d.Env, d.Headers) {
		value := strings.TrimPrefix(pair[1], "Bearer ")
		isSecret := redact.SecretName(pair[0]) || strings.EqualFold(pair[0], "Authorization") || m.String(value) != value
		if isSecret && value != "" && !redact.Placeholder(value) && !launch.Secrets.In(value) {
			secrets = append(secrets, pair[1])
		}
	}
	words := append([]string{d.Command}, d.Args...)
	for i, shown := range m.Args(words) {
		if shown != words[i] {
			secrets = append(secrets, words[i])
		}
	}
	if m.Redactor.String(d.URL) != d.URL {
		secrets = append(secrets, d.URL)
	}
	return secrets
}
