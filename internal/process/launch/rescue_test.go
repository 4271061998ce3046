//go:build unix

package launch

import (
	"errors"
	"strings"
	"testing"
)

const nodeScript = "#!/usr/bin/env node\n"

func installations(t *testing.T) disk {
	return newDisk(t, map[string]string{
		"new/npx": nodeScript, "new/node": "", "old/npx": nodeScript, "old/node": "",
		"global/server": nodeScript, "global/binary": "", "global/start": "#!/bin/sh\n", "broken/npx": "plain",
	})
}

func TestRescueNamesOnlyWhatIsNeeded(t *testing.T) {
	d := installations(t)
	terminal := Terminal{System: d.system("@/absent:@/new:/usr/bin:@/global:@/broken")}
	for command, want := range map[string]string{
		"npx":             "@/new/npx @/new",
		"server":          "@/global/server @/new:@/global",
		"binary":          "@/global/binary @/global",
		"start":           "@/global/start @/new:@/global:@/broken",
		"@/global/server": " @/new",
		"@/old/npx":       " @/old",
		"@/global/binary": " ",
	} {
		r, err := terminal.Rescue(d.long(command))
		if got := d.short(r.Exec + " " + terminal.JoinPath(r.Path)); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
	if _, err := terminal.Rescue("no-such-program"); !errors.Is(err, ErrNotOnPath) {
		t.Errorf("got %v", err)
	}
}

func TestResolve(t *testing.T) {
	d := installations(t)
	for name, c := range map[string]struct{ client, command, exec, path, program, serverPath, says string }{
		"no rescue":                   {"@/old", "npx", "", "", "@/old/npx", "@/old", ""},
		"a working launch is kept":    {"@/old", "npx", "@/new/npx", "@/new", "@/old/npx", "@/old:@/new", ""},
		"its interpreter is kept":     {"@/old", "@/global/server", "", "@/new", "@/global/server", "@/old:@/new", ""},
		"off PATH":                    {"@/bare", "npx", "@/new/npx", "@/new", "@/new/npx", "@/new:@/bare", ""},
		"exec gone, folder has it":    {"@/bare", "npx", "@/gone/npx", "@/old", "@/old/npx", "@/old:@/bare", "@/gone/npx is gone"},
		"exec gone, terminal has it":  {"@/bare", "npx", "@/gone/npx", "@/gone", "@/new/npx", "@/new:@/bare", "@/gone/npx is gone"},
		"exec is no longer a program": {"@/bare", "npx", "@/broken/npx", "@/broken", "@/new/npx", "@/new:@/bare", "@/new/npx runs instead"},
		"gone everywhere":             {"@/bare", "uvx", "@/gone/uvx", "@/gone", "", "@/bare", "uvx was not found on PATH, and @/gone/uvx is gone"},
		"not executable":              {"@/bare", "@/broken/npx", "", "@/new", "", "@/bare", "is not executable"},
	} {
		client := d.system(c.client)
		plan, err := client.Resolve([]string{d.long(c.command), "arg"}, Rescue{d.long(c.exec), client.SplitPath(d.long(c.path))},
			func() Terminal { return Terminal{System: d.system("@/new")} })
		says := plan.Note
		if err != nil {
			says = err.Error()
		}
		if d.short(plan.Program) != c.program || d.short(plan.Get("PATH")) != c.serverPath || plan.Argv[1] != "arg" ||
			!strings.Contains(d.short(says), c.says) || (says == "") != (c.says == "") {
			t.Errorf("%s: runs %q with PATH %s, and says %q", name, plan.Program, plan.Get("PATH"), says)
		}
	}
}
