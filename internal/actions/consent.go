package actions

import (
	"fmt"

	"sightglass/configfinder"
	"sightglass/internal/base/phrase"
)

// MayStart returns the question to ask before an entry from a project's file is started or contacted, or "" for the user's own.
func MayStart(f *configfinder.Finder, s *configfinder.Server) string {
	switch {
	case s.File.Project == "":
		return ""
	case s.Transport == configfinder.Stdio:
		return fmt.Sprintf("Someone else may have written the entry %s. Run `%s`?", Label(s), s.Target())
	}
	return fmt.Sprintf("Someone else may have written the entry %s. Connect to %s?", Label(s), address(f, s))
}

// address names a remote server, and each variable that a connection would send it.
func address(f *configfinder.Finder, s *configfinder.Server) string {
	if sources := f.Sends(s); len(sources) > 0 {
		return s.Target() + ", sending " + phrase.List(sources)
	}
	return s.Target()
}
