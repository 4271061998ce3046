package lint

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/session"
)

// Bounds on what one rule keeps.
const (
	maxGroups   = 200 // the rest of a rule's hits share one more finding for each severity
	maxEvidence = 5
	maxText     = 300 // bytes of evidence
	maxMessage  = 1000
)

// A Pass is one rule's view of one session.
type Pass struct {
	Session *session.Stream
	Options *Options

	checker *Checker
	rule    *Rule
	dated   bool   // the rule is for some revisions only
	barred  string // why it does not run
	skipped string // why it could not judge everything
	checked bool
	groups  []*group // in the order of their first hits
	byKey   map[groupKey]*group
}

type groupKey struct {
	severity   Severity
	fault      Fault
	tool, text string
}

type group struct {
	key groupKey
	Finding
}

func (c *Checker) newPass(r *Rule) *Pass {
	return &Pass{Session: c.Stream, Options: &c.options, checker: c, rule: r, dated: !r.Needs.Covers("")}
}

// Client returns the id of the client that Options or the trace's header names, or "".
func (p *Pass) Client() string {
	return cmp.Or(p.Options.Client, p.Session.Header.Client, p.Session.Header.ImportedClient)
}

// Checked says that the evidence which Needs.Evidence asks for was there.
func (p *Pass) Checked() { p.checked = true }

// Skip says, in a sentence, why the rule could not judge something. Unless it has
// a finding, the rule is then reported as skipped, for the first reason given.
func (p *Pass) Skip(reason string) { p.skipped = cmp.Or(p.skipped, reason) }

// Fail makes Open or Read return err. It is for a rule's Watch, when an option is unusable.
func (p *Pass) Fail(err error) { p.checker.err = cmp.Or(p.checker.err, err) }

// A Spot is where in a session something was seen.
type Spot struct {
	Seq  int64
	Row  int // session.Call.Index, or -1
	Time time.Time
}

// AtMessage returns the spot of a message, in its call's row if it has one.
func AtMessage(m *Message) Spot {
	spot := AtRecord(m.Record)
	if m.Call != nil {
		spot.Row = m.Call.Index
	}
	return spot
}

// AtCall returns the spot of a call's first request.
func AtCall(c *session.Call) Spot { return Spot{c.Seq, c.Index, c.Start} }

// AtRecord returns the spot of a record that has no row.
func AtRecord(r *trace.Record) Spot { return Spot{r.Seq, -1, r.Time} }

// A Hit is one occurrence of what a rule looks for. Hits with the same severity,
// fault, Tool and Group make one finding, which has the words of the first.
type Hit struct {
	At       Spot
	Message  string // a sentence that names the tool or call
	Evidence string // what was seen; it is clipped
	Group    string // empty means Message
	Tool     string
	Clients  []string // the ids of the clients affected, if not all are
	// Output is the server's stderr, and Answer the error in a reply. If the catalogue knows either, it explains the finding.
	Output, Answer string

	// These override the rule's own, if set.
	Severity Severity
	Fault    Fault
	Fix      string
	Remedy   Remedy
}

// Report takes a hit. It copies the strings that it keeps.
func (p *Pass) Report(h Hit) {
	p.checked = true
	key := groupKey{
		cmp.Or(h.Severity, p.rule.Severity), p.blame(h),
		jsonrpc.Clip(h.Tool, maxMessage), jsonrpc.Clip(cmp.Or(h.Group, h.Message), maxMessage),
	}
	if p.byKey[key] == nil && len(p.groups) >= maxGroups {
		key = groupKey{severity: key.severity, fault: key.fault}
		h = Hit{At: h.At, Message: "There are more findings of this rule than can be listed.", Evidence: h.Message}
	}
	g := p.byKey[key]
	if g == nil {
		g = p.newGroup(key, h)
	}
	g.Count++
	if h.At.Time.After(g.Last) {
		g.Last = h.At.Time
	}
	if len(g.Evidence) < maxEvidence {
		g.Evidence = append(g.Evidence, Evidence{h.At.Seq, h.At.Row, keep(h.Evidence, maxText)})
	}
}

// blame returns whose fault a hit is. How a call ended is never held against one side once the other is blamed for it.
func (p *Pass) blame(h Hit) Fault {
	fault, earlier := cmp.Or(h.Fault, p.rule.Fault), p.checker.blamed[h.At.Row]
	switch {
	case h.At.Row < 0 || fault != ServerFault && fault != ClientFault:
	case earlier == "":
		p.checker.blamed[h.At.Row] = fault
	case earlier != fault && p.rule.Traits&AboutCall != 0:
		return UnknownFault
	}
	return fault
}

func (p *Pass) newGroup(key groupKey, h Hit) *group {
	key.tool, key.text = strings.Clone(key.tool), strings.Clone(key.text)
	m, explained := known.Explain(h.Output)
	if !explained {
		m, explained = known.ExplainAnswer(h.Answer)
	}
	if explained {
		h.Message, h.Fix = phrase.Sentence(h.Message)+" "+m.Message, m.Fix
	}
	g := &group{key, Finding{
		Rule: p.rule.ID, Severity: key.severity, Fault: key.fault, Tool: key.tool, Why: p.rule.Why,
		Message: keep(h.Message, maxMessage), Fix: cmp.Or(h.Fix, p.rule.Fix), Remedy: cmp.Or(h.Remedy, p.rule.Remedy),
		Clients: append([]string{}, h.Clients...),
	}}
	if g.Remedy == HideTool && g.Tool == "" {
		g.Remedy = ""
	}
	if p.byKey == nil {
		p.byKey = map[groupKey]*group{}
	}
	p.groups, p.byKey[key] = append(p.groups, g), g
	return g
}

// Withdraw drops the findings of a Hit.Group, when later events show them to be harmless.
func (p *Pass) Withdraw(name string) {
	p.groups = slices.DeleteFunc(p.groups, func(g *group) bool {
		if g.key.text != name {
			return false
		}
		delete(p.byKey, g.key)
		return true
	})
}

// Soften turns the findings of a Hit.Group into information, in other words.
// Later hits of that group make a new finding.
func (p *Pass) Soften(name, message, fix string) {
	for _, g := range slices.Clone(p.groups) {
		if g.key.text != name || g.Severity == Info {
			continue
		}
		delete(p.byKey, g.key)
		g.key.severity, g.Severity, g.Message, g.Fix = Info, Info, message, fix
		if earlier := p.byKey[g.key]; earlier != nil {
			earlier.Count, earlier.Last = earlier.Count+g.Count, g.Last
			p.groups = slices.DeleteFunc(p.groups, func(other *group) bool { return other == g })
		} else {
			p.byKey[g.key] = g
		}
	}
}

// whySkipped returns "" for a rule that ran.
func (p *Pass) whySkipped() string {
	needs := &p.rule.Needs
	switch {
	case p.barred != "":
		return p.barred
	case len(p.groups) > 0:
		return ""
	case p.dated && !slices.ContainsFunc(p.checker.revisions, needs.Covers):
		return "No message uses protocol " + needs.revisions() + "."
	case p.skipped != "":
		return p.skipped
	case p.checked:
		return ""
	case needs.Evidence != "":
		return needs.Evidence
	case p.Session.Messages == 0:
		return "No message was recorded."
	}
	return ""
}

// keep copies the start of s, so that the line it came from can be freed.
func keep(s string, n int) string { return strings.Clone(jsonrpc.Clip(s, n)) }
