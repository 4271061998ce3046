package library

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/safewrite"
)

// The pins lie beside the sessions, so that they hold for whoever prunes the folder.
const (
	pinsName    = ".pins.json"
	pinsVersion = 1
	// maxPins is the size of a million of them. A larger file counts as damaged.
	maxPins = 24 << 20
)

// Pins are the sessions that the user wants kept.
type Pins struct {
	Version  int      `json:"version"`
	Sessions []string `json:"sessions"` // ids
}

func pinKey(s *Summary) string { return cmp.Or(s.ID, filepath.Base(s.Path)) }

// Has reports whether a session is pinned.
func (p Pins) Has(s *Summary) bool { return slices.Contains(p.Sessions, pinKey(s)) }

// Pins reads the folder's pins. It is safe for concurrent use, and so is Pin.
func (l *Library) Pins() (Pins, error) {
	path := filepath.Join(l.Dir, pinsName)
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Pins{Version: pinsVersion}, nil
	}
	var text []byte
	if err == nil {
		defer f.Close()
		text, err = io.ReadAll(io.LimitReader(bom.Reader(f), maxPins))
	}
	var p Pins
	switch {
	case err != nil:
		return p, fmt.Errorf("cannot read the pins: %w", err)
	case json.Unmarshal(text, &p) != nil || p.Version < 1:
		return Pins{}, fmt.Errorf("the pins in %s are damaged: repair the file, or delete it and pin again", path)
	case p.Version > pinsVersion:
		return Pins{}, fmt.Errorf("the pins in %s are in format %d: upgrade Sightglass", path, p.Version)
	}
	return p, nil
}

// Pin pins or unpins sessions of this folder.
func (l *Library) Pin(pinned bool, sessions ...Summary) error {
	path := filepath.Join(l.Dir, pinsName)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer lock.Close()
	p, err := l.Pins()
	if err != nil {
		return err
	}
	for _, s := range sessions {
		if p.Sessions = slices.DeleteFunc(p.Sessions, func(key string) bool { return key == pinKey(&s) }); pinned {
			p.Sessions = append(p.Sessions, pinKey(&s))
		}
	}
	text, _ := json.MarshalIndent(p, "", "  ") // strings alone
	if err := safewrite.Create(path, append(text, '\n'), 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
