//go:build unix

package doctor_test

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// onTerminal runs doctor --fix --yes on a pseudo-terminal, gives the answers in turn, and returns all that was shown.
func (m *machine) onTerminal(dir string, answers ...string) string {
	m.t.Helper()
	product := m.Command("doctor", "--fix", "--yes", "--linger", "1ms")
	cmd := exec.Command(python, append([]string{"-c", "import pty, sys; pty.spawn(sys.argv[1:])"}, product.Args...)...)
	cmd.Env, cmd.Dir = product.Env, dir
	keys, err := cmd.StdinPipe()
	m.must(err)
	screen, err := cmd.StdoutPipe()
	m.must(err)
	m.must(cmd.Start())
	shown, asked := "", 0
	for buffer := make([]byte, 4096); ; {
		n, err := screen.Read(buffer)
		if shown += string(buffer[:n]); err != nil {
			break
		}
		for ; asked < strings.Count(shown, "Enter skips it"); asked++ {
			answer := ""
			if asked < len(answers) {
				answer = answers[asked]
			}
			time.Sleep(100 * time.Millisecond) // the echo is switched off just after the question is shown
			_, err := keys.Write([]byte(answer + "\n"))
			m.must(err)
		}
	}
	m.must(cmd.Wait())
	return shown
}

const needsKey = `[ "$NOTES_TOKEN" = correct-horse ] || { echo "Error: NOTES_TOKEN is required" >&2; exit 1; }`

func TestAPathAndAKeyAreAskedFor(t *testing.T) {
	m := newMachine(t, "cursor")
	m.Write("work/server.py", "import os\nos.environ['NOTES_TOKEN']\n"+pythonServer, 0o644)
	m.configure(command(python, m.Path("gone/main.py")))
	before := m.config()
	m.holds(m.onTerminal(m.Dir, "~/work/server.py"), "does not exist", "The server needs NOTES_TOKEN")
	m.unchanged(before)

	if shown := m.onTerminal(m.Dir, `"work/server.py"`, "correct-horse"); !strings.Contains(shown, "fixed") || strings.Contains(shown, "correct-horse") {
		t.Errorf("it is not fixed, or shows the key:\n%s", shown)
	}
	m.holds(m.config(), m.Path("work/server.py"), `"NOTES_TOKEN": "correct-horse"`)
	m.connects()
	m.undo(before)
}

func TestAnAnswerThatDoesNotHelpIsNotWritten(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.server("notes", needsKey)))
	before := m.config()
	m.holds(m.onTerminal(m.Dir, "battery-staple"), "did not start with the value that you gave")
	m.unchanged(before)
}

func TestASecretStaysOutOfAProjectsFile(t *testing.T) {
	t.Parallel()
	for client, file := range map[string]string{"claude-code": "shop/.mcp.json", "cursor": "shop/.cursor/mcp.json"} {
		t.Run(client, func(t *testing.T) {
			m := newMachine(t, client)
			m.writeConfig("{}\n")
			shared := configText(map[string]entry{"notes": command(m.server("notes", needsKey))})
			path := m.Write(file, shared, 0o644)
			shown := m.onTerminal(m.Path("shop"), "correct-horse")
			if m.read(path) != shared {
				t.Errorf("the shared file is now:\n%s", m.read(path))
			}
			if client == "cursor" {
				m.holds(shown, "keep the secret itself out of it")
				return
			}
			m.holds(m.config(), m.Path("shop"), `"correct-horse"`)
			if again := m.onTerminal(m.Path("shop")); strings.Contains(again, "broken") {
				t.Errorf("the second time:\n%s", again)
			}
		})
	}
}

func TestARefusedHeaderIsAskedFor(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ headers, cause, header, want string }{
		"wrong key":   {`{"X-Api-Key": "battery-staple"}`, "unauthorized", "X-Api-Key", "correct-horse"},
		"placeholder": {`{"Authorization": "Bearer <your token>"}`, "placeholder-token", "Authorization", "Bearer correct-horse"},
		"none":        {`{}`, "unauthorized", "Authorization", "Bearer correct-horse"},
	} {
		t.Run(name, func(t *testing.T) {
			m, served := newMachine(t, "claude-code"), site()
			server := started(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get(test.header) != test.want {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				served.ServeHTTP(w, r)
			})))
			m.remote("http", server.URL+"/mcp", `, "headers": `+test.headers)
			r := m.doctor()
			m.expect(r, "broken", test.cause)
			if m.holds(r.text, "header "+test.header); strings.Contains(r.text, "wants a sign-in") {
				t.Error(r.text)
			}
			m.onTerminal(m.Dir, "correct-horse")
			m.holds(m.config(), `"`+test.want+`"`)
			m.expect(m.doctor(), "ok")
		})
	}
}

func TestARefusedHostIsTriedByItsOtherName(t *testing.T) {
	m, served := newMachine(t, "claude-code"), site()
	server := started(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Host, "localhost:") {
			http.Error(w, "Invalid Host header", http.StatusForbidden)
			return
		}
		served.ServeHTTP(w, r)
	})))
	m.remote("http", server.URL+"/mcp", "")
	m.expect(m.doctor("--fix", "--yes"), "fixed", "host-refused")
	m.holds(m.config(), "http://localhost:")
}
