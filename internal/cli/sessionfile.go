package cli

import (
	"cmp"
	"io"
	"os"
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

func (in *invocation) findSession(ref string) (string, error) {
	l, err := in.library()
	if err != nil {
		return "", err
	}
	defer l.Close()
	return l.Find(ref)
}
