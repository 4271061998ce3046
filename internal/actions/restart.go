package actions

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/restart"
	"sightglass/internal/sessions/library"
)

// A RestartPlan is the proxies that are to restart their servers. Making one starts and ends nothing.
type RestartPlan struct {
	// Sessions has the newest session of each proxy. One that is not live is that of a server which did not start.
	Sessions []library.Summary

	configs *Configs
}

// A RestartResult is what became of one of them.
type RestartResult struct {
	Name   string `json:"name"`
	Client string `json:"client"`
	restart.Outcome
	// Explanation says what the error or the stderr means, if it is a known one.
	Explanation string `json:"explanation,omitempty"`
}

// Running returns the newest session of each proxy that still has its client. The list is newest first.
func Running(sessions []library.Summary) (running []library.Summary) {
	seen := map[restart.Address]bool{}
	for _, s := range sessions {
		superseded := s.Proxy != "" && seen[s.Proxy]
		if !superseded && s.Origin != trace.FromImport && (s.Live || mayOutlive(&s) && s.Proxy.Running()) {
			running = append(running, s)
		}
		seen[s.Proxy] = true
	}
	return running
}

// Current returns the session that stands for each entry, by its key. One whose proxy still has its client wins over a newer one that has closed.
func (c *Configs) Current(sessions []library.Summary) map[string]library.Summary {
	current := c.Index().Latest(sessions, "")
	maps.Copy(current, c.Index().Latest(Running(sessions), ""))
	return current
}

// mayOutlive is false if a session's client has closed it. That spares looking for the proxies of thousands.
func mayOutlive(s *library.Summary) bool {
	ending := s.Facts.Ending
	return s.Proxy != "" && (!s.Counted || ending != nil && (ending.Asked == "" || ending.Asked == trace.AskedRestart))
}

// PlanRestartSession restarts behind the one proxy that made a session, even if that has since gone on to another.
func (c *Configs) PlanRestartSession(s library.Summary) (*RestartPlan, error) {
	for _, now := range Running(append(c.caller.sessions(), s)) {
		if now.Path == s.Path || s.Proxy != "" && now.Proxy == s.Proxy {
			return &RestartPlan{[]library.Summary{now}, c}, nil
		}
	}
	return nil, fmt.Errorf("that session of %s has ended, so there is nothing to restart", s.Name)
}

// PlanRestartEntry restarts an entry's server wherever its client runs it. The plan has no sessions if that is nowhere.
func (c *Configs) PlanRestartEntry(entry *configfinder.Server) *RestartPlan {
	return &RestartPlan{where(Running(c.caller.sessions()), func(s library.Summary) bool {
		own := c.Index().Which(&s).Entry
		return s.Real() && own != nil && own.Key() == entry.Key()
	}), c}
}

// PlanRestart takes a session's id or file, or the name of a server, which only one running entry of the selection may have.
func (c *Configs) PlanRestart(ref string) (*RestartPlan, error) {
	sessions := c.caller.sessions()
	plan := &RestartPlan{configs: c}
	var labels []string
	for _, s := range Running(sessions) {
		entry := c.Index().Which(&s).Entry
		if !s.Real() || !c.caller.isNamed(ref, &s, entry) {
			continue
		}
		label := "the one that was started in " + s.Folder
		if entry != nil {
			label = Label(entry)
		}
		if !slices.ContainsFunc(plan.Sessions, func(other library.Summary) bool { return c.Index().Group(&other) == c.Index().Group(&s) }) {
			labels = append(labels, label+" (session "+s.ID+")")
		}
		plan.Sessions = append(plan.Sessions, s)
	}
	if len(labels) > 1 {
		const how = "Choose with --client, --config or --project, or give a session's id"
		return nil, fmt.Errorf("several running servers are named %s: %s. %s", ref, phrase.List(labels), how)
	} else if len(labels) == 1 {
		return plan, nil
	}
	return c.planRestartUnnamed(ref, sessions)
}

func (c Caller) isNamed(name string, s *library.Summary, entry *configfinder.Server) bool {
	if entry == nil {
		return strings.EqualFold(s.Name, name) && c.Config == "" && (c.Client == "" || strings.EqualFold(s.Client, c.Client))
	}
	inProject := c.Project == "" || SameFile(entry.Project, c.Project) || entry.Project == "" && SameFile(s.Folder, c.Project)
	return (strings.EqualFold(entry.Name, name) || strings.EqualFold(s.Name, name)) && c.selects(entry.File) && inProject
}

// planRestartUnnamed is for a reference that names no running server.
func (c *Configs) planRestartUnnamed(ref string, sessions []library.Summary) (*RestartPlan, error) {
	named := c.Where(func(s *configfinder.Server) bool { return strings.EqualFold(s.Name, ref) })
	if slices.ContainsFunc(named, func(s *configfinder.Server) bool { return s.Wrapped }) {
		return nil, fmt.Errorf("no client is running %s through the proxy, so there is nothing to restart. %s to start it", ref, named[0].File.Client.Reload)
	} else if len(named) > 0 {
		return nil, fmt.Errorf("only the proxy can restart %s, and it is not wrapped: run `%s`, and restart its client once", ref, launch.Hint("wrap", ref))
	}
	const shortestID = 4 // so that a mistyped name is not taken for the start of one
	switch picked := library.Pick(sessions, ref); {
	case len(picked) == 1 && len(ref) >= shortestID && strings.HasPrefix(picked[0].ID, strings.ToLower(ref)):
		return c.PlanRestartSession(picked[0])
	case len(picked) == 1 && strings.EqualFold(picked[0].Name, ref):
		return nil, fmt.Errorf("no client is running %s, so there is nothing to restart", ref)
	}
	if _, s, err := c.caller.describe(ref); err == nil && s.Proxy.Running() {
		return &RestartPlan{[]library.Summary{s}, c}, nil
	}
	return nil, NoSuchServer(ref)
}

// Possible reports whether some of the plan's proxies can restart their server.
func (p *RestartPlan) Possible() bool {
	return slices.ContainsFunc(p.Sessions, func(s library.Summary) bool { return s.Proxy != "" })
}

// Run returns once each new server has shaken hands, or has failed to. If a project's file has changed, agree
// is given the outcome with the question, and its answer decides. A nil agree never does.
func (p *RestartPlan) Run(ctx context.Context, agree func(restart.Outcome) bool) []RestartResult {
	results := make([]RestartResult, len(p.Sessions))
	var all sync.WaitGroup
	var asking sync.Mutex
	answers := map[string]bool{}
	for i, s := range p.Sessions {
		all.Go(func() {
			o := p.ask(ctx, &s, func(o restart.Outcome) bool {
				asking.Lock()
				defer asking.Unlock()
				answers[o.Question] = answers[o.Question] || agree != nil && agree(o)
				return answers[o.Question]
			})
			results[i] = RestartResult{Name: s.Name, Client: s.Client, Outcome: o}
			results[i].advise()
		})
	}
	all.Wait()
	return results
}

func (p *RestartPlan) ask(ctx context.Context, s *library.Summary, agree func(restart.Outcome) bool) restart.Outcome {
	if s.Proxy == "" {
		const why = "The server was left running, because its proxy cannot restart it: " +
			"the proxy is from an older Sightglass, plays a mock, or listens for HTTP. Restart the server from its client."
		return restart.Outcome{Status: restart.Kept, Error: why, Previous: s.ID}
	}
	var r restart.Request
	var notes []string
	switch m := p.configs.Index().Which(s); {
	case m.Entry != nil:
		r = restart.Request{Config: m.Entry.File.Path, Client: m.Entry.File.Client.ID, Entry: m.Entry.ID()}
	case m.Config != "": // the proxy says whether the entry is gone, or the file broken
		r = restart.Request{Config: m.Config, Client: s.Client, Entry: s.Entry}
	case s.Entry != "" || s.Client != "" && len(m.Choices) > 0:
		notes = []string{"The server was started as before, without reading its entry again, since " + m.Doubt + "."}
	}
	o, err := restart.Ask(ctx, p.configs.caller.Home, s.Proxy, r)
	if err == nil && o.Status == restart.NeedsConsent && agree(o) {
		r.Consent = o.Token
		o, err = restart.Ask(ctx, p.configs.caller.Home, s.Proxy, r)
	}
	if err != nil {
		return restart.Outcome{Status: restart.Failed, Error: "The restart was not confirmed: " + err.Error() + ".", Previous: s.ID}
	}
	o.Notes = append(notes, o.Notes...)
	return o
}

// advise explains a known failure, and says plainly when the client will not see the new tools.
func (r *RestartResult) advise() {
	if m, found := known.Explain(strings.Join(append([]string{r.Error}, r.Stderr...), "\n")); found && r.Status == restart.Failed {
		r.Explanation = m.Message + " Fix: " + m.Fix
	}
	if !r.Tools.Any() {
		return
	}
	name, relisting, reload := "The client", configfinder.MayRelist, "Restart the client"
	if client := configfinder.ClientByID(r.Client); client != nil && client.ID != "custom" {
		name, relisting, reload = client.Name, client.Relisting(), client.Reload
	}
	const rest = " The tools that it already knows do run the new code. "
	switch {
	case relisting == configfinder.NeverRelists:
		r.Notes = append(r.Notes, name+" will not notice the new list of tools, since it does not list them again."+rest+reload+" to get the list.")
	case !r.Notified:
		r.Notes = append(r.Notes, name+" will not notice the new list of tools, since it was never told that the list can change."+rest+
			reload+" to get the list. With --watch or --keep-alive, Sightglass tells the client so on the server's behalf.")
	case relisting == configfinder.MayRelist:
		r.Notes = append(r.Notes, name+" was told that the tools have changed. Not every client lists them again.")
	}
}

// Details says what has changed and what to know, a line for each.
func (r *RestartResult) Details() (lines []string) {
	add := func(lead string, names []string) {
		if len(names) > 0 {
			lines = append(lines, lead+phrase.List(names)+".")
		}
	}
	add("It now has the changes to ", r.Applied)
	if r.Tools.Any() {
		add("New tools: ", r.Tools.Added)
		add("Changed tools: ", r.Tools.Changed)
		add("Removed tools: ", r.Tools.Removed)
	} else if r.Tools != nil {
		lines = append(lines, "The list of tools is the same.")
	}
	if r.Explanation != "" {
		lines = append(lines, r.Explanation)
	}
	return append(lines, r.Notes...)
}
