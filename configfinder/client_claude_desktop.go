package configfinder

import "sightglass/internal/process/launch"

const claudeDesktopFile = "claude_desktop_config.json"

var claudeDesktop = Client{
	ID:   "claude-desktop",
	Name: "Claude Desktop",
	// It reads the file once, and later saves its own copy over it.
	BeforeEdit: "Quit Claude Desktop first: while it runs, it overwrites changes to its config.",
	Reload:     "Quit and reopen Claude Desktop",
	files: []location{
		{base: inMSIX, variable: "Claude", path: "Claude/" + claudeDesktopFile},
		{base: inAppData, path: "Claude/" + claudeDesktopFile},
	},
	decoys: []location{{base: inAppData, path: "claude/" + claudeDesktopFile}},
	Habits: launch.Habits{AddsNVM: true, StartsAtRoot: true, Scripts: launch.BareCmd, LocalOnly: true},
	extensions: []location{
		{base: inMSIX, variable: "Claude", path: "Claude/Claude Extensions/*/" + manifestFile},
		{base: inAppData, path: "Claude/Claude Extensions/*/" + manifestFile},
	},
	strict: true, noBOM: true, onlyStrings: true, overwrites: true,
}
