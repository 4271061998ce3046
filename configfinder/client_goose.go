package configfinder

import (
	"slices"
	"strings"
	"time"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

var goose = Client{
	ID:     "goose",
	Name:   "Goose",
	Reload: "Restart Goose",
	files: []location{
		{base: inVariable, variable: "GOOSE_PATH_ROOT", path: "config/config.yaml"},
		{base: inDotConfig, only: onUnix, path: "goose/config.yaml"},
		{base: inDotConfig, only: onWindows, path: "Block/goose/config/config.yaml"},
	},
	syntax: asYAML,
	shape: shape{
		under: "extensions", command: "cmd", env: "envs", passEnv: "env_keys", url: "uri",
		stdio: "stdio", http: "streamable_http", enabled: "enabled",
		limit: "timeout", limitUnit: time.Second, keeps: "bundled display_name available_tools",
		ignores: func(entry document.Value) bool {
			return slices.Contains([]string{"builtin", "platform", "frontend", "inline_python"}, entry.Get("type").Text)
		},
		complete: func(name string, entry document.Value) document.Value {
			return withArgs(name, entry).With("name", document.Text(name)).With("description", document.Text("")).With("enabled", document.Flag(true))
		},
	},
	Habits: launch.Habits{
		FromTerminal: true, HonoursCwd: true, OwnPath: launch.PathIgnored, KeepsSecrets: true, ExpandsRemote: launch.Plain,
		Types: []string{"stdio", "streamable_http"}, NeedsType: true, NeedsLocalType: true, Limit: 5 * time.Minute,
		Read: launch.FactPlaceholders | launch.FactStartLimit | launch.FactCallLimit,
	},
	Limits:  Limits{Calls: []string{"goose"}, Idle: 5 * time.Minute, IdleKey: "timeout"},
	loses:   gooseMalwareCheck,
	layered: true,
}

func gooseMalwareCheck(_ *Finder, s *Server) string {
	if len(s.argv) == 0 || !strings.HasSuffix(s.argv[0], "npx") && !strings.HasSuffix(s.argv[0], "uvx") {
		return ""
	}
	return "Goose checks a package for malware only while its command is npx or uvx"
}
