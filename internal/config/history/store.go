package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/base/safewrite"
)

// logFolder holds a log for each config. Beside it is a folder of copies for each client.
const logFolder = "logs"

// A Store is the folder of backups. Anyone may read it at any time; writers take turns
// by a lock of the caller's.
type Store string

func (s Store) logPath(config string) string {
	return filepath.Join(string(s), logFolder, hash([]byte(config))+".json")
}

// Path returns where a version's copy is, or "" if it has none.
func (s Store) Path(v Version) string {
	if !filepath.IsLocal(filepath.FromSlash(v.File)) {
		return ""
	}
	return filepath.Join(string(s), filepath.FromSlash(v.File))
}

// Load returns a config's log, which is empty if there is none or it is damaged, so that
// a damaged log stops no edit. It fails only for a log that a newer release wrote.
func (s Store) Load(client, path, project string) (*Log, error) {
	l, err := readLog(s.logPath(path))
	if l == nil && err == nil {
		l = &Log{Format: Format, Client: client, Path: path, Project: project}
	}
	return l, err
}

func readLog(path string) (*Log, error) {
	var l Log
	text, _ := os.ReadFile(path)
	fault := json.Unmarshal(text, &l)
	if l.Format > Format {
		return nil, fmt.Errorf("%s is in format %d, and this Sightglass reads only format %d: upgrade Sightglass", path, l.Format, Format)
	}
	if fault == nil && l.Path != "" {
		return &l, nil
	}
	return nil, nil
}

// Logs returns every log that can be read, by its config's path, and why any other cannot.
func (s Store) Logs() ([]*Log, error) {
	var logs []*Log
	var faults []error
	entries, _ := os.ReadDir(filepath.Join(string(s), logFolder))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		l, err := readLog(filepath.Join(string(s), logFolder, entry.Name()))
		if faults = append(faults, err); l != nil {
			logs = append(logs, l)
		}
	}
	slices.SortFunc(logs, func(a, b *Log) int { return strings.Compare(a.Path, b.Path) })
	return logs, errors.Join(faults...)
}

// Read returns a version's bytes, and fails if they are not those that were kept.
func (s Store) Read(v Version) ([]byte, error) {
	if v.File == "" {
		return nil, fmt.Errorf("version %s has no copy, since the file was %s then", v.ID, v.Fault)
	}
	text, err := os.ReadFile(s.Path(v))
	if err != nil {
		return nil, fmt.Errorf("the copy of version %s cannot be read: %w", v.ID, err)
	}
	if hash(text) != v.Hash {
		return nil, fmt.Errorf("the copy of version %s, %s, has been changed since it was kept", v.ID, s.Path(v))
	}
	return text, nil
}

// Save prunes the log, and writes it.
func (s Store) Save(l *Log) error {
	l.prune(MaxVersions, MaxBytes)
	if _, err := s.Stage(l); err != nil {
		return err
	}
	for _, file := range l.dropped {
		os.Remove(s.Path(Version{File: file}))
	}
	l.dropped = nil
	return nil
}

// Stage writes the log and its new copies, and deletes nothing, so that revert
// can put the store back as it was. After an error it is as it was already.
func (s Store) Stage(l *Log) (revert func(), err error) {
	var written []string
	unwrite := func() {
		for _, path := range written {
			os.Remove(path)
		}
	}
	path := s.logPath(l.Path)
	earlier, absent := os.ReadFile(path)
	for file, text := range l.unsaved {
		written = append(written, s.Path(Version{File: file}))
		if err := safewrite.Create(s.Path(Version{File: file}), text, 0o600); err != nil {
			unwrite()
			return nil, err
		}
	}
	text, _ := json.Marshal(l) // our own types always encode
	if err := safewrite.Create(path, append(text, '\n'), 0o600); err != nil {
		unwrite()
		return nil, err
	}
	l.unsaved = nil
	return func() {
		if errors.Is(absent, fs.ErrNotExist) && os.Remove(path) == nil || absent == nil && safewrite.Create(path, earlier, 0o600) == nil {
			unwrite()
		}
	}, nil
}

// Verify forgets that the latest version has a copy if that has been deleted or
// changed, so that the next edit does not count on it as its backup.
func (s Store) Verify(l *Log) {
	if v := l.Latest(); v.File != "" {
		if _, err := s.Read(v); err != nil {
			l.Versions[len(l.Versions)-1].Hash = ""
		}
	}
}
