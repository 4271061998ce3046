package actions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/usage"
)

// together is how far apart two sessions may be for their servers to count as one client's, if no config says so.
const together = time.Hour

// SetupOf is for lint.Options.Setup. It knows nothing of a session that is not a real one in the folder.
func (v *Survey) SetupOf(path string, h trace.Header) (setup lint.Setup) {
	e, own := v.Of(new(v.configs.caller.Summarise(path, h)))
	if e == nil {
		return setup
	}
	if setup.Watched = len(e.seen) > 0; v.Fault != nil {
		setup.Fault = v.Fault.Error()
	}
	for _, change := range e.Changes {
		if change.First.UnixMicro() > own.Last && !own.Live() {
			continue // it came after this session
		}
		setup.Changes = append(setup.Changes, lint.Unaccepted{Change: change, At: spotOf(change, own)})
	}
	for _, other := range v.beside(e.Client, v.projectOf(e, own), own) {
		if other.Name != e.Name {
			setup.Others = append(setup.Others, lint.OtherServer{Name: other.Name, Tools: v.offered(other)})
		}
	}
	return setup
}

// spotOf has no row unless the session has the changed listing itself.
func spotOf(change *definitions.Change, s *usage.Session) lint.Spot {
	at := lint.Spot{Row: -1, Time: change.Last}
	if i := slices.IndexFunc(s.Listings, func(l usage.Listed) bool { return change.Has(l.ID) }); i >= 0 {
		at.Seq, at.Row = s.Listings[i].Seq, s.Listings[i].Row
	}
	return at
}

// projectOf returns the project in which a client had a session, as far as that has entries of its own, or "".
func (v *Survey) projectOf(e *Surveyed, s *usage.Session) (project string) {
	if project = e.project(); project != "" {
		return project
	}
	folder := s.Folder
	if within, inHome := strings.CutPrefix(folder, "~"); inHome {
		folder = filepath.Join(v.configs.UserHome, within)
	}
	for _, other := range v.Entries {
		if below, err := filepath.Rel(other.project(), folder); err == nil && filepath.IsLocal(below) && other.Client == e.Client {
			project = max(project, other.project()) // the deepest
		}
	}
	return project
}

// beside returns the entries that a client has at once, in a project that may be "". Of those with one name it has only one.
// An entry that no config is known for counts if it ran at about the time of the given session.
func (v *Survey) beside(client, project string, at *usage.Session) (all []*Surveyed) {
	near := func(s *usage.Session) bool {
		ended := func(first, second *usage.Session) bool {
			return !first.Live() && second.Started-first.Last > together.Microseconds()
		}
		return !ended(s, at) && !ended(at, s)
	}
	for _, e := range v.Entries {
		known := e.Match.Entry
		switch {
		case client == "" || e.Client != client:
		case known != nil && (known.Disabled || known.Project != "" && known.Project != project):
		case known != nil && known.ShadowedBy != nil && slices.Contains([]string{"", project}, known.ShadowedBy.Project):
		case known == nil && (e.Config != "" || !slices.ContainsFunc(e.Sessions, near)):
		case !slices.ContainsFunc(all, func(other *Surveyed) bool { return other.Name == e.Name }):
			all = append(all, e)
		}
	}
	return all
}

// overLimit says in a sentence that a client has more tools than it handles, in the project where it has the most, or returns "".
func (v *Survey) overLimit(client *configfinder.Client) string {
	var newest *usage.Session
	projects := []string{""}
	for _, e := range v.Entries {
		if e.Client != client.ID || len(e.Sessions) == 0 {
			continue
		}
		if last := e.Sessions[len(e.Sessions)-1]; newest == nil || last.Started > newest.Started {
			newest = last
		}
		projects = append(projects, e.project())
	}
	if client.Tools == 0 || newest == nil {
		return ""
	}
	most, sentence := client.Tools, ""
	for _, project := range projects {
		tools, servers := 0, v.beside(client.ID, project, newest)
		for _, e := range servers {
			tools += len(v.offered(e))
		}
		if tools <= most {
			continue
		}
		if project != "" {
			project = " in " + project
		}
		most, sentence = tools, fmt.Sprintf("%s has %d tools from %s%s, but can handle only %d. Hide some that are never called.",
			client.Name, tools, phrase.Count(len(servers), "recorded server"), project, client.Tools)
	}
	return sentence
}
