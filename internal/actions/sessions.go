package actions

import (
	"fmt"
	"os"

	"sightglass/internal/analysis/export"
	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
	"sightglass/internal/relay/toolrules"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// RedactionRules are the user's own, as far as they can be read.
func (c Caller) RedactionRules() redact.Rules {
	s, _ := settings.Load(c.Home.Settings())
	rules := s.Rules(c.UserHome, nil)
	rules.Key = redact.KeyOf(c.Home)
	return rules
}

// An Importer copies sessions into the library, redacted as the user's settings say. The caller must Close it.
type Importer struct {
	*library.Library
	settings settings.Settings
}

// NewImporter refuses if those settings cannot be read.
func (c Caller) NewImporter() (*Importer, error) {
	s, err := settings.Load(c.Home.Settings())
	if err != nil {
		return nil, fmt.Errorf("nothing was imported, since your redaction settings cannot be read: %w", err)
	}
	i := &Importer{c.Library(), s}
	return i, i.Scan()
}

// Add imports every session of a file, or for "-" of standard input.
func (i *Importer) Add(path string) ([]library.Imported, error) {
	if path == "-" {
		return i.Import(os.Stdin, "standard input", i.settings)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %s", path, trace.Cause(err))
	}
	defer f.Close()
	return i.Import(f, path, i.settings)
}

// PlanExport completes the options from the user's settings and, for a format that judges, the caller's project.
func (c Caller) PlanExport(format *export.Format, o export.Options) (*export.Export, error) {
	var err error
	if o.Settings, err = settings.Load(c.Home.Settings()); err != nil {
		return nil, fmt.Errorf("nothing was exported, since your redaction settings cannot be read: %w", err)
	}
	o.UserHome, o.Users = c.UserHome, export.Users(c.System.Get)
	if format.Judges {
		file, err := c.project("")
		if err != nil {
			return nil, err
		}
		o.Check, o.Strict = file.Check.Options, file.Check.Strict
	}
	return export.New(o)
}

// KnownTools returns what the newest sessions show of the tools of a rule's server.
func (c Caller) KnownTools(r toolrules.Rule) *session.ToolNames {
	const most = 5
	known := new(session.ToolNames)
	sessions := where(c.sessions(), func(s library.Summary) bool { return s.Real() && r.Covers(s.Client, s.Name) })
	for i := 0; i < min(len(sessions), most) && !known.Listed; i++ {
		if s, err := session.Open(sessions[i].Path, session.Observer{Record: known.SeeRecord, Message: known.SeeMessage}); err == nil {
			_ = s.ReadAll() // what could be read will do
			s.Close()
		}
	}
	return known
}

// RuleScope returns the rule, less its tool, that would block or hide a tool of a session's server.
// It returns nil for someone else's session, whose server no rule here is about.
func RuleScope(s *library.Summary) *toolrules.Rule {
	if s.Outside || s.Origin == trace.FromImport {
		return nil
	}
	return &toolrules.Rule{Client: s.Client, Server: s.Name}
}
