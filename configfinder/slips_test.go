package configfinder

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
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
		{&cursor, "a.json", "{\"mcpServers\": {\n\"notes\": " + b + ",\n\"n\\u006ftes\": " + a + "}}",
			`Two servers are named "notes", and Cursor reads only the last, so it does not see the earlier one on line 2`},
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

const pretty = `{
  "mcpServers": {
    // mine
    "a": {
      "command": "x" // why
    }
  }
}`

func TestAConfigIsReadAsItWasMeant(t *testing.T) {
	const x, url = `{"command": "x"}`, `"http://127.0.0.1:1/mcp"`
	both := `{"mcpServers": {"a": ` + x + `, "b": ` + x + `}}`
	for _, c := range []struct {
		client           *Client
		path, text, want string // want is the text itself if it has no slip, and "" if it cannot be mended
	}{
		{&cursor, "mcp.json", `{"mcpServers": {"a": ` + x + `}, "b": ` + x + `}`, both},
		{&cursor, "mcp.json", `{"mcpServers": {"a": ` + x + `, "mcpServers": {"b": ` + x + `}}}`, both},
		{&cursor, "mcp.json", `{"mcpServers": {"a": ` + x + `, {"mcpServers": {"b": ` + x + `}}}}`, both},
		{&cursor, "mcp.json", `{"mcpServers": {"a": {"command": "x", "b": ` + x + `}}}`, both},
		{&cursor, "mcp.json", `{"mcpServers": {"a": {"command": "x", "b": ` + x + `}}`, both},
		{&cursor, "mcp.json", `{"mcpServers": {"b": ` + x + `}}{"mcpServers": {"a": ` + x + `}}`, both},
		{&cursor, "mcp.json", `{"mcpServers": {"a": ` + x + `}, "servers": {"b": ` + x + `}}`, both},
		{&cursor, "mcp.json", `{"mcpServers": [{"name": "a", "command": "x"}, {"b": ` + x + `}]}`, both},
		{&cursor, "mcp.json", `{"MCPServers": {"a": ` + x + `, "b": {"b": ` + x + `}}}`, both},
		{&cursor, "mcp.json", `{"mcpServer": {"a": {"transport": ` + x + `}, "b": {"Cmd": ["x"]}}}`, both},
		{&cursor, "mcp.json", `{"mcpServers": {"command": "x"}}`, `{"mcpServers": {"x": ` + x + `}}`},
		{&cursor, "mcp.json", strings.Replace(pretty, "mcpServers", "servers", 1), pretty},
		{&cursor, "mcp.json", strings.Replace(pretty, "command", "comand", 1), pretty},
		{&cursor, "mcp.json", `{"mcpServers": {"notes": ` + x + `, "env": {"K": "v"}}}`, entry(`{"command": "x", "env": {"K": "v"}}`)},
		{&cursor, "mcp.json", entry(`{"command": "x", "env": {"A": "1"}, "env": {"B": "2"}}`), entry(`{"command": "x", "env": {"B": "2", "A": "1"}}`)},
		{&cursor, "mcp.json", entry(`{"command": ["x", "y"], "arguments": "z 'a b'"}`), entry(`{"command": "x", "args": ["y", "z", "a b"]}`)},
		{&cursor, "mcp.json", entry(`{"command": {"path": "x", "args": ["y"]}}`), entry(`{"command": "x", "args": ["y"]}`)},
		{&cursor, "mcp.json", entry(`{"command": "C:\new\tool"}`), entry(`{"command": "C:\\new\\tool"}`)},
		{&cursor, "mcp.json", entry(`{"command": "x", "env": ["A=1=2", {"B": 3}, {"name": "C", "value": ""}]}`),
			entry(`{"command": "x", "env": {"A": "1=2", "B": "3", "C": ""}}`)},
		{&cursor, "mcp.json", entry(`{"command": "x", "env": ["export A=1"]}`), ""},
		{&cursor, "mcp.json", `{"mcpServers": {"a": ` + x + `}, "mcpServers": {"a": {"command": "y"}}}`, ""},
		{&claudeCode, "a.json", entry(`{"type": "local", "command": "x", "args": [1], "environment": {"K": "v"}}`),
			entry(`{"type": "stdio", "command": "x", "args": ["1"], "env": {"K": "v"}}`)},
		{&claudeCode, "a.json", entry(`{"serverUrl": ` + url + `, "http_headers": {"K": "v"}}`),
			entry(`{"url": ` + url + `, "headers": {"K": "v"}, "type": "http"}`)},
		{&claudeCode, "a.json", entry(`{"command": ` + url + `, "transport": "sse"}`), entry(`{"url": ` + url + `, "transport": "sse", "type": "sse"}`)},
		{&cline, "a.json", entry(`{"type": "streamable-http", "url": ` + url + `}`), entry(`{"type": "streamableHttp", "url": ` + url + `}`)},
		{&vscode, "mcp.json", `{"mcp": {"inputs": [], "servers": {"a": ` + x + `}}}`, `{"inputs": [], "servers": {"a": ` + x + `}}`},
		{&opencode, "a.json", entry(`{"command": "x", "args": ["y"], "env": {"K": "v"}}`),
			`{"mcp": {"notes": {"command": ["x", "y"], "environment": {"K": "v"}, "type": "local"}}}`},
		{&codex, "a.toml", "m = 1\n\n[mcp.servers.\"a\"] # mine\ncmd = 'x' # why\n[mcp.servers.a.environment]\nK = 'v'\n",
			"m = 1\n\n[mcp_servers.a] # mine\ncommand = 'x' # why\n[mcp_servers.a.env]\nK = 'v'\n"},
		{&codex, "a.toml", "[mcpServers.a]\nurl = " + url + "\nheaders = { K = 'v' }\n", "[mcp_servers.a]\nurl = " + url + "\nhttp_headers = { K = 'v' }\n"},
		{&codex, "a.toml", "m = 1\n" + `{"mcpServers": {"a": ` + x + "}}\n", "m = 1\n\n[mcp_servers.a]\ncommand = \"x\"\n"},
		{&codex, "a.toml", "m = 1\n\n[[mcp_servers]]\nname = 'a'\ncommand = 'x'\n", "m = 1\n\n[mcp_servers.a]\ncommand = \"x\"\n"},
		{&goose, "a.yaml", "mcpServers:\n  a:\n    command: x # why\n",
			"extensions:\n  a:\n    cmd: x # why\n    type: stdio\n    args: []\n    name: a\n    description: \"\"\n    enabled: true\n"},
		{&continueDev, "a.yaml", "mcpServers:\n  a:\n    command: x\n", "mcpServers:\n  - name: a\n    command: x\n"},
	} {
		got := ""
		if mended := c.client.parse(c.path, "", []byte(c.text)).Mended(); mended != nil {
			got = string(mended.text)
		}
		if got != c.want {
			t.Errorf("%s\n gives %s\n want  %s", c.text, got, c.want)
		}
	}
}

func TestWhatAClientTakesOrHarmlesslyIgnoresIsNoSlip(t *testing.T) {
	const x = `{"command": "x"}`
	for client, texts := range map[*Client][]string{
		&cursor: {
			entry(`{"command": "x", "type": "local", "transport": "stdio", "comment": "a", "tags": ["a"], "environment": "test", "path": "a", "dev": {"command": "y"}}`),
			entry(`{"command": "x", "env": {"K": "v", "URL": "http://127.0.0.1/mcp"}, "environment": {"K": "v"}, "args": ["a"], "arguments": ["b"], "_old": ` + x + `}`),
			`{"mcpServers": {"a": ` + x + `}, "servers": {"a": ` + x + `}, "_mcpServers": {"b": ` + x + `}, ` +
				`"mcpServers2": {"b": ` + x + `}, "disabledServers": {"b": ` + x + `}}`,
			`{"mcpServers": {"a": ` + x + `, "env": ` + x + `, "servers": ` + x + `, "url": ` + x + `, "command": ` + x + `}}`,
		},
		&claudeCode: {`{"mcpServers": {"a": {"type": "streamable-http", "url": "${URL}"}}, "env": {"K": "v"}}`},
		&windsurf:   {entry(`{"serverUrl": "http://127.0.0.1/"}`)},
		&gemini:     {`{"mcp": {"allowed": ["a"]}, "mcpServers": {"a": {"httpUrl": "http://127.0.0.1/"}}}`},
		&opencode:   {`{"mcp": {"servers": {"a": {"type": "local", "command": ["x"]}}}}`},
		&zed:        {`{"context_servers": {"a": {"command": {"path": "x", "args": []}}}, "agent_servers": {"b": ` + x + `}}`},
	} {
		for _, text := range texts {
			if file := client.parse("a.json", "", []byte(text)); len(file.Slips()) > 0 || file.Mended() != nil || file.Servers[0].Fault != "" {
				t.Errorf("%s: %+v", text, file.Slips())
			}
		}
	}
}

// However a config is garbled, mending ends, gives a file that its client reads, and leaves nothing more to mend.
func TestMendingAnyGarbledConfig(t *testing.T) {
	pieces := strings.Fields(`{ } [ ] , : " “ ' \ = - # "mcpServers": "servers": "env": "command": "url": "a": "x" {"command":"x"} {} [] null [mcp_servers]`)
	texts := slices.Concat(pastedLocal, pastedRemote, []string{pretty, `{"projects": {"/p": ` + notesConfig + `}}`})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(texts).Draw(t, "text")
		for range rapid.IntRange(0, 3).Draw(t, "changes") {
			from := rapid.IntRange(0, len(text)).Draw(t, "from")
			text = text[:from] + rapid.SampledFrom(append(pieces, "", "\n")).Draw(t, "piece") + text[min(from+rapid.IntRange(0, 12).Draw(t, "cut"), len(text)):]
		}
		_, _ = Pasted(text)
		client := rapid.SampledFrom(clients).Draw(t, "client")
		for _, path := range []string{"mcp.json", "mcp.toml", "mcp.yaml"} {
			file := client.parse(path, "", []byte(text))
			if mended := file.Mended(); mended != nil {
				if again := mended.Mended(); mended.Err != nil || again != nil || len(mended.repairs) >= maxRounds || Propose(file, mended).Diff() == "" {
					t.Fatalf("%s's %s:\n%s\nbecame\n%s\nby %q", client.ID, path, text, mended.text, mended.repairs)
				}
			}
		}
	})
}

func TestAMendLosesNoCommentAndNoSetting(t *testing.T) {
	for _, c := range []struct {
		client           *Client
		path, text, want string
	}{
		{&codex, "a.toml", "[mcp_servers.a]\r\ncommand = 'x'\r\nenv = {\r\n  # mine\r\n  \"K\": \"v #1\", # until May\r\n}\r\n",
			"[mcp_servers.a]\r\ncommand = 'x'\r\n# mine\r\n# until May\r\nenv = { K = \"v #1\" }\r\n"},
		{&continueDev, "a.yaml", "mcpServers:\n  a:\n    command: run # why\n", "mcpServers:\n  - name: a\n    # why\n    command: run\n"},
		{&vscode, "mcp.json", `{"inputs": [{"id": "a"}], "x": {"a": 1}}{"inputs": [{"id": "b"}], "x": {"b": 2}}`,
			`{"inputs": [{"id": "a"}, {"id": "b"}], "x": {"b": 2, "a": 1}}`},
	} {
		if got := c.client.parse(c.path, "", []byte(c.text)).Mended().text; string(got) != c.want {
			t.Errorf("%q\n gives %q\n want  %q", c.text, got, c.want)
		}
	}
}
