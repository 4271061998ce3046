package replay_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestASnapshotIsStableAndCatchesOneChangedValue(t *testing.T) {
	for _, era := range eras {
		t.Run(era, func(t *testing.T) {
			r := newRig(t, era)
			for _, name := range []string{"a.yaml", "b.yaml"} {
				r.record(everything)
				r.run(0, "snapshot ledger -o "+name)
			}
			if a := r.read("a.yaml"); a != r.read("b.yaml") || !strings.Contains(a, "id: <<uuid 1>>") || !strings.Contains(a, "id: <<handle 1>>") {
				t.Fatalf("%s\n%s", a, r.read("b.yaml"))
			}
			r.run(0, "diff a.yaml ledger", "0 changed, 9 unchanged")
			r.run(0, "replay a.yaml --yes SERVER")
			r.run(0, "verify a.yaml --mode strict SERVER")
			r.run(1, "BUG=price verify a.yaml SERVER", "price: 12 → 13")
			r.run(0, "BUG=price verify a.yaml --mode structural SERVER")
			r.run(0, "BUG=price verify a.yaml --ignore price SERVER")
			r.run(1, "BUG=tool verify a.yaml SERVER", "readOnlyHint")
		})
	}
}

func TestVerifyPassesFiftyTimesInARow(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(everything)
	r.run(0, "snapshot ledger -o a.yaml")
	r.run(0, "verify "+strings.Repeat("a.yaml ", 50)+"SERVER", "50 passed, 0 failed")
	if len(r.Traces()) != 1 {
		t.Errorf("verify left sessions in the library: %v", r.Traces())
	}
}

func TestUpdateRewritesOnlyWhatChanged(t *testing.T) {
	r := newRig(t, "legacy")
	r.record(everything)
	r.run(0, "snapshot ledger -o tests/a.yaml")
	typed := "\uFEFF# Reviewed.\n" + strings.Replace(r.read("tests/a.yaml"), "  - tool: price\n", "\n  # Agreed with sales.\n  - Tool: price\n", 1)
	typed = strings.ReplaceAll(typed, "\n", "\r\n")
	r.Write("tests/a.yaml", typed, 0o644)
	r.Write("tests/rules.yaml", "rules: []\n", 0o644)

	r.run(0, "verify tests --update SERVER", "1 passed")
	r.run(1, "BUG=crash verify tests --update SERVER", "the till is on fire")
	out := r.run(1, "BUG=hang verify tests --update --timeout 1 --json --junit out/j.xml SERVER")
	if one := gjson.Get(out, "snapshots.0"); !strings.Contains(one.Get("problem").Str, "did not answer") || one.Get("stderr.0").Str != "waiting for the lock" {
		t.Error(out)
	}
	if !strings.Contains(r.read("out/j.xml"), "waiting for the lock") || r.read("tests/a.yaml") != typed {
		t.Fatal(r.read("out/j.xml"), r.read("tests/a.yaml"))
	}
	r.run(0, "BUG=price verify tests --update SERVER", "1 updated")
	if got, want := r.read("tests/a.yaml"), strings.Replace(typed, `"price": 12`, `"price": 13`, 1); got != want || got == typed {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	r.run(0, "BUG=price verify tests SERVER")
}

func TestWhatCannotBeVerifiedIsAnError(t *testing.T) {
	r := newRig(t, "legacy")
	r.Write("empty/rules.yaml", "rules: []\n", 0o644)
	r.run(2, "verify empty SERVER", "no snapshots")
	r.run(2, "verify missing SERVER", "no snapshots")
	r.Write("a.yaml", "sightglass: snapshot\nversion: 1\ncalls:\n  - tool: echo\n    arguments: {a: 1}\n", 0o644)
	r.run(2, "verify a.yaml", "command after --")
	r.run(2, "verify a.yaml -- no-such-program", "cannot start")
	r.run(1, "verify a.yaml -- false", "exited with status 1")
	// A call that is written by hand gets its result from an update.
	r.run(1, "verify a.yaml SERVER")
	r.run(0, "verify a.yaml --update SERVER")
	r.run(0, "verify a.yaml SERVER")
	r.Write("b.yaml", "calls: [\n", 0o644)
	r.run(2, "verify . SERVER", "1 passed", "b.yaml")
}

func TestSecretsAndHomePathsBecomeVariables(t *testing.T) {
	r := newRig(t, "legacy")
	r.Write(".sightglass.yaml", "snapshot:\n  ignore: id\n  noise: ['build-\\d+']\n  variables: [REGION]\n  redact:\n    fields: [pin]\n", 0o644)
	r.Env = append(r.Env, "REGION=north-1")
	r.record(func(c client) {
		c.tool("echo", `{"apiKey":"first-secret","pin":"pin-1234","path":"`+r.Dir+`/a.txt","in":"north-1","raw":"${X} build-17"}`)
		c.tool("get", `{"id":`+gjson.Get(c.tool("create", `{"kind":"number"}`), "id").Raw+`}`)
	})
	r.run(0, "snapshot ledger -o a.yaml", "API_KEY")
	text := r.read("a.yaml")
	for _, want := range []string{"apiKey: ${API_KEY}", "pin: ${SECRET_PIN}", "path: ${HOME}/a.txt", "in: ${REGION}", "raw: $${X} build-17", `"~/a.txt"`, "${X} <<noise>>", "id: <<number 1>>"} {
		if !strings.Contains(text, want) || strings.Contains(text, r.Dir) || strings.Contains(text, "first-secret") || strings.Contains(text, "1234") {
			t.Fatalf("want %s in\n%s", want, text)
		}
	}
	r.run(2, "verify a.yaml SERVER", "API_KEY", "SECRET_PIN")
	elsewhere := t.TempDir()
	r.run(0, "HOME="+elsewhere+" REGION=south-2 API_KEY=second-secret SECRET_PIN=pin-5678 verify a.yaml SERVER")
	want := `echo {"apiKey": "second-secret", "in": "south-2", "path": "` + elsewhere + `/a.txt", "pin": "pin-5678", "raw": "${X} build-17"}`
	if calls := r.read("calls.log"); !strings.HasPrefix(calls, want) {
		t.Errorf("it called %s", calls)
	}
	if left, _ := os.ReadDir(elsewhere); len(left) > 0 {
		t.Errorf("verify wrote %v", left)
	}
}
