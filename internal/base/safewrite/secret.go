package safewrite

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strconv"
)

// Secret reads the secret at path, having made a random one if there is none.
func Secret(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := makeSecret(path); err != nil {
			return "", err
		}
		text, err = os.ReadFile(path)
	}
	if text = bytes.TrimSpace(text); err == nil && len(text) == 0 {
		err = errors.New(path + " is empty")
	}
	return string(text), err
}

// makeSecret links a new secret into place, so that processes which start together agree on one.
func makeSecret(path string) error {
	draft := path + "." + strconv.Itoa(os.Getpid())
	if err := Create(draft, []byte(rand.Text()+"\n"), 0o600); err != nil {
		return err
	}
	defer os.Remove(draft)
	if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
		return os.Rename(draft, path) // the file system has no links
	}
	return nil
}
