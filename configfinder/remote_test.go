package configfinder

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func (f fixture) named(name string) *Server {
	servers := f.servers()
	return servers[slices.IndexFunc(servers, func(s *Server) bool { return s.Name == name })]
}

// roundTrip wraps and unwraps a remote server twice: with the history, and with none.
func roundTrip(t *testing.T, f fixture, s *Server) (wrappedFile string) {
	t.Helper()
	for _, forget := range []bool{false, true} {
		edits, err := f.Wrap(s)
		f.must(err)
		f.must(f.Apply(edits[0]))
		now := f.named(s.Name)
		if wrappedFile = string(now.File.text); !now.Wrapped || now.Transport != s.Transport || now.Definition().URL != s.Definition().URL {
			t.Fatalf("%s reads as %+v in\n%s", s.Name, now.Definition(), wrappedFile)
		}
		if args := strings.Join(now.flags, " "); strings.Contains(args, "FAKE") || strings.Contains(edits[0].Diff(), "FAKE") {
			t.Errorf("a secret is in the arguments or the diff: %s\n%s", args, edits[0].Diff())
		}
		if !slices.Equal(now.Extras(), s.Extras()) {
			t.Errorf("a copy would say that it leaves out %v, and not %v", now.Extras(), s.Extras())
		}
		if forget {
			f.must(os.RemoveAll(f.Home.Backups()))
		}
		edits, err = f.Unwrap(now)
		f.must(err)
		f.must(f.Apply(edits[0]))
		back := f.named(s.Name)
		if !back.value.Equal(s.value) || !forget && string(back.File.text) != string(s.File.text) {
			t.Fatalf("with the history forgotten %v,\n%s\ncame back as\n%s", forget, s.File.text, back.File.text)
		}
	}
	return wrappedFile
}

func TestSampleRemoteEntriesRoundTrip(t *testing.T) {
	tried := 0
	for home, rows := range sampleHomes(t) {
		for _, row := range rows {
			for how, save := range savings {
				f := sampleHome(t, home)
				if s := f.named(row.Name); s.Transport != Stdio && s.Wrappable() == nil {
					tried++
					t.Run(home+" "+row.Name+" "+how, func(t *testing.T) {
						f.must(os.WriteFile(s.File.Path, []byte(save(string(s.File.text))), 0o600))
						roundTrip(t, f, f.named(row.Name))
					})
				}
			}
		}
	}
	if tried < 40 {
		t.Errorf("only %d were tried", tried)
	}
}

func TestRemoteEntriesInEveryClient(t *testing.T) {
	const address, header = "https://docs.example/mcp", `{"Authorization": "Bearer FAKE-token"}`
	for path, c := range map[string]struct{ text, wrapped string }{
		".cursor/mcp.json":                             {`{"mcpServers": {"docs": {"url": "` + address + `?key=FAKE", "headers": ` + header + `}}}`, "--url-env"},
		".claude.json":                                 {`{"mcpServers": {"docs": {"type": "sse", "url": "` + address + `", "headers": ` + header + `}}}`, `"type": "stdio"`},
		".codeium/windsurf/mcp_config.json":            {`{"mcpServers": {"docs": {"serverUrl": "https://u:FAKE@docs.example/mcp"}}}`, "--url-env"},
		".config/Code/User/mcp.json":                   {`{"servers": {"docs": {"type": "http", "url": "` + address + `", "headers": {"X-Key": "${input:key}"}}}}`, `"SIGHTGLASS_HEADER_X_KEY": "${input:key}"`},
		".config/opencode/opencode.json":               {`{"mcp": {"docs": {"type": "remote", "url": "` + address + `", "headers": ` + header + `}}}`, `"environment"`},
		".gemini/settings.json":                        {`{"mcpServers": {"docs": {"httpUrl": "` + address + `", "timeout": 5000}}}`, `"timeout": 5000`},
		".config/zed/settings.json":                    {`{"context_servers": {"docs": {"url": "https://docs.example/s/FAKE0123456789abcdefghij/mcp"}}}`, "--url-env"},
		".codex/config.toml":                           {"[mcp_servers.docs]\nurl = \"" + address + "\" # ours\nbearer_token_env_var = \"DOCS\"\n\n[mcp_servers.docs.http_headers]\nX-Key = \"FAKE\"\n", `env_vars = ["DOCS", "HTTP_PROXY", "HTTPS_PROXY",`},
		".continue/config.yaml":                        {"mcpServers:\n  - name: docs\n    type: streamable-http\n    url: " + address + " # ours\n    requestOptions:\n      headers:\n        X-Key: FAKE\n", "--header-env"},
		".config/goose/config.yaml":                    {"extensions:\n  docs:\n    name: docs\n    enabled: true\n    type: streamable_http\n    uri: " + address + "\n    headers:\n      X-Key: FAKE\n", "type: stdio"},
		".cline/data/settings/cline_mcp_settings.json": {`{"mcpServers": {"docs": {"type": "streamableHttp", "url": "` + address + `", "headers": {}}}}`, "--url"},
	} {
		t.Run(path, func(t *testing.T) {
			f := newFixture(t)
			f.write(path, c.text)
			if got := roundTrip(t, f, f.named("docs")); !strings.Contains(got, c.wrapped) {
				t.Errorf("%s is not in\n%s", c.wrapped, got)
			}
		})
	}
}

func TestUnwrappingARemoteEntryKeepsTheUsersChange(t *testing.T) {
	f := newFixture(t)
	f.write(".cursor/mcp.json", `{"mcpServers": {"docs": {"url": "https://docs.example/mcp", "headers": {"X-Key": "old"}}}}`)
	edits, err := f.Wrap(f.named("docs"))
	f.must(err)
	f.must(f.Apply(edits[0]))
	f.write(".cursor/mcp.json", strings.Replace(f.read(".cursor/mcp.json"), `"old"`, `"new"`, 1))
	f.unwrap()
	if d := f.named("docs").Definition(); f.named("docs").Wrapped || !slices.Equal(d.Headers, [][2]string{{"X-Key", "new"}}) {
		t.Errorf("got %s", f.read(".cursor/mcp.json"))
	}
}

func TestARemoteEntryWithItsClientsOwnSignInIsRefused(t *testing.T) {
	f := newFixture(t)
	f.write(".claude.json", `{"mcpServers": {"docs": {"type": "http", "url": "https://docs.example/mcp", "headersHelper": "get-token"}}}`)
	wantError(t, f.named("docs").Wrappable(), "headersHelper")
}

func TestAnOverriddenAddressDoesNotComeBackWhenWrapped(t *testing.T) {
	f := newFixture(t)
	f.write(".cursor/mcp.json", `{"mcpServers": {"docs": {"url": "https://old.example/mcp", "url": "https://docs.example/mcp"}}}`)
	if wrapped := roundTrip(t, f, f.named("docs")); strings.Contains(wrapped, "old.example") {
		t.Errorf("the client would connect to the old address:\n%s", wrapped)
	}
}
