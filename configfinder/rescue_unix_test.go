//go:build unix

package configfinder

import (
	"strings"
	"testing"

	"sightglass/internal/process/launch"
)

func TestWrappedEntryRescuesButNeverReplaces(t *testing.T) {
	f := newFixture(t)
	for _, folder := range []string{"tools", "old"} {
		f.program(folder+"/npx", "#!/usr/bin/env node\n")
		f.program(folder+"/node", "")
	}
	f.write(cursorFile, notesConfig)
	f.wrap()
	s := f.servers()[0]
	if s.options.Exec != f.path("tools/npx") || s.options.Path != f.path("tools") {
		t.Fatalf("options are %+v", s.options)
	}
	for clientPath, want := range map[string]string{"old": "old", "bare": "tools"} {
		client := f.System.WithPath([]string{f.path(clientPath)})
		plan, err := client.Resolve(s.argv, s.options.Rescue(client), nil)
		f.must(err)
		if node, _ := plan.Find("node"); plan.Program != f.path(want+"/npx") || node != f.path(want+"/node") {
			t.Errorf("with PATH %s, %s runs on %s", clientPath, plan.Program, node)
		}
	}
}

func TestServerWarnings(t *testing.T) {
	for text, want := range map[string]string{
		`{"command": "npx", "args": ["-y", "@scope/server", "/abs/a.js", "${HOME}/a.js", "~/a.py"]}`: "",
		`{"command": "npx", "args": ["--directory", "/srv", "run", "a.py"]}`:                         "",
		`{"command": "${TOOLS}/server"}`:                                                             "",
		`{"command": "own", "env": {"PATH": "HOME/private"}}`:                                        "",
		`{"url": "http://127.0.0.1:1/"}`:                                                             "",
		`{"command": "nowhere"}`: "nowhere was not found, " +
			"and your terminal cannot find it either",
		`{"command": "HOME/My Tools/server"}`:                               "My Tools/server does not exist",
		`{"command": "HOME/plain"}`:                                         "is not executable",
		`{"command": "npx -y notes"}`:                                       `Move the arguments to "args"`,
		`{"command": "npx -y @scope/server"}`:                               `Move the arguments to "args"`,
		`{"command": "HOME/tools/npx -y notes"}`:                            `Move the arguments to "args"`,
		`{"command": "npx", "args": ["./notes"]}`:                           "The argument ./notes is a relative path",
		`{"command": "npx", "args": ["--config=../a"]}`:                     "The argument --config=../a is a relative path",
		`{"command": "npx", "args": ["build/index.js"]}`:                    "The argument build/index.js is a relative path",
		`{"command": "bin/server"}`:                                         "The command bin/server is a relative path",
		`{"command": "HOME/gone/sightglass", "args": ["run", "--", "npx"]}`: "which is gone",
	} {
		f := newFixture(t)
		f.program("tools/npx", "")
		f.program("private/own", "")
		f.write("plain", "")
		f.write(desktopFile, entry(strings.ReplaceAll(text, `"HOME/`, `"`+f.UserHome+"/")))
		got := f.Warnings(f.servers()[0])
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestRelativePathInsideItsProjectIsFine(t *testing.T) {
	f := newFixture(t)
	f.Projects = []string{f.path("shop")}
	f.program("tools/node", "")
	f.write("shop/server.js", "")
	f.write("shop/.mcp.json", entry(`{"command": "node", "args": ["server.js"]}`))
	if got := f.Warnings(f.servers()[0]); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestMissingCommandMentionsASilentShell(t *testing.T) {
	f := newFixture(t)
	f.Terminal = func() launch.Terminal { return launch.Terminal{System: f.System.WithPath(nil), Problem: "No answer."} }
	f.write(cursorFile, notesConfig)
	if got := f.Warnings(f.servers()[0]); len(got) != 1 || !strings.HasSuffix(got[0], " No answer.") {
		t.Errorf("got %q", got)
	}
}
