package export

import (
	"cmp"
	"slices"
	"strings"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/library"
)

// A fact is a line at the head of a report or a page.
type fact struct{ label, value string }

func known(facts ...fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return strings.TrimSpace(f.value) == "" })
}

func (s *source) versions() []fact {
	return known(
		fact{"Server", strings.TrimSpace(cmp.Or(s.Server.Name, s.Header.Name) + " " + s.Server.Version)},
		fact{"Client", strings.TrimSpace(library.ClientName(s.Header.Client, s.Client.Name) + " " + s.Client.Version)},
		fact{"Protocol", s.Protocol},
		fact{"Transport", s.Header.Transport},
		fact{"Sightglass", s.Header.Recorder.Version},
	)
}

func (s *source) launch() []fact {
	facts := []fact{{"Command", launch.Join(s.header.Launch.Argv)}, {"Program", s.header.Launch.Program}, {"Folder", s.header.Launch.Dir}}
	if s.Header.URL != "" {
		facts = append(facts, fact{"Address", s.header.URL})
	}
	facts = append(facts, fact{"Started", s.Header.Time.UTC().Format("2006-01-02 15:04:05 UTC")})
	if s.Ending != nil {
		facts = append(facts, fact{"Ending", "The server " + s.secrets.String(s.Ending.String())})
	} else if s.Live {
		facts = append(facts, fact{"Ending", "The server was still running"})
	}
	return known(facts...)
}

// tally counts the calls of the whole session.
func (s *source) tally() string {
	text := phrase.Count(s.Calls, "call")
	if s.Failed > 0 {
		text += ", " + phrase.Count(s.Failed, "failure")
	}
	if s.Unanswered > 0 {
		text += ", " + phrase.Count(s.Unanswered, "missing answer")
	}
	return text
}

func (s *source) verdict(r lint.Report) (word, counts string) {
	word = "Passed"
	if slices.ContainsFunc(r.Findings, func(f lint.Finding) bool { return f.Severity.Fails(s.Strict) }) {
		word = "Failed"
	} else if r.NoTraffic {
		word = "Inconclusive"
	}
	return word, phrase.Count(r.Count(lint.Error), "error") + " and " + phrase.Count(r.Count(lint.Warning), "warning") +
		", with " + phrase.Count(len(r.Ran), "rule") + " run and " + phrase.Count(len(r.Skipped), "rule") + " skipped"
}
