package app

import (
	"sync"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/inbox"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/doctor"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// problemsTab is the lint's work: on the session that is being looked at, and on all recent ones
// for the list of failures. It has its own goroutine and lock, so that live rows never wait for it.
type problemsTab struct {
	*shared
	doctor  *doctorPanel
	mu      sync.Mutex
	inbox   *inbox.Inbox
	checker *lint.Checker // nil until a session is looked at
	reading bool          // the checker has more to read

	news    actions.News
	notices chan Notice // nil in a browser
}

func (ui *problemsTab) routes() []route {
	return []route{
		get("problems", ui.listProblems),
		get("failures", ui.listFailures),
		post("dismissFailure", ui.dismissFailure),
	}
}

type problemList struct {
	lint.Report
	Reading bool `json:"reading"`
	Live    bool `json:"live"`
}

func (ui *problemsTab) listProblems(ref sessionRef) (problemList, error) {
	if err := ui.sessions.permit(ref.Session); err != nil {
		return problemList{}, err
	}
	ui.mu.Lock()
	defer ui.mu.Unlock()
	if ui.checker == nil || ui.checker.Path != ref.Session || !ui.checker.Setup.Equal(ui.surveyor.setupOf(ref.Session, ui.checker.Header)) {
		checker, err := lint.Open(ref.Session, lint.Options{Setup: ui.surveyor.setupOf}, session.Observer{})
		if err != nil {
			return problemList{}, err
		}
		ui.turnTo(checker)
		ui.reading, _ = checker.Advance(slice) // keepJudging meets any error again
		ui.sessions.poke()
	}
	report := ui.checker.Report()
	for _, f := range report.Findings {
		for i, e := range f.Evidence {
			if f.Quotes(e) {
				f.Evidence[i].Text = "" // the row then gives only its record's number
			}
		}
	}
	return problemList{report, ui.reading, ui.checker.Live}, nil
}

type failureList struct {
	Groups []failureGroup `json:"groups"`
}

type failureGroup struct {
	inbox.Group
	ClientName string `json:"clientName"`
	Dismissed  bool   `json:"dismissed"`
	Entry      string `json:"entry"` // of changed definitions: their key in changedEntries
	// When is set for a failure from a client's log, such as "failed 10 minutes ago in Cursor".
	When string `json:"when"`
}

func (ui *problemsTab) listFailures(none) (failureList, error) {
	var list failureList
	for _, c := range ui.causes() {
		one := failureGroup{Group: c.Group, ClientName: library.ClientName(c.Client, ""), Dismissed: c.Dismissed, Entry: c.Entry}
		if c.Log != "" {
			one.When = actions.FailedWhen(c.Last, one.ClientName)
		}
		list.Groups = append(list.Groups, one)
	}
	return list, nil
}

// recorded returns the groups of the recorded sessions.
func (ui *problemsTab) recorded() []inbox.Group {
	ui.mu.Lock()
	defer ui.mu.Unlock()
	return ui.inbox.Groups()
}

// causes adds what the clients' logs show, and the changed definitions.
func (ui *problemsTab) causes() []actions.Cause {
	groups := actions.WithLoggedFailures(ui.recorded(), ui.loggedFailures(), func(p doctor.Subject) doctor.Report {
		_, _, reports := ui.doctor.inspect()
		return reports[p.Key()]
	})
	return ui.caller().Causes(groups, ui.surveyor.survey.Load())
}

type failureDismissal struct {
	Keys      []string `json:"keys"`
	Dismissed bool     `json:"dismissed"`
}

func (ui *problemsTab) dismissFailure(d failureDismissal) (none, error) {
	_, err := ui.caller().Dismiss(ui.causes(), d.Keys, d.Dismissed)
	return none{}, err
}
