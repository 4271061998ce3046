package cli

import (
	"os"

	"sightglass/internal/session"
)

const sessionHelp = "SESSION is an id or the start of one, a server's name (its newest session), a trace file, or - for\n" +
	"standard input. Left out, it is the newest session."

// openSession opens the session that a command's optional argument names.
func (in *invocation) openSession(args []string, o session.Observer) (*session.Stream, error) {
	ref := ""
	if len(args) > 0 {
		ref = args[0]
	}
	if ref == "-" {
		return session.Read(os.Stdin, "standard input", o)
	}
	w, err := in.workspace()
	if err != nil {
		return nil, err
	}
	l := w.Library()
	defer l.Close()
	path, err := l.Find(ref)
	if err != nil {
		return nil, err
	}
	return session.Open(path, o)
}

// noteEnding says what the calls alone do not: gaps, damage, and a server that died.
func (in *invocation) noteEnding(s *session.Stream) {
	for _, notice := range s.Notices() {
		in.warn("%s", notice)
	}
	if s.Ending == nil || !s.Ending.Failed() {
		return
	}
	in.note("The server %s.", s.Ending)
	for _, line := range s.Stderr {
		in.log.line(paint(dim, "  stderr: "), plain(line))
	}
}
