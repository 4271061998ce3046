package configfinder

import (
	"cmp"
	"fmt"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/process/launch"
)

// The transports.
const (
	Stdio = "stdio"
	HTTP  = "http"
	SSE   = "sse"
)

// A Server is one entry of a config.
type Server struct {
	File      *File
	Name      string
	Scope     Scope
	Project   string // empty for ScopeUser
	Transport string
	Wrapped   bool
	Disabled  bool
	// ShadowedBy is an entry of the same name that the client uses instead, or nil.
	// If that one has a Project and this one has none, it wins only in that project.
	ShadowedBy *Server
	// ReadOnly is set for an extension, which its client manages.
	ReadOnly bool
	// OnlyInClient is set for an extension that needs what only its client has, so that nothing else can start it.
	OnlyInClient bool
	// Fault says why the entry cannot be started or edited. It is usually empty.
	Fault string

	argv []string // the server's own command and arguments, without the proxy's
	env  []string // NAME=value
	url  string
	cwd  string

	title         string // of an extension, as its client shows it
	envFile, kind string
	flags         []string // of a wrapped entry: its words from "run" to "--"

	mock      wrapped.Mock
	mockWords []string // those before flags

	proxy   string // the command of a wrapped entry
	options wrapped.Options
	plain   *Server // of a wrapped remote entry: as it would be unwrapped

	at    document.Path // of the entry in its file
	value document.Value
	text  string // the value as it is written
	line  int    // on which text starts
	// In JSON, start and lineStart are the offsets in the file of text and of that line.
	start, lineStart int
}

// read fills the server in from its value.
func (s *Server) read() {
	s.Transport = Stdio
	if s.value.Kind != document.Map {
		s.Fault = "the entry must be an object, in { and }"
		return
	}
	sh := s.File.Client.shape
	k := sh.keys(s.value)
	own := s.value.Get(k.at...)
	s.Disabled = sh.switchesOff(s.value)
	s.cwd, s.envFile, s.kind = own.Get("cwd").Text, own.Get("envFile").Text, own.Get("type").Text
	for _, pair := range pairs(s.value.Get(k.env...)) {
		s.env = append(s.env, pair[0]+"="+pair[1])
	}
	command, args := s.value.Get(k.command...), s.value.Get(k.args...)
	words := append([]string{command.Text}, args.Strings()...)
	if sh.oneList && len(command.Items) > 0 {
		command, words = command.Items[0], words[1:]
	}
	kind := strings.ToLower(cmp.Or(s.kind, own.Get("transport").Text, own.Get("transportType").Text))
	url := cmp.Or(own.Get("httpUrl").Text, own.Get(cmp.Or(sh.url, "url")).Text, own.Get("serverUrl").Text)
	switch {
	case url != "" && (!command.Exists() || kind != "" && kind != cmp.Or(sh.stdio, Stdio)):
		s.Transport, s.url = HTTP, url
		if (sh.httpURL != "" || cmp.Or(kind, sh.untyped) == SSE) && !own.Get("httpUrl").Exists() {
			s.Transport = SSE
		}
	case sh.oneList && args.Exists() && len(args.Items) == 0:
		s.Fault = `"command" must be a list of the program and its arguments, in [ and ]`
	case command.Kind != document.String || strings.TrimSpace(command.Text) == "":
		s.Fault = s.missingCommand(own, k.command[len(k.command)-1].(string))
	case args.Exists() && args.Kind != document.List:
		s.Fault, s.argv = `"args" must be a list, in [ and ]`, words[:1]
	default:
		s.argv = words
		s.readMock()
		if options, at, ok := wrapped.Parse(s.argv[0], s.argv[1:]); ok {
			s.Wrapped, s.options, s.proxy, s.flags, s.argv = true, options, s.argv[0], s.argv[1:1+at], s.argv[1+at:]
		} else {
			s.readBridged()
		}
	}
}

// pairs returns a map's names and texts. A null sets nothing.
func pairs(v document.Value) [][2]string {
	var all [][2]string
	for _, m := range v.Members {
		if m.Value.Kind != document.Null {
			all = append(all, [2]string{m.Name, m.Value.Text})
		}
	}
	return all
}

func (s *Server) missingCommand(entry document.Value, key string) string {
	if entry.Get(key).Exists() {
		return fmt.Sprintf("%q must be the name or path of one program, as a string", key)
	}
	return fmt.Sprintf("the entry has neither %q nor %q", key, cmp.Or(s.File.Client.shape.url, "url"))
}

// Key tells this entry from every other, and stays the same across edits.
func (s *Server) Key() string {
	return strings.Join([]string{s.File.Client.ID, s.File.Path, s.Project, s.Name}, "\n")
}

// Target returns the server's own command line or URL, with secrets redacted.
func (s *Server) Target() string {
	m := newMask(s)
	if s.url != "" {
		return m.String(s.url)
	}
	if s.split() {
		return m.String(s.argv[0])
	}
	return launch.Join(m.Args(s.argv))
}

// split reports whether the command is one string that is split at its spaces.
func (s *Server) split() bool {
	if s.Wrapped {
		return s.options.Split
	}
	return s.File.Client.splits && len(s.argv) == 1 && strings.ContainsAny(s.argv[0], " \t")
}

// words returns the program and arguments that the server's command means.
func (s *Server) words(system launch.System) []string {
	if s.split() {
		if words, err := system.Words(s.argv[0]); err == nil {
			return append(words, s.argv[1:]...)
		}
	}
	return s.argv
}

func (s *Server) variable(name string) (string, bool) {
	return launch.System{Env: s.env}.Lookup(name)
}

// Habits returns how the client starts this entry.
func (s *Server) Habits() launch.Habits {
	c := s.File.Client
	habits := c.Habits
	if c.inJSON != nil && s.File.syntax() == asJSON {
		c.inJSON(&habits)
	}
	return habits
}

// hasPlaceholder reports whether the client will put something else in part of word.
func (s *Server) hasPlaceholder(word string) bool {
	return strings.Contains(word, "${") || s.File.Client.Habits.Expands.In(word)
}

// hasFolder reports whether the client starts the server in a folder that the entry names.
func (s *Server) hasFolder() bool { return s.cwd != "" && s.Habits().HonoursCwd }
