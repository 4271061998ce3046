package launch

import (
	"strings"
	"testing"
)

func TestServerName(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y @modelcontextprotocol/server-memory@1.2.0": "server-memory",
		"uv --directory /srv/notes run weather.py":         "weather",
		"/usr/bin/python3.12 -m notes_server":              "notes_server",
		"docker run -i --rm -e TOKEN mcp/github:latest":    "github",
		`cmd /c npx.cmd -y notes-server`:                   "notes-server",
		"env DEBUG=1 ./bin/files --root /tmp":              "files",
		"sh -c cat":                                        "sh",
		"node":                                             "node",
	} {
		if got := ServerName(strings.Fields(command)); got != want {
			t.Errorf("%s is named %q, want %q", command, got, want)
		}
	}
}

func TestACommandInOneWordIsNamedByItsParts(t *testing.T) {
	for command, want := range map[string]string{"npx -y notes-server": "notes-server", " notes ": "notes", " \t": ""} {
		if got := ServerName([]string{command}); got != want {
			t.Errorf("%q is named %q, want %q", command, got, want)
		}
	}
}
