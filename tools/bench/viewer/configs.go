package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"sightglass/internal/base/phrase"
)

// A largeConfig is a client's file, as a start, a pattern for each server, and a pattern for the filling that follows them.
type largeConfig struct {
	syntax, path                        string
	start, server, middle, filling, end string
	fillings                            int
}

var largeConfigs = []largeConfig{
	{
		syntax: "TOML", path: ".codex/config.toml", fillings: 3000,
		server:  "[mcp_servers.s%d]\ncommand = \"cat\"\nargs = [\"-u\"]\n\n",
		filling: "[projects.\"/srv/project-%d\"]\ntrust_level = \"trusted\"\n# " + strings.Repeat("A note on it. ", 20) + "\n\n",
	},
	{
		syntax: "YAML", path: ".config/goose/config.yaml", fillings: 10_000, start: "extensions:\n",
		server:  "  s%d:\n    type: stdio\n    enabled: true\n    cmd: cat\n    args:\n    - -u\n",
		filling: "note%d: " + strings.Repeat("A note on it. ", 7) + "\n",
	},
	{
		syntax: "JSON", path: ".claude.json", fillings: 1000, start: `{"mcpServers": {`, middle: `}, "projects": {`, end: "}}",
		server:  `"s%d": {"command": "cat", "args": ["-u"]},`,
		filling: `"/srv/project-%d": {"history": [` + strings.Repeat(`{"display": "`+strings.Repeat("A prompt. ", 16)+`", "pasted": {}},`, 50) + "{}]},",
	},
}

func (c largeConfig) text(servers int) string {
	repeated := func(pattern string, count int) string {
		var all strings.Builder
		for i := range count {
			fmt.Fprintf(&all, pattern, i)
		}
		return strings.TrimSuffix(all.String(), ",")
	}
	return c.start + repeated(c.server, servers) + c.middle + repeated(c.filling, c.fillings) + c.end
}

// configs sets wrapping and unwrapping 100 servers of a large file against doing that to its only one. Servers times size would be about 100×.
func (r *report) configs(h home, _ string) {
	const servers, target = 100, 3
	for _, c := range largeConfigs {
		path := filepath.Join(h.dir, c.path)
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		roundTrip := func(text string) (both cost) {
			check(os.WriteFile(path, []byte(text), 0o600))
			for _, verb := range []string{"wrap", "unwrap"} {
				one := bestOfRuns(1, 0, func() *exec.Cmd { return h.command(verb, "--all") })
				both = cost{both.wall + one.wall, both.cpu + one.cpu, max(both.peak, one.peak)}
				if same := string(must(os.ReadFile(path))) == text; same != (verb == "unwrap") {
					check(fmt.Errorf("%s left the wrong text in %s", verb, c.path))
				}
			}
			return both
		}
		text := c.text(servers)
		many, one := roundTrip(text), roundTrip(c.text(1))
		ratio := float64(many.cpu) / float64(one.cpu)
		r.costRow(fmt.Sprintf("`wrap --all` and `unwrap --all` of %d servers in %s of %s", servers, phrase.Size(int64(len(text))), c.syntax), many,
			fmt.Sprintf("%.1f× the CPU for one server", ratio), fmt.Sprintf("%d×", target), ratio > target)
		check(os.Remove(path))
	}
}
