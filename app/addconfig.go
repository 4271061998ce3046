package app

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/pkg/browser"

	"sightglass/configfinder"
)

type configChoice struct {
	Path   string `json:"path"`
	Forget bool   `json:"forget"`
}

// addConfig lists a file that no known client owns, or stops listing it.
func (ui *serversScreen) addConfig(choice configChoice) (none, error) {
	path := ui.typedPath(choice.Path)
	if file := ui.workspace.Finder().Open(path, nil); !choice.Forget && file.Err != nil {
		return none{}, fmt.Errorf("cannot read %s: %w", path, file.Err)
	} else if !choice.Forget && len(file.Servers) == 0 {
		return none{}, fmt.Errorf("%s has no MCP servers in it", path)
	}
	ui.prefs.update(func(r *remembered) { r.Configs = choice.applyTo(r.Configs, path) })
	ui.configs.read()
	return none{}, nil
}

// addProject has every client's project files looked for in a folder, or stops that.
func (ui *serversScreen) addProject(choice configChoice) (none, error) {
	path := ui.typedPath(choice.Path)
	if info, err := os.Stat(path); !choice.Forget && (err != nil || !info.IsDir()) {
		return none{}, fmt.Errorf("%s is not a folder", path)
	}
	ui.prefs.update(func(r *remembered) { r.Projects = choice.applyTo(r.Projects, path) })
	ui.configs.read()
	return none{}, nil
}

func (choice configChoice) applyTo(paths []string, path string) []string {
	if paths = slices.DeleteFunc(paths, func(p string) bool { return p == path }); choice.Forget {
		return paths
	}
	return append(paths, path)
}

// showConfig opens a listed config in the user's editor.
func (ui *serversScreen) showConfig(file filePath) (none, error) {
	if !slices.ContainsFunc(ui.configs.current().listed, func(f *configfinder.File) bool { return f.Path == file.Path }) {
		return none{}, errors.New("that file is not one of the listed configs")
	}
	// Some desktops' opener stays for as long as the editor does.
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenFile(file.Path) }()
	select {
	case err := <-opened:
		if err != nil {
			return none{}, fmt.Errorf("no program could open %s: %w", file.Path, err)
		}
	case <-time.After(2 * time.Second):
	}
	return none{}, nil
}
