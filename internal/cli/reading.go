package cli

import (
	"cmp"
	"os"

	"sightglass/internal/formats/settings"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

const (
	sessionHelp = "SESSION is a session's id or the start of it, a server's name (for its newest session), a trace file, or - for\n" +
		"standard input. The file can be another tool's recording. The default is the newest session."
	standardInput = "standard input"
	mergedHelp    = "interleave the sessions that the same client ran at about the same time"
)

// sessionRef returns a command's optional argument.
func sessionRef(args []string) string { return cmp.Or(args...) }

func (in *invocation) library() (*library.Library, error) {
	caller, err := in.caller()
	if err != nil {
		return nil, err
	}
	return caller.Library(), nil
}

// openSession opens the session that a command's optional argument names.
func (in *invocation) openSession(args []string, o session.Observer) (*session.Stream, error) {
	if sessionRef(args) == "-" {
		return session.Read(os.Stdin, standardInput, o)
	}
	path, err := in.findSession(sessionRef(args))
	if err != nil {
		return nil, err
	}
	return session.Open(path, o)
}

// viewerSettings returns the user's settings, or the defaults where those cannot be read.
func (in *invocation) viewerSettings() settings.Settings {
	w, err := in.workspace()
	if err != nil {
		return settings.Default()
	}
	s, err := settings.Load(w.Home.Settings())
	if err != nil {
		in.warn("%v", err)
	}
	for _, fault := range s.Faults {
		in.warn("%s: %s", w.Home.Settings(), fault)
	}
	return s
}
