package configfinder

import (
	"time"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

var codex = Client{
	ID:     "codex",
	Name:   "Codex",
	Reload: "Restart Codex",
	files: []location{
		{base: inHome, variable: "CODEX_HOME", replaces: ".codex/", path: ".codex/config.toml"},
		{base: inProject, path: ".codex/config.toml"},
	},
	syntax: asTOML,
	shape: shape{
		under: "mcp_servers", headers: []string{"http_headers"}, passEnv: "env_vars", bearer: "bearer_token_env_var",
		limit: "startup_timeout_sec", limitUnit: time.Second, enabled: "enabled", ignores: isOverride,
	},
	notes: codexProjects,
	Habits: launch.Habits{
		FromTerminal: true, Passes: []string{"LANG", "LC_ALL", "TMPDIR", "TZ"}, PassesNamed: true,
		HonoursCwd: true, Limit: 30 * time.Second,
	},
	onlyStrings: true, tried: true,
}

// codexProjects switches off the servers of a project that the user has refused to trust.
func codexProjects(root document.Value) (projects []string, off func(*Server) bool) {
	listed := root.Get("projects")
	return names(listed), func(s *Server) bool { return listed.Get(s.Project, "trust_level").Text == "untrusted" }
}
