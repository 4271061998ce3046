package configfinder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/jsonedit"
	"sightglass/internal/launch"
	"sightglass/internal/redact"
	"sightglass/internal/wrapped"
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
	// Fault says why the entry cannot be started or edited. It is usually empty.
	Fault string

	argv []string // the server's own command and arguments, without the proxy's
	env  []string // NAME=value
	url  string
	cwd  string

	envFile, kind string
	argsText      string
	flags         []string // of a wrapped entry: its words from "run" to "--"

	proxy   string // the command of a wrapped entry
	options wrapped.Options
	start   int // of the entry's value in the file
	text    string
}

func readServer(file *File, name string, entry jsonedit.Node) *Server {
	s := &Server{File: file, Name: name, Transport: Stdio, text: entry.Raw()}
	s.start, _ = entry.Span()
	if !entry.IsObject() {
		s.Fault = "the entry must be an object, in { and }"
		return s
	}
	s.Disabled = file.Client.disabledKey != "" && entry.Get(file.Client.disabledKey).IsTrue()
	s.cwd, s.envFile, s.kind = entry.Get("cwd").String(), entry.Get("envFile").String(), entry.Get("type").String()
	for _, m := range entry.Get("env").Members() {
		s.env = append(s.env, m.Name.String()+"="+m.Value.String())
	}
	command, args := entry.Get("command"), entry.Get("args")
	kind := strings.ToLower(cmp.Or(entry.Get("type").String(), entry.Get("transport").String()))
	url := cmp.Or(entry.Get("url").String(), entry.Get("serverUrl").String())
	switch {
	case url != "" && (!command.Exists() || kind != "" && kind != Stdio):
		s.Transport, s.url = HTTP, url
		if kind == SSE {
			s.Transport = SSE
		}
	case !command.IsString() || strings.TrimSpace(command.String()) == "":
		s.Fault = missingCommand(entry)
	case args.Exists() && !args.IsArray():
		s.Fault, s.argv = `"args" must be a list, in [ and ]`, []string{command.String()}
		if args.IsString() {
			s.argsText = args.String()
		}
	default:
		s.argv = append([]string{command.String()}, args.Strings()...)
		if options, at, ok := wrapped.Parse(s.argv[0], s.argv[1:]); ok {
			s.Wrapped, s.options, s.proxy, s.flags, s.argv = true, options, s.argv[0], s.argv[1:1+at], s.argv[1+at:]
		}
	}
	return s
}

func missingCommand(entry jsonedit.Node) string {
	for _, m := range entry.Members() {
		if name := m.Name.String(); name != "command" && looksLike(name, "command") {
			return fmt.Sprintf(`clients read only the spelling "command", not %q`, name)
		}
	}
	if entry.Get(serversKey).Exists() || slices.ContainsFunc(entry.Members(), func(m jsonedit.Member) bool { return m.Value.Get("command").Exists() }) {
		return `another entry was pasted inside this one, and belongs directly under "mcpServers"`
	}
	if entry.Get("command").Exists() {
		return `"command" must be the name or path of one program, as a string`
	}
	return `the entry has neither a "command" nor a "url"`
}

// looksLike reports whether name is key in another case or joining style.
func looksLike(name, key string) bool {
	return strings.EqualFold(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name), key)
}

// Key tells this entry from every other, and stays the same across edits.
func (s *Server) Key() string {
	return strings.Join([]string{s.File.Client.ID, s.File.Path, s.Project, s.Name}, "\n")
}

// Target returns the server's own command line or URL, with secrets redacted.
func (s *Server) Target() string {
	r := redact.New(redact.Rules{Env: s.env})
	if s.url != "" {
		return r.String(s.url)
	}
	if s.split() {
		return r.String(s.argv[0])
	}
	return launch.Join(r.Args(s.argv))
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

// hasPlaceholder reports whether the client will put something else in part of word.
func hasPlaceholder(word string) bool { return strings.Contains(word, "${") }
