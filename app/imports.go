package app

import (
	"fmt"
	"os"
	"slices"

	"sightglass/internal/formats/settings"
	"sightglass/internal/sessions/library"
)

var importRoutes = []route{post("importSession", (*App).importSession)}

// importSession copies an opened file into the library, closes the file, and returns the path of its first session there.
func (a *App) importSession(file filePath) (filePath, error) {
	s := &a.sessions
	isIt := func(summary library.Summary) bool { return summary.Path == file.Path }
	s.mu.Lock()
	_, opened := s.outside(file.Path)
	s.mu.Unlock()
	if !opened {
		return filePath{}, fmt.Errorf("%s is not an opened file", file.Path)
	}
	kept, err := settings.Load(a.workspace.Home.Settings())
	if err != nil {
		return filePath{}, fmt.Errorf("nothing was added, since your rules of redaction cannot be read: %w", err)
	}
	f, err := os.Open(file.Path)
	if err != nil {
		return filePath{}, err
	}
	defer f.Close()
	// A view of its own, so that a long copy does not hold up the window.
	l := a.workspace.Library()
	defer l.Close()
	if err := l.Scan(); err != nil {
		return filePath{}, err
	}
	defer a.scanSessions()
	imported, err := l.Import(f, file.Path, kept)
	if err != nil {
		return filePath{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened = slices.DeleteFunc(s.opened, isIt)
	s.drop(func(r *reading) bool { return r.Path == file.Path })
	a.changes.bump(&a.changes.now.Library)
	return filePath{imported[0].Path}, nil
}
