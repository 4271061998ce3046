package leave

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/opener"
	"sightglass/internal/testkit/product"
)

// A user has wrapped one server in one config.
type user struct {
	*product.Home
	t              *testing.T
	config, before string
}

func newUser(t *testing.T, config string) *user {
	entry, _ := json.Marshal(map[string]any{"command": product.Binary(t), "args": []string{"demo-server"}})
	u := &user{Home: product.NewHome(t), t: t, before: `{"mcpServers": {"notes": ` + string(entry) + "}}\r\n"}
	u.config = u.Write(config, u.before, 0o600)
	if out, err := u.Command("wrap", "notes").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return u
}

func (u *user) data() home.Dir { return home.Default(u.Dir) }

// uninstall runs the stable copy, as a person must once the app is removed. It must give the reason, or none.
func (u *user) uninstall(reason string) Report {
	u.t.Helper()
	cmd := u.Command("uninstall", "--yes", "--json")
	if _, err := os.Stat(u.data().Proxy()); err == nil {
		cmd.Path = u.data().Proxy()
	}
	out, err := cmd.Output()
	var r Report
	if json.Unmarshal(out, &r) != nil || (err == nil) != (reason == "") || !strings.Contains(strings.Join(r.Reasons, "\n"), reason) {
		u.t.Fatalf("want the reason %q, got %v: %s", reason, err, out)
	}
	return r
}

func (u *user) wantHeld(reason string) {
	u.t.Helper()
	if r := u.uninstall(reason); !slices.Contains(r.Kept, "bin/") || !slices.Contains(r.Kept, "backups/") {
		u.t.Errorf("it kept only %q", r.Kept)
	}
}

func (u *user) wantGone() {
	u.t.Helper()
	u.uninstall("")
	if text, _ := os.ReadFile(u.config); string(text) != u.before {
		u.t.Errorf("the config is %s", text)
	}
	if left, err := os.ReadDir(string(u.data())); !os.IsNotExist(err) {
		u.t.Errorf("the folder is still there, with %v", left)
	}
}

// start runs a program until stop is called, and returns a way to talk to it.
func (u *user) start(cmd *exec.Cmd) (ask func(string) string, stop func()) {
	cmd.Env = u.Env
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	lines := bufio.NewReader(out)
	return func(line string) string {
			_, _ = io.WriteString(in, line+"\n")
			reply, _ := lines.ReadString('\n')
			return reply
		}, func() {
			in.Close()
			_ = cmd.Wait()
		}
}

func TestAServerThatStillRunsKeepsItsProxy(t *testing.T) {
	u := newUser(t, ".cursor/mcp.json")
	ask, stop := u.start(exec.Command(u.data().Proxy(), "run", "--name", "notes", "--", product.Binary(t), "demo-server"))
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	for ask(ping); len(u.Traces()) == 0; {
		ask(ping)
	}
	u.wantHeld("Still running through the proxy: notes")
	if reply := ask(ping); !strings.Contains(reply, `"id":1`) {
		t.Errorf("the server answered %q", reply)
	}
	stop()
	u.wantGone()
}

func TestAClientThatCouldWriteTheEntryBackKeepsTheProxy(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a copy of a system program stands for the client, and only Linux lets that run")
	}
	shell, err := os.ReadFile("/bin/sh")
	if err != nil {
		t.Fatal(err)
	}
	run := func(u *user) (stop func()) {
		ask, stop := u.start(exec.Command(u.Write("claude-desktop", string(shell), 0o700)))
		ask("echo started")
		return stop
	}
	u := newUser(t, ".config/Claude/claude_desktop_config.json")
	stop := run(u)
	u.wantHeld("Claude Desktop is running")
	u.wantHeld("Claude Desktop is running") // the file is unwrapped by now, and its own copy is not
	stop()
	u.wantGone()

	u = newUser(t, ".cursor/mcp.json")
	u.Write(".config/Claude/claude_desktop_config.json", `{"mcpServers": {"plain": {"command": "cat"}}}`, 0o600)
	defer run(u)()
	u.wantGone()
}

func TestAConfigThatCannotBeWrittenKeepsTheProxy(t *testing.T) {
	u := newUser(t, ".cursor/mcp.json")
	// No edit is made without its backup, and even root cannot put a file in a file.
	copies := u.Path(".sightglass/backups/cursor")
	if err := os.Rename(copies, u.Path("copies")); err != nil {
		t.Fatal(err)
	}
	u.Write(".sightglass/backups/cursor", "", 0o600)
	u.wantHeld("An entry of Cursor may still start Sightglass")
	if os.Remove(copies) != nil || os.Rename(u.Path("copies"), copies) != nil {
		t.Fatal("cannot put the backups back")
	}
	u.wantGone()
}

func TestAnOpenWindowIsReported(t *testing.T) {
	u := newUser(t, ".cursor/mcp.json")
	release, err := opener.Claim(u.data(), launch.System{}, u.Path("window"))
	if err != nil {
		t.Fatal(err)
	}
	if r := u.uninstall("Sightglass's window is open"); !slices.Equal(r.Kept, []string{"window/"}) {
		t.Errorf("it kept %q", r.Kept)
	}
	release()
	u.wantGone()
}
