package configfinder

import (
	"time"

	"sightglass/internal/process/launch"
)

const clineFile = "settings/cline_mcp_settings.json"

var cline = Client{
	ID:     "cline",
	Name:   "Cline",
	Reload: "Let Cline restart the server",
	files: []location{
		{base: inHome, variable: "CLINE_DIR", replaces: ".cline/", path: ".cline/data/" + clineFile},
		{base: inAppData, path: "Code/User/globalStorage/saoudrizwan.claude-dev/" + clineFile},
	},
	shape: shape{nested: "transport", stdio: "stdio", http: "streamableHttp", sse: "sse", untyped: SSE, disabled: "disabled"},
	lock:  folderLock{stale: 10 * time.Second, filled: true},
	// The editor that it runs in has the PATH of the user's shell.
	Habits:  launch.Habits{FromTerminal: true, Passes: []string{}, HonoursCwd: true, Expands: launch.EnvPrefix},
	layered: true, strict: true, onlyStrings: true,
}
