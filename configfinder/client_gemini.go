package configfinder

import (
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

var gemini = Client{
	ID:     "gemini",
	Name:   "Gemini CLI",
	Reload: "Restart Gemini CLI",
	files: []location{
		{base: inHome, variable: "GEMINI_CLI_HOME", path: ".gemini/settings.json"},
		{base: inProject, path: ".gemini/settings.json"},
	},
	registers: []register{
		{location{base: inHome, variable: "GEMINI_CLI_HOME", path: ".gemini/projects.json"}, geminiProjects},
		{location{base: inHome, variable: "GEMINI_CLI_HOME", path: ".gemini/trustedFolders.json"}, geminiTrust},
		{location{base: inHome, variable: "GEMINI_CLI_HOME", path: ".gemini/mcp-server-enablement.json"}, geminiSwitches},
	},
	shape:  shape{http: "http", sse: "sse"},
	notes:  geminiExclusions,
	Habits: launch.Habits{FromTerminal: true, DropsSecrets: true, HonoursCwd: true, Expands: launch.Plain | launch.Dollar},

	noTrailingComma: true, noBOM: true, onlyStrings: true, tried: true,
}

func geminiProjects(root document.Value) ([]string, func(*Server) bool) {
	return names(root.Get("projects")), nil
}

func geminiTrust(root document.Value) ([]string, func(*Server) bool) {
	return names(root), func(s *Server) bool { return root.Get(s.Project).Text == "DO_NOT_TRUST" }
}

func geminiSwitches(root document.Value) ([]string, func(*Server) bool) {
	return nil, func(s *Server) bool { return root.Get(strings.ToLower(s.Name), "enabled").Is(false) }
}

func geminiExclusions(root document.Value) ([]string, func(*Server) bool) {
	excluded, allowed := root.Get("mcp", "excluded").Strings(), root.Get("mcp", "allowed").Strings()
	return nil, func(s *Server) bool {
		return slices.Contains(excluded, s.Name) || len(allowed) > 0 && !slices.Contains(allowed, s.Name)
	}
}
