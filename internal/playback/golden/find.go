package golden

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/yamljson"
)

// Find returns a file, or the snapshots in and below a folder. Other YAML is
// passed over, but not a file that may be a damaged snapshot. Finding none is an error.
func Find(path string) (all []string, err error) {
	if info, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("there are no snapshots at %s: %w", path, err.(*fs.PathError).Err) //nolint:errorlint // Stat's documented type
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		if entry.IsDir() && hidden {
			return fs.SkipDir
		}
		extension, file := strings.ToLower(filepath.Ext(name)), filepath.Join(path, name)
		if !entry.IsDir() && !hidden && (extension == ".yaml" || extension == ".yml") && maybeSnapshot(file) {
			all = append(all, file)
		}
		return nil
	})
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("there are no snapshots in %s: `sightglass snapshot` and `sightglass generate` make them", path)
	}
	return all, err
}

func maybeSnapshot(path string) bool {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return false // reading a pipe would wait for ever
	}
	if snapshot.IsFile(path) {
		return true
	}
	text, err := snapshot.Text(path)
	if err != nil || bytes.Contains(text, []byte("\ncalls:")) {
		return true
	}
	_, err = yamljson.NewReader(len(text)).Parse(text, yamljson.Lists{Take: func(string, *yaml.Node) {}, Restart: func() {}})
	return err != nil && !errors.Is(err, yamljson.ErrTooMuch)
}
