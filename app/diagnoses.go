package app

import (
	"errors"
	"slices"
	"sync"

	"sightglass/configfinder"
	"sightglass/internal/doctor"
	"sightglass/internal/doctor/leftover"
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
	Heading  string           `json:"heading"` // of Stderr
	Stderr   []string         `json:"stderr"`
	Stdout   []string         `json:"stdout"`
	Error    string           `json:"error"`
	Doing    string           `json:"doing"` // empty unless a check is running
	Question *confirmation    `json:"question"`
}

// inspections caches what can be known without starting anything.
type inspections struct {
	mu      sync.Mutex
	version int // of all that they were made from
	reports map[string]doctor.Report
}

func (ui *doctorPanel) inspect() (found, *doctor.Doctor, map[string]doctor.Report) {
	i := &ui.inspections
	i.mu.Lock()
	defer i.mu.Unlock()
	now, _ := ui.changes.current()
	found := ui.configs.current()
	d := found.Doctor(ui.sessions.list())
	if i.reports == nil || i.version != now.All {
		i.version, i.reports = now.All, map[string]doctor.Report{}
		for _, p := range found.subjects {
			i.reports[p.Key()] = d.Inspect(p)
		}
	}
	return found, d, i.reports
}

// listDiagnoses is apart from listServers because it may wait for the user's shell.
func (ui *doctorPanel) listDiagnoses(none) (diagnosisList, error) {
	found, d, inspected := ui.inspect()
	list, checks := diagnosisList{ByServer: map[string]diagnosis{}}, map[string]job[check]{}
	for _, one := range ui.checks.list() {
		if one.order >= checks[one.state.key].order {
			checks[one.state.key] = one
		}
	}
	told := map[*configfinder.File]bool{}
	for _, p := range found.subjects {
		r, job, last := inspected[p.Key()], checks[p.Key()], d.Launches[p.Key()]
		c, one := job.state, diagnosis{Status: doctor.Unchecked}
		// A later launch replaces a check if it failed, and the news of a fix in any case, since the client has now used that.
		replaced := !last.Started.Before(c.ended) && (last.Trouble() != "" || c.report.Status == doctor.Fixed)
		current := c.fingerprint == fingerprint(p) && !c.ended.IsZero() && !replaced
		if job.err != nil && c.fingerprint == fingerprint(p) {
			one.Error = job.err.Error()
		}
		switch {
		case job.running:
			one.Doing, one.Question, r = c.doing, c.question, doctor.Report{}
			list.Running++
		case current && (c.report.Status != doctor.Unchecked || c.report.OnlyAssumed() || p.Server != nil && p.Server.Transport != configfinder.Stdio):
			r, one.Status = c.report, c.report.Status
		case told[p.File] && p.Live == nil:
			// A fault of the whole file is said once, under its first server.
			r.Problems = slices.DeleteFunc(slices.Clone(r.Problems), doctor.Problem.OfWholeFile)
		}
		told[p.File] = told[p.File] || p.Server != nil && p.Server.Transport == configfinder.Stdio
		one.Problems, one.Proof, one.Ending, one.Stdout = r.Problems, r.Note, r.Ending, r.Stdout
		one.Heading, one.Stderr = r.Output()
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

func (ui *doctorPanel) compareLaunch(ref sessionRef) (launchComparison, error) {
	t, err := withTimeline(ui.sessions, ref.Session, func(t *timeline.Timeline) (*timeline.Timeline, error) { return t, nil })
	if err != nil {
		return launchComparison{}, err
	}
	aspects, err := ui.caller().CompareLaunch(t.Header) // a header never changes
	return launchComparison{aspects}, err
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

func (ui *doctorPanel) listLeftovers(none) (leftoverList, error) {
	var list leftoverList
	for _, l := range ui.configs.current().Leftovers(ui.sessions.list()) {
		list.Leftovers = append(list.Leftovers, leftoverRow{l.Key, l.Server, library.ClientName(l.Client, ""), l.PIDs, l.Memory, l.Certain})
	}
	return list, nil
}

func (ui *doctorPanel) endLeftover(s keyed) (none, error) {
	for _, l := range ui.configs.current().Leftovers(ui.sessions.list()) {
		if l.Key == s.Key {
			return none{}, leftover.End(l)
		}
	}
	return none{}, errors.New("those processes have already ended")
}
