//go:build unix

package proxy_test

import (
	"bufio"
	"os"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/product"
)

func TestCwd(t *testing.T) {
	h := product.NewHome(t)
	h.Write("my notes/start", "#!/bin/sh\npwd -P", 0o755)
	dir := h.Path("my notes")
	run(t, h, "", "--cwd", "my notes", "--", "./start").want(t, dir+"\n")
	if l := onlyTrace(t, h).Launch; l.Dir != dir || l.ClientDir != h.Dir {
		t.Errorf("the launch is %+v", l)
	}
	run(t, h, "", "--cwd", dir, "--", "env").want(t, strings.Join(h.Env, "\n")+"\n")
	h.Env = append(h.Env, "PWD="+h.Dir)
	run(t, h, "", "--cwd", dir, "--", "printenv", "PWD").want(t, dir+"\n")

	run(t, h, "", "--cwd", h.Dir, "--out", "same.jsonl", "--", "true").want(t, "")
	if l := readTrace(t, h.Path("same.jsonl")).Launch; l.ClientDir != "" {
		t.Errorf("the launch is %+v", l)
	}
	for dir, why := range map[string]string{"gone": h.Path("gone") + ", does not exist", "same.jsonl": "is not a folder"} {
		got := run(t, h, "", "--cwd", dir, "--", "true")
		if got.wantOneLine(t, why); got.code != 2 {
			t.Errorf("got %+v", got)
		}
	}
}

func TestDivertStdout(t *testing.T) {
	h := product.NewHome(t)
	const input = "Banner\n" + ping + "Ready" + ping + `{"level":"info"}` + "\nunended"
	got := run(t, h, input, "--divert-stdout", "--", "cat")
	if got != (outcome{stdout: ping + ping, stderr: "Banner\nReady\n" + `{"level":"info"}` + "\nunended\n"}) {
		t.Errorf("got %+v", got)
	}
	r := onlyTrace(t, h)
	var diverted []string
	messages := 0
	for _, record := range r.records {
		switch {
		case record.Type == trace.Stderr && record.Diverted:
			diverted = append(diverted, record.Text)
		case record.Type == trace.Message && record.From == trace.Server:
			messages++
		case record.From != trace.Client:
			t.Errorf("the trace has %+v", record)
		}
	}
	if !slices.Equal(r.Altered, []trace.Alteration{trace.DivertStdout}) || messages != 2 ||
		!slices.Equal(diverted, []string{"Banner", "Ready", `{"level":"info"}`, "unended"}) {
		t.Errorf("altered %q, %d messages, diverted %q", r.Altered, messages, diverted)
	}

	run(t, h, input, "--out", "plain.jsonl", "--", "cat").want(t, input)
	if altered := readTrace(t, h.Path("plain.jsonl")).Altered; altered != nil {
		t.Errorf("a plain relay is altered: %q", altered)
	}
	run(t, h, "", "--divert-stdout", "--out", "real.jsonl", "--", "sh", "-c", "echo real >&2")
	if records := readTrace(t, h.Path("real.jsonl")).records; len(records) != 1 || records[0].Diverted {
		t.Errorf("real stderr is recorded as %+v", records)
	}
}

func TestUnreadStderrDoesNotHoldUpDivertedStdout(t *testing.T) {
	cmd := product.NewHome(t).Command("run", "--divert-stdout", "--", "sh", "-c", `seq 100000; printf %s "$0"`, ping)
	_, err := cmd.StderrPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != ping {
		t.Errorf("got %q", line)
	}
	must(t, cmd.Wait())
}

func TestFromShell(t *testing.T) {
	for _, value := range []string{"marmalade sky", "123456789", "/usr/bin/env"} {
		h := product.NewHome(t)
		h.Write(".profile", `export COLOUR="${COLOUR:-`+value+`}"`, 0o644)
		h.Env = append(h.Env, "COLOUR=${COLOUR}", "LABEL=in %COLOUR%")
		run(t, h, "", "--from-shell", "COLOUR", "--", "sh", "-c", `printenv COLOUR LABEL; echo "$0"`, "${env:COLOUR}").
			want(t, value+"\nin "+value+"\n"+value+"\n")
		if l := onlyTrace(t, h).Launch; !slices.Equal(l.FromShell, []string{"COLOUR"}) || l.Unexpanded != nil {
			t.Errorf("the launch is %+v", l)
		}
		failed := run(t, h, "", "--from-shell", "COLOUR", "--", "$COLOUR/missing")
		if failed.wantOneLine(t, "does not exist"); strings.Contains(failed.stderr, value) {
			t.Errorf("stderr has the value: %s", failed.stderr)
		}
		for _, path := range h.Traces() {
			text, err := os.ReadFile(path)
			if must(t, err); strings.Contains(string(text), value) {
				t.Errorf("the trace has the value:\n%s", text)
			}
		}
	}
}

func TestFromShellKeepsTheClientsValueAndWarnsOfNone(t *testing.T) {
	h := product.NewHome(t)
	h.Write(".profile", "export COLOUR=shell", 0o644)
	h.Env = append(h.Env, "COLOUR=client")
	got := run(t, h, "", "--from-shell", "COLOUR", "--from-shell", "SIZE", "--", "echo", "$COLOUR", "$SIZE")
	if got.wantOneLine(t, "does not set SIZE"); got.code != 0 || got.stdout != "client $SIZE\n" {
		t.Errorf("got %+v", got)
	}
}
