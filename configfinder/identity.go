package configfinder

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"sightglass/internal/config/wrapped"
)

// ID identifies the entry by its place. Wrapping writes it into the entry, and each session records it.
func (s *Server) ID() string { return s.File.EntryID(s.Name, s.historyKey().Project) }

// EntryID returns the ID that an entry of the file has, or had. The project is that of an entry
// which a user's file keeps for one project, and is otherwise empty.
func (file *File) EntryID(name, project string) string {
	path := file.Path
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q", path, project, name)))
}

// CopyOf returns the ID that the entry's sessions record, if that is another entry's, or else "".
func (s *Server) CopyOf() string {
	if id := s.options.Entry; id != "" && id != s.ID() {
		return id
	}
	return ""
}

// identify makes a wrapped entry's flags say which entry it is.
func (e *editor) identify(proxy string) {
	s, o := e.server, e.server.options
	o.Name, o.Client, o.Entry = s.Name, s.File.Client.ID, s.ID()
	e.setWords(slices.Concat([]string{proxy}, s.mockWords, wrapped.Update(s.flags, o), s.argv))
}
