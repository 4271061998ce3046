//go:build unix

package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

const debugPayload = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"planted-tool"}}` + "\n"

func runDebugged(h *product.Home, args ...string) (stdout, stderr string) {
	var out, errs strings.Builder
	cmd := h.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(debugPayload), &out, &errs
	_ = cmd.Run() // some are meant to fail
	return out.String(), errs.String()
}

func TestTheDebugLogTellsOfEachPartWithoutSecrets(t *testing.T) {
	t.Parallel()
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "who is "+r.Header.Get("X-Shop")+" at "+r.URL.String(), http.StatusForbidden)
	}))
	defer remote.Close()
	h := product.NewHome(t)
	h.Env = append(h.Env, "SIGHTGLASS_DEBUG=1", "SHOP_TOKEN=planted-env-9f3k", "GREETING=planted-plain")
	h.Write(".cursor/mcp.json", `{"mcpServers": {"shop": {"command": "/bin/sh", "env": {"API_KEY": "planted-entry-2b7d"},
		"args": ["-c", "echo $API_KEY >&2; exit 3", "--password", "planted-arg-5d1q"]}}}`, 0o600)

	stdout, stderr := runDebugged(h, "run", "--", "sh", "-c", "cat", "--token", "planted-arg-6e2r", "planted-env-9f3k")
	if stdout != debugPayload || stderr != "" {
		t.Errorf("the server's streams must stay its own, got %q and %q", stdout, stderr)
	}
	runDebugged(h, "run", "--url", remote.URL+"/mcp?k=planted-q", "--header", "X-Shop: planted-header-4c8x")
	runDebugged(h, "doctor", "shop")
	runDebugged(h, "call", "nobody", "--tool", "add", "--arguments", `{"text": "planted-argument"}`)
	if stdout, stderr = runDebugged(h, "wrap", "shop"); strings.Contains(stdout, "level=") || !strings.Contains(stderr, `msg="editing a config"`) {
		t.Errorf("a command's log belongs on stderr, got %q and %q", stdout, stderr)
	}

	text, _ := os.ReadFile(h.Path(".sightglass/debug.log"))
	t.Log(string(text))
	if strings.Contains(string(text), "planted") {
		t.Error("the log has a secret or a payload")
	}
	for _, want := range []string{
		`command="sh -c cat --token [REDACTED] [REDACTED]" program=/`, "file=~/.sightglass/sessions/", `msg="server ended"`,
		"/mcp?k=[REDACTED]\" status=403", `msg="trial ended"`, `msg="editing a config"`, `msg="the command failed"`,
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the log lacks %s", want)
		}
	}
	runDebugged(h, "uninstall", "--yes")
	if left, err := os.ReadDir(h.Path(".sightglass")); err == nil {
		t.Errorf("uninstall left %v", left)
	}
}

func TestThereIsNoDebugLogUnlessItIsAskedFor(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	h.Env = append(h.Env, "SIGHTGLASS_DEBUG=0")
	_, ofProxy := runDebugged(h, "run", "--", "cat")
	_, ofCommand := runDebugged(h, "sessions")
	if _, err := os.Stat(h.Path(".sightglass/debug.log")); err == nil || strings.Contains(ofProxy+ofCommand, "level=") {
		t.Errorf("there is a log: %v, %q, %q", err, ofProxy, ofCommand)
	}
}
