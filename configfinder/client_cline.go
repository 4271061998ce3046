package configfinder

import (
	"strings"
	"time"

	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

const clineFile = "settings/cline_mcp_settings.json"

var cline = Client{
	ID:     "cline",
	Name:   "Cline",
	Reload: "Let Cline restart the server",
	files: []location{
		{base: inVariable, variable: "CLINE_MCP_SETTINGS_PATH"},
		{base: inVariable, variable: "CLINE_DATA_DIR", path: clineFile},
		{base: inHome, variable: "CLINE_DIR", replaces: ".cline/", path: ".cline/data/" + clineFile},
		{base: inAppData, path: "Code/User/globalStorage/saoudrizwan.claude-dev/" + clineFile},
	},
	shape: shape{
		nested: "transport", stdio: "stdio", http: "streamableHttp", sse: "sse", untyped: SSE, disabled: "disabled",
		limit: "timeout", limitUnit: time.Second, keeps: "metadata", keepsLocal: "transportType", remoteOnly: "transportType",
	},
	lock: folderLock{stale: 10 * time.Second, filled: true},
	// The editor that it runs in has the PATH of the user's shell.
	Habits: launch.Habits{
		FromTerminal: true, Passes: []string{}, HonoursCwd: true, Expands: launch.EnvPrefix, CLILimit: 3 * time.Second, JoinsWords: true,
		Types: []string{"stdio", "streamableHttp", "sse"},
		Read:  launch.LaunchFacts | launch.FactStartLimit | launch.FactCallLimit,
	},
	Limits:  Limits{Calls: []string{"cline"}, IdleKey: "timeout"},
	loses:   clineOwnHTTP,
	layered: true, strict: true, onlyStrings: true,
}

var mcpRemoteAlone = lazy.Regexp(`^((-y|--yes)\n)*mcp-remote(@[^/\s]+)?\nhttps?://.+$`)

func clineOwnHTTP(_ *Finder, s *Server) string {
	if len(s.argv) == 0 || launch.Name(s.argv[0]) != "npx" || !mcpRemoteAlone.Get().MatchString(strings.Join(s.argv[1:], "\n")) {
		return ""
	}
	return "Cline normally connects and signs in by itself in place of running `npx mcp-remote URL`, but once it is wrapped the real mcp-remote runs"
}
