package configfinder

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"sightglass/internal/process/launch"
	"sightglass/internal/relay/toolrules"
)

// ID identifies the entry by its place. Wrapping writes it into the entry, and each session records it.
func (s *Server) ID() string { return s.File.EntryID(s.Name, s.historyKey().Project) }

// EntryID returns the ID that an entry of the file has, or had. The project is that of an entry
// which a user's file keeps for one project, and is otherwise empty.
func (file *File) EntryID(name, project string) string {
	path := file.Path
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q", path, project, name)))
}

// CopyOf returns the ID that the entry's sessions record, if that is another entry's, or else "".
func (s *Server) CopyOf() string {
	if id := s.options.Entry; id != "" && id != s.ID() {
		return id
	}
	return ""
}

// carryRules keeps the tools of an entry blocked and hidden when an edit changes the name that it is recorded under.
func (f *Finder) carryRules(e *Edit) error {
	for i, after := range e.entries {
		was, now := e.Servers[i].options, after.options
		if !e.Servers[i].Wrapped || !after.Wrapped || was.Name == now.Name && was.Client == now.Client {
			continue
		}
		err := toolrules.Update(f.Home, func(rules []toolrules.Rule) []toolrules.Rule {
			for _, r := range rules {
				carried := toolrules.Rule{Client: now.Client, Server: now.Name, Tool: r.Tool, Hide: r.Hide}
				if r.Covers(was.Client, e.Servers[i].RecordedAs()) && !r.Covers(now.Client, now.Name) && !slices.Contains(rules, carried) {
					rules = append(rules, carried)
				}
			}
			return rules
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// RecordedAs returns the name that a wrapped entry's sessions and tool rules go by.
func (s *Server) RecordedAs() string {
	if s.options.Name == "" && len(s.argv) > 0 {
		return launch.ServerName(s.argv)
	}
	return s.options.Name
}
