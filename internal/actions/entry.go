package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
)

// A Doubt is the error of an action that needs an entry, and cannot be certain which. The user must choose.
type Doubt struct {
	Text    string   `json:"text"`
	Choices []Choice `json:"choices"`
	// Recorded is the command or address in the recording, if that can be used in an entry's place.
	Recorded string `json:"recorded"`
}

// A Choice is one entry, as the user is told of it.
type Choice struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

func (d *Doubt) Error() string { return d.Text }

func doubt(text string, servers []*configfinder.Server) *Doubt {
	return &Doubt{Text: text, Choices: Choices(servers)}
}

// Choices describes those of the servers that can be started.
func Choices(servers []*configfinder.Server) (choices []Choice) {
	for _, s := range servers {
		if s.Fault == "" && !s.ReadOnly {
			choices = append(choices, Choice{s.ID(), Label(s)})
		}
	}
	return choices
}

// Label names an entry, its client and its file.
func Label(s *configfinder.Server) string {
	return fmt.Sprintf("%s in %s's config %s", s.Name, s.File.Client.Name, Place(s))
}

// Place names an entry's file, and its project if the file holds the entries of several.
func Place(s *configfinder.Server) string {
	if s.Scope == configfinder.ScopeLocal {
		return s.File.Path + ", for the project " + s.Project
	}
	return s.File.Path
}

// EntryOf returns the entry that a session came from, or that the user has chosen for it: by its id or
// name, or by a selection that leaves only one. If there is no such entry the error is a Doubt.
func (c *Configs) EntryOf(s *library.Summary, chosen string) (*configfinder.Server, error) {
	caller, index := c.caller, c.Index().With(s.Folder)
	selected := func(e *configfinder.Server) bool { return caller.selects(e.File) }
	m := index.Which(s)
	for _, e := range m.Choices {
		if e.CopyOf() != "" {
			debuglog.Failure("keeping a config's history", c.Observe([]*configfinder.File{e.File}, nil)) // the history keeps the doubt alive once the copy is gone
		}
	}
	pool := where(m.Choices, selected)
	switch {
	case chosen != "":
		return c.choose(chosen, index.Servers)
	case m.Entry != nil && selected(m.Entry):
		return m.Entry, nil
	case len(pool) == 0 && caller.Client+caller.Config != "":
		pool = where(index.Named(s.Name), selected)
	}
	pool, inProject := c.inProject(pool)
	// The session's own client tells none of that client's other entries from the one that is gone.
	byClient := caller.Client != "" && (m.Config == "" || !strings.EqualFold(caller.Client, s.Client))
	if len(pool) == 1 && (byClient || inProject || caller.Config != "") {
		return pool[0], nil
	}
	if s.Origin == trace.FromSnapshot && s.Entry == "" {
		return nil, doubt("no entry has been chosen for it on this machine", pool)
	}
	return nil, doubt("Sightglass cannot tell which entry this session of "+s.Name+" belongs to, because "+cmp.Or(m.Doubt, "it came from another config"), pool)
}

// choose returns the one selected server that has an id or a name.
func (c *Configs) choose(idOrName string, servers []*configfinder.Server) (*configfinder.Server, error) {
	matches, _ := c.inProject(where(servers, func(s *configfinder.Server) bool {
		return c.caller.selects(s.File) && (strings.EqualFold(s.Name, idOrName) || s.ID() == idOrName)
	}))
	switch {
	case len(matches) == 0:
		return nil, NoSuchServer(idOrName)
	case slices.ContainsFunc(matches, func(s *configfinder.Server) bool { return s.ID() != matches[0].ID() }):
		return nil, doubt("several entries are named "+idOrName, matches)
	}
	return matches[0], nil
}

// inProject narrows servers to those of the project that the user named, if it has any.
func (c *Configs) inProject(servers []*configfinder.Server) (_ []*configfinder.Server, narrowed bool) {
	own := where(servers, func(s *configfinder.Server) bool { return SameFile(s.Project, c.caller.Project) })
	if len(own) == 0 {
		return servers, false
	}
	return own, true
}

// SameEntry returns the real sessions that came from the same entry as the given one.
// If that one was made by hand, so may they be.
func (c *Configs) SameEntry(sessions []library.Summary, as library.Summary) []library.Summary {
	group := c.Index().Group(&as)
	return where(sessions, func(s library.Summary) bool {
		return (s.Real() || s.ByHand() && as.ByHand()) && c.Index().Group(&s) == group
	})
}
