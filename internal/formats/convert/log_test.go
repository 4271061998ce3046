package convert_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/analysis/known"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/formats/convert"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/proptest"
)

// first reads the session that a command would show.
func first(t *testing.T, text, path string) *session.Stream {
	t.Helper()
	s, err := session.Read(strings.NewReader(text), path, session.Observer{})
	if err != nil || s.ReadAll() != nil {
		t.Fatal(err)
	}
	return s
}

func TestHowALoggedStartEnded(t *testing.T) {
	const desktop, editor = "2026-03-02T10:00:00.100Z [notes] ", "2026-03-02 10:00:00.100 "
	for name, c := range map[string]struct{ text, path, want string }{
		"Claude Desktop's helper finds no program": {
			text: desktop + "[info] Using MCP server command: uvx with path: {\n} %o\nFailed to spawn process: No such file or directory\n" +
				desktop + "[error] Server disconnected.",
			want: "notes|The server could not start: uvx: No such file or directory|Failed to spawn process: No such file or directory",
		},
		"stderr after the ending": {
			text: desktop + "[info] Initializing server...\n" + desktop + "[error] Server disconnected.\nout of flour",
			want: "notes|The server crashed|out of flour",
		},
		"an excerpt that starts in stderr, in a bug report": {
			text: "```\nout of flour\n" + desktop[3:] + "[info] Server transport closed unexpectedly\n```",
			want: "notes|The server crashed|out of flour",
		},
		"an excerpt with no dates, and a level taken out": {
			text: "10:00:00.100Z [notes] Initializing server...\n[info] opening\n[notes] [error] spawn node ENOENT",
			want: "notes|The server could not start: spawn node ENOENT|[info] opening",
		},
		"the end of the process before": {
			text: desktop + "[info] Initializing server...\n" + desktop + "[info] Message from client: method=\"initialize\" id=0 params\n" +
				desktop + "[error] Server disconnected.\n" + desktop + "[info] Message from server: id=0 result",
			want: "notes||",
		},
		"a refused handshake": {
			text: desktop + "[info] Message from client: method=\"initialize\" id=0 params\n" + desktop + "[info] Message from server: id=0 error(code=-32602)",
			want: "notes|The handshake failed: Error -32602. Its text was not captured|",
		},
		"the first builds of Claude Desktop": {
			text: "2024-12-20T22:10:19.000Z [info] Attempting to connect to MCP server my notes...\n" +
				"2024-12-20T22:10:19.010Z [error] Could not start MCP server my notes: Error: spawn uv ENOENT",
			want: "my notes|The server could not start: Error: spawn uv ENOENT|",
		},
		"Claude Code's debugging output": {
			text: "[DEBUG] MCP server \"notes\": Starting connection with timeout of 30000ms\n[ERROR] MCP server \"notes\" Server stderr: out of\nflour\n" +
				"[DEBUG] Loading hooks\n[ERROR] MCP server \"notes\" Connection failed: MCP error -32000: Connection closed",
			want: "notes|The server crashed|out of/flour",
		},
		"Claude Code's early list": {
			text: "[\n  {\n    \"error\": \"Connection failed: spawn uv ENOENT\",\n    \"timestamp\": \"2025-03-01T10:00:00.000Z\"\n  }\n]", path: "/c/mcp-logs-notes/1.txt",
			want: "notes|The server could not start: spawn uv ENOENT|",
		},
		"a line of Claude Code's that is cut": {
			text: `{"error":"Server stderr: out of\nflo` + "\n" + `{"error":"Connection failed: Connection closed","timest`, path: "/c/mcp-logs-notes/1.jsonl",
			want: "notes|The server crashed|out of/flo",
		},
		"Cursor's newer wording": {
			text: editor + "[info] [V2] Handling CreateClient action\n" + editor + "[error] out of\nflour undefined\n" +
				editor + "[warning] Connection failed: MCP error -32000: Connection closed", path: "/l/MCP user-notes.20261020T101500.log",
			want: "notes|The server crashed|out of/flour",
		},
		"Cursor's newest wording": {
			text: editor + "[info] stopped connection: user-notes\n" + editor + "[info] connecting stdio for \"notes\" (user-notes)\n" +
				editor + "[info] [V2 FSM] connection:connect_start: conn=idle\n" + editor + "[warning] Connection failed: spawn npx ENOENT",
			want: "notes|The server could not start: spawn npx ENOENT|",
		},
		"an exit with status 0 in VS Code": {
			text: editor + "[info] Connection state: Stopped\n" + editor + "[error] Server exited before responding to `initialize` request.",
			path: "/l/mcpServer.mcp.config.usrlocal.my.notes.log", want: "my.notes|The server could not start: it exited with status 0 before it answered|",
		},
		"two clients in one text": {
			text: editor + "[info] Starting server oven\n" + editor + "[info] Connection state: Running\n" + desktop + "[error] spawn node ENOENT",
			want: "notes|The server could not start: spawn node ENOENT|",
		},
		"a quoted and indented excerpt": {
			text: ">   out of\n>\n>   " + desktop + "[info] Server transport closed {\n>     metadata: {}\n>   }\n>   flour\n>   " +
				desktop + "[error] Server disconnected.",
			want: "notes|The server crashed|out of/flour",
		},
		"Claude Code's output, quoted": {
			text: "> [ERROR] MCP server \"notes\" Connection failed: spawn uv ENOENT", want: "notes|The server could not start: spawn uv ENOENT|",
		},
		"a name with brackets": {text: "[notes [old] 2] [error] spawn node ENOENT", want: "notes [old] 2|The server could not start: spawn node ENOENT|"},
		"fences on the line":   {text: "```" + desktop + "[error] spawn node ENOENT```", want: "notes|The server could not start: spawn node ENOENT|"},
		"an excerpt that stops before the verdict": {
			text: desktop + "[info] Initializing server...\nout of flour\n" + desktop + "[info] Server transport closed\n" + desktop + "[info] Client transport closed",
			want: "notes|The server crashed|out of flour",
		},
		"the client's own words over several lines": {
			text: desktop + "[info] Initializing server...\n" + desktop + "[error] [\n  {\n    \"code\": \"invalid_union\"\n  }\n" +
				"] { metadata: undefined }\nout of flour\n" +
				desktop + "[info] Server transport closed unexpectedly, this is likely due to\nthe process exiting early. If you are",
			want: "notes|The server crashed|out of flour",
		},
		"VS Code's last line alone": {
			text: editor + "[error] Server exited before responding to `initialize` request.", path: "/l/mcpServer.mcp.config.usrlocal.notes.log",
			want: "notes|The server crashed|",
		},
		"only a stack trace": {text: "KeyError: 'FLOUR'\n", want: "pasted text|The server or its client reported an error|KeyError: 'FLOUR'"},
	} {
		s := first(t, c.text, c.path)
		if got := s.Header.Name + "|" + s.Trouble() + "|" + strings.Join(s.Stderr, "/"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestWhatIsNoFindingInAnExcerpt(t *testing.T) {
	const desktop, cursor = "2026-03-02T10:00:00.100Z [notes] [info] ", "2026-03-02 10:00:00.100 [info] otes: "
	for want, text := range map[string]string{
		"notes | initialize": desktop + "Initializing server...\n" + desktop + `Message from client: method="initialize" id=0 params`,
		"otes | initialize OK": cursor + "Connected to stdio server, fetching offerings\n" + cursor + "Handling CreateClient action\n" +
			cursor + "Reusing existing stdio client",
	} {
		if got, _ := judged(t, text); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "| ") {
			t.Errorf("got %q for\n%s", got, text)
		}
	}
}

func TestAServerThatIsStartedTwiceAtOnce(t *testing.T) {
	var text string
	for _, entry := range []string{
		"Initializing server...", "Using MCP server command: npx with path: { paths: [ '/bin' ] }", "Server started and connected successfully",
		`Message from client: method="initialize" id=0 params`, "Message from server: id=0 result", `Message from client: method="notifications/initialized"`,
	} {
		text += strings.Repeat("2026-03-02T10:00:00.100Z [notes] [info] "+entry+"\n", 2)
	}
	if got, _ := judged(t, text); got != "notes | initialize OK 0 | " || first(t, text, "").Header.Launch.ClientPath != "/bin" {
		t.Errorf("got %s", got)
	}
}

func TestALogThatStopsAfterTheStartBlamesNobody(t *testing.T) {
	if got, _ := judged(t, "2026-03-02 10:00:00.100 [info] Starting server notes\n2026-03-02 10:00:00.110 [info] Connection state: Running"); got != "notes |  | " {
		t.Errorf("got %s", got)
	}
}

func TestCheckExplainsTheClientsOwnWords(t *testing.T) {
	const line = "2026-03-02 10:00:00.100 "
	for text, want := range map[string]string{
		line + "[info] Connection state: Error spawn uvx ENOENT":                                                                             "uvx was not found",
		line + "[warning] [server stderr] ModuleNotFoundError: No module named 'flour'\n" + line + "[error] Server exited before responding": "has no module flour",
	} {
		checker, err := lint.Read(strings.NewReader(text), "", lint.Options{})
		if err != nil || checker.ReadAll() != nil {
			t.Fatal(err)
		}
		if found := checker.Report().Findings; len(found) != 1 || !strings.Contains(found[0].Message, want) {
			t.Errorf("got %+v, want %s", found, want)
		}
	}
}

func TestCheckSaysOnlyWhatTheTextShows(t *testing.T) {
	for text, want := range map[string]string{
		"MCP error -32001: Request timed out":                           "The text has an error in it, but does not say how the server ended.",
		"2026-03-02T10:00:00.100Z [notes] [error] Server disconnected.": "The server crashed.",
	} {
		checker, err := lint.Read(strings.NewReader(text), "", lint.Options{})
		if err != nil || checker.ReadAll() != nil {
			t.Fatal(err)
		}
		if found := checker.Report().Findings; len(found) != 1 || !strings.HasPrefix(found[0].Message, want) {
			t.Errorf("got %+v, want %s", found, want)
		}
	}
}

func TestALogGivesTheCommandAndPath(t *testing.T) {
	l := first(t, fixture(t, "log-desktop-whole.txt"), "").Header.Launch
	if !slices.Equal(l.Argv[:3], []string{"/opt/tools/uvx", "pantry", "--api-key"}) || l.ClientPath != "/opt/tools:/usr/bin" {
		t.Errorf("got %+v", l)
	}
	l = first(t, `2026-08-14T03:51:04.476Z [notes] [info] Using MCP server command: C:\My Tools\notes.exe with path: {
  metadata: { paths: [ 'C:\\My Tools', "C:\\Sam's", [length]: 2 ] }
} %o`, "").Header.Launch
	if !slices.Equal(l.Argv, []string{`C:\My Tools\notes.exe`}) || l.ClientPath != `C:\My Tools;C:\Sam's` {
		t.Errorf("got %+v", l)
	}
}

func TestACutMessageIsNeverJudgedMalformed(t *testing.T) {
	const line = "2026-03-02T10:00:00.100Z [notes] [info] "
	messages := []string{
		`client: {"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}},"jsonrpc":"2.0","id":0}`,
		`server: {"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}},"jsonrpc":"2.0","id":0}`,
		`client: {"method":"notifications/initialized","jsonrpc":"2.0"}`,
		`client: {"method":"tools/list","params":{},"jsonrpc":"2.0","id":1}`,
		`server: {"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"stock","description":"Counts.","inputSchema":{"type":"object","properties":{}}}]}}`,
		`client: {"method":"tools/call","params":{"name":"stock","arguments":{}},"jsonrpc":"2.0","id":2}`,
		`server: {"result":{"content":[{"type":"text","text":"two bags"}]},"jsonrpc":"2.0","id":2}`,
	}
	proptest.Check(t, func(r *rapid.T) {
		text := line + "Initializing server...\n"
		for _, m := range messages {
			switch from := rapid.IntRange(9, len(m)-1).Draw(r, "from"); rapid.IntRange(0, 3).Draw(r, "how") {
			case 0:
				m = m[:from]
			case 1:
				m = m[:from] + "...[9 chars truncated]..." + m[rapid.IntRange(from, len(m)).Draw(r, "to"):]
			}
			text += line + "Message from " + m + "\n"
		}
		if got, _ := judged(r, text); strings.Contains(got, "e:") {
			r.Fatalf("%s from\n%s", got, text)
		}
	})
}

func TestEveryKnownErrorOpensAsPastedText(t *testing.T) {
	for _, entry := range known.Catalogue() {
		for _, text := range entry.Texts {
			if traces, err := convert.Read(strings.NewReader(text), "standard input", saved); err != nil || !bytes.Contains(traces[0], []byte(`"stderr"`)) {
				t.Errorf("%q: %v", text, err)
			}
		}
	}
	for path, text := range map[string]string{"main.go": "return errors.New(x)", "notes.txt": "Buy flour", "": `{"error": 1}`} {
		if _, err := convert.Read(strings.NewReader(text), path, saved); !errors.Is(err, trace.ErrNotTrace) {
			t.Errorf("%q in %q: %v", text, path, err)
		}
	}
}

func FuzzClientLogs(f *testing.F) { fuzz(f, "log-") }
