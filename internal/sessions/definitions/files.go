package definitions

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/protocol/jsonrpc"
)

const (
	version   = 1
	indexName = "accepted.json"
	maxFile   = 256 << 20 // a larger one counts as damaged
	idDigits  = 32
)

// A listingFile is named after its listing's ID, and is written once.
type listingFile struct {
	Version      int               `json:"version"`
	Part         Part              `json:"part"`
	Tools        []json.RawMessage `json:"tools,omitempty"`
	Hidden       []string          `json:"hidden,omitempty"`
	Instructions string            `json:"instructions,omitempty"`
}

// IndexPath returns the file that is replaced at each change of the store in dir.
func IndexPath(dir string) string { return filepath.Join(dir, indexName) }

// Load reads the store in dir, which need not exist. With an error it returns an empty store, which must not be saved.
func Load(dir string) (*Store, error) {
	s := &Store{}
	err := readFile(IndexPath(dir), s, &s.Version)
	if err == nil && slices.ContainsFunc(s.Seen, func(seen *Sighting) bool { return seen == nil || !isID(seen.Listing) }) {
		err = damaged(IndexPath(dir))
	}
	if err != nil {
		s = &Store{Version: version}
	}
	s.dir, s.listings, s.bySource = dir, map[string]*Listing{}, map[Source][]*Sighting{}
	for _, seen := range s.Seen {
		s.bySource[seen.Source] = append(s.bySource[seen.Source], seen)
	}
	if errors.Is(err, errMissing) {
		return s, nil
	}
	return s, err
}

func isID(text string) bool {
	return len(text) == idDigits && strings.Trim(text, "0123456789abcdef") == ""
}

var errMissing = errors.New("it is missing")

func damaged(path string) error {
	return fmt.Errorf("%s is damaged: repair it, or delete its folder to trust each entry's oldest session again", path)
}

func readFile(path string, into any, itsVersion *int) error {
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return errMissing
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxFile) {
		return damaged(path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	switch err := json.Unmarshal(bom.Decode(text), into); {
	case *itsVersion > version:
		return fmt.Errorf("%s is in format %d: upgrade Sightglass to read it", path, *itsVersion)
	case err != nil || *itsVersion != version:
		return damaged(path)
	}
	return nil
}

func (s *Store) pathOf(id string) string { return filepath.Join(s.dir, id+".json") }

func (s *Store) listing(id string) (*Listing, error) {
	if l := s.listings[id]; l != nil {
		return l, nil
	}
	var file listingFile
	if err := readFile(s.pathOf(id), &file, &file.Version); errors.Is(err, errMissing) {
		return nil, damaged(s.pathOf(id))
	} else if err != nil {
		return nil, err
	}
	l := &Listing{Part: file.Part, Hidden: file.Hidden, Instructions: file.Instructions}
	for _, raw := range file.Tools {
		l.Tools = append(l.Tools, NewTool(string(raw)))
	}
	s.listings[id] = l
	return l, nil
}

// Update changes the store in dir as one step among all processes, and returns it. It leaves alone one that it cannot read.
func Update(dir string, change func(*Store) error) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(IndexPath(dir) + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", IndexPath(dir), err)
	}
	defer lock.Close()
	s, err := Load(dir)
	if err == nil {
		err = change(s)
	}
	if err == nil && s.dirty {
		err = s.save()
	}
	return s, err
}

// save writes the listings before the index that names them, and deletes after it those that it no longer names.
func (s *Store) save() error {
	named := map[string]bool{}
	for _, seen := range s.Seen {
		if !named[seen.Listing] {
			if err := s.saveListing(seen.Listing); err != nil {
				return err
			}
		}
		named[seen.Listing] = true
	}
	text, _ := json.MarshalIndent(s, "", "  ") // strings and times alone
	if err := safewrite.Create(IndexPath(s.dir), append(text, '\n'), 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", IndexPath(s.dir), err)
	}
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if id := strings.TrimSuffix(file.Name(), ".json"); isID(id) && !named[id] {
			_ = os.Remove(s.pathOf(id)) // the next save tries again
		}
	}
	s.dirty = false
	return nil
}

func (s *Store) saveListing(id string) error {
	l := s.listings[id]
	if l == nil {
		return nil
	}
	if _, err := os.Stat(s.pathOf(id)); err == nil {
		return nil
	}
	file := listingFile{Version: version, Part: l.Part, Hidden: l.Hidden, Instructions: l.Instructions}
	for _, t := range l.Tools {
		file.Tools = append(file.Tools, json.RawMessage(t.Raw))
	}
	if err := safewrite.Create(s.pathOf(id), append(jsonrpc.Encode(file), '\n'), 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", s.pathOf(id), err)
	}
	return nil
}
