package app

import (
	"errors"

	"sightglass/internal/demo"
	"sightglass/internal/version"
)

// These routes serve the window as a whole, and no one screen.

type about struct {
	Version  string            `json:"version"`
	Native   bool              `json:"native"`
	OS       string            `json:"os"`
	UserHome string            `json:"userHome"`
	Sessions int               `json:"sessions"`
	Layout   map[string]string `json:"layout"`
}

func (a *App) about(none) (about, error) {
	w := a.workspace
	return about{version.Number, a.desktop != nil, w.System.OS, w.UserHome, len(a.sessions.list()), a.prefs.get().Layout}, nil
}

type preference struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (a *App) remember(p preference) (none, error) {
	a.prefs.update(func(r *remembered) { r.Layout[p.Key] = p.Value })
	return none{}, nil
}

type question struct {
	Title string `json:"title"`
}

type filePath struct {
	Path string `json:"path"`
}

func (a *App) chooseFile(q question) (filePath, error) {
	if a.desktop == nil {
		return filePath{}, errors.New("only the native window has a file dialog")
	}
	path, err := a.desktop.ChooseFile(q.Title)
	return filePath{path}, err
}

// startDemo answers when the demo is over. Its session shows meanwhile, like any other.
func (a *App) startDemo(none) (none, error) {
	a.working.Add(1)
	defer a.working.Done()
	return none{}, demo.Run(a.ctx, a.workspace)
}
