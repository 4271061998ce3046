//go:build unix

package doctor_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"sightglass/internal/testkit/product"

	"github.com/tidwall/gjson"
)

const inventedKey = "invented-0123456789"

// A watchedSite notes each value of the header X-Trace that it is sent. It is also an HTTP proxy for itself.
type watchedSite struct {
	*httptest.Server
	mu   sync.Mutex
	sent []string
}

func watched(t *testing.T) *watchedSite {
	s, behind := &watchedSite{}, site()
	s.Server = started(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.sent = append(s.sent, r.Header.Get("X-Trace"))
		s.mu.Unlock()
		r.Host = "localhost" // the SDK's server refuses another
		behind.ServeHTTP(w, r)
	})))
	return s
}

func (s *watchedSite) traces() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Clone(s.sent))
}

// greets starts a command as a client would, and shakes hands.
func (m *machine) greets(words []string, env ...string) {
	m.t.Helper()
	cmd := exec.CommandContext(m.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = m.Dir, append([]string{"HOME=" + m.Dir, "PATH=/usr/bin:/bin", "SIGHTGLASS_KEYRING=off"}, env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	m.must(cmd.Start())
	err := handshake(stdin, bufio.NewReader(stdout))
	stdin.Close()
	if _ = cmd.Wait(); err != nil {
		m.t.Fatalf("%q: %v\n%s", words, err, &stderr)
	}
}

// written returns the words and variables of notes in a JSON config.
func (m *machine) written(config string) (words, env []string) {
	e := gjson.Get(m.read(m.Path(config)), "mcpServers.*notes")
	for _, word := range append([]gjson.Result{e.Get("command")}, e.Get("args").Array()...) {
		words = append(words, word.Str)
	}
	for name, value := range e.Get("env").Map() {
		env = append(env, name+"="+value.Str)
	}
	return words, env
}

func TestAProjectsServerIsNotContactedUnaskedAndNeverGetsAWithheldKey(t *testing.T) {
	m, remote := newMachine(t, "claude-code"), watched(t)
	const text = `{"mcpServers": {"notes": {"type": "http", "url": "%s/mcp", "headers": {"X-Trace": "${TEAM}-${ANTHROPIC_API_KEY}"}}}}`
	m.Write(".mcp.json", fmt.Sprintf(text, remote.URL), 0o600)
	m.Env = append(m.Env, "ANTHROPIC_API_KEY="+inventedKey, "TEAM=blue")
	for _, command := range []string{"wrap", "doctor", "login"} {
		_, stderr, _ := m.run(command, "notes")
		m.holds(stderr, "Connect to "+remote.URL+"/mcp, sending TEAM?")
	}
	if sent := remote.traces(); len(sent) > 0 {
		t.Fatalf("with no consent it was sent %q", sent)
	}
	m.expect(m.doctor("--yes"), "ok")
	m.succeed("wrap", "notes", "--yes")
	m.expect(m.doctor("--yes"), "ok")

	// Claude Code fills in a local entry's variables, whatever they are.
	words, _ := m.written(".mcp.json")
	given := []string{"SIGHTGLASS_HEADER_X_TRACE=blue-" + inventedKey, "TEAM=blue"}
	m.greets(words, given...)
	m.must(os.Remove(m.Path(".mcp.json")))
	m.greets(words, append(given, "ANTHROPIC_API_KEY="+inventedKey)...)
	if sent := remote.traces(); !slices.Equal(sent, []string{"blue-"}) {
		t.Errorf("it was sent %q", sent)
	}
}

func TestABridgeKeepsTheHTTPProxyThatItsClientDoesNotPassOn(t *testing.T) {
	const config, text = ".continue/mcpServers/notes.json", `{"mcpServers": {"notes": {"type": "http", "url": "http://notes..invalid/mcp"}}}`
	m, remote := newMachine(t, "cursor"), watched(t)
	m.Write(config, text, 0o600)
	m.export("HTTP_PROXY=" + remote.URL)
	m.succeed("wrap", "notes", "--yes")
	words, env := m.written(config)
	for i := range env {
		env[i] = strings.Replace(env[i], "${HTTP_PROXY}", remote.URL, 1)
	}
	m.greets(words, env...)
	m.succeed("unwrap", "notes")
	if got := m.read(m.Path(config)); got != text {
		t.Errorf("got %s", got)
	}
}

func TestAWrappedEntrySurvivesBeingJoinedWithoutQuotes(t *testing.T) {
	const config = ".cline/data/settings/cline_mcp_settings.json"
	m := newMachine(t, "cursor")
	m.server("Program Files (x86)/c++ node/notes-server")
	m.onTerminalPath("Program Files (x86)/c++ node")
	m.Write(config, `{"mcpServers": {"Sam's notes": {"command": "notes-server"}}}`, 0o600)
	m.Env = append(m.Env, "SIGHTGLASS_HOME="+m.Path("my data"))
	m.succeed("wrap", "--all")
	words, _ := m.written(config)
	m.greets([]string{"/bin/sh", "-c", strings.Join(words, " ")})
	m.greets(words)
	if names := gjson.Get(m.succeed("sessions", "--json"), "#.name|@ugly").Raw; names != `["Sam's notes","Sam's notes"]` {
		t.Errorf("the sessions are of %s", names)
	}
	m.holds(m.succeed("wrap", "Sam's notes"), "already wrapped")
}

func TestAnEntryWhoseProxyIsMissingIsShownAndMended(t *testing.T) {
	m := newMachine(t, "cursor")
	m.server("tools/notes-server")
	m.onTerminalPath("tools")
	m.configure(command("/Users/sam/.sightglass/bin/sightglass", "run", "--name", "notes", "--home", "/Users/sam/data", "--exec", "/opt/x", "--", "notes-server"))
	if listed := m.succeed("servers"); strings.Contains(listed, "recorded") || !strings.Contains(listed, "proxy is missing") {
		t.Errorf("got %s", listed)
	}
	m.succeed("wrap", "--all")
	m.connects()

	m.must(os.RemoveAll(m.Path(".sightglass/bin")))
	m.holds(m.succeed("servers"), "proxy is missing")
	m.holds(m.succeed("wrap", "--all"), "The proxy was missing, so it was copied to")
	m.connects()
}

func TestLeavingOffersTheLastingFixOfARescuedLaunch(t *testing.T) {
	t.Parallel()
	for _, leave := range [][]string{{"unwrap", "notes"}, {"uninstall"}} {
		t.Run(leave[0], func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.server("tools/notes-server")
			m.onTerminalPath("tools")
			m.configure(command("notes-server"))
			m.cannotConnect()
			m.succeed("wrap", "notes")
			m.connects()
			wrapped := m.config()
			m.holds(m.succeed(append(leave, "--dry-run")...), "This fix keeps it working without the proxy: Use "+m.Path("tools/notes-server"))
			m.unchanged(wrapped)
			m.succeed(append(leave, "--yes")...)
			if m.connects(); strings.Contains(m.config(), ".sightglass") {
				t.Errorf("got %s", m.config())
			}
		})
	}
}

func TestAVerdictOnAnAssumedPathSaysMayUntilALaunchShowsIt(t *testing.T) {
	m := newMachine(t, "cursor")
	m.server("tools/notes-server")
	m.onTerminalPath("tools")
	m.configure(command("notes-server"))
	stdout, _, _ := m.run("doctor")
	m.holds(stdout, "may be broken", "Cursor may not look there")

	m.succeed("wrap", "notes")
	m.connects()
	m.succeed("unwrap", "notes")
	stdout, _, _ = m.run("doctor")
	m.holds(stdout, "Cursor: broken", "Cursor does not look there")
}

func TestTheDoctorStartsNothingThatTheClientDenies(t *testing.T) {
	m := newMachine(t, "claude-code")
	server := m.server("notes-server", "touch '"+m.Path("started")+"'")
	m.configure(command(server))
	m.succeed("wrap", "notes")
	m.Write(".claude/settings.json", fmt.Sprintf(`{"deniedMcpServers": [{"serverCommand": [%q]}]}`, server), 0o600)
	m.holds(m.succeed("servers"), "would bypass that rule")
	m.expect(m.doctor("--fix", "--yes"), "broken", "client-rule")
	m.succeed("unwrap", "notes")
	m.expect(m.doctor("--fix", "--yes"), "broken", "client-rule")
	if _, _, status := m.run("wrap", "notes", "--yes"); status != 2 || m.exists("started") {
		t.Errorf("wrap exits %d, and the server was started: %v", status, m.exists("started"))
	}
}

func TestWhatAClientDoesOnlyForItsOwnCommandTakesConsent(t *testing.T) {
	t.Parallel()
	for config, text := range map[string]string{
		".config/goose/config.yaml":                    "extensions:\n  notes: {type: stdio, cmd: npx, args: [notes]}\n",
		appData() + "/Code/User/mcp.json":              `{"servers": {"notes": {"command": "node", "dev": {"debug": {"type": "node"}}}}}`,
		".cline/data/settings/cline_mcp_settings.json": `{"mcpServers": {"notes": {"command": "npx", "args": ["mcp-remote", "https://docs.example/mcp"]}}}`,
		".cursor/mcp.json":                             `{"mcpServers": {"notes": {"command": "npx", "runInContainer": true}}}`,
	} {
		t.Run(config, func(t *testing.T) {
			m := newMachine(t, "cursor")
			path := m.Write(config, text, 0o600)
			m.holds(m.succeed("servers"), "Recording may change how the client treats this server")
			m.holds(m.succeed("wrap", "--all", "--yes"), "Skipped notes")
			if _, stderr, status := m.run("wrap", "notes"); status != 2 || !strings.Contains(stderr, "Wrap it anyway?") || m.read(path) != text {
				t.Errorf("wrap exits %d: %s", status, stderr)
			}
			m.holds(m.succeed("wrap", "notes", "--yes"), "Wrapped notes")
		})
	}
}

func TestTheLastingFixAlsoCoversAnInterpreter(t *testing.T) {
	m := newMachine(t, "cursor")
	m.server("tools/runtime")
	m.onTerminalPath("tools")
	m.configure(command(m.Write("notes/server", "#!/usr/bin/env runtime\n", 0o755)))
	m.cannotConnect()
	m.succeed("wrap", "notes")
	m.connects()
	m.succeed("unwrap", "notes", "--yes")
	m.connects()
}

func TestABridgeThatCannotWorkAsItStandsIsFlaggedAndMended(t *testing.T) {
	m, remote := newMachine(t, "cursor"), watched(t)
	const text = "[mcp_servers.notes]\ncommand = %q\nargs = ['run', '--client', 'codex', '--url', 'http://notes..invalid/mcp', '--was', 'url']\n"
	m.Write(".codex/config.toml", fmt.Sprintf(text, "/Users/sam/.sightglass/bin/sightglass"), 0o600)
	m.expect(m.doctor(), "broken", "proxy-missing")

	m.Write(".codex/config.toml", fmt.Sprintf(text, product.Binary(t)), 0o600)
	m.Env = append(m.Env, "HTTP_PROXY="+remote.URL)
	m.holds(m.succeed("servers"), "does not pass it the variables of your HTTP proxy")
	m.succeed("wrap", "--all")
	m.expect(m.doctor(), "ok")
}

func TestACopyOfAnEntrySaysWhatItsNewClientWillNotWithhold(t *testing.T) {
	m := newMachine(t, "claude-code")
	m.remote("http", "https://docs.example/mcp", `, "headers": {"X-Trace": "${NPM_TOKEN}"}`)
	m.holds(m.succeed("copy", "notes", "--to", "gemini", "--dry-run"), "never sends the value of NPM_TOKEN")
}
