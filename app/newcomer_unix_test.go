//go:build unix

package app

import (
	"strings"
	"testing"

	"sightglass/internal/actions"
	"sightglass/internal/actions/leave"
	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

func TestAComparisonTakesTheSettingsOfTheServersProject(t *testing.T) {
	v := newViewer(t)
	script := v.home.Write("shop/src/server.py", "", 0o600)
	v.home.Write("shop/.sightglass.yaml", "diff: {ignore: [etag]}", 0o600)
	record := func(id, etag string) string {
		b := calling(tracetest.New("shop"), 1, "read").Server(`{"jsonrpc":"2.0","id":1,"result":{"content":[],"etag":"` + etag + `"}}`).End(0)
		b.Header.ID, b.Header.Launch.Argv = id, []string{"python3", script}
		return b.Write(t, v.dir)
	}
	request := actions.CompareRequest{Before: record("aaaa", "one"), After: record("bbbb", "two")}
	v.expect("sessions", sessionQuery{}, `"total":2`)
	v.expect("compare", compareQuery{CompareRequest: request}, `"running":false`, `"different":false`)
}

func TestAConnectionInTryIsNotTakenForAClient(t *testing.T) {
	v, b := newViewer(t), calling(tracetest.New("notes"), 1, "read")
	b.Header.Origin = trace.FromTry
	_, _, stop := b.Live(t, v.app.workspace.Home.Sessions())
	defer stop()
	if plan := leave.Plan(v.app.workspace); len(plan.Reasons)+len(plan.Kept) > 0 || plan.Sessions != 1 {
		t.Errorf("uninstalling would delete %d sessions, and keep %q because of %q", plan.Sessions, plan.Kept, plan.Reasons)
	}
	v.expect("sessions", sessionQuery{}, `"total":1,"live":0`)
}

func TestAdviceToRestartIsGivenOnlyWhileItIsNeeded(t *testing.T) {
	r := newRig(t)
	r.home.Write("store.py", contentsOf("testdata/store.py"), 0o600)
	config := r.config(".cursor/mcp.json", "store", `{"command": "/usr/bin/python3", "args": ["~/store.py"], "env": {"STORE": "calls"}}`)
	r.run(0, "wrap", "store")
	r.ask("check", checkRequest{Key: r.server(config, "store", "").Key(), Fix: true})
	r.expect("diagnoses", none{}, `"status":"fixed"`, `"running":0`)
	r.expect("servers", serverQuery{Mocked: true}, `"wrapped":1`)

	running := r.start(r.server(config, "store", "")).greet(true)
	defer running.end()
	r.expect("diagnoses", none{}, `"status":"unchecked"`)
	r.expect("sessions", sessionQuery{}, `"live":1`)
	if _, said, _ := r.command("wrap", "store", "--keep-alive"); !strings.Contains(said, "sightglass restart store") || strings.Contains(said, "Restart Cursor") {
		t.Errorf("wrap said %q", said)
	}
}
