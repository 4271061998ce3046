package app

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"sightglass/configfinder"
	"sightglass/internal/doctor"
	"sightglass/internal/doctor/leftover"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/timeline"
)

type diagnosisList struct {
	ByServer map[string]diagnosis `json:"byServer"`
	Running  int                  `json:"running"`
}

type diagnosis struct {
	Status   doctor.Status    `json:"status"`
	Problems []doctor.Problem `json:"problems"`
	Proof    string           `json:"proof"`
	Steps    []string         `json:"steps"` // of the cure that was written
	Caveat   string           `json:"caveat"`
	Ending   string           `json:"ending"`
	Stderr   []string         `json:"stderr"`
	Error    string           `json:"error"`
	Doing    string           `json:"doing"` // empty unless a check is running
	Question *consent         `json:"question"`
}

// inspections caches what can be known without starting anything.
type inspections struct {
	mu      sync.Mutex
	of      string // the configs and launches that they were made from
	reports map[string]doctor.Report
}

// noteLaunches tells the page when a real launch begins or fails, and not at each of its calls.
func (a *App) noteLaunches() {
	var state string
	const recent = 50
	for _, s := range a.sessions.newest(recent) {
		state += s.ID + s.Trouble()
	}
	if state != a.launches {
		a.launches = state
		a.changes.bump(&a.changes.now.Launches)
	}
}

func (a *App) inspect(d *doctor.Doctor) ([]doctor.Subject, map[string]doctor.Report) {
	i := &a.inspections
	i.mu.Lock()
	defer i.mu.Unlock()
	now, _ := a.changes.current()
	patients := a.configs.current().patients
	if of := fmt.Sprint(now.Configs, now.Launches); of != i.of {
		i.of, i.reports = of, map[string]doctor.Report{}
		for _, p := range patients {
			i.reports[p.Key()] = d.Inspect(p)
		}
	}
	return patients, i.reports
}

// listDiagnoses is apart from listServers because it may wait for the user's shell.
func (a *App) listDiagnoses(none) (diagnosisList, error) {
	d := a.doctor()
	patients, inspected := a.inspect(d)
	list, checks := diagnosisList{ByServer: map[string]diagnosis{}}, a.checks.snapshot()
	told := map[*configfinder.File]bool{}
	for _, p := range patients {
		r, c := inspected[p.Key()], checks[p.Key()]
		last := d.Launches[[2]string{p.Client().ID, p.Name()}]
		one := diagnosis{Status: doctor.Unchecked}
		switch current := c.entry == fingerprint(p) && !c.ended.IsZero() && (last.Trouble() == "" || last.Started.Before(c.ended)); {
		case c.cancel != nil:
			one.Doing, one.Question, r = c.doing, c.question, doctor.Report{}
			list.Running++
		case current && (c.report.Status != doctor.Unchecked || p.Server != nil && p.Server.Transport != configfinder.Stdio):
			r, one.Status = c.report, c.report.Status
			if c.err != nil {
				one.Error = c.err.Error()
			}
		case told[p.File] && p.Live == nil:
			// A fault of the whole file is said once, under its first server.
			r.Problems = slices.DeleteFunc(slices.Clone(r.Problems), doctor.Problem.OfWholeFile)
		}
		told[p.File] = told[p.File] || p.Server != nil && p.Server.Transport == configfinder.Stdio
		one.Problems, one.Proof, one.Ending, one.Stderr = r.Problems, r.Note, r.Ending, r.Stderr
		if r.Status == doctor.Fixed {
			one.Problems, one.Steps, one.Caveat = nil, r.Cure.Steps, r.Cure.ProxyNote()
		}
		list.ByServer[p.Key()] = one
	}
	return list, nil
}

type launchComparison struct {
	Aspects []doctor.Aspect `json:"aspects"`
}

func (a *App) compareLaunch(ref sessionRef) (launchComparison, error) {
	t, err := withTimeline(a, ref.Session, func(t *timeline.Timeline) (*timeline.Timeline, error) { return t, nil })
	if err != nil {
		return launchComparison{}, err
	}
	if t.Header.URL != "" {
		return launchComparison{}, errors.New("nothing was started for this session: its server is at " + t.Header.URL)
	}
	if t.Header.Lacks(trace.NoLaunch) {
		return launchComparison{}, errors.New(t.Header.Source + " did not capture how the server was launched")
	}
	return launchComparison{a.doctor().Compare(t.Header.Launch)}, nil // a header never changes
}

type leftoverList struct {
	Leftovers []leftoverRow `json:"leftovers"`
}

type leftoverRow struct {
	Key     string `json:"key"`
	Server  string `json:"server"`
	Client  string `json:"client"`
	PIDs    []int  `json:"pids"`
	Memory  int64  `json:"memory"`
	Certain bool   `json:"certain"`
}

func (a *App) findLeftovers() []leftover.Leftover {
	return leftover.Find(a.sessions.list(), leftover.Commands(a.workspace.System, a.configs.servers())...)
}

func (a *App) listLeftovers(none) (leftoverList, error) {
	var list leftoverList
	for _, l := range a.findLeftovers() {
		list.Leftovers = append(list.Leftovers, leftoverRow{l.Key, l.Server, library.ClientName(l.Client, ""), l.PIDs, l.Memory, l.Certain})
	}
	return list, nil
}

func (a *App) endLeftover(s serverKey) (none, error) {
	defer a.changes.bump(&a.changes.now.Launches)
	for _, l := range a.findLeftovers() {
		if l.Key == s.Key {
			return none{}, leftover.End(l)
		}
	}
	return none{}, errors.New("those processes have already ended")
}
