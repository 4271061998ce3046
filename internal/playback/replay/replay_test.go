package replay_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

var eras = []string{"legacy", "modern"}

func TestAReplayFollowsLiveHandlesAndAnswersTheServer(t *testing.T) {
	for _, era := range eras {
		t.Run(era, func(t *testing.T) {
			r := newRig(t, era)
			r.record(func(c client) {
				everything(c)
				c.tool("get", `{"id":`+gjson.Get(c.tool("create", `{"kind":"number"}`), "id").Raw+`}`)
			})
			r.run(0, "replay ledger --yes SERVER", "0 added, 0 removed, 0 changed, 11 unchanged")
			if len(r.Traces()) != 2 {
				t.Errorf("the replay is not recorded: %v", r.Traces())
			}
			r.run(1, "BUG=price replay ledger --yes SERVER", "price: 12 → 13", "1 changed")
			r.run(0, "BUG=price replay ledger --yes --mode structural SERVER")
			r.run(1, "BUG=question replay ledger --yes SERVER", `"accept" → "decline"`, "The server's elicitation/create request was declined, "+
				"because the recording has no answer to it.")
			r.run(1, "BUG=crash replay ledger --yes SERVER", "exited with status 1 before it answered price", "the till is on fire")
			r.run(1, "ERA="+eras[strings.Count(era, "legacy")]+" replay ledger --yes --tool price --mode strict SERVER", "The server speaks")
		})
	}
}

func TestNothingThatMayChangeThingsIsCalledUnasked(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) { c.tool("create", `{"kind":"uuid"}`); c.tool("price", "{}") })
	r.run(2, "replay ledger SERVER", "create", "may change things", "--yes")
	r.run(2, "replay ledger --read-only", "comes from the recording")
	r.run(0, "replay ledger --dry-run", "price")
	// The recording says that price is read-only, and this server does not.
	r.run(1, "BUG=tool replay ledger --read-only SERVER", "price was not called")
	if calls := r.read("calls.log"); calls != "" {
		t.Fatalf("it called %s", calls)
	}
	r.run(0, "replay ledger --read-only SERVER", "0 removed")
	r.run(0, `replay ledger --tool echo --arguments {"a":"${b}"} SERVER`, `${b}`)
	if calls := r.read("calls.log"); calls != "price {}\necho {\"a\": \"${b}\"}\n" {
		t.Errorf("it called %s", calls)
	}
	r.run(2, "replay ledger --yes -- no-such-program", "cannot start")
}

func TestARedactedArgumentIsSuppliedAndNeverSentOrKept(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) {
		c.tool("echo", `{"api_key":"first-secret","note":"use ghp_`+strings.Repeat("a1", 18)+`"}`)
	})
	r.run(2, "API_KEY=unasked replay ledger --yes SERVER", "API_KEY (api_key of echo)", "SECRET_NOTE", "--set")
	r.run(1, "SECRET_NOTE=plain-words replay ledger --set api_key=second-secret --set SECRET_NOTE SERVER", `api_key: "[REDACTED#1]" → "[REDACTED#3]"`)
	if calls := r.read("calls.log"); calls != `echo {"api_key": "second-secret", "note": "use plain-words"}`+"\n" {
		t.Errorf("it called %s", calls)
	}
	for _, path := range r.Traces() {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "second-secret") || strings.Contains(string(text), "plain-words") {
			t.Errorf("a supplied value is in %s", text)
		}
	}
	r.record(func(c client) { c.tool("echo", `{"a":1}`) }, "--capture", "metadata")
	r.run(2, "replay ledger --yes SERVER", "--capture full")
}

func TestTheOriginalServerIsStartedAsItsEntryIsNow(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) { c.tool("price", "{}") }, "--client", "cursor")
	r.Write(".cursor/mcp.json", fmt.Sprintf(`{"mcpServers":{"ledger":{"command":"python3","args":[%q],"env":{"BUG":"price"}}}}`, r.server), 0o600)
	r.run(1, "replay ledger", "from ledger in Cursor's config", "12 → 13")
	r.run(0, "wrap ledger")
	r.run(1, "replay ledger", "12 → 13")
	r.run(0, "mock ledger --for ledger")
	r.run(1, "replay ledger", "12 → 13")
}

func TestARemoteServerIsReplayedAndVerified(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(everything)
	r.run(0, "snapshot ledger -o a.yaml")
	listener := r.Command("run", "--listen", "0", "--log-dir", "hosted", "--", "python3", r.server)
	said, _ := listener.StderrPipe()
	if err := listener.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(said).ReadString('\n')
	_, address, _ := strings.Cut(line, "http://")
	url := "http://" + strings.Fields(address)[0]
	r.run(0, "replay ledger --yes --header X-Key:abc --url "+url)
	r.run(0, "verify a.yaml --url "+url)
	_ = listener.Process.Signal(syscall.SIGTERM)
	_ = listener.Wait()
	r.run(2, "verify a.yaml --url "+url, "cannot connect")
}
