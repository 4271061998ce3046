package app

import (
	"errors"
	"log"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/base/home"
	"sightglass/internal/debuglog"
	"sightglass/internal/doctor"
	"sightglass/internal/formats/settings"
	"sightglass/internal/relay/toolrules"
)

// configs is the clients' configs as they were last read.
type configs struct {
	caller   func() actions.Caller
	watcher  *watcher
	accepted string // the file of accepted definitions, which is watched too

	mu           sync.Mutex
	found        found
	edits        map[string]appliedEdit // the last made in this run, by the server's key
	historyFault string                 // the last that was logged
}

// found is replaced as a whole, and never changed.
type found struct {
	*actions.Configs
	subjects []doctor.Subject
	listed   []*configfinder.File // also those that have servers, and that their client ignores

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

// read looks at every config again. An action starts with this: clients rewrite their
// files all the time, and an edit that is planned on an old copy is refused.
func (c *configs) read() found {
	c.mu.Lock()
	defer c.mu.Unlock()
	caller := c.caller()
	for again := true; again; {
		all, _ := caller.ReadConfigs() // only a selection can be wrong, and a window has none
		watched := slices.Concat(all.Searched, caller.Files)
		if err := all.Observe(all.Files, watched); err != nil && err.Error() != c.historyFault {
			c.historyFault = err.Error()
			log.Print(err)
			debuglog.Failure("keeping the configs' history", err)
		}
		c.found = found{Configs: all, listed: slices.Clone(all.Files)}
		c.found.subjects, _ = all.Subjects()
		c.found.readOwn(caller.Home)
		for _, p := range c.found.subjects {
			if !slices.Contains(c.found.listed, p.File) {
				c.found.listed, watched = append(c.found.listed, p.File), append(watched, p.File.Path)
			}
		}
		again = c.watcher.watchConfigs(append(watched, caller.Home.Settings(), caller.Home.ToolRules(), caller.Home.Dismissed(), c.accepted))
	}
	return c.found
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

func (f found) server(key string) (*configfinder.Server, error) {
	for _, file := range f.listed {
		if at := slices.IndexFunc(file.Servers, func(s *configfinder.Server) bool { return s.Key() == key }); at >= 0 {
			return file.Servers[at], nil
		}
	}
	return nil, errEntryGone
}

type advice struct {
	Text string `json:"text"`
}

// write makes a planned edit, unless that is nil, and says how it takes effect.
func (c *configs) write(edit *configfinder.Edit, unplanned error) (advice, error) {
	if unplanned != nil || edit == nil {
		return advice{}, unplanned
	}
	defer c.read()
	return advice{edit.File.Client.Reload + " for this to take effect."}, c.current().Apply(edit)
}

// change writes a plan, and if it can be undone keeps each edit for that.
func (c *configs) change(undoable bool, plan *actions.Change) error {
	defer c.read()
	for _, edit := range plan.Edits {
		if err := c.current().Apply(edit); err != nil {
			return err
		}
		for _, s := range edit.Servers {
			if applied := (appliedEdit{edit, time.Now()}); undoable {
				c.remember(s.Key(), applied)
			} else {
				c.remember(s.Key(), appliedEdit{at: applied.at})
			}
		}
	}
	return nil
}

// recallFixes finds the fixes of earlier runs that still stand as they were made, so that they can be viewed and undone.
func (c *configs) recallFixes() {
	found := c.current()
	for _, kept := range found.Kept() {
		for _, result := range kept.Results() {
			if now, err := found.server(result.Key()); err == nil && c.lastEdit(now.Key()).Edit == nil && reflect.DeepEqual(now.Entry(), result.Entry()) {
				c.remember(now.Key(), appliedEdit{Edit: kept.Edit})
			}
		}
	}
}

// refreshProxy brings the copy that wrapped entries run up to this version.
func (c *configs) refreshProxy() {
	found := c.current()
	if err := found.RefreshProxy(found.Servers); err != nil {
		log.Printf("cannot update %s: %v", found.Home.Proxy(), err)
		debuglog.Failure("updating the proxy", err)
	}
}
