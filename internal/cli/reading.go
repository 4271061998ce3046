package cli

import (
	"fmt"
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

// readAll reads a session for a command that prints nothing meanwhile.
func (in *invocation) readAll(s *session.Stream) error {
	bar := in.startProgress("Reading")
	defer bar.stop()
	for {
		if more, err := s.Advance(1 << 14); !more {
			return err
		}
		bar.set(fmt.Sprintf("Reading: %d messages", s.Messages))
	}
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
