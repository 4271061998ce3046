//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"sightglass/internal/testkit/product"
)

func TestANewerVersionTakesOverAndAnOlderOneDoesNot(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	h.Write(".cursor/mcp.json", `{"mcpServers":{"notes":{"command":"cat"},"files":{"command":"cat"}}}`, 0o600)
	newer, stable := h.Path("app/sightglass"), h.Path(".sightglass/bin/sightglass")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags", "-s -X sightglass/internal/base/version.Number=99.0.0", "-o", newer, "sightglass/cmd/sightglass")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := h.Command(args...)
		cmd.Path = program
		return cmd
	}
	run := func(program string, args ...string) string {
		t.Helper()
		out, err := command(program, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	isNewer := func() bool { return strings.Contains(run(stable, "version"), "99.0.0") }
	// serve starts a wrapped server, and returns a test that it answers.
	serve := func() (answers func() bool) {
		server := command(stable, "run", "--", "cat")
		in, _ := server.StdinPipe()
		out, _ := server.StdoutPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { in.Close(); _ = server.Wait() })
		lines := bufio.NewReader(out)
		return func() bool {
			_, _ = io.WriteString(in, "{}\n")
			line, _ := lines.ReadBytes('\n')
			return bytes.Equal(line, []byte("{}\n"))
		}
	}

	older := product.Binary(t)
	run(older, "wrap", "notes")
	answers := serve()
	if run(newer, "wrap", "files", "--dry-run"); !answers() || isNewer() {
		t.Fatal("a dry run changed the proxy")
	}
	if run(newer, "sessions"); !isNewer() || !answers() {
		t.Fatal("the newer version did not take over from under the running server")
	}
	if run(older, "wrap", "files"); !isNewer() {
		t.Fatal("the older version replaced the newer")
	}
	if err := os.Remove(newer); err != nil || !serve()() {
		t.Fatal("a wrapped server needs the app", err)
	}
	// A damaged copy is put right by any version.
	os.Remove(stable)
	h.Write(".sightglass/bin/sightglass", "damaged", 0o700)
	if run(older, "wrap", "--all"); isNewer() {
		t.Fatal("the copy is not the older version's")
	}
}
