package app

import (
	"errors"

	"sightglass/internal/actions/demo"
	"sightglass/internal/base/version"
)

// These routes serve the window as a whole, and no one screen.

type about struct {
	Version   string            `json:"version"`
	Native    bool              `json:"native"`
	OS        string            `json:"os"`
	UserHome  string            `json:"userHome"`
	Sessions  int               `json:"sessions"`
	Layout    map[string]string `json:"layout"`
	Theme     string            `json:"theme"`
	Commands  []Command         `json:"commands"`
	MaxUpload int               `json:"maxUpload"`
}

func (a *App) about(none) (about, error) {
	w := a.workspace
	return about{
		version.Number, a.desktop != nil, w.System.OS, w.UserHome, len(a.sessions.list()),
		a.prefs.get().Layout, a.configs.current().settings.Theme, Commands, maxUpload,
	}, nil
}

type preference struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (a *App) remember(p preference) (none, error) {
	a.Remember(p.Key, p.Value)
	return none{}, nil
}

// Remember keeps a fact about the layout for the next run.
func (a *App) Remember(key, value string) {
	a.prefs.update(func(r *remembered) { r.Layout[key] = value })
}

// Recall returns what Remember kept, or "".
func (a *App) Recall(key string) string { return a.prefs.get().Layout[key] }

type clipping struct {
	Text string `json:"text"`
}

// copyText serves the native window, whose page has no clipboard of its own.
func (a *App) copyText(c clipping) (none, error) {
	if a.desktop == nil {
		return none{}, errors.New("a browser has its own clipboard")
	}
	return none{}, a.desktop.Copy(c.Text)
}

// A FileDialog asks for a file to open, unless it says otherwise.
type FileDialog struct {
	Title  string `json:"title"`
	SaveAs string `json:"saveAs,omitzero"` // the name to suggest for a new file
	Folder bool   `json:"folder,omitzero"`
}

type filePath struct {
	Path string `json:"path"`
}

func (a *App) chooseFile(dialog FileDialog) (filePath, error) {
	if a.desktop == nil {
		return filePath{}, errors.New("only the native window has a file dialog")
	}
	path, err := a.desktop.ChooseFile(dialog)
	if dialog.SaveAs != "" && path != "" {
		a.saveTargets.Store(path, true)
	}
	return filePath{path}, err
}

// startDemo answers when the demo is over. Its session shows meanwhile, like any other.
func (a *App) startDemo(none) (none, error) {
	a.working.Add(1)
	defer a.working.Done()
	return none{}, demo.Run(a.ctx, a.workspace)
}
