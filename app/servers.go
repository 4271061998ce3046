package app

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/debuglog"
	"sightglass/internal/doctor"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
)

type serversScreen struct {
	*shared
	doctor  *doctorPanel
	signIns jobs[signIn] // by the server's key
}

func (ui *serversScreen) routes() []route {
	return []route{
		get("servers", ui.listServers),
		getSteady("plan", ui.planRecording),
		post("record", ui.setRecording),
		post("recordAll", ui.recordAll),
		post("undo", ui.undoEdit),
		post("divert", ui.divertStdout),
		post("addConfig", ui.addConfig),
		post("addProject", ui.addProject),
		post("showConfig", ui.showConfig),
		getSteady("copyTargets", ui.listCopyTargets),
		getSteady("planCopy", ui.planCopy),
		post("copyServer", ui.copyServer),
		getSteady("mockable", ui.describeMockable),
		post("mock", ui.startMock),
		post("unmock", ui.stopMock),
		get("signIns", ui.listSignIns),
		post("signIn", ui.setSignIn),
		post("cancelSignIn", ui.signIns.cancel),
	}
}

type serverState string

const (
	stateOff       serverState = "off"
	stateWaiting   serverState = "waiting"   // wrapped, and its client has not started it since
	stateRecording serverState = "recording" // a session is live
	stateIdle      serverState = "idle"      // wrapped, and its last session is over
	stateFailed    serverState = "failed"    // its last session failed
	stateUnknown   serverState = "unknown"   // wrapped, and no session can be traced to it
)

type serverList struct {
	Clients  []clientGroup `json:"clients"`
	Searched []string      `json:"searched"`
	Projects []string      `json:"projects"` // the folders that the user chose
	Mocked   []string      `json:"mocked"`
	Wrapped  int           `json:"wrapped"` // how many entries are recorded whenever a client runs them
}

type clientGroup struct {
	ID         string       `json:"id"`
	Name       string       `json:"name"`
	BeforeEdit string       `json:"beforeEdit"`
	Files      []configFile `json:"files"`
}

type configFile struct {
	Path     string       `json:"path"`
	Chosen   bool         `json:"chosen"`  // added by the user
	Readers  string       `json:"readers"` // the clients that read it, if there are several
	Error    string       `json:"error"`
	Mendable bool         `json:"mendable"` // the doctor can cure Error, and has no row to offer that under
	Notes    []string     `json:"notes"`    // on what the client passes over without a word
	Servers  []serverRow  `json:"servers"`
	Removed  []removedRow `json:"removed"`
}

type serverRow struct {
	Key      string      `json:"key"`
	Name     string      `json:"name"`
	Scope    string      `json:"scope"`
	Project  string      `json:"project"`
	Target   string      `json:"target"`
	Remote   bool        `json:"remote"`
	Wrapped  bool        `json:"wrapped"`
	Mendable bool        `json:"mendable"` // wrapping it again would give it its proxy, or tell its sessions from another entry's
	Mocked   bool        `json:"mocked"`   // a recording answers in its place
	Standing string      `json:"standing"` // why its client may not start it
	Disabled bool        `json:"disabled"`
	Parked   bool        `json:"parked"` // it is disabled by being kept outside its config
	ReadOnly bool        `json:"readOnly"`
	Careful  bool        `json:"careful"` // the switch's change is shown before it is made
	Refusal  string      `json:"refusal"` // why it cannot be wrapped
	Caution  string      `json:"caution"` // what wrapping would change, or has
	Consent  string      `json:"consent"` // the question to ask before it is contacted
	State    serverState `json:"state"`
	Next     string      `json:"next"`    // what the user should do now
	Restart  bool        `json:"restart"` // Next is only to make the client read its config again
	Reload   string      `json:"reload"`  // how to make its client read a change
	Session  string      `json:"session"` // the path of its newest
	Change   *change     `json:"change"`  // the last that was made here

	Running   bool     `json:"running"` // a proxy has its client, and can restart it
	Stale     bool     `json:"stale"`   // and has not had the entry's last change
	Unbuilt   string   `json:"unbuilt"` // why it has older code
	KeepAlive bool     `json:"keepAlive"`
	Watched   []string `json:"watched"`

	Logged *loggedFailure `json:"logged"` // its last start, if that failed unrecorded
}

type change struct {
	Diff    string `json:"diff"`
	Backup  string `json:"backup"`
	Warning string `json:"warning"`
	Lasting string `json:"lasting"` // the offer of a fix to make before the proxy is taken out
}

type serverQuery struct {
	// Mocked asks only for the names of mocked entries and the count of wrapped ones, which are cheap enough for every screen.
	Mocked bool `json:"mocked"`
}

func (ui *serversScreen) listServers(q serverQuery) (serverList, error) {
	logged := ui.loggedFailures() // first, since it may read the configs again
	found, added := ui.configs.current(), ui.prefs.get()
	var list serverList
	for _, s := range found.Where(func(s *configfinder.Server) bool { return s.MockedBy() != "" }) {
		list.Mocked = append(list.Mocked, s.Name)
	}
	list.Wrapped = len(found.Where(func(s *configfinder.Server) bool { return s.Wrapped && !s.Disabled && s.MockedBy() == "" }))
	if q.Mocked {
		return list, nil
	}
	list.Searched, list.Projects = found.Searched, added.Projects
	sessions := ui.sessions.list()
	launches, mocks := found.Current(sessions), found.Index().Latest(sessions, trace.FromMock)
	for _, f := range found.WithParked(found.listed) {
		file := configFile{Path: f.Path, Chosen: slices.Contains(added.Configs, f.Path)}
		if len(f.Readers()) > 1 {
			file.Readers = f.ReaderNames()
		}
		for _, p := range found.subjects {
			switch {
			case p.File != f:
			case p.Slip() != nil:
				file.Notes = append(file.Notes, p.Slip().Message+" "+p.Slip().Fix)
			case p.Server == nil && f.Err != nil:
				file.Error, file.Mendable = f.Err.Error(), p.NeedsMending()
			case p.Server == nil:
				file.Error, file.Mendable = strings.TrimSuffix(strings.Join(f.Warnings(), " "), "."), true
			case p.Server.MockedBy() != "":
				file.Servers = append(file.Servers, newServerRow(found, p, mocks[p.Key()], ui.configs.lastEdit(p.Key())))
			default:
				last := launches[p.Key()]
				row := newServerRow(found, p, last, ui.configs.lastEdit(p.Key()))
				if row.State == stateFailed && ui.doctor.passedSince(p, last.Started) {
					row.State, row.Next, row.Restart = stateWaiting, row.Reload+" to start recording", true
				}
				row.describeRestart(found, p.Server, last)
				if failure, failed := actions.Failed(logged, p.Server); failed {
					row.noteFailure(failure)
				}
				file.Servers = append(file.Servers, row)
			}
		}
		ui.configs.addAbsent(&file, found, f)
		at := slices.IndexFunc(list.Clients, func(g clientGroup) bool { return g.ID == f.Client.ID })
		if at < 0 {
			at, list.Clients = len(list.Clients), append(list.Clients, clientGroup{ID: f.Client.ID, Name: f.Client.Name, BeforeEdit: f.Client.BeforeEdit})
		}
		list.Clients[at].Files = append(list.Clients[at].Files, file)
	}
	return list, nil
}

func newServerRow(found found, p doctor.Subject, last library.Summary, edit appliedEdit) serverRow {
	s := p.Server
	row := serverRow{
		Key: s.Key(), Name: s.Name, Scope: string(s.Scope), Project: s.Project, Target: s.Target(), Remote: s.Transport != configfinder.Stdio,
		Wrapped: s.Wrapped, Standing: s.Standing(), ReadOnly: s.ReadOnly, Caution: found.Caution(s), Consent: actions.MayStart(found.Finder, s),
		Disabled: s.Disabled, State: stateOff, Session: last.Path, Reload: s.File.Client.Reload,
	}
	row.Mocked, row.Mendable = s.MockedBy() != "", found.NeedsID(s) || found.Outdated(s) != ""
	if row.Careful = p.Shared() || row.Caution != ""; s.Wrapped {
		row.Careful = row.Mocked || len(s.Entry().Options.Repairs()) > 0
	}
	if err := s.Wrappable(); err != nil {
		row.Refusal = err.Error()
	} else if row.Caution != "" && !row.Mendable && found.Clash(s).Forbids {
		row.Refusal = found.Clash(s).Text
	} else if own, _ := found.server(s.Key()); p.Live != nil || own == nil || own.Fault != "" {
		row.Refusal = p.Client().Name + " does not read this entry"
	}
	// A client that has put the old entry back leaves nothing to undo.
	if edit.Edit != nil && !slices.ContainsFunc(slices.Concat(edit.Servers, edit.Removed()), s.Same) {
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
	case found.ProxyIsMissing(s):
		row.State, row.Next, row.Caution = stateFailed, row.Caution, ""
	case found.Outdated(s) != "":
		row.State, row.Next, row.Caution = stateUnknown, row.Caution, ""
	case found.Index().Untraceable(s):
		row.State, row.Next = stateUnknown, "Its sessions are mixed with those of another entry"
	case last.Live && last.Trouble() == "":
		row.State = stateRecording
	case s.Disabled:
		row.State, row.Next = stateWaiting, "Switch it on in "+s.File.Client.Name+" to start recording"
	case last.Path == "" || last.Started.Before(edit.at):
		row.State, row.Next = stateWaiting, reload+" to start recording"
	case last.Trouble() != "" && found.Index().ChangedSince(s, last.Started):
		row.State, row.Next = stateWaiting, reload+" to start recording"
	case last.Trouble() != "":
		row.State, row.Next = stateFailed, last.Trouble()
	default:
		row.State = stateIdle
	}
	row.Restart = !row.Mocked && (row.State == stateOff && row.Next != "" || row.State == stateWaiting && !s.Disabled)
	return row
}

type recording struct {
	Key string `json:"key"`
	On  bool   `json:"on"`
	// Agreed answers the questions that the plan has shown, and Lasting takes up its offer.
	Agreed  bool `json:"agreed"`
	Lasting bool `json:"lasting"`
}

var errUnasked = errors.New("this entry now needs your consent, so nothing was contacted or changed. Try again, and you will be asked")

func (ui *serversScreen) plan(r recording) (*actions.Change, error) {
	plan := (*actions.Configs).PlanUnwrap
	if r.On {
		plan = (*actions.Configs).PlanWrap
		ui.workspace.Terminal() // so that no wait for the shell comes between reading and writing
	}
	found := ui.configs.read()
	s, err := found.server(r.Key)
	if err != nil {
		return nil, err
	}
	return plan(found.Configs, []*configfinder.Server{s}, false)
}

func (ui *serversScreen) planRecording(r recording) (change, error) {
	plan, err := ui.plan(r)
	if err != nil || len(plan.Edits) == 0 {
		return change{}, err
	}
	shown := change{Diff: plan.Edits[0].Diff(), Warning: strings.Join(slices.Concat(plan.Warnings, plan.Questions), " ")}
	if !r.On {
		ui.configs.current().PlanLasting(plan.Edits[0].Servers, func(offer string) bool { shown.Lasting = offer; return false })
	}
	return shown, nil
}

// makeLasting fixes for good each launch of the servers that the proxy has rescued.
func (c *configs) makeLasting(which func(*configfinder.Server) bool) error {
	found := c.read()
	servers := slices.DeleteFunc(slices.Clone(found.Index().Servers), func(s *configfinder.Server) bool { return !which(s) })
	for _, edit := range found.PlanLasting(servers, func(string) bool { return true }) {
		if err := found.Apply(edit); err != nil {
			return err
		}
	}
	return nil
}

func (ui *serversScreen) setRecording(r recording) (reply advice, err error) {
	if r.Lasting {
		if err := ui.configs.makeLasting(func(s *configfinder.Server) bool { return s.Key() == r.Key }); err != nil {
			return reply, err
		}
	}
	plan, err := ui.plan(r)
	if err == nil && len(plan.Questions) > 0 && !r.Agreed {
		return reply, errUnasked
	}
	if r.On {
		defer ui.configs.refreshProxy()
	}
	if err == nil && len(plan.Remotes()) > 0 {
		reply, err = ui.signingIn(r.Key, func(ctx context.Context, open func(string)) (string, error) {
			return ui.configs.current().Connect(ctx, plan.Remotes()[0], open)
		})
		if err == nil {
			plan, err = ui.plan(r) // a sign-in takes long enough for the file to change
		}
	}
	if err != nil {
		return reply, err
	}
	return reply, ui.configs.change(true, plan)
}

type clientRef struct {
	Client string `json:"client"`
}

type skipped struct {
	Names []string `json:"names"`
}

// recordAll is wrap --all for one client.
func (ui *serversScreen) recordAll(of clientRef) (skipped, error) {
	ui.workspace.Terminal() // so that no wait for the shell comes between reading and writing
	found := ui.configs.read()
	servers := found.Where(func(s *configfinder.Server) bool { return s.File.Client.ID == of.Client && !s.Wrapped && !s.ReadOnly })
	plan, err := found.PlanWrap(servers, true)
	if err != nil {
		return skipped{}, err
	}
	var left skipped
	for _, s := range servers {
		if !slices.ContainsFunc(plan.Edits, func(e *configfinder.Edit) bool { return slices.Contains(e.Servers, s) }) {
			left.Names = append(left.Names, s.Name)
		}
	}
	return left, ui.configs.change(false, plan)
}

func (ui *serversScreen) undoEdit(s keyed) (none, error) {
	last := ui.configs.lastEdit(s.Key)
	if last.Edit == nil {
		return none{}, errors.New("there is nothing to undo")
	}
	defer ui.configs.read()
	_, err := ui.configs.current().TakeBack(last.Edit)
	if err == nil {
		ui.configs.remember(s.Key, appliedEdit{at: time.Now()})
	}
	return none{}, err
}

func (ui *serversScreen) divertStdout(of entryQuery) (keyed, error) {
	found, s, err := ui.listedEntry(of)
	if err != nil {
		return keyed{}, err
	}
	plan, err := found.PlanDivert(s)
	if err != nil {
		return keyed{}, err
	}
	if err = ui.configs.change(true, plan); err == nil {
		// If this fails, the fix can be undone only in this run.
		debuglog.Failure("keeping a fix", found.Keep(configfinder.Kept{Edit: plan.Edits[0], Server: s.Name, Batch: rand.Text()}))
	}
	return keyed{s.Key()}, err
}
