// Package project reads a project's .sightglass.yaml. A command's settings are
// one section: a field of File, an entry in File.read, and a file of its own here.
package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/yamlversion"
)

const maxSize = 4 << 20

// FileName is the name of a project's file.
const FileName = ".sightglass.yaml"

// A File is a project's settings. The zero value is that of a project with none.
type File struct {
	Path     string // empty if there is no file
	Check    Check
	Diff     Diff
	Snapshot Snapshot
}

// Find reads the nearest file in dir or above it. Having none is no error.
func Find(dir string) (*File, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for {
		path := filepath.Join(dir, FileName)
		if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
			return nil, fmt.Errorf("%s: it must be a file of at most %d MiB", path, maxSize>>20)
		}
		data, err := os.ReadFile(path)
		switch {
		case err == nil:
			return parse(path, data)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case filepath.Dir(dir) == dir:
			return &File{}, nil
		}
		dir = filepath.Dir(dir)
	}
}

func parse(path string, data []byte) (*File, error) {
	f := &File{Path: path}
	decoder := yaml.NewDecoder(bytes.NewReader(yamlversion.Blank(data)))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return f, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if err := f.read(document.Content[0]); err != nil {
			return nil, fmt.Errorf("%s, %w", path, err)
		}
	}
}

func (f *File) read(root *yaml.Node) error {
	return mapping(fields{
		"check":    f.Check.reader(filepath.Dir(f.Path)),
		"diff":     f.Diff.reader(),
		"snapshot": f.Snapshot.reader(),
	})(root)
}
