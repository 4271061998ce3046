package app

import (
	"errors"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/restart"
	"sightglass/internal/sessions/library"
)

// restartPanel restarts servers behind their clients, and sets when the proxy does so unasked.
type restartPanel struct{ *shared }

func (ui *restartPanel) routes() []route {
	return []route{
		post("restart", ui.restart),
		get("lineage", ui.describeLineage),
		getSteady("upkeep", ui.describeUpkeep),
		getSteady("planUpkeep", ui.planUpkeep),
		post("setUpkeep", ui.setUpkeep),
	}
}

// A restartRequest names an entry by its key, or else one session by its path.
type restartRequest struct {
	Key     string `json:"key"`
	Session string `json:"session"`
	// Agreed has the tokens of the questions that the user has said yes to.
	Agreed []string `json:"agreed"`
}

type restartReport struct {
	Results []restartResult `json:"results"`
}

type restartResult struct {
	Status   string   `json:"status"` // a restart.Status
	Headline string   `json:"headline"`
	Details  []string `json:"details"`
	Stderr   []string `json:"stderr"`
	Token    string   `json:"token"`   // agrees to the question in Headline
	Session  string   `json:"session"` // the path of the new one
}

func (ui *restartPanel) planRestart(r restartRequest) (*actions.RestartPlan, error) {
	found := ui.configs.read()
	if r.Key == "" {
		summary, err := ui.sessions.find(r.Session)
		if err != nil {
			return nil, err
		}
		return found.PlanRestartSession(summary)
	}
	s, err := found.server(r.Key)
	if err != nil {
		return nil, err
	}
	if plan := found.PlanRestartEntry(s); len(plan.Sessions) > 0 {
		return plan, nil
	}
	return nil, errors.New("it is no longer running. " + s.File.Client.Reload + " to start it")
}

func (ui *restartPanel) restart(r restartRequest) (report restartReport, _ error) {
	plan, err := ui.planRestart(r)
	if err != nil {
		return report, err
	}
	results := plan.Run(ui.ctx, func(o restart.Outcome) bool { return slices.Contains(r.Agreed, o.Token) })
	ui.sessions.scan()
	sessions := ui.sessions.list()
	for _, result := range results {
		shown := restartResult{Status: string(result.Status), Headline: result.Error + result.Question, Details: result.Details(), Token: result.Token}
		if result.Status == restart.Restarted {
			shown.Headline = "Restarted. The client stayed connected."
		} else {
			shown.Stderr = result.Stderr
		}
		if at := slices.IndexFunc(sessions, func(s library.Summary) bool { return s.ID == result.Session }); at >= 0 {
			shown.Session = sessions[at].Path
		}
		report.Results = append(report.Results, shown)
	}
	return report, nil
}

// A lineage is a session's place among those of one proxy.
type lineage struct {
	Proxy   string `json:"proxy"`   // the same for all of them
	Running bool   `json:"running"` // this is the newest, and its client is still connected
	// Previous is the path of the session before, and Latest that of the newest if this is not it.
	Previous string `json:"previous"`
	Latest   string `json:"latest"`
	Cause    string `json:"cause"`   // of the restart that began this session, as a clause
	Unbuilt  string `json:"unbuilt"` // why a running server has older code
}

func (ui *restartPanel) describeLineage(ref sessionRef) (l lineage, _ error) {
	own, err := ui.sessions.find(ref.Session)
	if err != nil || !own.Real() && own.Origin != trace.FromReplay {
		return l, err
	}
	ui.sessions.mu.Lock()
	for s := range ui.sessions.library.All() {
		switch {
		case own.Proxy == "" || s.Proxy != own.Proxy || s.Origin != own.Origin:
		case s.ID == own.Previous:
			l.Previous = s.Path
		case l.Latest == "" && s.Previous != "" && s.Started.After(own.Started):
			l.Latest = s.Path
		}
	}
	ui.sessions.mu.Unlock()
	l.Proxy, l.Running = string(own.Proxy), l.Latest == "" && canRestart(own)
	if l.Running {
		l.Unbuilt = own.Facts.Unbuilt
	}
	l.Cause = map[string]string{trace.OnRequest: "on request", trace.OnCrash: "after a crash", trace.OnChange: "since its files had changed"}[own.RestartCause]
	return l, nil
}

func canRestart(s library.Summary) bool {
	return s.Proxy != "" && len(actions.Running([]library.Summary{s})) > 0
}

type upkeep struct {
	Key       string `json:"key"`
	KeepAlive bool   `json:"keepAlive"`
	Watch     string `json:"watch"` // a path on each line
	Build     string `json:"build"`
}

type upkeepForm struct {
	Now       upkeep `json:"now"`
	Suggested string `json:"suggested"` // a folder to watch
}

func (ui *restartPanel) describeUpkeep(of keyed) (upkeepForm, error) {
	found := ui.configs.current()
	s, err := found.server(of.Key)
	if err != nil {
		return upkeepForm{}, err
	}
	o := s.Entry().Options
	return upkeepForm{upkeep{of.Key, o.KeepAlive, strings.Join(o.Watch, "\n"), o.Build}, found.SuggestWatch(s)}, nil
}

func (ui *restartPanel) upkeepChange(u upkeep) (*actions.Change, error) {
	found := ui.configs.read()
	s, err := found.server(u.Key)
	if err != nil {
		return nil, err
	} else if !s.Wrapped {
		return nil, errors.New("only the proxy can restart it, so start recording " + s.Name + " first")
	}
	return found.PlanUpkeep([]*configfinder.Server{s}, false, actions.Upkeep{KeepAlive: &u.KeepAlive, Watch: new(strings.Split(u.Watch, "\n")), Build: &u.Build})
}

func (ui *restartPanel) planUpkeep(u upkeep) (change, error) {
	plan, err := ui.upkeepChange(u)
	if err != nil || len(plan.Edits) == 0 {
		return change{}, err
	}
	return change{Diff: plan.Edits[0].Diff(), Warning: strings.Join(plan.Warnings, " ")}, nil
}

func (ui *restartPanel) setUpkeep(u upkeep) (none, error) {
	plan, err := ui.upkeepChange(u)
	if err != nil {
		return none{}, err
	}
	defer ui.configs.refreshProxy()
	return none{}, ui.configs.change(true, plan)
}

// describeRestart fills in what a row says of restarts.
func (row *serverRow) describeRestart(found found, s *configfinder.Server, last library.Summary) {
	if !s.Wrapped || s.Disabled || row.Mocked {
		return
	}
	o := s.Entry().Options
	row.KeepAlive, row.Watched, row.Running = o.KeepAlive, o.Watch, last.Path != "" && canRestart(last)
	if row.Running {
		row.Unbuilt = last.Facts.Unbuilt
	}
	if row.Stale = row.Running && found.Index().ChangedSince(s, last.Started); row.Running && row.Restart {
		row.Next, row.Restart, row.Stale = "", false, true
	}
}
