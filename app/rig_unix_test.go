//go:build unix

package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/protocol/mcpclient"
	"sightglass/internal/testkit/product"
)

// A rig is one home with a window, the command line, and clients that start the entries of their configs.
type rig struct{ viewer }

func newRig(t *testing.T) *rig {
	binary := product.Binary(t)
	r := &rig{newViewer(t)}
	r.restartWith(binary)
	return r
}

// restartWith closes the window and opens another, which knows only what is on disk.
func (r *rig) restartWith(proxy string) {
	r.app.Close()
	r.app.workspace.Proxy = proxy
	r.app = New(r.app.workspace, nil)
	r.Cleanup(r.app.Close)
}

// store returns an entry of testdata/store.py that logs its calls in a file of the home, and has more variables.
func (r *rig) store(log string, variables ...string) string {
	script, _ := filepath.Abs("testdata/store.py")
	env := map[string]string{"STORE": r.home.Path(log)}
	for _, name := range variables {
		env[name] = "1"
	}
	text, _ := json.Marshal(map[string]any{"command": "/usr/bin/python3", "args": []string{script}, "env": env})
	return string(text)
}

// config saves names and their entries, which alternate, and returns the file's path.
func (r *rig) config(file string, namesAndEntries ...string) string {
	var members []string
	for pair := range slices.Chunk(namesAndEntries, 2) {
		members = append(members, fmt.Sprintf("%q: %s", pair[0], pair[1]))
	}
	return r.saveConfig(file, `{"mcpServers": {`+strings.Join(members, ", ")+`}}`)
}

func (r *rig) logged(log string) []string { return strings.Fields(contentsOf(r.home.Path(log))) }

// command returns what sightglass printed, and its exit status.
func (r *rig) command(args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	cmd := r.home.Command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	_ = cmd.Run()
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (r *rig) run(want int, args ...string) string {
	r.Helper()
	stdout, stderr, status := r.command(args...)
	if status != want {
		r.Fatalf("%q exits with %d, not %d:\n%s%s", args, status, want, stdout, stderr)
	}
	return cmp.Or(stdout, stderr)
}

// server returns the entry of a name in a config, the first unless a project is given.
func (r *rig) server(config, name, project string) *configfinder.Server {
	r.Helper()
	for _, s := range r.app.configs.read().Index().Servers {
		if s.File.Path == config && s.Name == name && (project == "" || s.Project == project) {
			return s
		}
	}
	r.Fatalf("%s has no %s", config, name)
	return nil
}

// A client is connected to an entry, which it started as its config says.
type client struct {
	*mcpclient.Client
	r       *rig
	cmd     *exec.Cmd
	in      io.Closer
	earlier []string
}

func (r *rig) start(s *configfinder.Server) client {
	entry := gjson.Parse(contentsOf(s.File.Path))
	if s.Scope == configfinder.ScopeLocal {
		entry = entry.Get("projects." + gjson.Escape(s.Project))
	}
	entry = entry.Get("mcpServers." + s.Name)
	cmd := exec.CommandContext(r.Context(), entry.Get("command").Str)
	for _, arg := range entry.Get("args").Array() {
		cmd.Args = append(cmd.Args, arg.Str)
	}
	cmd.Dir, cmd.Env = cmp.Or(s.Project, r.home.Dir), slices.Concat(r.home.Env, s.Entry().Env)
	in, err := cmd.StdinPipe()
	out, other := cmd.StdoutPipe()
	earlier := r.home.Traces()
	must(r.T, err, other, cmd.Start())
	return client{mcpclient.New(in, out, func(string) {}), r, cmd, in, earlier}
}

func (c client) call(method string, params mcpclient.Object) gjson.Result {
	c.r.Helper()
	result, err := c.Call(c.r.Context(), method, params)
	must(c.r.T, err)
	return result
}

// greet sends notifications/initialized only if the client is polite.
func (c client) greet(polite bool) client {
	info := mcpclient.Object{"name": "test", "version": "1"}
	c.call("initialize", mcpclient.Object{"protocolVersion": "2025-11-25", "capabilities": mcpclient.Object{}, "clientInfo": info})
	if polite {
		c.Notify("notifications/initialized", "")
	}
	c.call("tools/list", nil)
	return c
}

// work creates something, and reads it by the id that the server issued.
func (c client) work() client {
	made := c.call("tools/call", mcpclient.Object{"name": "create", "arguments": mcpclient.Object{}})
	id := gjson.Get(made.Get("content.0.text").Str, "id").Str
	c.call("tools/call", mcpclient.Object{"name": "read", "arguments": mcpclient.Object{"id": id}})
	return c
}

// end returns the path of the session, once the window lists it.
func (c client) end() string {
	c.in.Close()
	_ = c.cmd.Wait() // some are meant to fail
	added := slices.DeleteFunc(c.r.home.Traces(), func(path string) bool { return slices.Contains(c.earlier, path) || filepath.Ext(path) != ".jsonl" })
	if len(added) != 1 {
		c.r.Fatalf("the client left the sessions %q", added)
	}
	c.r.expect("sessions", sessionQuery{}, added[0])
	return added[0]
}

func (r *rig) use(s *configfinder.Server) string { return r.start(s).greet(true).work().end() }

// fail starts an entry that is meant to crash.
func (r *rig) fail(s *configfinder.Server) string {
	c := r.start(s)
	if _, err := c.Handshake(r.Context(), mcpclient.Named("test")); err == nil {
		r.Fatal(s.Name, "works")
	}
	return c.end()
}

// replay does what the Replay dialog does for a user who agrees, and returns the new session.
func (r *rig) replay(request actions.ReplayRequest) string {
	r.Helper()
	plan := replyOf[replayPlan](r.viewer, "planReplay", request)
	job := replyOf[keyed](r.viewer, "startReplay", replayOrder{request, actions.Consent{Trusted: true, Risky: true}, plan.Target, plan.Steps, nil})
	r.expect("replay", job, `"running":false`)
	return replyOf[replayState](r.viewer, "replay", job).Session
}

func (r *rig) compare(before, after string) compareSummary {
	r.Helper()
	for {
		query := compareQuery{CompareRequest: actions.CompareRequest{Before: before, After: after}}
		if verdict := replyOf[compareSummary](r.viewer, "compare", query); !verdict.Running {
			return verdict
		}
	}
}

// verify runs one snapshot as the Checks screen does.
func (r *rig) verify(path string) snapshotResult {
	r.Helper()
	suite := snapshotSuite{Path: path}
	plan := replyOf[snapshotList](r.viewer, "snapshots", suite).Snapshots[0]
	if plan.Fault != nil {
		r.Fatal(plan.Fault.Error)
	}
	replyOf[none](r.viewer, "runSnapshots", snapshotOrder{suite, actions.VerifyOrder{Trusted: true}, []string{plan.Hash}})
	for {
		if runs := replyOf[snapshotRuns](r.viewer, "snapshotRuns", none{}); len(runs.Queue) == 0 {
			return runs.Results[path]
		}
		time.Sleep(10 * time.Millisecond)
	}
}
