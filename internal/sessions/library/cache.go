package library

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"

	"sightglass/internal/base/version"
	"sightglass/internal/debuglog"
)

// A cache holds the summaries of finished sessions, which take a whole read to
// derive. It is only ever a shortcut: any fault in it means reading again.
type cache struct {
	path    string // empty for no cache
	entries map[string]*Summary
	dirty   bool
}

type cacheFile struct {
	Version  string     `json:"version"` // another version may pair calls differently
	Sessions []*Summary `json:"sessions"`
}

func newCache(dir, cacheDir string) cache {
	if cacheDir == "" {
		return cache{}
	}
	sum := sha256.Sum256([]byte(dir))
	return cache{path: filepath.Join(cacheDir, fmt.Sprintf("sessions-%x.json", sum[:6]))}
}

func (c *cache) get(path string, info fs.FileInfo) (*Summary, bool) {
	if c.entries == nil {
		c.entries = map[string]*Summary{}
		var file cacheFile
		if text, err := os.ReadFile(c.path); err == nil && json.Unmarshal(text, &file) == nil && file.Version == version.Number {
			for _, s := range file.Sessions {
				if s != nil {
					c.entries[s.Path] = s
				}
			}
		}
	}
	s, ok := c.entries[path]
	delete(c.entries, path)
	return s, ok && s.Size == info.Size() && s.Modified.Equal(info.ModTime())
}

func (c *cache) save(all iter.Seq[*Summary]) {
	if !c.dirty || c.path == "" {
		return
	}
	c.dirty = false
	finished := slices.DeleteFunc(slices.Collect(all), func(s *Summary) bool { return s.Live || !s.Counted })
	text, err := json.Marshal(cacheFile{version.Number, finished}, jsontext.AllowInvalidUTF8(true))
	if err == nil && os.MkdirAll(filepath.Dir(c.path), 0o700) == nil {
		debuglog.Failure("saving the sessions' cache", atomic.WriteFile(c.path, bytes.NewReader(text)))
	}
}
