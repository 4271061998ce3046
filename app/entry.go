package app

import (
	"sightglass/configfinder"
	"sightglass/internal/actions"
)

// An entryQuery asks for a session's entry. Entry is the id of the one that the user chose, if they had to.
type entryQuery struct {
	Session string `json:"session"`
	Entry   string `json:"entry"`
}

type sessionEntry struct {
	// Key and Label are empty unless the entry is certain. Doubt then says why.
	Key   string         `json:"key"`
	Label string         `json:"label"`
	Doubt *actions.Doubt `json:"doubt"`
	// Scope is what a rule for one of the session's tools would cover. Someone else's session has none.
	Scope *toolRule `json:"scope"`
}

func (ui *sessionScreen) describeEntry(ref sessionRef) (reply sessionEntry, _ error) {
	summary, err := ui.sessions.find(ref.Session)
	if err != nil {
		return reply, err
	}
	if scope := actions.RuleScope(&summary); scope != nil {
		reply.Scope = new(newToolRule(*scope))
	}
	if s, err := ui.configs.current().EntryOf(&summary, ""); err != nil {
		reply.Doubt = failureOf(err).Doubt
	} else {
		reply.Key, reply.Label = s.Key(), actions.Label(s)
	}
	return reply, nil
}

// listedEntry finds a session's entry as it is now. If the Servers screen does not list
// its file, that is added, so that the user sees what is done to it.
func (s *shared) listedEntry(q entryQuery) (found, *configfinder.Server, error) {
	summary, err := s.sessions.find(q.Session)
	if err != nil {
		return found{}, nil, err
	}
	now := s.configs.read()
	entry, err := now.EntryOf(&summary, q.Entry)
	if err != nil {
		return now, nil, err
	}
	if _, unlisted := now.server(entry.Key()); unlisted != nil {
		s.prefs.update(func(r *remembered) {
			if entry.File.Project != "" {
				r.Projects = append(r.Projects, entry.File.Project)
			} else {
				r.Configs = append(r.Configs, entry.File.Path)
			}
		})
		now = s.configs.read()
	}
	entry, err = now.server(entry.Key())
	return now, entry, err
}
