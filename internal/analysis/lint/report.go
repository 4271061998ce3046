package lint

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sightglass/internal/sessions/session"
)

// A Report is the verdict so far. Each rule is in either Ran or Skipped. No slice in it is nil.
type Report struct {
	Findings []Finding `json:"findings"` // worst first
	Skipped  []Skip    `json:"skipped"`
	Ran      []string  `json:"ran"`
	// NoTraffic is set if no message was recorded, or a log stops before any answer, and the first of Notes says which.
	// Such a session cannot pass, whatever the rules found.
	NoTraffic bool `json:"noTraffic"`
	// Notes say, in sentences, what a reader of the verdict must know of the recording.
	Notes []string `json:"notes"`
}

// A Finding is one thing that is wrong, however often it happened.
type Finding struct {
	Rule     string     `json:"rule"`
	Severity Severity   `json:"severity"`
	Message  string     `json:"message"`
	Fix      string     `json:"fix"`
	Why      string     `json:"why"`
	Fault    Fault      `json:"fault"`
	Tool     string     `json:"tool"`    // empty if it is about no one tool
	Clients  []string   `json:"clients"` // the ids of those affected; empty if any client is
	Count    int        `json:"count"`
	Last     time.Time  `json:"last"`
	Evidence []Evidence `json:"evidence"` // the first few occurrences
	Remedy   Remedy     `json:"remedy"`
}

// Evidence is one occurrence of a finding.
type Evidence struct {
	Seq  int64  `json:"seq"`
	Row  int    `json:"row"` // the call's position in the session, from 0, or -1
	Text string `json:"text"`
}

// A Skip is a rule that lacked some or all of its evidence, or did not apply.
type Skip struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// Report judges what has been read. The result shares nothing that later reading changes.
func (c *Checker) Report() Report {
	r := Report{Findings: []Finding{}, Skipped: []Skip{}, Ran: []string{}, NoTraffic: c.Messages == 0, Notes: []string{}}
	if r.NoTraffic {
		r.Notes = append(r.Notes, session.NoTraffic)
	} else if c.Header.Logged && !c.Answered && c.Ending == nil && c.Failed == 0 {
		r.NoTraffic, r.Notes = true, append(r.Notes, "The log stops before the server has answered anything.")
	}
	if c.Unended() {
		r.Notes = append(r.Notes, session.NoEnding)
	}
	for _, p := range c.passes {
		if reason := p.whySkipped(); reason != "" {
			r.Skipped = append(r.Skipped, Skip{p.rule.ID, reason})
			continue
		}
		r.Ran = append(r.Ran, p.rule.ID)
		for _, g := range p.groups {
			f := g.Finding
			f.Evidence, f.Clients = slices.Clone(f.Evidence), slices.Clone(f.Clients)
			r.Findings = append(r.Findings, f)
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) })
	return r
}

// Count returns how many findings have that severity.
func (r Report) Count(s Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == s {
			n++
		}
	}
	return n
}

// Fails reports whether a finding of this severity fails a check.
func (s Severity) Fails(strict bool) bool { return s == Error || strict && s == Warning }

// Quotes reports whether the message already has a piece of evidence's text, which then need not be shown again.
func (f Finding) Quotes(e Evidence) bool {
	text := ": " + strings.TrimSuffix(e.Text, ".")
	return strings.Contains(f.Message+" ", text+" ") || strings.Contains(f.Message, text+".")
}
