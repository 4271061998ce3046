package usage

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"

	"sightglass/internal/base/home"
	"sightglass/internal/base/version"
	"sightglass/internal/debuglog"
)

// A cacheFile holds the sessions that are over. It is only ever a shortcut: any fault in it means reading again.
type cacheFile struct {
	Version  string     `json:"version"` // another version may pair calls differently
	Store    string     `json:"store"`   // the ID of the store that has their listings
	Sessions []*Session `json:"sessions"`
}

func cachePath(dir home.Dir, sessions string) string {
	return filepath.Join(dir.Cache(), fmt.Sprintf("usage-%.6x.json", sha256.Sum256([]byte(sessions))))
}

func (l *Ledger) loadCache() {
	var file cacheFile
	text, err := os.ReadFile(l.cachePath)
	if err != nil || json.Unmarshal(text, &file) != nil || file.Version != version.Number || file.Store != "" && file.Store != l.Store.ID {
		return
	}
	l.sessions = make(map[string]*Session, len(file.Sessions))
	for _, s := range file.Sessions {
		if s != nil {
			l.sessions[s.File] = s
		}
	}
}

// saveCache waits for the store to be saved, since a cached session is never read for its listings again.
func (l *Ledger) saveCache() {
	if !l.uncached || l.holdCache || l.ReadOnly || l.Fault != nil {
		return
	}
	l.uncached = false
	file := cacheFile{Version: version.Number, Store: l.Store.ID}
	for _, s := range l.sessions {
		if !s.Live() && s.fault == nil {
			file.Sessions = append(file.Sessions, s)
		}
	}
	if text, err := json.Marshal(file, jsontext.AllowInvalidUTF8(true)); err == nil && os.MkdirAll(filepath.Dir(l.cachePath), 0o700) == nil {
		debuglog.Failure("saving the ledger", atomic.WriteFile(l.cachePath, bytes.NewReader(text)))
	}
}
