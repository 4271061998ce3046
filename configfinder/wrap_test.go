package configfinder

import (
	"strings"
	"testing"

	"sightglass/internal/base/home"
	"sightglass/internal/config/jsonedit"
)

func TestWrapFollowsTheLayout(t *testing.T) {
	for name, c := range map[string][2]string{
		"one line": {
			`{"command":"x","args":["a","b"]}`,
			`{"command":PROXY,"args":["run","--name","notes","--client","cursor","--entry",ID,"--","x","a","b"]}`,
		},
		"no args": {
			`{"command": "x", "timeout": 30}`,
			`{"command": PROXY, "args": ["run", "--name", "notes", "--client", "cursor", "--entry", ID, "--", "x"], "timeout": 30}`,
		},
		"empty args": {
			`{"command": "x", "args": [ ]}`,
			`{"command": PROXY, "args": ["run", "--name", "notes", "--client", "cursor", "--entry", ID, "--empty-args", "--", "x" ]}`,
		},
		"one string": {
			`{"command": "x -y \u00e9"}`,
			`{"command": PROXY, "args": ["run", "--name", "notes", "--client", "cursor", "--entry", ID, "--split", "--", "x -y \u00e9"]}`,
		},
		"CRLF and comments": {
			"{\r\n\t\"command\": \"x\", // why\r\n\t\"args\": [\r\n\t\t\"a\", /* b */\r\n\t],\r\n}",
			"{\r\n\t\"command\": PROXY, // why\r\n\t\"args\": [\r\n\t\t" +
				strings.Join([]string{`"run"`, `"--name"`, `"notes"`, `"--client"`, `"cursor"`, `"--entry"`, "ID", `"--"`, `"x"`, `"a"`}, ",\r\n\t\t") + ", /* b */\r\n\t],\r\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			id := f.Open(f.write(cursorFile, jsonedit.BOM+entry(c[0])), nil).Servers[0].ID()
			f.wrap()
			f.wantFile(cursorFile, jsonedit.BOM+entry(strings.NewReplacer("PROXY", jsonedit.Quote(f.Home.Proxy()), "ID", jsonedit.Quote(id)).Replace(c[1])))
			f.unwrap()
			f.wantFile(cursorFile, jsonedit.BOM+entry(c[0]))
		})
	}
}

func TestEntryCarriesAHomeThatTheProxyWouldNotFind(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		dir     home.Dir
		env     string
		carried bool
	}{
		{f.Home, `{}`, false},
		{f.Home, `{"HOME": "/elsewhere"}`, true},
		{home.Dir(f.path("moved")), `{}`, true},
	} {
		f.Home = c.dir
		f.write(cursorFile, entry(`{"command": "x", "env": `+c.env+`}`))
		f.wrap()
		if got := f.servers()[0].options.Home; (got == string(c.dir)) != c.carried {
			t.Errorf("home %s, env %s: --home is %q", c.dir, c.env, got)
		}
	}
}

func TestUnwrapKeepsTheUsersLaterChanges(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	f.wrap()
	change := strings.NewReplacer(`"notes-server"]`, `"notes-server", "--new"], "timeout": 5`)
	f.write(cursorFile, strings.Replace(change.Replace(f.read(cursorFile)), `"run", `, `"run", "--capture", "metadata", `, 1))
	f.unwrap()
	f.wantFile(cursorFile, change.Replace(notesConfig))
}
