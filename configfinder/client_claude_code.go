package configfinder

var claudeCode = Client{
	ID:     "claude-code",
	Name:   "Claude Code",
	Reload: "Restart Claude Code",
	files: []location{
		{base: inHome, variable: "CLAUDE_CONFIG_DIR", path: ".claude.json"},
		{base: inProject, path: ".mcp.json"},
	},
	perProject: "projects",
	lockFolder: true,
	strict:     true,
}
