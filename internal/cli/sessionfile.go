package cli

import (
	"cmp"
	"io"
	"os"

	"sightglass/internal/sessions/library"
)

// fileOf returns a session as a file that can be read twice, which for a pipe is a copy.
func fileOf(l *library.Library, ref string) (path string, remove func(), err error) {
	source, remove := os.Stdin, func() {}
	if ref != "-" {
		if path, err = l.Find(ref); err != nil {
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

// sameFile is false if either is missing.
func sameFile(a, b string) bool {
	one, err := os.Stat(a)
	other, missing := os.Stat(b)
	return err == nil && missing == nil && os.SameFile(one, other)
}
