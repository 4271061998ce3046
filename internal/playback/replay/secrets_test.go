package replay_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestEachDistinctSecretHasItsOwnVariable(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) {
		c.tool("echo", `{"content":"DB_PASSWORD=Wrong-horse-1\nMAIL_PASSWORD=Third-horse-3"}`)
		c.tool("echo", `{"content":"API_KEY=Right-horse-2"}`)
		c.tool("echo", `{"password":"Wrong-horse-1"}`)
	})
	r.run(2, "replay ledger --yes SERVER", "SECRET_CONTENT (DB_PASSWORD in the content of echo)", "SECRET_CONTENT_2 (MAIL_PASSWORD", "SECRET_CONTENT_3 (API_KEY")
	r.run(0, "snapshot ledger -o s.yaml")
	r.run(2, "verify s.yaml SERVER", "SECRET_CONTENT (the DB_PASSWORD in the content of echo)", "SECRET_CONTENT_2 (the MAIL_PASSWORD in")
	const values = "SECRET_CONTENT=Wrong-horse-1 SECRET_CONTENT_2=Third-horse-3 SECRET_CONTENT_3=Right-horse-2 "
	const sent = `echo {"content": "DB_PASSWORD=Wrong-horse-1\nMAIL_PASSWORD=Third-horse-3"}` + "\n" +
		`echo {"content": "API_KEY=Right-horse-2"}` + "\n" + `echo {"password": "Wrong-horse-1"}` + "\n"
	for _, command := range []string{"replay ledger --yes --set SECRET_CONTENT --set SECRET_CONTENT_2 --set SECRET_CONTENT_3 SERVER", "verify s.yaml SERVER"} {
		os.Remove(r.Path("calls.log"))
		if r.run(0, values+command); r.read("calls.log") != sent {
			t.Errorf("%s called %s", command, r.read("calls.log"))
		}
	}
	key := strings.TrimSpace(r.read(".sightglass/hash-key"))
	trace, _ := os.ReadFile(r.Traces()[0])
	if saved := r.read("s.yaml"); key == "" || strings.Contains(string(trace)+saved, key) ||
		strings.Contains(saved, "horse") || strings.Contains(saved, "REDACTED#") {
		t.Errorf("with the key %q, the snapshot is\n%s", key, saved)
	}
}

func TestEachTokenFromASignInIsFollowed(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) {
		first := gjson.Get(c.tool("login", `{"user":"kim"}`), "access_token").Raw
		second := gjson.Get(c.tool("login", `{"user":"lee"}`), "access_token").Raw
		c.tool("whoami", `{"access_token":`+first+`}`)
		c.tool("whoami", `{"access_token":`+second+`}`)
		c.tool("echo", `{"access_token":"Given-horse-4"}`)
		c.tool("login", `{"user":"pat"}`)
	})
	r.run(0, "snapshot ledger -o s.yaml")
	if saved := r.read("s.yaml"); !strings.Contains(saved, "kim") || !strings.Contains(saved, "text: lee") {
		t.Fatalf("the snapshot is\n%s", saved)
	}
	r.run(0, "replay ledger --yes --set ACCESS_TOKEN_2=Given-horse-4 SERVER", "0 changed")
	r.run(0, "ACCESS_TOKEN_2=Given-horse-4 verify s.yaml SERVER")
}

func TestMarkersWithoutHashesShareAVariableOnlyByTheirKey(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(func(c client) {
		c.tool("echo", `{"content":"DB_PASSWORD=[REDACTED]","password":"[REDACTED]"}`)
		c.tool("echo", `{"content":"API_TOKEN=[REDACTED]","password":"[REDACTED]"}`)
		c.tool("echo", `{"content":"DB_PASSWORD=[REDACTED]"}`)
	})
	r.run(2, "replay ledger --yes SERVER", "SECRET_CONTENT (DB_PASSWORD in the content of echo in call 1), PASSWORD (password of echo), "+
		"SECRET_CONTENT_2 (API_TOKEN in the content of echo) and SECRET_CONTENT_3 (DB_PASSWORD in the content of echo in call 3)")
}
