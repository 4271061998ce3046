package configfinder

import (
	"slices"
	"testing"

	"sightglass/internal/config/wrapped"
	"sightglass/internal/testkit/seeds"
)

func FuzzWrap(f *testing.F) {
	kinds := []struct {
		client    *Client
		extension string
	}{
		{&claudeCode, ".json"}, {&cursor, ".json"}, {&vscode, ".json"}, {&zed, ".json"}, {&cline, ".json"}, {&opencode, ".jsonc"},
		{&codex, ".toml"}, {&goose, ".yaml"}, {&continueDev, ".yaml"},
	}
	for i, k := range kinds {
		for _, text := range seeds.Files(f, "testdata/homes", k.extension) {
			if len(k.client.parse("config"+k.extension, "", []byte(text)).Servers) > 0 {
				f.Add(uint8(i), text)
			}
		}
	}
	f.Add(uint8(6), "[mcp_servers]\na = {command = 'x'}\nb.command = \"\"\"\ny\"\"\"\nb.args = [ # c\n]\n")
	f.Add(uint8(7), "extensions:\n  a: {cmd: x, args: [], type: stdio}\n  b:\n    cmd: 'y' # c\n    args:\n    - z\n")
	f.Add(uint8(8), "mcpServers:\n- name: a\n  command: >-\n    npx\n  args: [b]\n- command: |\n    c\n  name: d\n")
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		k := kinds[int(kind)%len(kinds)]
		file := k.client.parse("config"+k.extension, "", []byte(text))
		if mended := file.Mended(); mended != nil && (mended.Err != nil || mended.Refusal() != Refusal{}) {
			t.Fatalf("the client cannot read the mended %q", mended.text)
		}
		wrapsAndUnwraps(t, file)
	})
}

// wrapsAndUnwraps holds that the bytes come back, and returns how many servers could be wrapped.
// It edits as Wrap does, but looks for no program, so that no input is taken for a path.
func wrapsAndUnwraps(t *testing.T, file *File) int {
	plain := func(s *Server) bool { return s.Transport == Stdio && !s.Wrapped && s.MockedBy() == "" }
	servers := slices.DeleteFunc(wrappable(file.Servers), func(s *Server) bool { return !plain(s) })
	edits, err := plan(servers, func(e *editor) { e.wrap("/my home/sightglass", wrapped.Options{Name: e.server.Name}) })
	if err != nil || len(servers) == 0 {
		if err != nil && file.syntax() == asJSON {
			t.Fatal(err)
		}
		return 0
	}
	result := edits[0].result()
	for i, s := range servers {
		if servers[i] = result.server(s); !servers[i].Wrapped || !slices.Equal(servers[i].argv, s.argv) || !slices.Equal(servers[i].env, s.env) {
			t.Fatalf("%q became %q", s.text, servers[i].text)
		}
	}
	if edits, err = plan(servers, (*editor).unwrap); err != nil {
		t.Fatalf("%q cannot be unwrapped: %v", result.text, err)
	}
	if got := string(edits[0].after); got != string(file.text) {
		t.Errorf("\nbefore  %q\nwrapped %q\nafter   %q", file.text, result.text, got)
	}
	return len(servers)
}
