package configfinder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"sightglass/internal/config/document"
	"sightglass/internal/formats/trace"
)

// maxConfigSize is far above the tens of megabytes that ~/.claude.json can reach.
const maxConfigSize = 256 << 20

// A File is one config.
type File struct {
	Client  *Client
	Path    string
	Project string // the folder that a project's file belongs to; else empty
	Servers []*Server
	// Err says why the file could not be read. For bad syntax it names the line.
	Err error

	extension *extension // nil unless the client installed the file
	others    []*Client  // that read it too

	text     []byte
	doc      document.Document // of text; nil for JSON, whose files can be huge, and whose entries stand on their own
	slips    []Slip
	source   *File    // of a mended copy: the file as it is on disk
	parked   bool     // it holds one disabled entry, which is kept outside the config at Path
	missing  bool     // the file is not on disk yet
	used     bool     // it has a list of servers, even an empty one
	repairs  []string // how text differs from the file on disk, apart from its entries
	mends    []Slip   // those of the file on disk that text no longer has
	projects []string // the folders that the file lists
	// off reports the client's entries that the file switches off from outside. It may be nil.
	off func(*Server) bool
}

// Reread returns the file as it is on disk now.
func (file *File) Reread() *File {
	fresh := &File{Client: file.Client, Path: file.Path, Project: file.Project, extension: file.extension, others: file.others}
	if text, err := readConfig(file.Path); err != nil {
		fresh.Err = errors.New(trace.Cause(err))
	} else {
		fresh.parse(text)
	}
	return fresh
}

func readFile(c *Client, path, project string) *File {
	return (&File{Client: c, Path: path, Project: project}).Reread()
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
	file.slips, file.doc = nil, nil
	doc, err := file.syntax().parse(text)
	if file.Err = err; err != nil {
		return
	}
	if file.syntax() == asJSON {
		defer file.numberLines()
	} else {
		file.doc = doc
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
			if project.Name == "" { // it is no folder's, and would pass for the user's own scope
				continue
			}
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

// server returns the entry that has the same name and scope as s, or nil.
func (file *File) server(s *Server) *Server {
	for _, other := range file.Servers {
		if other.Name == s.Name && other.Project == s.Project {
			return other
		}
	}
	return nil
}
