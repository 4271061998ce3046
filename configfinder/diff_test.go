package configfinder

import (
	"strings"
	"testing"

	"sightglass/internal/config/jsonedit"
)

func TestDiffShowsOnlyTheEntry(t *testing.T) {
	f := newFixture(t)
	path := f.write(cursorFile, strings.ReplaceAll(`{
  "other": "private",
  "mcpServers": {
    "notes": {
      "command": "x", // private
      "cwd": null,
      "note": "(hidden)",
      "env": {"API_KEY": "private", "MODE": "plain"}
    }
  }
}`, "\n", "\r\n"))
	want := "--- " + path + "\n+++ " + path + `
@@ notes, line 4 @@
     "notes": {
-      "command": "x",
+      "command": ` + jsonedit.Quote(f.Home.Proxy()) + `,
+      "args": ["run", "--name", "notes", "--client", "cursor", "--entry", "` + f.Open(path, nil).Servers[0].ID() + `", "--", "x"],
       "cwd": null,
       "note": "(hidden)",
       "env": {"API_KEY": "(hidden)", "MODE": "(hidden)"}
     }
`
	if got := f.planWrap().Diff(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDiffNeverShowsSecrets(t *testing.T) {
	for _, members := range []string{
		`"env": {"ANYTHING": "zq7"}`,
		`"env": {"A": {"nested": "zq7"}}`,
		`"env": {"A": "zq7"}, "env": {}`,
		`"Env": {"A": "zq7"}`,
		`"env": ["A=zq7"]`,
		`"headers": {"X-Custom": "zq7"}`,
		`"args": ["--password", "zq7"]`,
		`"args": ["--password", "zq7\"\\\u00e9zq7"]`,
		`"args": ["--api-key=zq7zq7zq7"]`,
		`"args": ["-e", "GITHUB_TOKEN=zq7zq7zq7"]`,
		`"args": ["postgres:\/\/app:zq7zq7@127.0.0.1/db"]`,
		`"args": ["--header", "Authorization: Bearer zq7zq7zq7zq7"]`,
		`"args": ["zq7zq7zq7"], "env": {"MY_TOKEN": "zq7zq7zq7"}`,
		`"command": "x --token zq7zq7zq7"`,
		`"env": {}, "oauth": {"clientSecret": "zq7zq7zq7"}`,
		`/* "old": "zq7" */ "args": [ /* zq7 */ ]`,
	} {
		f := newFixture(t)
		f.write(cursorFile, entry(`{"command": "x", `+members+`}`))
		if diff := f.planWrap().Diff(); strings.Contains(diff, "zq7") || !strings.Contains(diff, `"run"`) {
			t.Errorf("%s:\n%s", members, diff)
		}
	}
}
