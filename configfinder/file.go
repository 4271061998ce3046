package configfinder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/document"
	"sightglass/internal/jsonedit"
	"sightglass/internal/trace"
)

// maxConfigSize is far above the tens of megabytes that ~/.claude.json can reach.
const maxConfigSize = 256 << 20

// manifestFile describes an extension of Claude Desktop's.
const manifestFile = "manifest.json"

// A File is one config.
type File struct {
	Client  *Client
	Path    string
	Project string // the folder that a project's file belongs to; else empty
	Servers []*Server
	// Err says why the file could not be read. For bad syntax it names the line.
	Err error

	text     []byte
	slips    []Slip
	missing  bool     // the file is not on disk yet
	used     bool     // it has a list of servers, even an empty one
	repairs  []string // how text differs from the file on disk, apart from its entries
	projects []string // the folders that the file lists
	// off reports the client's entries that the file switches off from outside. It may be nil.
	off func(*Server) bool
}

// ReadOnly reports whether the file is an extension's manifest, which is never edited.
func (file *File) ReadOnly() bool {
	return len(file.Client.extensions) > 0 && filepath.Base(file.Path) == manifestFile
}

// Reread returns the file as it is on disk now.
func (file *File) Reread() *File { return readFile(file.Client, file.Path, file.Project) }

func readFile(c *Client, path, project string) *File {
	text, err := readConfig(path)
	if err != nil {
		return &File{Client: c, Path: path, Project: project, Err: errors.New(trace.Cause(err))}
	}
	return c.parse(path, project, text)
}

func readConfig(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxConfigSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxConfigSize>>20)
	}
	return os.ReadFile(path)
}

// parse reads text as if it were the client's file at path. It touches no disk.
func (c *Client) parse(path, project string, text []byte) *File {
	file := &File{Client: c, Path: path, Project: project}
	file.parse(text)
	return file
}

// holding returns a copy of the file that has another text.
func (file *File) holding(text []byte) *File {
	copied := *file
	copied.parse(text)
	return &copied
}

func (file *File) parse(text []byte) {
	file.text, file.Servers, file.projects, file.off, file.used = text, nil, nil, nil, false
	file.slips = nil
	doc, err := file.syntax().parse(text)
	if file.Err = err; err != nil {
		return
	}
	if file.syntax() == asJSON {
		defer file.numberLines()
	}
	r := reader{file, doc, doc.Root()}
	switch {
	case !r.root.Exists() || r.root.Kind == document.Null && file.syntax() == asYAML:
		return
	case r.root.Kind != document.Map && file.syntax() == asJSON:
		file.Err = r.fault(nil, "", "the file must hold an object, in { and }")
		return
	case r.root.Kind != document.Map:
		file.Err = r.fault(nil, "", "the file must hold keys and their values")
		return
	case file.ReadOnly():
		r.addExtension()
		return
	}
	if file.Project != "" {
		file.Err = r.addServers(file.under(), ScopeProject, file.Project)
	} else {
		file.Err = r.addServers(file.under(), ScopeUser, "")
	}
	if key := file.Client.perProject; key != "" && file.Project == "" {
		for _, project := range r.root.Get(key).Members {
			file.Err = cmp.Or(file.Err, r.addServers(document.Path{key, project.Name}.To(file.under()...), ScopeLocal, project.Name))
		}
	}
	if file.Client.notes != nil {
		file.projects, file.off = file.Client.notes(r.root)
	}
	relate([]*File{file}, nil)
}

// numberLines finds the line of every entry of a JSON file, in one pass over it.
func (file *File) numberLines() {
	last := &Server{line: 1}
	for _, s := range slices.SortedFunc(slices.Values(file.Servers), func(a, b *Server) int { return a.start - b.start }) {
		between := file.text[last.start:s.start]
		if s.line, s.lineStart = last.line+bytes.Count(between, []byte("\n")), last.lineStart; s.line > last.line {
			s.lineStart = last.start + bytes.LastIndexByte(between, '\n') + 1
		}
		last = s
	}
}

// A reader fills a File in from its document.
type reader struct {
	file *File
	doc  document.Document
	root document.Value
}

// fault returns an error at the value that a path leads to, or at its name if that is given.
func (r reader) fault(at document.Path, name, cause string) error {
	if start, _, ok := document.JSONSpan(r.doc, at); ok {
		if i := bytes.LastIndex(r.file.text[:start], []byte(jsonedit.Quote(name))); name != "" && i >= 0 {
			start = i
		}
		return jsonedit.ErrorAt(r.file.text, start, cause)
	}
	_, line := r.doc.Source(at)
	return &document.SyntaxError{Line: max(line, 1), Column: 1, Cause: cause}
}

// meantFor reports whether a member is the key for servers misspelt, or another client's name for it.
func (file *File) meantFor(key string, m document.Member) bool {
	isEntry := func(m document.Member) bool { return m.Value.Get("command").Exists() || m.Value.Get("url").Exists() }
	return looksLike(m.Name, key) || (m.Name == "servers" || m.Name == serversKey) && file.Client != &custom && slices.ContainsFunc(m.Value.Members, isEntry)
}

func (r reader) addServers(at document.Path, scope Scope, project string) error {
	parent, key := at[:len(at)-1], at[len(at)-1].(string)
	servers := r.root.Get(at...)
	r.file.used = r.file.used || servers.Exists()
	switch empty := servers.Kind == document.Null || servers.Kind == document.List && len(servers.Items) == 0; {
	case !servers.Exists():
		for _, m := range r.root.Get(parent...).Members {
			if r.file.meantFor(key, m) {
				return r.fault(parent.To(m.Name), m.Name, fmt.Sprintf("%s reads only the spelling %q, not %q", r.file.Client.Name, key, m.Name))
			}
		}
	case empty:
	case r.file.listed() && servers.Kind != document.List:
		return r.fault(at, "", key+" must be a list of servers, each with a name")
	case !r.file.listed() && servers.Kind != document.Map:
		return r.fault(at, "", key+" must be an object that has each server under its name")
	}
	for _, m := range servers.Members {
		r.add(&Server{Name: m.Name, Scope: scope, Project: project, at: at.To(m.Name), value: m.Value})
	}
	for i, item := range servers.Items {
		s := &Server{Name: item.Get("name").Text, Scope: scope, Project: project, at: at.To(i), value: item}
		unnamed, repeated := s.Name == "", r.file.server(s) != nil
		if unnamed || repeated {
			s.Name = strings.TrimSpace(fmt.Sprintf("%s #%d", s.Name, i+1))
		}
		if r.add(s); unnamed || repeated {
			s.Fault = `the entry needs a "name" of its own`
		}
	}
	if scope != ScopeLocal || len(servers.Members) > 0 { // a client writes its own list of projects, which can be long
		r.noteSlips(at)
	}
	return nil
}

func (r reader) add(s *Server) {
	if ignores := r.file.Client.shape.ignores; ignores != nil && ignores(s.value) {
		return
	}
	s.File = r.file
	if start, _, isJSON := document.JSONSpan(r.doc, s.at); isJSON {
		s.start, s.text = start, s.value.Literal
	} else {
		s.text, s.line = r.doc.Source(s.at)
	}
	s.read()
	r.noteRepeatedKeys(s)
	r.file.Servers = append(r.file.Servers, s)
}

func (r reader) addExtension() {
	at := document.Path{"server", "mcp_config"}
	if entry := r.root.Get(at...); entry.Exists() {
		name := cmp.Or(r.root.Get("name").Text, filepath.Base(filepath.Dir(r.file.Path)))
		r.add(&Server{Name: name, Scope: ScopeUser, ReadOnly: true, at: at, value: entry})
	}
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
