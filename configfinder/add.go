package configfinder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/jsonedit"
)

// emptyConfig stands for a config that does not exist yet.
const emptyConfig = "{\n  \"" + serversKey + "\": {}\n}\n"

// UserFiles returns a client's configs that apply in every project. If there is none,
// it returns one that is empty, and that Apply creates. It also reports whether the
// client has a config or a folder on this system.
func (f *Finder) UserFiles(c *Client) (files []*File, installed bool) {
	hasFolder := func(path string) bool {
		info, err := os.Stat(filepath.Dir(path))
		return err == nil && info.IsDir() && filepath.Dir(path) != filepath.Clean(f.UserHome)
	}
	var paths []string
	for _, l := range c.files {
		if l.base != inProject {
			paths = append(paths, l.paths(f.System, f.UserHome, "")...)
		}
	}
	for _, path := range paths {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			files = append(files, readFile(c, path, ""))
		}
	}
	if len(files) > 0 || len(paths) == 0 {
		return files, len(files) > 0
	}
	at := slices.IndexFunc(paths, hasFolder)
	file := &File{Client: c, Path: paths[max(at, 0)], missing: true}
	file.parse([]byte(emptyConfig))
	return []*File{file}, at >= 0 || slices.ContainsFunc(c.decoys, func(l location) bool {
		return l.base == inHome && slices.ContainsFunc(l.paths(f.System, f.UserHome, ""), hasFolder)
	})
}

// Add plans a new entry that runs the stable copy of the proxy with the given
// arguments. It never replaces an entry.
func (f *Finder) Add(file *File, name string, args ...string) (*Edit, error) {
	switch {
	case file.Err != nil:
		return nil, fmt.Errorf("cannot edit %s: %w", file.Path, file.Err)
	case file.server(&Server{Name: name, Project: file.Project}) != nil:
		return nil, fmt.Errorf("%s already has an entry named %s, so nothing was written; rename or remove that one first", file.Path, name)
	}
	entry := fmt.Sprintf(`{"command": %s, "args": [%s]}`, jsonedit.Quote(f.Home.Proxy()), strings.Join(jsonedit.QuoteAll(args), ", "))
	revised := *file
	if revised.parse(withEntry(file.text, name, entry)); revised.Err != nil || len(revised.Servers) != len(file.Servers)+1 {
		return nil, fmt.Errorf("cannot edit %s safely, so nothing was written", file.Path)
	}
	e := Propose(file, &revised)
	e.needsProxy = true
	return e, nil
}

// withEntry takes a text that is blank or an object.
func withEntry(text []byte, name, entry string) []byte {
	whole := entryText{text}
	if !whole.root().Exists() {
		if len(bytes.TrimSpace(text)) > 0 {
			whole.text = slices.Concat(text, []byte("\n"))
		}
		whole.text = slices.Concat(whole.text, []byte(emptyConfig))
	}
	if !whole.root().Get(serversKey).IsObject() {
		whole.text = whole.root().Set(serversKey, "{}")
	}
	return whole.root().Get(serversKey).Add("", name, entry)
}

// Remove plans taking out an entry of ScopeUser or ScopeProject. If the file is as
// Add left it, it gets back the bytes that it had before.
func (f *Finder) Remove(s *Server) (*Edit, error) {
	file := s.File
	e := &Edit{File: file, removed: []*Server{s}, after: f.beforeAdding(s)}
	if e.after == nil {
		e.after = (&entryText{file.text}).root().Get(serversKey).Delete(s.Name)
	}
	if result := e.result(); s.Scope == ScopeLocal || result.Err != nil && file.Err == nil || len(result.Servers) != len(file.Servers)-1 {
		return nil, fmt.Errorf("cannot edit %s safely, so nothing was written", file.Path)
	}
	return e, nil
}

// beforeAdding returns the backup that adding s turns into s's file, or nil. Only
// that shows whether the list of servers was itself added.
func (f *Finder) beforeAdding(s *Server) []byte {
	const mostTried = 10
	folder := filepath.Join(f.Home.Backups(), s.File.Client.ID)
	backups, _ := os.ReadDir(folder)
	backups = slices.DeleteFunc(backups, func(b fs.DirEntry) bool { return !strings.HasSuffix(b.Name(), "-"+filepath.Base(s.File.Path)) })
	for _, backup := range slices.Backward(backups[max(len(backups)-mostTried, 0):]) {
		was := readFile(s.File.Client, filepath.Join(folder, backup.Name()), s.File.Project)
		if was.Err == nil && was.server(s) == nil && bytes.Equal(withEntry(was.text, s.Name, s.text), s.File.text) {
			return was.text
		}
	}
	return nil
}
