package replay_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// pipe records a client that writes all its requests at once.
func (r *rig) pipe(name string, requests ...string) {
	r.t.Helper()
	cmd := r.Command("run", "--name", name, "--", "python3", r.server)
	cmd.Stdin = strings.NewReader(strings.Join(requests, "\n") + "\n")
	if out, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("%v: %s", err, out)
	}
}

const askPrice = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"price"}}`

func TestAClientsOwnFaultsAreNoDifference(t *testing.T) {
	r := newRig(t, "legacy")
	r.pipe("ledger", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}`, askPrice)
	r.run(0, "replay ledger --yes SERVER")
}

func TestASessionWithoutAHandshakeIsPlayedWithoutOne(t *testing.T) {
	r := newRig(t, "none")
	for _, name := range []string{"a", "b"} {
		r.pipe(name, askPrice)
		r.run(0, "snapshot "+name+" -o "+name+".yaml")
	}
	if a := r.read("a.yaml"); a != r.read("b.yaml") || !strings.Contains(a, "handshake: false") {
		t.Errorf("%s\n%s", a, r.read("b.yaml"))
	}
	r.run(0, "replay a --yes SERVER")
	r.run(0, "verify a.yaml SERVER")
	r.run(1, "BUG=price verify a.yaml SERVER", "12 → 13")
	r.run(2, "verify a.yaml -- no-such-program", "cannot start")
}

func TestIDsOfOtherShapesAreFollowed(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) {
		for _, kind := range []string{"base64", "big", "number"} {
			c.tool("get", `{"id":`+gjson.Get(c.tool("create", `{"kind":"`+kind+`"}`), "id").Raw+`}`)
		}
		c.tool("price", "{}")
	})
	r.run(0, "snapshot ledger -o a.yaml")
	before := r.read("a.yaml")
	if !strings.Contains(before, "id: <<handle 1>>\n") || !strings.Contains(before, "id: <<number 1>>\n") {
		t.Error(before)
	}
	r.run(0, "verify a.yaml SERVER")
	// The counted id must stay the one that the next call sends.
	r.run(0, "BUG=price verify a.yaml --update SERVER", "1 updated")
	if got := r.read("a.yaml"); got != strings.Replace(before, `"price": 12`, `"price": 13`, 1) {
		t.Error(got)
	}
}

func TestAFolderIsNoSnapshotAndAPipeIsPassedOver(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) { c.tool("price", "{}") })
	r.run(0, "snapshot ledger -o tests/a.yaml")
	r.run(2, "snapshot ledger -o tests", "it is a folder")
	if err := exec.Command("mkfifo", r.Path("tests/pipe.yaml")).Run(); err != nil {
		t.Fatal(err)
	}
	r.run(0, "verify tests SERVER", "1 passed")
}
