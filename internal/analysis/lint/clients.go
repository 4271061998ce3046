package lint

import (
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
)

// LimitsDate is when the limits in this file were entered. Each rule names its sources.
const LimitsDate = "2026-12"

// A vendor is the maker of a model, whose API has its own demands on a tool.
type vendor uint8

const (
	anyVendor vendor = iota // the user picks the model, and a trace does not say which
	anthropic
	openAI
	google
)

// A clientLimits is what one client puts up with. A zero limit is none that is known.
type clientLimits struct {
	id, name string
	calls    []string // how its clientInfo.name starts, in lower-case letters alone
	vendor   vendor

	qualifiedName  int  // characters of mcp__server__tool
	joinedName     int  // characters of the server's name and the tool's together
	tools          int  // over all servers
	needsItems     bool // it refuses an array without items, whatever the model
	mendsRoots     bool // it flattens or skips a tool with a combinator at the root
	description    int  // characters
	oldDescription int  // the same, before version descriptionUp
	descriptionUp  []int
	result         int // characters of text
	resultTokens   int
	httpMessage    int64         // bytes
	stdioIdle      time.Duration // in place of sdkTimeout
	httpIdle       time.Duration // likewise, once the reply has begun
}

var clientTable = []*clientLimits{
	{
		id: "claude-code", name: "Claude Code", calls: []string{"claudecode"}, vendor: anthropic,
		qualifiedName: 128, mendsRoots: true, description: 4096, oldDescription: 2048, descriptionUp: []int{2, 1, 296},
		result: 50_000, resultTokens: 25_000, httpMessage: 16 << 20, stdioIdle: 30 * time.Minute, httpIdle: 5 * time.Minute,
	},
	{id: "claude-desktop", name: "Claude Desktop", calls: []string{"claudeai", "claudedesktop"}, vendor: anthropic},
	{id: "codex", name: "Codex", calls: []string{"codex"}, vendor: openAI},
	{id: "gemini", name: "Gemini CLI", calls: []string{"geminicli"}, vendor: google},
	{id: "cursor", name: "Cursor", calls: []string{"cursor"}, joinedName: 59, tools: 80},
	{id: "vscode", name: "VS Code", calls: []string{"visualstudiocode", "vscode"}, tools: 128, needsItems: true},
	{id: "windsurf", name: "Windsurf", calls: []string{"windsurf"}},
	{id: "opencode", name: "opencode", calls: []string{"opencode"}},
	{id: "zed", name: "Zed", calls: []string{"zed"}},
	{id: "cline", name: "Cline", calls: []string{"cline"}},
	{id: "continue", name: "Continue", calls: []string{"continue"}},
	{id: "goose", name: "Goose", calls: []string{"goose"}},
}

// Limits of the models' APIs, and of the SDK that most clients are built on.
const (
	portableName      = 64  // characters of a tool's name
	anthropicName     = 128 // likewise
	anthropicProperty = 64  // characters of an argument's name
	strictProperties  = 5000
	strictLevels      = 10
	strictEnumValues  = 1000
	sdkStdioMessage   = 10 << 20
	sdkTimeout        = 60 * time.Second
)

// knownClient returns the client that the session is judged for, or nil. The id
// in the options or the trace comes first, and then what the client calls itself.
func knownClient(p *Pass) *clientLimits {
	id := p.Client()
	if i := slices.IndexFunc(clientTable, func(c *clientLimits) bool { return c.id == id }); i >= 0 {
		return clientTable[i]
	}
	if p.Options.Client != "" {
		return nil
	}
	return clientCalled(p.Session.Client.Name)
}

func clientCalled(name string) *clientLimits {
	letters := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(name))
	for _, c := range clientTable {
		if slices.ContainsFunc(c.calls, func(start string) bool { return strings.HasPrefix(letters, start) }) {
			return c
		}
	}
	return nil
}

// An audience is the clients that a finding is about.
type audience []*clientLimits

// clientsWhere returns the session's client if it passes the test, or every one that does if that is unknown.
func clientsWhere(p *Pass, test func(*clientLimits) bool) (a audience) {
	candidates := clientTable
	if c := knownClient(p); c != nil {
		candidates = []*clientLimits{c}
	}
	for _, c := range candidates {
		if test(c) {
			a = append(a, c)
		}
	}
	return a
}

// limitedClients is clientsWhere for the clients that a rule is for. With none, the rule is skipped.
func limitedClients(p *Pass, test func(*clientLimits) bool) audience {
	a := clientsWhere(p, test)
	if a == nil {
		p.Skip("It does not apply to " + knownClient(p).name + ".")
	}
	return a
}

// report reports a hit as affecting the audience, unless that is empty.
func (a audience) report(p *Pass, h Hit) {
	var names []string
	for _, c := range a {
		h.Clients, names = append(h.Clients, c.id), append(names, c.name)
	}
	if names != nil {
		h.Message += " This affects " + phrase.List(names) + "."
		p.Report(h)
	}
}

// reportForModels reports what the vendors' APIs refuse. In a client that offers
// any model it is one step milder, since the user's may be another.
func reportForModels(p *Pass, h Hit, vendors ...vendor) {
	c := knownClient(p)
	if c == nil || c.vendor != anyVendor {
		clientsWhere(p, func(c *clientLimits) bool { return slices.Contains(vendors, c.vendor) }).report(p, h)
		return
	}
	var models []string
	for _, v := range vendors {
		models = append(models, [...]string{anthropic: "Claude", openAI: "OpenAI", google: "Gemini"}[v])
	}
	if h.Severity = Info; p.rule.Severity == Error {
		h.Severity = Warning
	}
	h.Message += " This affects " + c.name + " with " + phrase.List(models) + " models."
	h.Clients = []string{c.id}
	p.Report(h)
}
