package configfinder

import (
	"time"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

var zed = Client{
	ID:     "zed",
	Name:   "Zed",
	Reload: "Let Zed restart the server",
	files: []location{
		{base: inDotConfig, only: onUnix, path: "zed/settings.json"},
		{base: inDotConfig, only: onWindows, path: "Zed/settings.json"},
		{base: inProject, path: ".zed/settings.json"},
	},
	shape: shape{
		under: "context_servers", nested: "command", nestedCommand: "path", enabled: "enabled",
		limit: "timeout", limitUnit: time.Second, keeps: "source", keepsLocal: "settings remote",
		// An extension supplies the command of an entry that has only settings.
		ignores: func(entry document.Value) bool {
			return isOverride(entry) || entry.Get("settings").Exists() && entry.Get("command").Kind <= document.Null && !entry.Get("url").Exists()
		},
		complete: withArgs,
	},
	Habits:      launch.Habits{FromTerminal: true, Read: launch.FactEnvironment | launch.FactPath | launch.FactFolder},
	Limits:      Limits{Calls: []string{"zed"}, IdleKey: "timeout"},
	onlyStrings: true,
}
