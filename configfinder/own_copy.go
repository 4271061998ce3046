package configfinder

import (
	"fmt"
	"path/filepath"

	"sightglass/internal/config/document"
)

// TakesOwnCopy reports whether the user's own config can hold an entry that wins over this one from a project's shared file.
// Only Claude Code has such a place: the local scope.
func (s *Server) TakesOwnCopy() bool { return s.File.Client.perProject != "" && s.File.Project != "" }

// OwnCopy plans putting a project's entry into the user's own config, for that project only, so that it can hold a secret.
func (f *Finder) OwnCopy(s *Server) (*Edit, error) {
	files, _ := f.UserFiles(s.File.Client)
	if !s.TakesOwnCopy() || len(files) == 0 {
		return nil, fmt.Errorf("%s has no personal config for a project's servers", s.File.Client.Name)
	}
	if files[0].server(s) != nil {
		return nil, fmt.Errorf("your own config already has a copy of %s for this project, and the client uses that copy: change it there", s.Name)
	}
	e, err := files[0].adding(document.Path{s.File.Client.perProject, filepath.ToSlash(s.Project), serversKey}, s.Name, s.value.Afresh())
	if err == nil {
		e.needsProxy = s.Wrapped
	}
	return e, err
}
