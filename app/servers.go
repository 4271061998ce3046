package app

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/doctor"
	"sightglass/internal/sessions/library"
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
	Projects []string      `json:"projects"` // the folders that the user chose
	Mocked   []string      `json:"mocked"`
}

type clientGroup struct {
	ID         string       `json:"id"`
	Name       string       `json:"name"`
	BeforeEdit string       `json:"beforeEdit"`
	Files      []configFile `json:"files"`
}

type configFile struct {
	Path    string      `json:"path"`
	Chosen  bool        `json:"chosen"` // added by the user
	Error   string      `json:"error"`
	Servers []serverRow `json:"servers"`
}

type serverRow struct {
	Key      string      `json:"key"`
	Name     string      `json:"name"`
	Scope    string      `json:"scope"`
	Project  string      `json:"project"`
	Target   string      `json:"target"`
	Remote   bool        `json:"remote"`
	Wrapped  bool        `json:"wrapped"`
	Mocked   bool        `json:"mocked"`   // a recording answers in its place
	Standing string      `json:"standing"` // why its client may not start it
	ReadOnly bool        `json:"readOnly"`
	Careful  bool        `json:"careful"` // the switch's change is shown before it is made
	Refusal  string      `json:"refusal"` // why it cannot be wrapped
	State    serverState `json:"state"`
	Next     string      `json:"next"`    // what the user should do now
	Reload   string      `json:"reload"`  // how to make its client read a change
	Session  string      `json:"session"` // the path of its newest
	Change   *change     `json:"change"`  // the last that was made here
}

type change struct {
	Diff    string `json:"diff"`
	Backup  string `json:"backup"`
	Warning string `json:"warning"`
}

type serverQuery struct {
	// Mocked asks only for the names of mocked entries, which are cheap enough for every screen.
	Mocked bool `json:"mocked"`
}

func (a *App) listServers(q serverQuery) (serverList, error) {
	if q.Mocked {
		return serverList{Mocked: a.mockedNames()}, nil
	}
	newest := map[[2]string]library.Summary{}
	for _, s := range slices.Backward(a.sessions.list()) {
		if key := [2]string{s.Client, s.Name}; s.Live || !newest[key].Live {
			newest[key] = s
		}
	}
	chosen, found := a.prefs.get().Configs, a.configs.current()
	list := serverList{Searched: found.searched, Projects: a.prefs.get().Projects, Mocked: a.mockedNames()}
	for _, f := range found.files {
		file := configFile{Path: f.Path, Chosen: slices.Contains(chosen, f.Path)}
		for _, p := range found.patients {
			if p.File == f && p.Server == nil {
				file.Error = f.Err.Error()
			} else if p.File == f {
				name := p.Name()
				if p.Server.MockedBy() != "" {
					name = wrapped.MockName(name)
				}
				file.Servers = append(file.Servers, newServerRow(p, newest[[2]string{f.Client.ID, name}], a.configs.lastEdit(p.Key())))
			}
		}
		at := slices.IndexFunc(list.Clients, func(g clientGroup) bool { return g.ID == f.Client.ID })
		if at < 0 {
			at, list.Clients = len(list.Clients), append(list.Clients, clientGroup{ID: f.Client.ID, Name: f.Client.Name, BeforeEdit: f.Client.BeforeEdit})
		}
		list.Clients[at].Files = append(list.Clients[at].Files, file)
	}
	return list, nil
}

func newServerRow(p doctor.Subject, last library.Summary, edit appliedEdit) serverRow {
	s := p.Server
	row := serverRow{
		Key: s.Key(), Name: s.Name, Scope: string(s.Scope), Project: s.Project, Target: s.Target(), Remote: s.Transport != configfinder.Stdio,
		Wrapped: s.Wrapped, Standing: s.Standing(), ReadOnly: s.ReadOnly, Careful: s.Wrapped && len(s.Entry().Options.Repairs()) > 0 || !s.Wrapped && p.Shared(),
		State: stateOff, Session: last.Path, Reload: s.File.Client.Reload,
	}
	row.Mocked = s.MockedBy() != ""
	row.Careful = row.Careful || row.Mocked
	if err := s.Wrappable(); err != nil {
		row.Refusal = err.Error()
	} else if p.Live != nil || p.File.Err != nil && s.File != p.File {
		row.Refusal = p.Client().Name + " does not read this entry"
	}
	// A client that has put the old entry back leaves nothing to undo.
	if edit.Edit != nil && !slices.ContainsFunc(edit.Servers, func(was *configfinder.Server) bool {
		return was.Key() == s.Key() && reflect.DeepEqual(was.Entry(), s.Entry())
	}) {
		row.Change = &change{Diff: edit.Diff(), Backup: edit.Backup}
	}
	reload := s.File.Client.Reload
	switch {
	case row.Mocked:
		if row.State = stateIdle; last.Path == "" || last.Started.Before(edit.at) {
			row.State, row.Next = stateWaiting, reload+" to use the mock"
		}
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
	if !r.On {
		return change{Diff: edit.Diff(), Warning: a.workspace.Finder().UnwrapWarning(edit.Servers[0])}, nil
	}
	return change{Diff: edit.Diff(), Warning: configfinder.SharedFileWarning}, nil
}

func (a *App) setRecording(r recording) (reply advice, err error) {
	if s, _ := a.freshServer(r.Key); s != nil && r.On && s.Transport != configfinder.Stdio && s.Wrappable() == nil {
		reply, err = a.signingIn(r.Key, func(ctx context.Context, open func(string)) (string, error) { return a.doctor().Reach(ctx, s, open) })
		if err != nil {
			return reply, err
		}
	}
	edit, err := a.plan(r)
	if edit == nil {
		return reply, err
	}
	return reply, a.apply(edit, r.Key, appliedEdit{edit, time.Now()})
}

// apply makes an edit, and keeps last as the one that Undo would reverse.
func (a *App) apply(edit *configfinder.Edit, key string, last appliedEdit) error {
	defer a.readConfigs()
	if err := a.workspace.Finder().Apply(edit); err != nil {
		return err
	}
	a.configs.remember(key, last)
	return nil
}

type serverKey struct {
	Key string `json:"key"`
}

func (a *App) undoEdit(s serverKey) (none, error) {
	last := a.configs.lastEdit(s.Key)
	if last.Edit == nil {
		return none{}, errors.New("there is nothing to undo")
	}
	undo, err := a.workspace.Finder().Undo(last.Edit)
	if err != nil {
		return none{}, err
	}
	if err = a.apply(undo, s.Key, appliedEdit{at: time.Now()}); err == nil {
		a.workspace.Finder().Forget(last.Edit)
	}
	return none{}, err
}
