package app

import (
	"errors"
	"slices"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/library"
)

type serverState string

const (
	stateOff       serverState = "off"
	stateWaiting   serverState = "waiting"   // wrapped, and its client has not started it since
	stateRecording serverState = "recording" // a session is live
	stateIdle      serverState = "idle"      // wrapped, and its last session is over
	stateFailed    serverState = "failed"    // its last session failed
)

type serverList struct {
	Clients  []clientGroup `json:"clients"`
	Searched []string      `json:"searched"`
}

type clientGroup struct {
	ID         string       `json:"id"`
	Name       string       `json:"name"`
	BeforeEdit string       `json:"beforeEdit"`
	Files      []configFile `json:"files"`
}

type configFile struct {
	Path     string      `json:"path"`
	Chosen   bool        `json:"chosen"` // added by the user
	Error    string      `json:"error"`
	Warnings []string    `json:"warnings"`
	Servers  []serverRow `json:"servers"`
}

type serverRow struct {
	Key      string      `json:"key"`
	Name     string      `json:"name"`
	Scope    string      `json:"scope"`
	Project  string      `json:"project"`
	Target   string      `json:"target"`
	Remote   bool        `json:"remote"`
	Wrapped  bool        `json:"wrapped"`
	Disabled bool        `json:"disabled"`
	Shared   bool        `json:"shared"`  // its change is shown before it is made
	Refusal  string      `json:"refusal"` // why it cannot be wrapped
	State    serverState `json:"state"`
	Next     string      `json:"next"`    // what the user should do now
	Session  string      `json:"session"` // the path of its newest
	Change   *change     `json:"change"`  // the last that was made here
}

type change struct {
	Diff    string `json:"diff"`
	Backup  string `json:"backup"`
	Warning string `json:"warning"`
}

func (a *App) listServers(none) (serverList, error) {
	newest := map[[2]string]library.Summary{}
	for _, s := range slices.Backward(a.sessions.list()) {
		if key := [2]string{s.Client, s.Name}; s.Live || !newest[key].Live {
			newest[key] = s
		}
	}
	chosen := a.prefs.get().Configs
	c := &a.configs
	c.mu.Lock()
	defer c.mu.Unlock()
	list := serverList{Searched: c.searched}
	for _, f := range c.files {
		file := configFile{Path: f.Path, Chosen: slices.Contains(chosen, f.Path), Warnings: f.Warnings()}
		if f.Err != nil {
			file.Error = f.Err.Error()
		}
		for _, s := range f.Servers {
			file.Servers = append(file.Servers, newServerRow(s, newest[[2]string{f.Client.ID, s.Name}], c.edits[s.Key()]))
		}
		at := slices.IndexFunc(list.Clients, func(g clientGroup) bool { return g.ID == f.Client.ID })
		if at < 0 {
			at, list.Clients = len(list.Clients), append(list.Clients, clientGroup{ID: f.Client.ID, Name: f.Client.Name, BeforeEdit: f.Client.BeforeEdit})
		}
		list.Clients[at].Files = append(list.Clients[at].Files, file)
	}
	return list, nil
}

func newServerRow(s *configfinder.Server, last library.Summary, edit appliedEdit) serverRow {
	row := serverRow{
		Key: s.Key(), Name: s.Name, Scope: string(s.Scope), Project: s.Project, Target: s.Target(), Remote: s.Transport != configfinder.Stdio,
		Wrapped: s.Wrapped, Disabled: s.Disabled, Shared: s.File.Project != "", State: stateOff, Session: last.Path,
	}
	if err := s.Wrappable(); err != nil {
		row.Refusal = err.Error()
	}
	if edit.Edit != nil {
		row.Change = &change{Diff: edit.Diff(), Backup: edit.Backup}
	}
	reload := s.File.Client.Reload
	switch {
	case !s.Wrapped && last.Live && edit.Edit != nil:
		row.Next = reload + " to stop recording"
	case !s.Wrapped:
	case last.Live:
		row.State = stateRecording
	case s.Disabled:
		row.State, row.Next = stateWaiting, "Switch it on in "+s.File.Client.Name+" to start recording"
	case last.Path == "" || last.Started.Before(edit.at):
		row.State, row.Next = stateWaiting, reload+" to start recording"
	case last.Trouble() != "":
		row.State, row.Next = stateFailed, last.Trouble()
	default:
		row.State = stateIdle
	}
	return row
}

type problemList struct {
	ByServer map[string][]string `json:"byServer"`
}

// listProblems is apart from listServers because it may wait for the user's shell.
func (a *App) listProblems(none) (problemList, error) {
	list, finder := problemList{map[string][]string{}}, a.workspace.Finder()
	for _, s := range a.configs.servers() {
		list.ByServer[s.Key()] = finder.Warnings(s)
	}
	return list, nil
}

type recording struct {
	Key string `json:"key"`
	On  bool   `json:"on"`
}

// plan returns nil if the entry is already as asked.
func (a *App) plan(r recording) (*configfinder.Edit, error) {
	finder := a.workspace.Finder()
	edit := finder.Unwrap
	if r.On {
		edit = finder.Wrap
		a.workspace.Terminal() // so that no wait for the shell comes between reading and writing
	}
	s, err := a.freshServer(r.Key)
	if err != nil {
		return nil, err
	}
	edits, err := edit(s)
	if len(edits) == 0 {
		return nil, err
	}
	return edits[0], nil
}

func (a *App) planRecording(r recording) (change, error) {
	edit, err := a.plan(r)
	if edit == nil {
		return change{}, err
	}
	return change{Diff: edit.Diff(), Warning: configfinder.SharedFileWarning}, nil
}

func (a *App) setRecording(r recording) (none, error) {
	edit, err := a.plan(r)
	if edit == nil {
		return none{}, err
	}
	return none{}, a.apply(edit, r.Key, appliedEdit{edit, time.Now()})
}

// apply makes an edit, and keeps last as the one that Undo would reverse.
func (a *App) apply(edit *configfinder.Edit, key string, last appliedEdit) error {
	defer a.readConfigs()
	if err := a.workspace.Finder().Apply(edit); err != nil {
		return err
	}
	c := &a.configs
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.edits == nil {
		c.edits = map[string]appliedEdit{}
	}
	c.edits[key] = last
	return nil
}

type serverKey struct {
	Key string `json:"key"`
}

func (a *App) undoEdit(s serverKey) (none, error) {
	a.configs.mu.Lock()
	last := a.configs.edits[s.Key]
	a.configs.mu.Unlock()
	if last.Edit == nil {
		return none{}, errors.New("there is nothing to undo")
	}
	undo, err := a.workspace.Finder().Undo(last.Edit)
	if err != nil {
		return none{}, err
	}
	return none{}, a.apply(undo, s.Key, appliedEdit{at: time.Now()})
}
