package configfinder

import (
	"time"

	"sightglass/internal/launch"
)

var claudeCode = Client{
	ID:     "claude-code",
	Name:   "Claude Code",
	Reload: "Restart Claude Code",
	files: []location{
		{base: inHome, variable: "CLAUDE_CONFIG_DIR", path: ".claude.json"},
		{base: inProject, path: ".mcp.json"},
	},
	decoys: []location{
		{base: inHome, path: ".claude.json"}, // once CLAUDE_CONFIG_DIR is set
		{base: inHome, path: ".claude/settings.json"},
		{base: inHome, path: ".claude/mcp.json"},
	},
	Habits: launch.Habits{
		FromTerminal: true, Expands: launch.Plain, Limit: 30 * time.Second, LimitVariable: "MCP_TIMEOUT",
		Scripts: launch.NoScripts, Types: []string{"stdio", "http", "streamable-http", "sse", "ws"}, NeedsType: true,
	},
	perProject: "projects",
	lockFolder: true,
	strict:     true,
}
