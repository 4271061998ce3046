package app

import (
	"slices"

	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/toolrules"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/stats"
	"sightglass/internal/sessions/timeline"
)

// A toolRef names one tool of one server, as a client runs it.
type toolRef struct {
	Client string `json:"client"` // its id; empty for every client
	Server string `json:"server"`
	Tool   string `json:"tool"`
}

type toolList struct {
	Protocol string `json:"protocol"`
	Client   peer   `json:"client"`
	Server   peer   `json:"server"`
	Listed   bool   `json:"listed"` // the client asked for the tools
	Tokens   int64  `json:"tokens"`
	// NoHandshake and Untimed say that another tool did not capture the peers, or how long calls took.
	NoHandshake bool      `json:"noHandshake"`
	Untimed     bool      `json:"untimed"`
	Tools       []toolRow `json:"tools"`
}

type peer struct {
	Name         string   `json:"name"`
	Version      string   `json:"version"`
	Capabilities []string `json:"capabilities"`
}

type toolRow struct {
	tally
	Ref         toolRef `json:"ref"`
	Filter      string  `json:"filter"`
	Description string  `json:"description"`
	Definition  string  `json:"definition"` // empty if the last listing lacks it
	Tokens      int64   `json:"tokens"`
}

func newPeer(p session.Peer) peer {
	return peer{p.Name, p.Version, readable.Capabilities(p.Capabilities)}
}

func (a *App) listTools(ref sessionRef) (toolList, error) {
	found := a.configs.current()
	return withTimeline(a, ref.Session, func(t *timeline.Timeline) (toolList, error) {
		list := toolList{Protocol: t.Protocol, Client: newPeer(t.Client), Server: newPeer(t.Server)}
		list.NoHandshake, list.Untimed = t.Protocol == "" && t.Header.Lacks(trace.NoHandshake, trace.NoPayloads), t.Header.Lacks(trace.NoTimes)
		for _, tool := range stats.Tools(t, a.overview([]*timeline.Timeline{t}, found.settings.Slow).ByTool, found.rules) {
			list.Listed, list.Tokens = list.Listed || tool.Definition != "", list.Tokens+tool.Tokens
			list.Tools = append(list.Tools, toolRow{
				newTally(&tool.Group), toolRef{t.Header.Client, t.Header.Name, tool.Name}, filter.Exactly("tool", tool.Name),
				tool.Description, readable.Indent(tool.Definition), tool.Tokens,
			})
		}
		return list, nil
	})
}

type toolRule struct {
	toolRef
	Hide bool `json:"hide"`
}

type ruleList struct {
	Rules []toolRule `json:"rules"`
	Error string     `json:"error"`
}

func (a *App) listRules(none) (ruleList, error) {
	found := a.configs.current()
	list := ruleList{Error: found.rulesFault}
	for _, r := range found.rules {
		list.Rules = append(list.Rules, toolRule{toolRef{r.Client, r.Server, r.Tool}, r.Hide})
	}
	return list, nil
}

type ruleChange struct {
	toolRule
	On bool `json:"on"`
}

func (a *App) setRule(c ruleChange) (none, error) {
	defer a.readConfigs()
	rules := []toolrules.Rule{{Client: c.Client, Server: c.Server, Tool: c.Tool, Hide: c.Hide}}
	if !c.On { // a rule for every client would go on applying
		rules = slices.DeleteFunc(slices.Clone(a.configs.current().rules), func(r toolrules.Rule) bool {
			return !r.Covers(c.Client, c.Server) || r.Tool != c.Tool || r.Hide != c.Hide
		})
	}
	for _, r := range rules {
		if err := toolrules.Set(a.workspace.Home, r, c.On); err != nil {
			return none{}, err
		}
	}
	return none{}, nil
}
