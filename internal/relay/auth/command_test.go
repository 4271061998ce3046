package auth

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sightglass/internal/testkit/oauthtest"
	"sightglass/internal/testkit/product"
)

// commandLogin runs login and plays the browser. It returns stdout and stderr.
func commandLogin(t *testing.T, h *product.Home, args ...string) (string, string) {
	t.Helper()
	var out, log bytes.Buffer
	cmd := h.Command(append([]string{"login"}, args...)...)
	cmd.Stdout = &out
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(io.TeeReader(stderr, &log)); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			if err := oauthtest.Browse(lines.Text()); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &log)
	}
	return out.String(), log.String()
}

func TestLoginAndLogoutByName(t *testing.T) {
	s, h := oauthtest.Start(t, oauthtest.Options{}), product.NewHome(t)
	h.Write(".cursor/mcp.json", fmt.Sprintf(`{"mcpServers": {"notes": {"url": %q}, "local": {"command": "server"}}}`, s.URL), 0o600)
	if out, _ := commandLogin(t, h, "notes"); !strings.Contains(out, "Signed in to notes.") || !strings.Contains(out, h.Path(".sightglass/logins")) {
		t.Errorf("login printed %q", out)
	}
	for _, want := range []string{"Signed out of notes.\n", "Sightglass was not signed in to notes.\n"} {
		if out, err := h.Command("logout", "notes").CombinedOutput(); err != nil || string(out) != want {
			t.Errorf("logout gave %q, %v", out, err)
		}
	}
	out, _ := commandLogin(t, h, s.URL, "--json")
	var got struct{ Name, Status, Where string }
	if err := json.Unmarshal([]byte(out), &got); err != nil || got.Name != s.URL || got.Status != "signed-in" || got.Where == "" {
		t.Errorf("login printed %q", out)
	}
	for args, want := range map[string]string{"": "name or URL", "local": "is a local server", "absent": "no server is named", "notes --timeout 1ns": "timed out"} {
		cmd := h.Command(append([]string{"login"}, strings.Fields(args)...)...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), want) {
			t.Errorf("login %s gave %d and %q", args, cmd.ProcessState.ExitCode(), out)
		}
	}
}

func TestBrowserVariableOpensTheAddress(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the browser is a shell script")
	}
	s, h := oauthtest.Start(t, oauthtest.Options{}), product.NewHome(t)
	if err := exec.Command("mkfifo", h.Path("address")).Run(); err != nil {
		t.Fatal(err)
	}
	h.Env = append(h.Env, "BROWSER="+h.Write("browser", "#!/bin/sh\nprintf %s \"$1\" > \"$HOME/address\"\n", 0o700))
	go func() {
		address, _ := os.ReadFile(h.Path("address"))
		_ = oauthtest.Browse(string(address)) // login reports the outcome
	}()
	if out, err := h.Command("login", s.URL, "--timeout", "1m").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

// The server's leak tool puts each token in a result, where only OnSecret can have it redacted.
func TestProxiesShareASignInAndShowNoToken(t *testing.T) {
	s, h := oauthtest.Start(t, oauthtest.Options{Confidential: true}), product.NewHome(t)
	const key = "a-header-that-is-private"
	h.Env = append(h.Env, "TEAM="+key, "SIGHTGLASS_DEBUG=1")
	shown := map[string]string{}
	shown["login's stdout"], shown["login's stderr"] = commandLogin(t, h, s.URL)

	var sessions []*mcp.ClientSession
	logs := make([]bytes.Buffer, 4)
	for i := range logs {
		cmd := h.Command("run", "--name", "notes", "--url", s.URL, "--header-env", "X-Team=TEAM")
		cmd.Stderr = &logs[i]
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil {
			t.Fatal(err)
		}
		sessions = append(sessions, session)
		if runtime.GOOS != "windows" {
			listing, err := exec.Command("ps", "-ww", "-o", "args=", "-p", fmt.Sprint(cmd.Process.Pid)).Output()
			if shown[fmt.Sprint("process ", i)] = string(listing); err != nil || !bytes.Contains(listing, []byte(s.URL)) {
				t.Errorf("ps gave %q, %v", listing, err)
			}
		}
	}
	leak := func() {
		var calls sync.WaitGroup
		for _, session := range sessions {
			calls.Go(func() {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "leak"})
				if err != nil || !s.Live(strings.TrimPrefix(result.Content[0].(*mcp.TextContent).Text, "you are ")) {
					t.Errorf("got %+v, %v", result, err)
				}
			})
		}
		calls.Wait()
	}
	for range 3 {
		leak()
		s.Expire()
	}
	leak()
	if got := s.Counts(); got.Refreshes != 3 || got.Refused != 0 {
		t.Errorf("got %+v", got)
	}

	s.Revoke()
	_, err := sessions[0].CallTool(t.Context(), &mcp.CallToolParams{Name: "leak"})
	wantError(t, err, "the sign-in to notes has expired: reconnect it with `sightglass login notes --url ")
	commandLogin(t, h, "notes", "--url", s.URL)
	leak()

	for i, session := range sessions {
		_ = session.Close()
		shown[fmt.Sprint("stderr ", i)] = logs[i].String()
	}
	_ = filepath.WalkDir(h.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(path); err == nil && filepath.Base(filepath.Dir(path)) != "logins" {
			shown[path] = string(data)
		}
		return nil
	})
	if len(h.Traces()) != len(sessions) {
		t.Errorf("the traces are %q", h.Traces())
	}
	for _, path := range h.Traces() {
		if strings.Count(shown[path], "you are ") != 5 {
			t.Errorf("%s lacks a result:\n%s", path, shown[path])
		}
	}
	if log := shown[h.Path(".sightglass/debug.log")]; !strings.Contains(log, "signing in") || !strings.Contains(log, "refreshing a sign-in") {
		t.Errorf("the debug log lacks the sign-in:\n%s", log)
	}
	for place, text := range shown {
		for i, secret := range append(s.Secrets(), key) {
			if strings.Contains(text, secret) {
				t.Errorf("%s shows secret %d", place, i)
			}
		}
	}
}
