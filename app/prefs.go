package app

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"sightglass/internal/base/home"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/debuglog"
)

// prefs is what the window remembers. It is kept on disk and not in the page,
// since a browser's storage belongs to a port, which differs at each start.
type prefs struct {
	mu   sync.Mutex
	path string
	remembered
}

type remembered struct {
	Layout   map[string]string `json:"layout"`
	Configs  []string          `json:"configs"`  // files that the user chose
	Projects []string          `json:"projects"` // and folders
}

// loadPrefs ignores a file that it cannot read: nothing in it is worth an error.
func loadPrefs(dir home.Dir) *prefs {
	p := &prefs{path: filepath.Join(string(dir), "window.json")}
	text, _ := os.ReadFile(p.path)
	_ = json.Unmarshal(text, &p.remembered)
	if p.Layout == nil {
		p.Layout = map[string]string{}
	}
	return p
}

func (p *prefs) get() remembered {
	p.mu.Lock()
	defer p.mu.Unlock()
	return remembered{maps.Clone(p.Layout), slices.Clone(p.Configs), slices.Clone(p.Projects)}
}

// update keeps the change for this run even if it cannot be saved.
func (p *prefs) update(change func(*remembered)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.remembered)
	if p.path != "" {
		text, _ := json.MarshalIndent(p.remembered, "", "  ")
		debuglog.Failure("saving the window's layout", safewrite.Create(p.path, text, 0o600))
	}
}

func (p *prefs) stopSaving() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.path = ""
}
