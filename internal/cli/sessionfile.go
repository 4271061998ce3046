package cli

import (
	"cmp"
	"io"
	"os"
	"time"
)

// sessionFile returns a session as a file that can be read twice, which for a pipe is a copy.
func (in *invocation) sessionFile(ref string) (path string, remove func(), err error) {
	source, remove := os.Stdin, func() {}
	if ref != "-" {
		if path, err = in.findSession(ref); err != nil {
			return "", remove, err
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, remove, nil
		}
		if source, err = os.Open(path); err != nil {
			return "", remove, err
		}
		defer source.Close()
	}
	copied, err := os.CreateTemp("", "sightglass-piped-*.jsonl")
	if err != nil {
		return "", remove, err
	}
	_, err = io.Copy(copied, source)
	return copied.Name(), func() { os.Remove(copied.Name()) }, cmp.Or(err, copied.Close())
}

// sourceFile is sessionFile for a command whose --client chooses a config. A name
// then means that client's session if it has one, and else any client's.
func (in *invocation) sourceFile(ref string) (path string, remove func(), err error) {
	anyClient := *in
	anyClient.where.Client = ""
	if _, err := in.findSession(ref); ref == "" || err != nil {
		return anyClient.sessionFile(ref)
	}
	return in.sessionFile(ref)
}

// withCalls turns a server's name into the path of its newest session with calls, and says which that is.
// It leaves any other reference as it is.
func (in *invocation) withCalls(ref string) string {
	l, err := in.library()
	if err != nil || ref == "-" {
		return ref
	}
	defer l.Close()
	if _, err := l.Find(ref); err != nil || ref == "" {
		l.Client = "" // as in sourceFile
	}
	s, idle, found := l.NewestWithCalls(ref)
	switch {
	case idle > 0 && !found:
		in.warn("no session of %s has a call of a tool, a prompt or a resource", s.Name)
	case found:
		in.note("Using session %s, the newest one of %s with calls, from %s.", s.ID, s.Name, s.Started.Local().Format(time.DateTime))
		return s.Path
	}
	return ref
}

func (in *invocation) findSession(ref string) (string, error) {
	l, err := in.library()
	if err != nil {
		return "", err
	}
	defer l.Close()
	path, err := l.Find(ref)
	budget.reads(path)
	return path, err
}
