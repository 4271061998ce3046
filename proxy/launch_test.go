//go:build unix

package proxy_test

import (
	"slices"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

func TestEnvironmentArrivesUnchanged(t *testing.T) {
	h := product.NewHome(t)
	h.Env = append(h.Env, "EMPTY=", "ODD=a=b \n\xff", "API_TOKEN=made-up-value", "PWD="+h.Dir)
	run(t, h, "", "--exec", "/bin/false", "--", "env").want(t, strings.Join(h.Env, "\n")+"\n")
}

func TestArgumentsArriveUnchanged(t *testing.T) {
	h := product.NewHome(t)
	args := []string{"", "two words", "--", "--name", "-h", "$HOME", "~", "*", `"'\`, "--token", "made-up-value"}
	run(t, h, "", append([]string{"--name", "notes", "--client", "cursor", "--", "printf", "%s|"}, args...)...).want(t, strings.Join(args, "|")+"|")

	r := onlyTrace(t, h)
	want := slices.Concat([]string{"printf", "%s|"}, args[:len(args)-1], []string{"[REDACTED]"})
	if l := r.Launch; r.Name != "notes" || r.Client != "cursor" || !slices.Equal(l.Argv, want) || l.Dir != h.Dir ||
		!strings.HasSuffix(l.Program, "/bin/printf") || !slices.Contains(l.Env, "HOME") {
		t.Errorf("the header is %+v", r.Header)
	}
}

func TestSplit(t *testing.T) {
	h := product.NewHome(t)
	run(t, h, "", "--split", "--", `printf %s| "two words" a&b`).want(t, "two words|a&b|")
	run(t, h, "", "--split", "--", h.Write("my tools/server", "#!/bin/sh\necho whole", 0o755)).want(t, "whole\n")
}

// install puts a server and its interpreter in a folder. The server prints the interpreter's folder.
func install(h *product.Home, folder string) {
	h.Write(folder+"/notes-runtime", "#!/bin/sh\necho "+folder+` "$1"`, 0o755)
	h.Write(folder+"/notes", "#!/usr/bin/env notes-runtime\n", 0o755)
}

func TestRescue(t *testing.T) {
	h := product.NewHome(t)
	install(h, "new")
	install(h, "old")
	rescue := []string{"--exec", h.Path("new/notes"), "--path", h.Path("new"), "--", "notes"}

	if got := run(t, h, "", "--", "notes"); got.code != 2 {
		t.Errorf("with no rescue: %+v", got)
	}
	run(t, h, "", rescue...).want(t, "new "+h.Path("new/notes")+"\n")

	if got := run(t, h, "", "--", h.Path("old/notes")); got.code != 127 {
		t.Errorf("with no interpreter: %+v", got)
	}
	run(t, h, "", "--path", h.Path("new"), "--", h.Path("old/notes")).want(t, "new "+h.Path("old/notes")+"\n")

	// A launch that works keeps its program and its interpreter.
	h.Env = append(h.Env, "PATH=/usr/bin:/bin:"+h.Path("old"))
	run(t, h, "", rescue...).want(t, "old "+h.Path("old/notes")+"\n")
}

func TestRemovedExecIsResolvedAgain(t *testing.T) {
	h := product.NewHome(t)
	install(h, "new")
	h.Write(".profile", "echo Welcome\nPATH=$HOME/new:$PATH\n", 0o644)
	got := run(t, h, "", "--exec", h.Path("old/notes"), "--path", h.Path("old"), "--", "notes")
	if got.code != 0 || got.stdout != "new "+h.Path("new/notes")+"\n" {
		t.Errorf("got %+v", got)
	}
	got.wantOneLine(t, h.Path("old/notes")+" is gone")
	if notes := onlyTrace(t, h).Notes; len(notes) != 1 || !strings.Contains(notes[0], "is gone") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestServerThatCannotStart(t *testing.T) {
	for why, args := range map[string][]string{
		"no-such-server was not found on PATH": {"--", "no-such-server"},
		"/gone/notes is gone":                  {"--exec", "/gone/notes", "--", "no-such-server"},
		"./missing does not exist":             {"--", "./missing"},
		"is not executable":                    {"--", "./plain"},
		"is a folder":                          {"--", "./"},
		"needs /gone/python":                   {"--", "./orphan"},
		"Windows line endings":                 {"--", "./crlf"},
		"exec format error":                    {"--", "./foreign"},
		"check its quotes":                     {"--split", "--", `notes "open`},
	} {
		t.Run(why, func(t *testing.T) {
			h := product.NewHome(t)
			h.Write("plain", "#!/bin/sh\n", 0o644)
			h.Write("orphan", "#!/gone/python\n", 0o755)
			h.Write("crlf", "#!/bin/sh\r\n", 0o755)
			h.Write("foreign", "MZ\x00\x00", 0o755)
			got := run(t, h, ping, args...)
			got.wantOneLine(t, why)
			if ending := onlyTrace(t, h).ending; got.code != 2 || got.stdout != "" || !strings.Contains(ending.Error, why) {
				t.Errorf("got %+v, and the ending %+v", got, ending)
			}
		})
	}
}
