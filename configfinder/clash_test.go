package configfinder

import (
	"strings"
	"testing"
)

func TestAPolicyDecidesTheSameBehindTheProxyOrWrappingIsRefused(t *testing.T) {
	const (
		user, managed, requirements = ".claude/settings.json", "etc/claude-code/managed-settings.d/10-mcp.json", "etc/codex/requirements.toml"
		remote                      = `{"mcpServers": {"notes": {"type": "http", "url": "https://MCP.example.com/v1/mcp"}}}`
		bypassed, broken            = "would bypass that rule", "allows this server only"
	)
	for name, c := range map[string]struct{ config, path, rules, want string }{
		"a denied command":           {notesConfig, user, `{"deniedMcpServers": [{"serverCommand": ["npx", "-y", "notes-server"]}]}`, bypassed},
		"part of a command":          {notesConfig, user, `{"deniedMcpServers": [{"serverCommand": ["npx"]}]}`, ""},
		"a denied name":              {notesConfig, user, `{"deniedMcpServers": [{"serverName": "notes"}]}`, ""},
		"an allowed command":         {notesConfig, managed, "\ufeff" + `{"allowedMcpServers": [{"serverCommand": ["npx", "-y", "notes-server"]}]}`, broken},
		"an allowed name":            {notesConfig, managed, `{"allowedMcpServers": [{"serverName": "notes"}]}`, ""},
		"an empty list":              {notesConfig, managed, `{"allowedMcpServers": []}`, ""},
		"a project's list":           {notesConfig, "p/.claude/settings.local.json", `{"deniedMcpServers": [{"serverCommand": ["npx", "-y", "notes-server"]}]}`, bypassed},
		"a denied host":              {remote, user, `{"deniedMcpServers": [{"serverUrl": "https://*.example.com"}]}`, bypassed},
		"a query and a last slash":   {strings.Replace(remote, "v1/mcp", "v1/mcp?key=a", 1), user, `{"deniedMcpServers": [{"serverUrl": "https://mcp.example.com/v1/mcp/"}]}`, bypassed},
		"a variable of the settings": {`{"mcpServers": {"notes": {"command": "${RUN}"}}}`, user, `{"env": {"RUN": "x"}, "deniedMcpServers": [{"serverCommand": ["x"]}]}`, bypassed},
		"another path":               {remote, user, `{"deniedMcpServers": [{"serverUrl": "https://*.example.com/v2/*"}]}`, ""},
		"an allowed URL":             {remote, user, `{"allowedMcpServers": [{"serverUrl": "https://mcp.example.com/*"}]}`, broken},
		"a name, beside other URL":   {remote, user, `{"allowedMcpServers": [{"serverUrl": "https://other.example/*"}, {"serverName": "notes"}]}`, bypassed},
		"Codex's command":            {"", requirements, "[mcp_servers.notes.identity]\ncommand = 'npx'", broken},
		"Codex's arguments":          {"", requirements, "[mcp_servers.notes.identity.command]\nexecutable = 'npx'\nargs = [{match = 'regex', expression = 'no.*'}]", broken},
		"Codex's other server":       {"", requirements, "[mcp_servers.other.identity]\ncommand = 'npx'", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			systemRoot, f.Projects = f.UserHome, []string{f.path("p")}
			t.Cleanup(func() { systemRoot = "" })
			if f.write(c.path, c.rules); c.config == "" {
				f.write(".codex/config.toml", "[mcp_servers.notes]\ncommand = 'npx'\nargs = ['notes']\n")
			} else {
				f.write(codeFile, c.config)
			}
			_, err := f.Wrap(f.named("notes"))
			if (err == nil) != (c.want == "") || err != nil && (!strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), f.path(c.path))) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestNoBridgeKeepsAKeyThatItsClientWouldRefuseOrLose(t *testing.T) {
	const clineConfig, address = ".cline/data/" + clineFile, `"url": "https://docs.example/mcp"`
	for _, c := range []struct{ path, text, refused, gone string }{
		{".codex/config.toml", "[mcp_servers.docs]\nurl = 'https://docs.example/mcp'\nhttp_headers_helper = 'get'\n", "http_headers_helper", ""},
		{".codex/config.toml", "[mcp_servers.docs]\nurl = 'https://docs.example/mcp'\noauth = {}\n", "refuses its whole config", ""},
		{cursorFile, `{"mcpServers": {"docs": {` + address + `, "clientCertificate": "me.pem"}}}`, "clientCertificate", ""},
		{cursorFile, `{"mcpServers": {"docs": {` + address + `, "_why": "docs", "autoApprove": ["search"], "auth": {}}}}`, "", `"url":`},
		{".continue/config.yaml", "mcpServers:\n- name: docs\n  url: https://docs.example/mcp\n  requestOptions: {verifySsl: false}\n", "requestOptions", ""},
		{clineConfig, `{"mcpServers": {"docs": {"transportType": "http", ` + address + `}}}`, "", `"transportType":`},
		{".config/opencode/opencode.json", `{"mcp": {"docs": {"type": "remote", ` + address + `, "oauth": false}}}`, "", `"oauth":`},
	} {
		f := newFixture(t)
		f.write(c.path, c.text)
		s := f.named("docs")
		if err := s.Wrappable(); (err == nil) != (c.refused == "") || err != nil && !strings.Contains(err.Error(), c.refused) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.refused)
		} else if err == nil && strings.Contains(roundTrip(t, f, s), c.gone) {
			t.Errorf("%s keeps %s", c.text, c.gone)
		}
	}
}

func TestWrappingAgainMendsABridgeAndKeepsTheUsersFlags(t *testing.T) {
	f := newFixture(t)
	f.write(".cline/data/"+clineFile, `{"mcpServers": {"docs": {"transportType": "http", "command": "sightglass",
		"args": ["run", "--name", "docs", "--client", "cline", "--url", "https://docs.example/mcp", "--was", "url", "--capture", "metadata"]}}}`)
	if clash := f.Clash(f.named("docs")); clash == nil || !clash.Forbids {
		t.Errorf("got %+v", clash)
	}
	edits, err := f.Rewrap(f.named("docs"))
	f.must(err)
	f.must(f.Apply(edits[0]))
	if s := f.named("docs"); f.Clash(s) != nil || !strings.HasSuffix(strings.Join(s.flags, " "), "--was transportType=http --capture metadata") {
		t.Errorf("got %s", s.File.text)
	}
}
