package app

import (
	"errors"
	"sync"

	"sightglass/internal/actions/demo"
	"sightglass/internal/base/version"
)

// shell serves the window as a whole, and no one screen.
type shell struct {
	*shared
	saveTargets sync.Map // the paths that a save dialog gave

	mu     sync.Mutex
	orders []order
}

func (ui *shell) routes() []route {
	return []route{
		get(changesRoute, ui.awaitChanges),
		get("about", ui.about),
		// These three change nothing that a page shows.
		get("remember", ui.remember),
		get("chooseFile", ui.chooseFile),
		get("copy", ui.copyText),
		get("orders", ui.takeOrders),
		post("demo", ui.startDemo),
	}
}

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

func (ui *shell) about(none) (about, error) {
	w := ui.workspace
	return about{
		version.Number, ui.desktop != nil, w.System.OS, w.UserHome, len(ui.sessions.list()),
		ui.prefs.get().Layout, ui.configs.current().settings.Theme, Commands, maxUpload,
	}, nil
}

type preference struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (ui *shell) remember(p preference) (none, error) {
	ui.Remember(p.Key, p.Value)
	return none{}, nil
}

// Remember keeps a fact about the layout for the next run.
func (ui *shell) Remember(key, value string) {
	ui.prefs.update(func(r *remembered) { r.Layout[key] = value })
}

// Recall returns what Remember kept, or "".
func (ui *shell) Recall(key string) string { return ui.prefs.get().Layout[key] }

type clipping struct {
	Text string `json:"text"`
}

// copyText serves the native window, whose page has no clipboard of its own.
func (ui *shell) copyText(c clipping) (none, error) {
	if ui.desktop == nil {
		return none{}, errors.New("a browser has its own clipboard")
	}
	return none{}, ui.desktop.Copy(c.Text)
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

func (ui *shell) chooseFile(dialog FileDialog) (filePath, error) {
	if ui.desktop == nil {
		return filePath{}, errors.New("only the native window has a file dialog")
	}
	path, err := ui.desktop.ChooseFile(dialog)
	if dialog.SaveAs != "" && path != "" {
		ui.saveTargets.Store(path, true)
	}
	return filePath{path}, err
}

// startDemo answers when the demo is over. Its session shows meanwhile, like any other.
func (ui *shell) startDemo(none) (none, error) {
	ui.working.Add(1)
	defer ui.working.Done()
	return none{}, demo.Run(ui.ctx, ui.workspace)
}
