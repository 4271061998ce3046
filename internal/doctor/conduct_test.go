//go:build unix

package doctor_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

const leavesAMark = `: >"$HOME/started"`

func TestNoToolIsCalledAndTheTreeEnds(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.Write("notes", `#!/bin/sh
trap '' TERM
sleep 100 </dev/null >/dev/null 2>&1 &
echo $$ $! >"$HOME/pids"
tee "$HOME/heard" | '`+product.Binary(t)+`' demo-server
wait
`, 0o755)))
	m.expect(m.doctor(), "ok")
	heard := m.read(m.Path("heard"))
	m.holds(heard, `"initialize"`, `"tools/list"`)
	if strings.Contains(heard, "tools/call") {
		t.Errorf("a tool was called:\n%s", heard)
	}
	for pid := range strings.FieldsSeq(m.read(m.Path("pids"))) {
		if state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output(); len(state) > 0 && !strings.Contains(string(state), "Z") {
			t.Errorf("process %s still runs", pid)
		}
	}
}

func TestSharedServerStartsOnlyWithConsent(t *testing.T) {
	m := newMachine(t, "claude-code")
	// The marks are on a runtime too: asking one for its version also runs it.
	node := m.server("project/node", leavesAMark)
	m.Write("project/.mcp.json", configText(map[string]entry{"notes": command(node, "server.js")}), 0o644)
	m.flags = []string{"--project", m.Path("project")}
	for _, args := range [][]string{nil, {"notes"}, {"--fix"}} {
		if r := m.doctor(args...); r.results[0].Status != "unchecked" || m.exists("started") {
			t.Fatalf("doctor %v did not wait for consent:\n%s", args, r.text)
		}
	}
	m.expect(m.doctor("--yes"), "ok")
}

func TestFixNeedsAnAnswer(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.server("notes")
	m.configure(command("~/notes"))
	before := m.config()
	for _, args := range [][]string{nil, {"--fix"}, {"--yes"}} {
		m.expect(m.doctor(args...), "broken", "tilde")
		m.unchanged(before)
	}
	m.holds(m.succeed("doctor", "--fix", "--yes"), `-         "command": "~/notes"`, `+         "command": "`+m.Path("notes"))
}

func TestNoSecretIsWrittenOrPrinted(t *testing.T) {
	t.Parallel()
	const secret = "correct-horse-battery-staple"
	for name, test := range map[string]struct {
		variable, value, cause string
		entry                  entry
	}{
		"missing":        {"NOTES_API_TOKEN", secret, "missing-variable", entry{}},
		"in an address":  {"NOTES_DATABASE", "postgres://sam:" + secret + "@localhost/notes", "missing-variable", entry{}},
		"innocent name":  {"NOTES_ACCOUNT", secret, "missing-variable", entry{}},
		"left as text":   {"NOTES_API_TOKEN", secret, "unexpanded-variable", entry{}.with("NOTES_API_TOKEN", "${NOTES_API_TOKEN}")},
		"in an argument": {"NOTES_API_TOKEN", secret, "unexpanded-variable", entry{Args: []string{"--auth=${NOTES_API_TOKEN}"}}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.profile("export " + test.variable + "=" + test.value)
			test.entry.Command = m.server("notes", `case "$`+test.variable+`$1" in *battery*) ;; "") echo "`+test.variable+` is not set" >&2; exit 1 ;; *) exit 1 ;; esac`)
			m.configure(test.entry)
			m.cannotConnect()
			text, progress, _ := m.run("doctor")
			r := m.doctor("--fix", "--yes")
			m.holds(r.text, test.cause, test.variable)
			if r.results[0].Status == "fixed" {
				m.connects()
			}
			if printed := text + progress + r.text; strings.Contains(printed, secret) {
				t.Errorf("the secret is printed:\n%s", printed)
			}
			m.must(filepath.WalkDir(m.Dir, func(path string, file fs.DirEntry, err error) error {
				if err == nil && file.Type().IsRegular() && file.Name() != ".profile" && strings.Contains(m.read(path), secret) {
					t.Errorf("the secret is in %s", path)
				}
				return err
			}))
		})
	}
}

func TestSecretInTheConfigIsNotPrinted(t *testing.T) {
	t.Parallel()
	const secret = "correct-horse-battery-staple"
	for name, fault := range map[string]string{
		"in stderr": `echo "refused: $NOTES_API_TOKEN" >&2; exit 1`, "in a banner": `echo "using $NOTES_API_TOKEN"`, "in the diff": "",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "claude-desktop")
			m.server("notes", fault)
			m.writeConfig(`{"mcpServers": {"notes": {"command": "~/notes", "env": {"NOTES_API_TOKEN": "` + secret + `"}}}}`)
			r := m.doctor()
			stdout, stderr, _ := m.run("doctor", "--fix", "--yes")
			m.holds(stdout, "notes")
			if printed := r.text + stdout + stderr; strings.Contains(printed, secret) {
				t.Errorf("the secret is printed:\n%s", printed)
			}
		})
	}
}

func TestPathAndFolderComeFromTheLastRealLaunch(t *testing.T) {
	m := newMachine(t, "cursor")
	m.server("odd/bin/notes-server", `echo "$PWD $PATH" >"$HOME/seen"`)
	m.configure(command("notes-server"))
	m.succeed("wrap", "notes")
	m.client.path = append(m.client.path, m.Path("odd/bin"))
	for _, m.client.dir = range []string{"/usr", m.Path("odd")} {
		m.connects()
	}
	want := m.read(m.Path("seen"))
	m.must(os.Remove(m.Path("seen")))
	m.expect(m.doctor(), "ok")
	if got := m.read(m.Path("seen")); got != want {
		t.Errorf("the doctor's launch has %q, and the client's %q", got, want)
	}
	if traces := m.Traces(); len(traces) != 2 {
		t.Errorf("two real launches and a trial left %v", traces)
	}
}

func TestTheDoctorsEnvironmentStaysOutOfADesktopLaunch(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.server("own/bin/notes-server", `env >"$HOME/seen"`)
	m.Env = append(m.Env, "PATH="+m.Path("own/bin")+":/usr/bin:/bin", "ONLY_THE_DOCTORS=1")
	m.configure(command("notes-server"))
	m.expect(m.doctor("--fix"), "broken", "not-on-path")
	if seen := m.read(m.Path("seen")); strings.Contains(seen, "ONLY_THE_DOCTORS") {
		t.Errorf("the server saw:\n%s", seen)
	}
}

func TestWrappedEntryIsRepairedAndStaysWrapped(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.Write("vault/note.md", "", 0o644)
	m.configure(command(m.server("notes", needsFolder), "~/vault"))
	m.succeed("wrap", "notes")
	before := m.config()
	m.fix("tilde")
	if traces := m.Traces(); len(traces) != 2 {
		t.Errorf("two real launches left %v", traces)
	}
	m.undo(before)

	m.fix("tilde")
	m.succeed("unwrap", "notes")
	m.connects()
}

func TestSeveralServers(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.writeConfig(configText(map[string]entry{
		"good": command(m.server("good")), "notes": command("~/good"), "other": command("sh ~/good"), "lost": command("no-such-program"),
	}))
	before := m.config()
	m.expect(m.doctor("good"), "ok")
	for _, args := range [][]string{{"nobody"}, {"--client", "nobody"}, {"--timeout", "soon"}} {
		if _, stderr, status := m.run(append([]string{"doctor"}, args...)...); status != 2 || stderr == "" {
			t.Errorf("doctor %v exits %d with %q, want 2 and a reason", args, status, stderr)
		}
	}
	r := m.doctor("--fix", "--yes")
	want := map[string]string{"good": "ok", "notes": "fixed", "other": "fixed", "lost": "broken"}
	for _, result := range r.results {
		if result.Status != want[result.Name] || result.Client != "claude-desktop" {
			t.Errorf("%s in %s is %s", result.Name, result.Client, result.Status)
		}
	}
	if len(r.results) != len(want) || r.status != 1 {
		t.Fatalf("exit %d:\n%s", r.status, r.text)
	}
	m.connects()
	m.must(m.client.connect("other"))
	m.undo(before)
}
