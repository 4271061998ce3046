package cli

import (
	"errors"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/definitions"
)

type acceptedJSON struct {
	Client   string                `json:"client"`
	Name     string                `json:"name"`
	Config   string                `json:"config"`
	Accepted bool                  `json:"accepted"` // false if nothing had changed, and with --dry-run
	Changes  []*definitions.Change `json:"changes"`
}

// acceptDefinitions is tools --accept.
func (in *invocation) acceptDefinitions(ref string, dryRun bool) error {
	if ref == "" {
		return errors.New("name the server whose definitions to accept, as in `sightglass tools notes --accept`")
	}
	survey, err := in.survey()
	if err != nil {
		return err
	}
	defer survey.Close()
	e, err := survey.Meant(ref)
	if err == nil && survey.Fault != nil {
		err = survey.Fault
	}
	if err != nil {
		return err
	}
	accepting := len(e.Changes) > 0 && !dryRun
	if accepting {
		if err := survey.Accept(e, e.ChangeIDs()); err != nil {
			return err
		}
	}
	if in.json {
		return in.out.json(acceptedJSON{e.Client, e.Name, e.Config, accepting, e.Changes})
	}
	in.printChanges("", e.Changes)
	switch {
	case accepting:
		in.out.line(paint(green, "Accepted"), plain(" the current definitions of "+e.Label()+"."))
	case len(e.Changes) == 0:
		in.out.line(plain("The definitions of " + e.Label() + " have not changed since they were accepted."))
	}
	return nil
}

func (in *invocation) printChanges(indent string, changes []*definitions.Change) {
	for _, change := range changes {
		when := "first seen " + phrase.Ago(change.First)
		if !change.Current {
			when += ", but the newest listing no longer has this change"
		}
		for _, d := range change.Differences {
			in.out.line(plain(indent), paint(yellow, d.Sentence()+"."), paint(dim, "  "+when))
			if len(d.LessRisk) > 0 {
				in.out.line(plain(indent), paint(red, "  The tool now claims to be safer: "+phrase.List(d.LessRisk)+"."))
			}
			for _, edit := range d.Edits {
				line := []span{paint(dim, indent+"  "+edit.Member+": ")}
				for _, w := range edit.Words {
					line = append(line, paint(map[definitions.Kind]colour{definitions.Added: green, definitions.Removed: red}[w.Kind], w.String()))
				}
				in.out.line(line...)
			}
		}
	}
}

// A lazySurvey is read only once a real session of the folder is judged. The caller must close it.
type lazySurvey struct {
	in     *invocation
	survey *actions.Survey
}

// setupOf is for lint.Options.Setup.
func (l *lazySurvey) setupOf(path string, h trace.Header) lint.Setup {
	caller, err := l.in.caller()
	if err != nil || path == standardInput || !new(caller.Summarise(path, h)).Real() {
		return lint.Setup{}
	}
	if l.survey == nil {
		if l.survey, err = caller.ReadSurvey(); err != nil {
			return lint.Setup{}
		}
	}
	return l.survey.SetupOf(path, h)
}

func (l *lazySurvey) close() {
	if l.survey != nil {
		l.survey.Close()
	}
}

// noteChanges shows what the user has yet to accept of a session's entry.
func (in *invocation) noteChanges(path string, h trace.Header) {
	lazy := lazySurvey{in: in}
	defer lazy.close()
	var changes []*definitions.Change
	for _, change := range lazy.setupOf(path, h).Changes {
		changes = append(changes, change.Change)
	}
	if changes != nil {
		in.out.line()
		in.printChanges("", changes)
		in.out.line(plain(lint.AcceptAdvice(h.Name)))
	}
}
