package configfinder

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/jsonedit"
	"sightglass/internal/wrapped"
)

// An Entry is what a config says about starting one server, with its
// placeholders unexpanded. It holds the server's secrets.
type Entry struct {
	Argv    []string // the server's own command and arguments
	Env     []string // NAME=value
	Cwd     string   // whether or not the client honours it
	EnvFile string
	Type    string
	// ArgsText is "args" if that was written as one string, which clients refuse.
	ArgsText string
	// Unquoted names the first argument or variable that is a number or a boolean,
	// if the client refuses those. Emptying it makes Revise quote them all.
	Unquoted string
	// Split is set if Argv is one string that is split at its spaces.
	Split bool
	// Proxy is the command of a wrapped entry, and Options its flags.
	Proxy   string
	Options wrapped.Options
}

// Entry returns a copy that the caller may change, and give to Revise.
func (s *Server) Entry() Entry {
	options := s.options
	options.FromShell = slices.Clone(options.FromShell)
	return Entry{slices.Clone(s.argv), slices.Clone(s.env), s.cwd, s.envFile, s.kind, s.argsText, s.unquoted(), s.split(), s.proxy, options}
}

// Words returns the command and arguments as they stand in the config, proxy included.
func (s *Server) Words() []string {
	if !s.Wrapped {
		return slices.Clone(s.argv)
	}
	return slices.Concat([]string{s.proxy}, s.flags, s.argv)
}

// Revise returns the server as it would be with the given entry, in a copy of
// its file. Nothing is written. Only the words and variables that differ change,
// and Cwd, EnvFile and Split are ignored. Giving an unwrapped server a Proxy wraps it.
func (f *Finder) Revise(s *Server, e Entry) *Server {
	entry := entryText{[]byte(s.text)}
	if e.Unquoted == "" && s.unquoted() != "" {
		entry.quoteValues()
	}
	words := e.Argv
	if s.Wrapped {
		e.Options.Split = e.Options.Split && len(e.Argv) == 1
		flags := s.flags
		if !reflect.DeepEqual(e.Options, s.options) {
			flags = wrapped.Update(flags, e.Options)
		}
		words = slices.Concat([]string{e.Proxy}, flags, e.Argv)
	}
	entry.setWords(words)
	for _, variable := range e.Env {
		if name, value, _ := strings.Cut(variable, "="); !slices.Contains(s.env, variable) {
			entry.setVariable(name, value)
		}
	}
	if e.Type != s.kind {
		entry.text = entry.root().Set("type", jsonedit.Quote(e.Type))
	}
	revised := s.with(entry.text)
	if !s.Wrapped && e.Proxy != "" {
		o := f.options(revised)
		o.Cwd, o.Divert, o.FromShell = e.Options.Cwd, e.Options.Divert, e.Options.FromShell
		entry.wrap(e.Proxy, o)
		revised = s.with(entry.text)
	}
	return revised
}

func (s *Server) with(entry []byte) *Server {
	file := *s.File
	file.parse(slices.Concat(file.text[:s.start], entry, file.text[s.start+len(s.text):]))
	return file.server(s)
}

// server returns the entry that has the same name and scope as s, or nil.
func (file *File) server(s *Server) *Server {
	for _, other := range file.Servers {
		if other.Name == s.Name && other.Project == s.Project {
			return other
		}
	}
	return nil
}

func (s *Server) unquoted() string {
	if !s.File.Client.strict {
		return ""
	}
	name, _ := (&entryText{[]byte(s.text)}).firstUnquoted()
	return name
}

func (e *entryText) firstUnquoted() (name string, value jsonedit.Node) {
	bare := func(n jsonedit.Node) bool { return !n.IsString() && !n.IsNull() && !n.IsObject() && !n.IsArray() }
	for i, element := range e.root().Get("args").Elements() {
		if bare(element) {
			return "Argument " + strconv.Itoa(i+1), element
		}
	}
	for _, m := range e.root().Get("env").Members() {
		if bare(m.Value) {
			return "The value of " + m.Name.String(), m.Value
		}
	}
	return "", value
}

func (e *entryText) quoteValues() {
	for name, value := e.firstUnquoted(); name != ""; name, value = e.firstUnquoted() {
		e.text = value.Replace(jsonedit.Quote(value.Raw()))
	}
}

func (e *entryText) setWords(words []string) {
	if command := e.root().Get("command"); command.String() != words[0] {
		e.text = command.Replace(jsonedit.Quote(words[0]))
	}
	want, args := words[1:], e.root().Get("args")
	switch {
	case !args.Exists() && len(want) == 0:
		return
	case !args.Exists():
		e.text = e.root().Add("command", "args", "[]")
	case !args.IsArray():
		e.text = args.Replace("[]")
	}
	have := e.root().Get("args").Strings()
	for len(have) > 0 && len(want) > 0 && have[len(have)-1] == want[len(want)-1] {
		have, want = have[:len(have)-1], want[:len(want)-1]
	}
	shared := min(len(have), len(want))
	for i := range shared {
		if have[i] != want[i] {
			e.text = e.root().Get("args").Elements()[i].Replace(jsonedit.Quote(want[i]))
		}
	}
	if len(have) > shared {
		e.text = e.root().Get("args").Remove(shared, len(have))
	} else if len(want) > shared {
		e.text = e.root().Get("args").Insert(shared, jsonedit.QuoteAll(want[shared:])...)
	}
}

func (e *entryText) setVariable(name, value string) {
	if !e.root().Get("env").IsObject() {
		e.text = e.root().Set("env", "{}")
	}
	e.text = e.root().Get("env").Set(name, jsonedit.Quote(value))
}

// Propose returns the edit that turns a file, as it was read, into a revised
// copy of it. It returns nil if they are the same.
func Propose(file, revised *File) *Edit {
	if slices.Equal(file.text, revised.text) {
		return nil
	}
	e := &Edit{File: file, Repairs: revised.repairs, after: revised.text}
	// The entries of a file that cannot be read are compared as they will be once it can.
	before := file
	if mended := file.Mended(); len(e.Repairs) > 0 && mended != nil {
		before = mended
	}
	for _, s := range revised.Servers {
		switch was := before.server(s); {
		case was == nil:
			e.added = append(e.added, s)
		case was.text != s.text:
			e.Servers, e.entries = append(e.Servers, was), append(e.entries, s.text)
		default:
			continue
		}
		e.needsProxy = e.needsProxy || s.Wrapped
	}
	return e
}
