package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
)

// A Fact is something about the session as a whole that differs.
type Fact struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Counts is set if it makes the sessions different.
	Counts bool `json:"counts"`
}

// The names of the facts that can explain a failure.
const (
	factServer    = "server"
	factVersion   = "server version"
	factProtocol  = "protocol"
	factCommand   = "command"
	factProgram   = "program"
	factRuntime   = "runtime"
	factFolder    = "folder"
	factPath      = "PATH"
	factVariables = "variables"
	factClient    = "client"
	factAddress   = "address"
)

func (c *Comparison) compareFacts(runtime func(trace.Launch) string) {
	fact := func(name string, of func(*side) string) {
		// A server that never answered has no version, and that is not a change of it.
		if was, is := of(c.before), of(c.after); was != is && was != "" && is != "" {
			c.Facts = append(c.Facts, Fact{name, was, is, false})
		}
	}
	fact("session name", func(s *side) string { return s.Header.Name })
	fact(factServer, func(s *side) string { return s.Server.Name })
	if c.before.isSnapshot() || c.after.isSnapshot() { // it holds no versions, launch or times
		c.Facts = slices.DeleteFunc(c.Facts, func(f Fact) bool { return f.Name != factServer })
		fact(factProtocol, func(s *side) string { return s.Protocol })
		c.compareCapabilities("server", c.before.Server.Capabilities, c.after.Server.Capabilities)
		return
	}
	fact(factVersion, func(s *side) string { return s.Server.Version })
	fact(factProtocol, func(s *side) string { return s.Protocol })
	fact(factClient, func(s *side) string { return strings.TrimSpace(s.Client.Name + " " + s.Client.Version) })
	c.compareCapabilities("server", c.before.Server.Capabilities, c.after.Server.Capabilities)
	c.compareCapabilities("client", c.before.Client.Capabilities, c.after.Client.Capabilities)

	fact("transport", func(s *side) string { return s.Header.Transport })
	fact(factAddress, func(s *side) string { return s.Header.URL })
	fact(factCommand, func(s *side) string { return launch.Join(s.Header.Launch.Argv) })
	a, b := c.before.Header.Launch, c.after.Header.Launch
	if c.lacks(trace.NoLaunch) {
		a, b = trace.Launch{}, trace.Launch{}
	} else {
		fact(factProgram, func(s *side) string { return cmp.Or(s.Header.Launch.Program, "not found") })
	}
	if runtime != nil && (a.Program != b.Program || a.Path != b.Path) {
		fact(factRuntime, func(s *side) string { return runtime(s.Header.Launch) })
	}
	fact(factFolder, func(s *side) string { return s.Header.Launch.Dir })
	fact(factPath, func(s *side) string { return s.Header.Launch.Path })
	// Each side lists only the variables that the other lacks.
	usable := func(l trace.Launch) []string { return lacking(l.Env, l.Unexpanded) }
	if gone, fresh := lacking(usable(a), usable(b)), lacking(usable(b), usable(a)); len(gone)+len(fresh) > 0 {
		c.Facts = append(c.Facts, Fact{factVariables, strings.Join(gone, ", "), strings.Join(fresh, ", "), false})
	}
	if c.replay != nil {
		c.Facts = slices.DeleteFunc(c.Facts, func(f Fact) bool { return f.Name == factPath || f.Name == factVariables || f.Name == factClient })
	}
	if !c.lacks(trace.NoTimes) {
		c.compareLatency()
	}
	for name, s := range map[string]*side{"earlier": c.before, "later": c.after} {
		if s.Live {
			c.Notes = append(c.Notes, "The "+name+" session is still being recorded, so calls may be missing from it.")
		}
		if s.Lost+s.Damaged > 0 {
			c.Notes = append(c.Notes, "The "+name+" session lacks "+phrase.Count(s.Lost+s.Damaged, "record")+", so calls may be missing from it.")
		}
	}
	slices.Sort(c.Notes)
}

// compareCapabilities counts only the server's: a baseline may come from another client.
func (c *Comparison) compareCapabilities(whose, was, is string) {
	if was == "" || is == "" {
		return
	}
	w := c.comparer(0, c.before.wholeClock(), c.after.wholeClock(), nil)
	w.Mode = Semantic
	w.compare(path{{name: "capabilities"}}, gjson.Parse(was), gjson.Parse(is))
	if whose == "server" {
		c.countLeftOut(w)
	}
	for _, change := range w.Changes.Changes {
		c.Facts = append(c.Facts, Fact{whose + " " + change.Path, change.Before, change.After, whose == "server"})
	}
}

// compareLatency names the tools whose usual time has clearly changed.
func (c *Comparison) compareLatency() {
	const factor, least = 2, 100 * time.Millisecond
	medians := func(s *side) map[string]time.Duration {
		times := map[string][]time.Duration{}
		for i := range s.calls {
			if one := &s.calls[i]; one.took > 0 {
				times[one.name] = append(times[one.name], one.took)
			}
		}
		all := map[string]time.Duration{}
		for name, took := range times {
			slices.Sort(took)
			all[name] = took[len(took)/2]
		}
		return all
	}
	a, b := medians(c.before), medians(c.after)
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if quick, slow := min(a[name], b[name]), max(a[name], b[name]); quick > 0 && slow > factor*quick && slow-quick > least {
			c.Facts = append(c.Facts, Fact{"latency of " + name, phrase.Duration(a[name]), phrase.Duration(b[name]), false})
		}
	}
}

// A FindingDiff is a finding that only one session has.
type FindingDiff struct {
	Kind     Kind          `json:"status"`
	Rule     string        `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Message  string        `json:"message"`
	Counts   bool          `json:"counts"`
}

func (c *Comparison) compareFindings(replayed bool) {
	a, b := c.before.Report(), c.after.Report()
	sameClient := c.before.Header.Client == c.after.Header.Client && c.before.Client.Name == c.after.Client.Name
	only := func(kind Kind, in, other lint.Report) {
		for _, f := range in.Findings {
			shared := slices.ContainsFunc(other.Findings, func(g lint.Finding) bool { return g.Rule == f.Rule && g.Tool == f.Tool })
			// A rule that could not judge the other session says nothing of what changed.
			unjudged := !slices.Contains(other.Ran, f.Rule) && (!lint.Has(f.Rule, lint.AboutEnding) || kind == Removed && c.lacks(trace.NoEnding))
			if shared || unjudged || replayed && f.Fault == lint.ClientFault || lint.Has(f.Rule, lint.Restating) {
				continue
			}
			counts := !lint.Has(f.Rule, lint.Circumstantial) && (sameClient || len(f.Clients) == 0)
			c.Findings = append(c.Findings, FindingDiff{kind, f.Rule, f.Severity, f.Message, counts})
		}
	}
	only(Added, b, a)
	only(Removed, a, b)
}
