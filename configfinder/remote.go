package configfinder

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"sightglass/internal/config/document"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/redact"
)

// A remote entry is wrapped by becoming a local one, whose command is the proxy's bridge.

const (
	urlVariable    = "SIGHTGLASS_URL"
	headerVariable = "SIGHTGLASS_HEADER_"
	// passedHeaders is Codex's map from a header to the variable that holds it.
	passedHeaders = "env_http_headers"
	// noSignIn notes that an entry told its client not to sign in.
	noSignIn = "oauth=false"
)

// typeKeys are those in which clients take a remote entry's transport.
var typeKeys = []string{"type", "transport", "transportType"}

func (s *Server) bridgeable() error {
	if err := s.keyFault(); err != nil {
		return err
	}
	if u, err := url.Parse(s.url); !s.hasPlaceholder(s.url) && (err != nil || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("its URL must start with http:// or https://")
	}
	return nil
}

// lacking returns a map less the member at a path, and less any map that this leaves empty.
func lacking(v document.Value, path ...any) document.Value {
	name := path[0].(string)
	if len(path) > 1 && v.Get(path...).Exists() {
		if inner := lacking(v.Get(name), path[1:]...); len(inner.Members) > 0 {
			return v.With(name, inner)
		}
	} else if len(path) > 1 {
		return v
	}
	return document.Object(slices.DeleteFunc(slices.Clone(v.Members), func(m document.Member) bool { return m.Name == name })...)
}

// with returns a map that has a value at a path.
func with(v document.Value, path document.Path, value document.Value) document.Value {
	if len(path) == 0 {
		return value
	}
	if v.Kind != document.Map {
		v = document.Object()
	}
	return v.With(path[0].(string), with(v.Get(path[0]), path[1:], value))
}

func variableFor(header string, taken document.Value) string {
	name := headerVariable + strings.Map(func(c rune) rune {
		if c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
			return unicode.ToUpper(c)
		}
		return '_'
	}, header)
	for taken.Get(name).Exists() {
		name += "_"
	}
	return name
}

// urlKey returns the key under which an entry has its URL.
func (sh shape) urlKey(own document.Value) string {
	keys := []string{"httpUrl", cmp.Or(sh.url, "url"), "serverUrl"}
	return keys[max(slices.IndexFunc(keys, func(key string) bool { return own.Get(key).Text != "" }), 0)]
}

// isPrivateURL reports whether an address may hold a key, which every local process could read on a command line.
func (s *Server) isPrivateURL(address string) bool {
	return !redact.PlainURL(address) || s.hasPlaceholder(address) || newMask(s).String(address) != address
}

// bridged returns the remote entry plain as it is once wrapped. With hideURL its URL is in a variable, and off the command line.
func (s *Server) bridged(plain document.Value, proxy string, o wrapped.Options, hideURL bool, carried [][2]string) document.Value {
	sh, habits := s.File.Client.shape, s.Habits()
	k := sh.keys(plain)
	own, envKey := plain.Get(k.at...), cmp.Or(sh.env, "env")
	key := sh.urlKey(own)
	r := wrapped.Remote{URL: own.Get(key).Text, Notes: wrapped.Notes{Was: []string{key}}}
	own = lacking(own, key)
	for _, key := range typeKeys {
		if kind := own.Get(key); kind.Kind == document.String {
			r.Was = append(r.Was, key+"="+kind.Text)
			if own = own.With(key, document.Text(cmp.Or(sh.stdio, Stdio))); key != "type" {
				own = lacking(own, key)
			}
		}
	}
	if own.Get("oauth").Is(false) {
		own, r.Was, r.NoAutoAuth = lacking(own, "oauth"), append(r.Was, noSignIn), true
	}
	hold := func(variable, value string) {
		own = with(own, document.Path{envKey, variable}, document.Text(value))
		r.Expand = r.Expand || habits.ExpandsRemote.In(value)
	}
	if hideURL {
		hold(urlVariable, r.URL)
		r.URL, r.URLEnv = "", urlVariable
	}
	for _, path := range []document.Path{sh.headersPath(), {"headers"}} {
		for _, header := range pairs(own.Get(path...)) {
			variable := variableFor(header[0], own.Get(envKey))
			hold(variable, header[1])
			r.HeaderEnv = append(r.HeaderEnv, header[0]+"="+variable)
		}
		if headers := own.Get(path...); len(path) == 1 && headers.Kind == document.Map && len(headers.Members) == 0 {
			r.Was = append(r.Was, path[0].(string)+"={}")
		}
		own = lacking(own, path...)
	}
	if sh.bearer != "" { // Codex names variables, and must now be asked to pass them on
		var passed []string
		for _, header := range pairs(own.Get(passedHeaders)) {
			r.HeaderEnv, passed = append(r.HeaderEnv, header[0]+"="+header[1]), append(passed, header[1])
		}
		if r.BearerEnv = own.Get(sh.bearer).Text; r.BearerEnv != "" {
			passed = append(passed, r.BearerEnv)
		}
		for _, variable := range carried {
			passed = append(passed, variable[0])
		}
		if own = lacking(lacking(own, passedHeaders), sh.bearer); len(passed) > 0 {
			own = own.With(sh.passEnv, document.Texts(passed...))
		}
	} else {
		for _, variable := range carried {
			own = with(own, document.Path{envKey, carrier + variable[0]}, document.Text(variable[1]))
		}
	}
	command := k.command[len(k.command)-1].(string)
	if sh.oneList {
		own = own.With(command, document.Texts(append([]string{proxy}, r.Args(o)...)...))
	} else {
		own = own.With(command, document.Text(proxy)).With("args", document.Texts(r.Args(o)...))
	}
	return with(plain, k.at, own)
}

// unbridged is the reverse of bridged, from the entry alone. It keeps what the user has changed since.
func (s *Server) unbridged(r wrapped.Remote) document.Value {
	sh := s.File.Client.shape
	k := sh.keys(s.value)
	own, envKey := s.value.Get(k.at...), cmp.Or(sh.env, "env")
	own = lacking(lacking(own, k.command[len(k.command)-1]), "args")
	take := func(variable string) document.Value {
		value := own.Get(envKey, variable)
		own = lacking(own, envKey, variable)
		return document.Text(value.Text)
	}
	address := document.Text(r.URL)
	if r.URLEnv != "" {
		address = take(r.URLEnv)
	}
	for _, variable := range NetworkVariables {
		take(carrier + variable)
	}
	for _, was := range r.Was {
		switch key, value, has := strings.Cut(was, "="); {
		case value == "{}":
			own = own.With(key, document.Object())
		case was == noSignIn:
			own = own.With(key, document.Flag(false))
		case has:
			own = own.With(key, document.Text(value))
		default:
			own = own.With(key, address)
		}
	}
	for _, header := range r.HeaderEnv {
		if name, variable, _ := strings.Cut(header, "="); own.Get(envKey, variable).Exists() {
			value := take(variable)
			own = with(own, sh.headersPath().To(name), value)
		} else if sh.bearer != "" {
			own = with(own, document.Path{passedHeaders, name}, document.Text(variable))
		}
	}
	if sh.bearer != "" {
		if own = lacking(own, sh.passEnv); r.BearerEnv != "" {
			own = own.With(sh.bearer, document.Text(r.BearerEnv))
		}
	}
	return with(s.value, k.at, own)
}

// readBridged takes the entry as a wrapped remote one, if it is.
func (s *Server) readBridged() {
	r, ok := wrapped.ParseRemote(s.argv[0], s.argv[1:])
	if !ok {
		return
	}
	plain := &Server{File: s.File, Name: s.Name, Scope: s.Scope, Project: s.Project, value: s.unbridged(r)}
	if plain.read(); plain.url != "" {
		s.Wrapped, s.plain, s.Transport, s.url = true, plain, plain.Transport, plain.url
		s.proxy, s.flags, s.options, s.argv = s.argv[0], s.argv[1:], wrapped.ParseFlags(s.argv[2:]), nil
	}
}

// rebridge writes a bridged entry as it would be written now, and keeps any flag that the user has added.
// The entry becomes plain, as it is once wrapped.
func (f *Finder) rebridge(e *editor, plain *Server, proxy string, o wrapped.Options) {
	s := e.server
	r, _ := wrapped.ParseRemote(s.proxy, s.flags)
	added := slices.Clone(s.flags)
	for _, word := range r.Args(s.options) {
		if at := slices.Index(added, word); at >= 0 {
			added = slices.Delete(added, at, at+1)
		}
	}
	carried := f.toCarry(s)
	for _, had := range s.carried() {
		if !slices.ContainsFunc(carried, func(now [2]string) bool { return now[0] == had[0] }) {
			carried = append(carried, had)
		}
	}
	anew, _ := s.try(func(e *editor) {
		e.match(nil, s.bridged(plain.value, proxy, o, plain.isPrivateURL(plain.url), carried))
	})
	if anew != nil {
		e.match(nil, anew.value)
		e.setWords(slices.Concat([]string{proxy}, s.mockWords, anew.flags, added))
	}
}

// PassedHeaders returns NAME=VARIABLE for each header that the client takes from a variable.
func (s *Server) PassedHeaders() []string {
	var headers []string
	for _, header := range pairs(cmp.Or(s.plain, s).value.Get(passedHeaders)) {
		headers = append(headers, header[0]+"="+header[1])
	}
	return headers
}

// DeclinesSignIn reports whether a remote entry tells its client never to sign in.
func (s *Server) DeclinesSignIn() bool { return cmp.Or(s.plain, s).value.Get("oauth").Is(false) }
