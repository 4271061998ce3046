package configfinder

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSlipsAreNamedWithTheirLine(t *testing.T) {
	const a, b = `{"command": "a"}`, `{"command": "b", "args": ["hunter2"]}`
	for _, c := range []struct {
		client           *Client
		path, text, want string
	}{
		{&cursor, "a.json", "{\"mcpServers\": {},\n\"notes\": " + b + "}", `"notes" on line 2 is outside "mcpServers"`},
		{&vscode, "a.json", `{"notes": {"type": "http", "url": "http://127.0.0.1/"}}`, `outside "servers"`},
		{&opencode, "a.json", `{"mcp": {}, "notes": {"type": "local", "command": ["a"]}}`, `outside "mcp"`},
		{&codex, "a.toml", "model = 'x'\n[notes]\ncommand = 'a'\n", `line 2 is outside "mcp_servers"`},
		{&goose, "a.yaml", "extensions:\nnotes:\n  cmd: a\n  type: stdio\n", `outside "extensions"`},
		{&cursor, "a.json", "{\"mcpServers\": {\n\"notes\": " + b + ",\n\"n\\u006ftes\": " + a + "}}", `Two servers are named "notes", and Cursor reads only the last, so it does not see the one on line 2`},
		{&cursor, "a.json", `{"mcpServers": {"notes": ` + b + `, "both": ` + a + `}, "mcpServers": {"both": ` + a + `}}`, `"mcpServers" is written twice`},
		{&cursor, "a.json", entry(`{"command": "a", "args": ["hunter2"], "args": []}`), `"args" is written twice in "notes"`},
		{&claudeCode, "a.json", `{"projects": {"/p": ` + entry(`{"command": "a", "env": {"K": "hunter2", "K": ""}}`) + `}}`, `"K" is written twice`},
		{&cursor, "a.json", entry(`{"command": "a", "command": "\u0061"}`), ""},
		{&claudeCode, "a.json", `{"a": 1, "a": 2, "statusLine": {"type": "command", "command": "a"}, "help": {"url": "http://127.0.0.1/"}}`, ""},
		{&opencode, "a.json", `{"command": {"test": {"template": "a"}}}`, ""},
	} {
		file := c.client.parse(c.path, "", []byte(c.text))
		slips, warnings := file.Slips(), fmt.Sprint(file.Warnings())
		if file.Err != nil || len(slips) != min(len(c.want), 1) || !strings.Contains(warnings, c.want) || strings.Contains(warnings, "hunter2") || len(slips) > 0 && slips[0].Name != "notes" {
			t.Errorf("%s: got %+v, %v; want %q", c.text, slips, file.Err, c.want)
		}
	}
}

func TestWhatAListOfVariablesMeans(t *testing.T) {
	for env, want := range map[string][]string{
		`["A=1=2", {"B": 3}, {"name": "C", "value": ""}]`: {"A=1=2", "B=3", "C="}, `[]`: {},
		`["A"]`: nil, `["export A=1"]`: nil, `[{"A": {}}]`: nil, `"A=1"`: nil,
	} {
		s := cursor.parse("a.json", "", []byte(entry(`{"command": "a", "env": `+env+`}`))).Servers[0]
		if e := s.Entry(); e.EnvNotMap != "env" || !slices.Equal(e.EnvMeant, want) || (e.EnvMeant == nil) != (want == nil) {
			t.Errorf("%s means %q", env, e.EnvMeant)
		}
	}
}
