// Package lint judges a session by a catalogue of rules, in one streaming pass.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Rank orders severities, from 0 for the worst.
func (s Severity) Rank() int { return slices.Index([]Severity{Error, Warning, Info}, s) }

// Fault says who has to change something.
type Fault string

// The parties.
const (
	ServerFault Fault = "server"
	ClientFault Fault = "client"
	SetupFault  Fault = "setup"
	// UnknownFault is for what the recording shows no party to be the cause of.
	UnknownFault Fault = "unknown"
)

// A Remedy is something that Sightglass itself can do about a finding.
type Remedy string

// The remedies.
const (
	HideTool     Remedy = "hide-tool"
	DivertStdout Remedy = "divert-stdout"
	RunDoctor    Remedy = "doctor"
)

// Traits say how a rule's findings relate to what else is known of a session.
type Traits uint8

// The traits.
const (
	Restating      Traits = 1 << iota // a comparison of calls and definitions already shows it
	Circumstantial                    // it follows from timing, the session's name or the recording
	AboutStart                        // it may only repeat a failed start
	AboutCall                         // it may only repeat a failed call
	AboutEnding                       // it is that the server ended
)

// Has reports whether the rule with that id has a trait.
func Has(id string, trait Traits) bool {
	return slices.ContainsFunc(Rules, func(r *Rule) bool { return r.ID == id && r.Traits&trait != 0 })
}

// A Rule is one thing that can be wrong with a session, and its documentation.
// Severity, Fault, Fix and Remedy are defaults, which a Hit can override.
type Rule struct {
	ID       string
	Severity Severity
	Fault    Fault
	Remedy   Remedy
	Traits   Traits
	Summary  string // a sentence: what sets the rule off
	Why      string // the harm
	Fix      string
	Except   string // optional: what looks alike and passes, or changes the severity
	Source   string // an address, or several with spaces between
	Needs    Needs
	// Watch runs once for each session, before its first record, and sets the
	// rule's hooks. The rule's state lives in its local variables.
	Watch func(*Pass)
}

// Needs is what a session must have for a rule to judge it. The zero value is any session.
type Needs struct {
	Transports []string // of trace.Stdio, trace.Streamable and trace.SSE; nil for all
	// Since and Until bound the revisions, inclusively. The rule's hooks for messages
	// and calls get none from outside them, and none whose revision is unknown.
	Since, Until string
	// Payloads skips the rule under metadata capture. Its hooks for messages get
	// no truncated one; the report says so.
	Payloads bool
	OptIn    bool // the rule runs only when Options.On names it
	// Evidence, if set, is the reason for skipping the rule until it calls
	// Pass.Checked or reports: "No tool listing was recorded."
	Evidence string
}

// Covers reports whether a revision is within Since and Until.
func (n *Needs) Covers(revision string) bool {
	if revision == "" {
		return n.Since == "" && n.Until == ""
	}
	return revision >= n.Since && (n.Until == "" || revision <= n.Until)
}

func (n *Needs) revisions() string {
	switch {
	case n.Since != "" && n.Until != "":
		return n.Since + " to " + n.Until
	case n.Since != "":
		return n.Since + " or later"
	case n.Until != "":
		return n.Until + " or earlier"
	}
	return ""
}

// String lists the needs for the manual, or is empty.
func (n *Needs) String() string {
	var parts []string
	if n.Transports != nil {
		parts = append(parts, "the "+strings.Join(n.Transports, " or ")+" transport")
	}
	if span := n.revisions(); span != "" {
		parts = append(parts, "protocol "+span)
	}
	if n.Payloads {
		parts = append(parts, "full capture")
	}
	if n.OptIn {
		parts = append(parts, "to be switched on with --on")
	}
	if parts == nil {
		return ""
	}
	return phrase.List(parts)
}

// Find returns the rule with that id, or an error that suggests one.
func Find(id string) (*Rule, error) {
	ids := make([]string, len(Rules))
	for i, r := range Rules {
		if ids[i] = r.ID; r.ID == id {
			return r, nil
		}
	}
	return nil, fmt.Errorf("there is no rule %q. %s", id, phrase.DidYouMean(id, ids))
}

// Explain returns a rule's documentation as plain text.
func Explain(id string) (string, error) {
	r, err := Find(id)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s)\n\n%s\n\n", r.ID, r.Severity, r.Summary)
	for _, field := range r.details() {
		fmt.Fprintf(&text, "%-8s%s\n", field[0]+":", field[1])
	}
	return text.String(), nil
}

// details returns the labelled parts of a rule's documentation that are not empty.
func (r *Rule) details() [][2]string {
	return slices.DeleteFunc([][2]string{
		{"Why", r.Why}, {"Fix", r.Fix}, {"Except", r.Except}, {"Fault", string(r.Fault)}, {"Needs", r.Needs.String()}, {"Source", r.Source},
	}, func(field [2]string) bool { return field[1] == "" })
}
