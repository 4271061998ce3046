package configfinder

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/config/document"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/testkit/proptest"
)

// An excerptCase is the ways in which one client's entries, each named N, and what lies between them can be written.
type excerptCase struct {
	client, path, start string
	entries, gaps       []string
}

var excerptCases = []excerptCase{
	{
		client: "codex", path: "config.toml", gaps: []string{"", "\n", "# note\n", "\n# note\n\n", "[other.N]\nk = 1\n"},
		entries: []string{
			"[mcp_servers.N]\ncommand = 'a'\n", "  [mcp_servers.N] # here\n  command=\"a\" # why\n  args = [\n    \"b\", # first\n  ]\n",
			"[mcp_servers.N]\ncommand = 'a'\nargs = []\n\n[mcp_servers.N.env]\nK = 'v'\n", "[mcp_servers.N.env]\nK = 'v'\n[mcp_servers.N]\ncommand = 'a'\n",
			"[mcp_servers.N]\ncommand = 'a'\n[between.N]\n[mcp_servers.N.env]\nK = 'v'\n",
		},
	},
	{
		client: "codex", path: "config.toml", start: "[mcp_servers]\n", gaps: []string{"", "\n", "# note\n"},
		entries: []string{"N = { command = 'a' }\n", "N.command = 'a'\nN.env.K = 'v'\n", "N = { command = 'a', args = ['b'], env = { K = 'v' } } # here\n"},
	},
	{
		client: "goose", path: "config.yaml", start: "common: &common {type: stdio, timeout: 5}\nvars: &vars\n    K: v\nextensions:\n",
		gaps: []string{"", "\n", "# note\n", "    # note\n"},
		entries: []string{
			"  N:\n    type: stdio\n    cmd: a\n", "  N:\n    type: stdio\n    cmd: 'a' # why\n    args:\n    - b\n    envs:\n      K: v\n",
			"  N: {type: stdio, cmd: a, args: [b]}\n", "  N:\n    <<: *common\n    cmd: a\n    args: []\n    envs: *vars\n",
			"  N:\n    type: stdio\n    cmd: a\n    description: |\n      text\n",
			"  N:\n    type: stdio\n    envs: &N\n      K: v\n    cmd: a\n  N2:\n    type: stdio\n    cmd: a\n    envs: *N\n",
		},
	},
	{
		client: "continue", path: "config.yaml", start: "mcpServers:\n", gaps: []string{"", "\n", "# note\n"},
		entries: []string{"- name: N\n  command: a\n", "- command: a\n  args:\n    - b\n  name: N\n  env: {K: v}\n", "- {name: N, command: a}\n"},
	},
}

var excerptChanges = []func(*editor){
	func(e *editor) { e.wrap("/bin/sightglass", wrapped.Options{Name: e.server.Name}) },
	func(e *editor) { e.delete(e.keys.args); e.delete(document.Path{"env"}) },
	func(e *editor) {
		e.set(document.Path{"extra"}, document.Object(document.Member{Name: "list", Value: document.Texts("x")}))
	},
}

func TestEditsInExcerptsGiveTheBytesOfEditsInTheWholeFile(t *testing.T) {
	entries, excerpted := 0, 0
	proptest.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(excerptCases).Draw(t, "case")
		text := c.start
		for _, name := range []string{"one", "two", "three"} {
			text += strings.ReplaceAll(rapid.SampledFrom(c.entries).Draw(t, "entry")+rapid.SampledFrom(c.gaps).Draw(t, "gap"), "N", name)
		}
		saved := []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n")}
		file := ClientByID(c.client).parse(c.path, "", []byte(rapid.SampledFrom(saved).Draw(t, "saved")))
		if len(file.Servers) < 3 {
			t.Fatalf("%v in\n%s", file.Err, file.text)
		}
		for _, change := range excerptChanges {
			want, refusal := file.edit(file.Servers, change)
			got, err := file.editMany(file.Servers, change)
			if !slices.Equal(got, want) || (err == nil) != (refusal == nil) {
				t.Fatalf("%q gives\n%q, %v, want\n%q, %v", file.text, got, err, want, refusal)
			}
			_, left := file.editExcerpts(file.Servers, change)
			entries, excerpted = entries+len(file.Servers), excerpted+len(file.Servers)-len(left)
		}
	})
	if excerpted < entries*3/4 {
		t.Errorf("only %d of %d entries were edited in excerpts", excerpted, entries)
	}
}
