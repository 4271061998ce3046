package configfinder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"sightglass/internal/base/safewrite"
)

// An entry whose client has no key to switch it off is disabled by taking it out of
// its config, and keeping it in a file of Sightglass's own. It is then said to be parked.

const parkedVersion = 1

type parkedFile struct {
	Version int           `json:"version"`
	Entries []parkedEntry `json:"entries"`
}

type parkedEntry struct {
	parkedKey
	// Folder is the project that the config belongs to, if it is a project's own file.
	Folder string `json:"folder,omitempty"`
	// Text is a config in the same syntax that has only this entry. It holds the entry's secrets.
	Text string `json:"text"`
}

type parkedKey struct {
	Client  string `json:"client"`
	Config  string `json:"config"`
	Project string `json:"project,omitempty"`
	Name    string `json:"name"`
}

// Parked reports whether the entry is disabled by being kept outside its config.
func (s *Server) Parked() bool { return s.File.parked }

func (s *Server) parking() (parkedEntry, error) {
	text, err := s.alone(s.value)
	return parkedEntry{parkedKey{s.File.Client.ID, s.File.Path, s.Project, s.Name}, s.File.Project, string(text)}, err
}

// servers returns the entry, or nothing if its client is unknown.
func (p parkedEntry) servers() []*Server {
	client := ClientByID(p.Client)
	if client == nil {
		return nil
	}
	alone := &File{Client: client, Path: p.Config, Project: p.Folder, parked: true}
	alone.parse([]byte(p.Text))
	return alone.Servers
}

// copies reports whether two parked entries have the same place and say the same.
func (p parkedEntry) copies(other parkedEntry) bool {
	return p.parkedKey == other.parkedKey && slices.EqualFunc(p.servers(), other.servers(), (*Server).Same)
}

// clash returns an error if parking the entry would replace a different one of its name.
func (p parkedEntry) clash(stored []parkedEntry) error {
	if slices.ContainsFunc(stored, func(had parkedEntry) bool { return had.parkedKey == p.parkedKey && !had.copies(p) }) {
		return fmt.Errorf("a different entry named %s was disabled in %s before, and would be lost, so nothing was written. "+
			"Rename or remove this one, and the earlier one will be listed again", p.Name, p.Config)
	}
	return nil
}

func (f *Finder) readParked() ([]parkedEntry, error) {
	var stored parkedFile
	text, err := os.ReadFile(f.Home.Disabled())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && json.Unmarshal(text, &stored) != nil { // its error can quote a secret
		err = errors.New("it is damaged")
	}
	if stored.Version > parkedVersion {
		err = errors.New("a newer Sightglass wrote it, so upgrade this one")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the disabled servers in %s: %w", f.Home.Disabled(), err)
	}
	return stored.Entries, nil
}

// Parked returns the disabled entries that are kept outside their configs. It leaves
// out one whose name is in use again, as it is once a client has written its old config back.
func (f *Finder) Parked(files []*File) (servers []*Server, err error) {
	entries, err := f.readParked()
	for _, entry := range entries {
		for _, s := range entry.servers() {
			if s.Disabled = true; !slices.ContainsFunc(files, func(file *File) bool { return file.Path == entry.Config && file.server(s) != nil }) {
				servers = append(servers, s)
			}
		}
	}
	return servers, err
}

// repark takes entries out of the store, and then puts others in. The caller holds the lock of edits.
func (f *Finder) repark(out, in []parkedEntry) error {
	if len(out)+len(in) == 0 {
		return nil
	}
	entries, err := f.readParked()
	if err != nil {
		return err
	}
	drop := func(gone parkedEntry) {
		entries = slices.DeleteFunc(entries, func(had parkedEntry) bool { return had.parkedKey == gone.parkedKey })
	}
	for _, entry := range out {
		drop(entry)
	}
	for _, entry := range in {
		if err := entry.clash(entries); err != nil {
			return err
		}
		drop(entry)
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		if err := os.Remove(f.Home.Disabled()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	text, _ := json.MarshalIndent(parkedFile{parkedVersion, entries}, "", "  ") // it has only strings
	return safewrite.Create(f.Home.Disabled(), append(text, '\n'), 0o600)
}

// writeParking writes an edit in such an order that a failure never leaves an entry in neither place.
func (f *Finder) writeParking(e *Edit) error {
	if e.File.parked {
		return f.repark(e.unparks, e.parks)
	}
	if err := f.repark(nil, e.parks); err != nil {
		return err
	}
	if err := f.writeKept(e); err != nil {
		return errors.Join(err, f.repark(e.parks, nil))
	}
	return f.repark(e.unparks, nil)
}
