package lint

import (
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/phrase"
)

// LimitsDate is when the limits of clients and models were entered. Each rule names its sources.
const LimitsDate = "2026-12"

// Limits of the models' APIs, and of the SDK that most clients are built on.
const (
	portableName      = 64  // characters of a tool's name
	anthropicName     = 128 // likewise
	anthropicProperty = 64  // characters of an argument's name
	strictProperties  = 5000
	strictLevels      = 10
	strictEnumValues  = 1000
	sdkStdioMessage   = 10 << 20
)

// knownClient returns the client that the session is judged for, or nil. The id
// in the options or the trace comes first, and then what the client calls itself.
func knownClient(p *Pass) *configfinder.Client {
	if id := p.Client(); slices.Contains(configfinder.ClientIDs(), id) {
		return configfinder.ClientByID(id)
	}
	if p.Options.Client != "" {
		return nil
	}
	return clientCalled(p.Session.Client.Name)
}

func clientCalled(name string) *configfinder.Client {
	letters := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(name))
	for _, c := range configfinder.Clients() {
		if slices.ContainsFunc(c.Calls, func(start string) bool { return strings.HasPrefix(letters, start) }) {
			return c
		}
	}
	return nil
}

// An audience is the clients that a finding is about.
type audience []*configfinder.Client

// clientsWhere returns the session's client if it passes the test, or every one that does if that is unknown.
func clientsWhere(p *Pass, test func(*configfinder.Client) bool) (a audience) {
	candidates := configfinder.Clients()
	if c := knownClient(p); c != nil {
		candidates = []*configfinder.Client{c}
	}
	for _, c := range candidates {
		if test(c) {
			a = append(a, c)
		}
	}
	return a
}

// limitedClients is clientsWhere for the clients that a rule is for. With none, the rule is skipped.
func limitedClients(p *Pass, test func(*configfinder.Client) bool) audience {
	a := clientsWhere(p, test)
	if a == nil {
		p.Skip("The rule does not apply to " + knownClient(p).Name + ".")
	}
	return a
}

// report reports a hit as affecting the audience, unless that is empty.
func (a audience) report(p *Pass, h Hit) {
	slices.SortFunc(a, func(one, other *configfinder.Client) int { return strings.Compare(one.Name, other.Name) })
	var names []string
	for _, c := range a {
		h.Clients, names = append(h.Clients, c.ID), append(names, c.Name)
	}
	if names != nil {
		h.Message += " This affects " + phrase.List(names) + "."
		p.Report(h)
	}
}

// reportForModels reports what the vendors' APIs refuse. In a client that offers
// any model it is one step milder, since the user's may be another.
func reportForModels(p *Pass, h Hit, vendors ...configfinder.Vendor) {
	c := knownClient(p)
	if c == nil || c.Vendor != configfinder.AnyVendor {
		clientsWhere(p, func(c *configfinder.Client) bool { return slices.Contains(vendors, c.Vendor) }).report(p, h)
		return
	}
	var models []string
	for _, v := range vendors {
		models = append(models, [...]string{configfinder.Anthropic: "Claude", configfinder.OpenAI: "OpenAI", configfinder.Google: "Gemini"}[v])
	}
	if h.Severity = Info; p.rule.Severity == Error {
		h.Severity = Warning
	}
	h.Message += " This affects " + c.Name + " with " + phrase.List(models) + " models."
	h.Clients = []string{c.ID}
	p.Report(h)
}
