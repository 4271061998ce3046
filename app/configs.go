package app

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pkg/browser"

	"sightglass/configfinder"
	"sightglass/internal/base/home"
	"sightglass/internal/doctor"
	"sightglass/internal/formats/settings"
	"sightglass/internal/relay/toolrules"
)

// configs is the clients' configs as they were last read.
type configs struct {
	mu    sync.Mutex
	found found
	edits map[string]appliedEdit // the last made in this run, by the server's key

	historyFault string // the last that was logged
}

// found is replaced as a whole, and never changed.
type found struct {
	files    []*configfinder.File
	patients []doctor.Subject
	searched []string

	// Sightglass's own files are watched along with the clients'.
	settings                  settings.Settings
	rules                     []toolrules.Rule
	settingsFault, rulesFault string
}

type appliedEdit struct {
	*configfinder.Edit
	at time.Time
}

var errEntryGone = errors.New("that entry is no longer in its config, so nothing was written")

func (a *App) readConfigs() {
	c := &a.configs
	c.mu.Lock()
	defer c.mu.Unlock()
	finder := a.workspace.Finder(a.prefs.get().Projects...)
	for again := true; again; {
		files, searched := finder.Find()
		ignored, watched := finder.Ignored(files), slices.Clone(searched)
		for _, path := range a.prefs.get().Configs {
			if !slices.Contains(searched, path) {
				files, watched = append(files, finder.Open(path, nil)), append(watched, path)
			}
		}
		a.keepHistory(files, watched)
		c.found = found{files: files, patients: doctor.Subjects(files, ignored), searched: searched}
		c.found.readOwn(a.workspace.Home)
		watched = append(watched, a.workspace.Home.Settings(), toolrules.Path(a.workspace.Home))
		for _, p := range c.found.patients {
			if !slices.Contains(c.found.files, p.File) {
				c.found.files, watched = append(c.found.files, p.File), append(watched, p.File.Path)
			}
		}
		again = a.watcher.watchConfigs(watched)
	}
	a.changes.bump(&a.changes.now.Configs)
}

func (f *found) readOwn(dir home.Dir) {
	var err error
	if f.settings, err = settings.Load(dir.Settings()); err != nil {
		f.settingsFault = err.Error()
	} else {
		f.settingsFault = strings.Join(slices.Concat(f.settings.Faults, f.settings.Unknown), "; ")
	}
	if f.rules, err = toolrules.Load(dir); err != nil {
		f.rulesFault = err.Error()
	}
}

func (c *configs) current() found {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.found
}

func (c *configs) remember(key string, edit appliedEdit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.edits[key] = edit
}

func (c *configs) lastEdit(key string) appliedEdit {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.edits[key]
}

func (c *configs) servers() []*configfinder.Server {
	var all []*configfinder.Server
	for _, f := range c.current().files {
		all = append(all, f.Servers...)
	}
	return all
}

// freshServer reads the configs again first: clients rewrite them all the time,
// and an edit that is planned on an old copy is refused.
func (a *App) freshServer(key string) (*configfinder.Server, error) {
	a.readConfigs()
	for _, s := range a.configs.servers() {
		if s.Key() == key {
			return s, nil
		}
	}
	return nil, errEntryGone
}

// refreshProxy brings the copy that wrapped entries run up to this version.
func (a *App) refreshProxy() {
	if err := a.workspace.Finder().RefreshProxy(a.configs.servers()); err != nil {
		log.Printf("cannot update %s: %v", a.workspace.Home.Proxy(), err)
	}
}

type configChoice struct {
	Path   string `json:"path"`
	Forget bool   `json:"forget"`
}

// addConfig lists a file that no known client owns, or stops listing it.
func (a *App) addConfig(choice configChoice) (none, error) {
	path := a.typedPath(choice.Path)
	if file := a.workspace.Finder().Open(path, nil); !choice.Forget && file.Err != nil {
		return none{}, fmt.Errorf("cannot read %s: %w", path, file.Err)
	} else if !choice.Forget && len(file.Servers) == 0 {
		return none{}, fmt.Errorf("%s has no MCP servers in it", path)
	}
	a.prefs.update(func(r *remembered) { r.Configs = choice.applyTo(r.Configs, path) })
	a.readConfigs()
	return none{}, nil
}

// addProject has every client's project files looked for in a folder, or stops that.
func (a *App) addProject(choice configChoice) (none, error) {
	path := a.typedPath(choice.Path)
	if info, err := os.Stat(path); !choice.Forget && (err != nil || !info.IsDir()) {
		return none{}, fmt.Errorf("%s is not a folder", path)
	}
	a.prefs.update(func(r *remembered) { r.Projects = choice.applyTo(r.Projects, path) })
	a.readConfigs()
	return none{}, nil
}

func (choice configChoice) applyTo(paths []string, path string) []string {
	if paths = slices.DeleteFunc(paths, func(p string) bool { return p == path }); choice.Forget {
		return paths
	}
	return append(paths, path)
}

// typedPath reads a path as people type or paste it.
func (a *App) typedPath(path string) string {
	path = strings.Trim(strings.TrimSpace(path), `"'`)
	if strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		path = a.workspace.UserHome + path[1:]
	}
	return a.workspace.System.Abs(path)
}

// showConfig opens a listed config in the user's editor.
func (a *App) showConfig(file filePath) (none, error) {
	if !slices.ContainsFunc(a.configs.current().files, func(f *configfinder.File) bool { return f.Path == file.Path }) {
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
