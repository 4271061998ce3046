package export

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/proptest"
	"sightglass/internal/testkit/tracetest"
)

func TestHomesAndNamesAreScrubbed(t *testing.T) {
	for text, want := range map[string]string{
		"/home/kim/a, /Users/lee.o/b and /root/c":        "~/a, ~/b and ~/c",
		"no /home/kim. Kim left kimchi in kim_db":        "no ~. [user] left kimchi in [user]_db",
		"/home/kim KIMCHI KIM_DB kimStore":               "~ KIMCHI [user]_DB [user]Store",
		"/Users/kim Error at ENOENT":                     "~ Error at ENOENT",
		"/home/kim is not/there":                         "~ is not/there",
		`C:\Users\Kim Lee\a, c:/users/pat o'neil/b`:      `~\a, ~/b`,
		`C:\Users\Kim Lee was not found by Lee`:          `~ was not found by [user]`,
		`"C:\\Users\\kim\\a" "\/home\/lee\/b\nlee"`:      `"~\\a" "~\/b\n[user]"`,
		`D:\Documents and Settings\KIMLEE~1\a`:           `~\a`,
		`/mnt/c/Users/kim/a \\wsl$\Ubuntu\home\lee\b`:    `~/a \\wsl$\Ubuntu\home\[user]\b`,
		"/var/home/kim/a /srv/nfs/home/lee/b ~pat/c":     "~/a /srv/nfs/home/[user]/b ~[user]/c",
		"file:///C%3A/Users/Kim%20Lee/a %2Fhome%2Fpat":   "file:///~/a ~",
		`/home/j\u00fcrgen/a J%C3%BCrgen Jürgen`:         "~/a [user] [user]",
		"/home/山田/a 山田":                                  "~/a [user]",
		"/home/kim/.cache/-home-kim-src kim@laptop":      "~/.cache/-home-[user]-src [user]@laptop",
		`USER=kim --user lee {"username": "pat"}`:        `USER=[user] --user [user] {"username": "[user]"}`,
		"postgres://kim:[REDACTED]@db.example/a":         "postgres://[user]:[REDACTED]@db.example/a",
		"pat.o@mail.example ran notes@1.2.3 and a@next":  "[email] ran notes@1.2.3 and a@next",
		"/home/node/a: node failed, the user: not found": "~/a: node failed, the user: not found",
		"/data/u7/a /data/u77 by recorder":               "~/a /data/u77 by [user]",
		"src/pages/home/index.tsx: bad index.tsx":        "src/pages/home/index.tsx: bad index.tsx",
		"/app/src/home/widgets/a ./home/b @/home/c":      "/app/src/home/widgets/a ./home/b @/home/c",
		"https://a.example/home/feed /home/index.html":   "https://a.example/home/feed /home/index.html",
		"GET /home/settings: no settings":                "GET /home/settings: no settings",
		"GET /home/billing 404; the billing route":       "GET /home/billing 404; the billing route",
		"no /home/dashboard, so no dashboard":            "no /home/dashboard, so no dashboard",
		"GET /home/recorder and /home/summer/a":          "GET ~ and ~/a",
		`{"role": "user", "content": "hi"}`:              `{"role": "user", "content": "hi"}`,
	} {
		p := newPeople("/data/u7", []string{`CORP\recorder`})
		if got := p.scrub(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAReportHasWhatABugNeeds(t *testing.T) {
	b := tracetest.New("ottoline-notes").
		Client(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"desk","version":"4.2"}}}`).
		Server(`{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"notes","version":"2.1"}}}`).
		Stderr("long ago").Wait(time.Minute).Stderr("just before, by barnaby")
	for id := 1; id <= 3; id++ {
		b.Client(ask(id, "search", `{"in":"/Users/ottoline/notes"}`)).Stderr("\x1b[31mlock held\x1b[0m").Server(answer(id, "Index is locked", true))
	}
	b.Header.Launch = trace.Launch{Argv: []string{"node", "server.js"}, ClientPath: "/home/barnaby/bin"}
	text := exported(t, b.End(0), &report, Options{})
	has(t, text, "`sightglass check`", "call-failed", "`notes 2.1`", "`desk 4.2`", "`2025-11-25`", "`node server.js`", "first of 3 calls", `"~/notes"`,
		"Index is locked", "just before, by [user]\nlock held\n")
	lacks(t, text, "ottoline", "barnaby", "long ago")

	crash := tracetest.New("notes").Stderr("Cannot find module").End(1)
	has(t, exported(t, crash, &report, Options{}), "**Failed**", "exited with status 1", "## The end of stderr", "Cannot find module")
}

func TestAReportFitsAnIssue(t *testing.T) {
	b, long := tracetest.New("notes"), strings.Repeat("so long ", 300)
	for id := range 20 {
		b.Client(ask(id, fmt.Sprint(id, long), `{"a":"`+long+`"}`))
		for range 21 {
			b.Stderr(long[:400])
		}
		b.Server(answer(id, long, true)).Wait(time.Minute)
	}
	if text := exported(t, b, &report, Options{}); len(text) > 65_536 || !strings.Contains(text, " more calls.") {
		t.Errorf("%d bytes, ending in %s", len(text), text[len(text)-300:])
	}
}

// prose returns what a Markdown reader would not take for code.
func prose(markdown string) string {
	var out strings.Builder
	ticks, fence := regexp.MustCompile("`+"), ""
	for _, line := range regexp.MustCompile(`\r\n|\r|\n`).Split(markdown, -1) {
		if bare := strings.TrimSpace(line); fence != "" {
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, "`") == "" {
				fence = ""
			}
			continue
		} else if strings.HasPrefix(line, "```") {
			fence = ticks.FindString(line)
			continue
		}
		from, open := 0, 0
		for _, run := range ticks.FindAllStringIndex(line, -1) {
			if length := run[1] - run[0]; open == 0 {
				out.WriteString(line[from:run[0]])
				from, open = run[1], length
			} else if length == open {
				from, open = run[1], 0
			}
		}
		out.WriteString(line[from:] + "\n")
	}
	return out.String()
}

func TestAServersTextStaysInCode(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"`", "```", "````", "\n", "\r", "\n```\n", "~~~", " ", "|", `\`, "<loose>"})
	proptest.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(rt, "text"), "") + "<loose>"
		b := tracetest.New("notes").Client(ask(1, text, `{}`)).Stderr(text).Stray(text).Server(answer(1, text, true))
		b.Header.Launch.Argv, b.Header.Notes = []string{text}, []string{text}
		markdown := exported(t, b.EndWith(trace.Ending{Error: text}), &report, Options{})
		if outside := prose(markdown); strings.Contains(outside, "<loose>") || !strings.Contains(outside, "Written by Sightglass") {
			rt.Fatal(markdown)
		}
	})
}
