package configfinder

import (
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

const claudeDesktopFile = "claude_desktop_config.json"

var claudeDesktop = Client{
	ID:   "claude-desktop",
	Name: "Claude Desktop",
	// It reads the file once, and later saves its own copy over it.
	BeforeEdit: "Quit Claude Desktop before an edit: while it runs, it overwrites changes to its config.",
	Reload:     "Quit and reopen Claude Desktop",
	files:      inClaudeDesktop(claudeDesktopFile),
	logs: append(inClaudeDesktop("logs/mcp*.log"),
		location{base: inHome, only: onUnix, path: "Library/Logs/Claude/mcp*.log"},
		location{base: inHome, only: onWindows, variable: "LOCALAPPDATA", replaces: "AppData/Local/", path: "AppData/Local/Claude/logs/mcp*.log"},
	),
	decoys: []location{{base: inAppData, path: "claude/" + claudeDesktopFile}},
	Habits: launch.Habits{
		AddsNVM: true, StartsAtRoot: true, Scripts: launch.BareCmd, LocalOnly: true,
		MacFolders: lazy.Regexp(`/(homebrew|usr/local|\.local|\.volta|\.pyenv|\.bun|\.cargo|\.asdf|mise)/(bin|shims)$`),
		Read:       launch.FactEnvironment | launch.FactFolder | launch.FactStartLimit,
	},
	Limits:     Limits{Calls: []string{"claudeai", "claudedesktop"}, Vendor: Anthropic},
	extensions: manifests(inClaudeDesktop("Claude Extensions/*/" + manifestFile)...),
	strict:     true, noBOM: true, onlyStrings: true, overwrites: true,
}

// inClaudeDesktop returns a path in each folder that the app may keep its data in. Of those that exist, it reads the first.
func inClaudeDesktop(path string) []location {
	return []location{
		{base: inVariable, variable: "CLAUDE_USER_DATA_DIR", path: path},
		{base: inMSIX, variable: "AnthropicPBC.Claude", path: "Claude/" + path},
		{base: inMSIX, variable: "Claude", path: "Claude/" + path},
		{base: inHome, only: onWindows, variable: "LOCALAPPDATA", replaces: "AppData/Local/", path: "AppData/Local/Claude-Data/*claude_*/" + path},
		{base: inAppData, path: "Claude/" + path},
	}
}
