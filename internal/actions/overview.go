package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/stats"
	"sightglass/internal/sessions/usage"
)

// An Overview is how the entries were used in a period. No slice in it is nil.
type Overview struct {
	Entries []EntryUse `json:"entries"`
	// Covers says which period and sessions count, Warnings what needs the user or is missing from the figures, and Notes how to read them.
	Covers   string   `json:"covers"`
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`
}

// EntryUse is one entry's row. Its figures are of the calls of its tools.
type EntryUse struct {
	Client     string `json:"client"` // its id, if a config named the server
	ClientName string `json:"clientName"`
	Name       string `json:"name"`
	Config     string `json:"config"`            // the path of its file, where that is known
	Project    string `json:"project,omitempty"` // the only project in which the entry applies
	Sessions   int    `json:"sessions"`
	usage.Figures
	// From is the start of the period.
	From        time.Time `json:"from"`
	PrunedUntil time.Time `json:"prunedUntil,omitzero"` // set if sessions of the period have been deleted
	Tokens      int64     `json:"estimatedTokens"`      // the size of the tool definitions that the client gets
	OnDemand    bool      `json:"onDemand"`             // the client gives the model a definition only when it is needed
	Changed     bool      `json:"changed"`              // it has definitions that the user has not accepted
	Tools       []ToolUse `json:"tools"`

	Of *Surveyed `json:"-"`
}

// ToolUse is one tool of the entry's last listing, or one that was called.
type ToolUse struct {
	Name string `json:"name"`
	usage.Figures
	Tokens  int64    `json:"estimatedTokens"`
	Listed  bool     `json:"listed"`
	Hidden  bool     `json:"hidden"`
	Remarks []Remark `json:"remarks"`
}

// A Remark is a reason to think of hiding a tool.
type Remark string

// The remarks.
const (
	NeverCalled Remark = "never called"
	FailsOften  Remark = "fails often"
	TooLarge    Remark = "returns too much"
)

// Remarks sums up in a few phrases what the entry's tools are pointed out for. Those that are hidden do not count.
func (e EntryUse) Remarks() (all []string) {
	if e.Changed {
		all = append(all, "definitions changed")
	}
	for _, remark := range []Remark{FailsOften, TooLarge, NeverCalled} {
		if n := len(where(e.Tools, func(t ToolUse) bool { return !t.Hidden && slices.Contains(t.Remarks, remark) })); n > 0 {
			all = append(all, fmt.Sprintf("%s: %d", remark, n))
		}
	}
	return all
}

// InWords returns the tool's remarks, and that it is hidden.
func (t ToolUse) InWords() (all []string) {
	for _, remark := range t.Remarks {
		all = append(all, string(remark))
	}
	if t.Hidden {
		all = append(all, "hidden")
	}
	return all
}

// Overview covers the time from since before now. It has the entries that had a session then, and any other that has changed.
// Any names narrow it to the entries that are called so.
func (v *Survey) Overview(since time.Duration, now time.Time, names ...string) Overview {
	period, sessions := v.period(since, now), 0
	o := Overview{Entries: []EntryUse{}, Warnings: []string{}, Notes: []string{}}
	var lost int64
	var onDemand []string
	for _, e := range where(v.Entries, v.selected) {
		held := where(e.Sessions, period.Holds)
		named := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(e.Name, name) })
		if !named || len(held) == 0 && len(e.Changes) == 0 {
			continue
		}
		row := v.useOf(e, period, held)
		if deleted := v.deletedUntil; deleted.After(now.Add(-since)) {
			row.PrunedUntil = deleted.In(now.Location())
		}
		for _, s := range held {
			lost += s.Lost
		}
		if row.OnDemand && !slices.Contains(onDemand, row.ClientName) {
			onDemand = append(onDemand, row.ClientName)
		}
		o.Entries, sessions = append(o.Entries, row), sessions+len(held)
	}
	slices.SortStableFunc(o.Entries, func(a, b EntryUse) int { return cmp.Compare(b.Calls, a.Calls) })
	o.Covers = fmt.Sprintf("%s recorded from your clients, from %s until now.", phrase.Count(sessions, "session"), now.Add(-since).Format(momentLayout))
	o.Warnings = append(o.Warnings, v.gaps(now.Add(-since), lost)...)
	for _, client := range configfinder.Clients() {
		if slices.ContainsFunc(o.Entries, func(e EntryUse) bool { return e.Client == client.ID }) {
			o.Warnings = append(o.Warnings, v.overLimit(client))
		}
	}
	o.Warnings = slices.DeleteFunc(o.Warnings, func(text string) bool { return text == "" })
	if len(onDemand) > 0 {
		o.Notes = append(o.Notes, "Definitions that are loaded on demand by "+phrase.List(onDemand)+" do not cost that many tokens on every turn.")
	}
	return o
}

const momentLayout = "Mon 2 Jan 2006 15:04"

// period starts a long one with the oldest session, so that its days are not years of nothing.
func (v *Survey) period(since time.Duration, now time.Time) usage.Period {
	const long = 31 * 24 * time.Hour
	from := now.Add(-since)
	if since > long {
		oldest := now.Add(-long)
		if all := v.sessions; len(all) > 0 && all[0].Started < oldest.UnixMicro() {
			oldest = time.UnixMicro(all[0].Started).In(now.Location())
		}
		if oldest.After(from) {
			from = oldest
		}
	}
	return usage.NewPeriod(from, now)
}

// gaps says in sentences what is missing from the figures.
func (v *Survey) gaps(from time.Time, lost int64) (all []string) {
	if deleted := v.deletedUntil; deleted.After(from) {
		all = append(all, "Some sessions have been pruned or deleted, so the figures are complete only from "+deleted.In(from.Location()).Format(momentLayout)+".")
	}
	if lost > 0 {
		all = append(all, "The sessions have "+phrase.Count(lost, "lost or damaged record")+", whose calls may not be counted.")
	}
	if faults := v.unreadable; len(faults) > 0 {
		all = append(all, "The figures leave out "+phrase.Count(len(faults), "file")+" that could not be read, such as this one: "+faults[0]+".")
	}
	if v.Fault != nil {
		all = append(all, "Changed definitions may go unnoticed: "+v.Fault.Error()+".")
	}
	return all
}

func (v *Survey) useOf(e *Surveyed, period usage.Period, held []*usage.Session) EntryUse {
	all, byTool := period.Tally(held)
	row := EntryUse{
		Client: e.Client, ClientName: e.ClientName, Name: e.Name, Config: e.Config, Project: e.project(), Sessions: len(held),
		Figures: *all, From: period.From, Changed: len(e.Changes) > 0, Tools: []ToolUse{}, Of: e,
	}
	if client := configfinder.ClientByID(e.Client); client != nil {
		row.OnDemand = client.LoadsOnDemand
	}
	tokens := map[string]int64{} // of each that is listed
	if e.Tools != nil {
		for _, name := range e.Tools.Hidden {
			tokens[name] = 0
		}
		for _, t := range e.Tools.Tools {
			tokens[t.Name] += stats.Tokens(definitions.Size(t.Raw))
		}
	}
	for name := range tokens {
		if byTool[name] == nil {
			byTool[name] = period.NewFigures()
		}
	}
	for name, figures := range byTool {
		tool := ToolUse{Name: name, Figures: *figures, Hidden: v.hides(e, name), Remarks: []Remark{}}
		if tool.Tokens, tool.Listed = tokens[name]; !tool.Hidden {
			row.Tokens += tool.Tokens
		}
		for remark, applies := range map[Remark]bool{NeverCalled: tool.Calls == 0, FailsOften: tool.FailsOften(), TooLarge: tool.TooLarge()} {
			if applies {
				tool.Remarks = append(tool.Remarks, remark)
			}
		}
		slices.Sort(tool.Remarks)
		row.Tools = append(row.Tools, tool)
	}
	slices.SortFunc(row.Tools, func(a, b ToolUse) int { return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Name, b.Name)) })
	return row
}

// SessionUse is one session's share of a row of the overview.
type SessionUse struct {
	Path    string    `json:"path"`
	Started time.Time `json:"started"`
	Calls   int       `json:"calls"`
	Failed  int       `json:"failed"`
}

// SessionsWith returns, newest first, the sessions in which an entry's tool was called in a period. With no tool, any counts.
func (v *Survey) SessionsWith(e *Surveyed, tool string, from time.Time) (all []SessionUse) {
	for _, s := range slices.Backward(e.Sessions) {
		use := SessionUse{Path: v.Path(s), Started: time.UnixMicro(s.Started)}
		for c := range s.Calls() {
			if c.Start < from.UnixMicro() || tool != "" && s.Tools[c.Tool] != tool {
				continue
			}
			if use.Calls++; c.Failed {
				use.Failed++
			}
		}
		if use.Calls > 0 {
			all = append(all, use)
		}
	}
	return all
}
