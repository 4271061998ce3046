package app

import (
	"errors"
	"slices"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/analysis/inbox"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

type problemList struct {
	Findings []lint.Finding `json:"findings"`
	Skipped  []lint.Skip    `json:"skipped"`
	Ran      []string       `json:"ran"`
	Reading  bool           `json:"reading"`
	Live     bool           `json:"live"`
	Server   serverRef      `json:"server"`
}

// A serverRef names the server of a session, as its client's config does.
type serverRef struct {
	Client string `json:"client"`
	Server string `json:"server"`
}

func (a *App) listProblems(ref sessionRef) (problemList, error) {
	if err := a.permit(ref.Session); err != nil {
		return problemList{}, err
	}
	v := &a.verdicts
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.checker == nil || v.checker.Path != ref.Session {
		checker, err := lint.Open(ref.Session, lint.Options{}, session.Observer{})
		if err != nil {
			return problemList{}, err
		}
		v.turnTo(checker)
		v.reading, _ = checker.Advance(slice) // keepJudging meets any error again
		v.poke()
	}
	report, h := v.checker.Report(), v.checker.Header
	return problemList{report.Findings, report.Skipped, report.Ran, v.reading, v.checker.Live, serverRef{h.Client, h.Name}}, nil
}

type failureList struct {
	Groups []failureGroup `json:"groups"`
}

type failureGroup struct {
	inbox.Group
	ClientName string `json:"clientName"`
}

func (a *App) listFailures(none) (failureList, error) {
	a.verdicts.mu.Lock()
	defer a.verdicts.mu.Unlock()
	var list failureList
	for _, g := range a.verdicts.inbox.Groups() {
		list.Groups = append(list.Groups, failureGroup{g, library.ClientName(g.Client, "")})
	}
	return list, nil
}

// entryOf finds the entry that a session was most likely started from.
func (a *App) entryOf(ref serverRef) (*configfinder.Server, error) {
	a.readConfigs()
	servers := slices.DeleteFunc(a.configs.servers(), func(s *configfinder.Server) bool {
		return s.File.Client.ID != ref.Client || s.Name != ref.Server
	})
	if len(servers) == 0 {
		return nil, errors.New(ref.Server + " is not in any client's config, so Sightglass cannot change or start it")
	}
	return servers[max(slices.IndexFunc(servers, func(s *configfinder.Server) bool { return s.Wrapped }), 0)], nil
}

func (a *App) examineServer(ref serverRef) (none, error) {
	s, err := a.entryOf(ref)
	if err != nil {
		return none{}, err
	}
	return a.startChecks(checkRequest{Key: s.Key()})
}

func (a *App) divertStdout(ref serverRef) (none, error) {
	s, err := a.entryOf(ref)
	if err != nil {
		return none{}, err
	}
	if !s.Wrapped {
		return none{}, errors.New("only the proxy can divert stdout, so switch " + s.Name + " on first")
	}
	entry := s.Entry()
	entry.Options.Divert = true
	edit := configfinder.Propose(s.File, a.workspace.Finder().Revise(s, entry).File)
	if edit == nil {
		return none{}, errors.New("its stdout is already diverted. " + s.File.Client.Reload + " to use that")
	}
	return none{}, a.apply(edit, s.Key(), appliedEdit{edit, time.Now()})
}
