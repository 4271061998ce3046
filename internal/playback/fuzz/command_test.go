package fuzz

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/testkit/product"
	"sightglass/internal/testkit/tracetest"
)

const plantedSnapshot = `sightglass: snapshot
version: 1
protocol: "2025-11-25"
tools: %s
calls:
  - tool: find
    arguments: {query: apples and pears, limit: 5}
  - tool: open
    arguments: {book: main}
  - tool: add
    arguments: {note: monthly, rows: [{share: 2, label: one}, {share: 3, label: two}]}
`

type bench struct {
	*product.Home
	t *testing.T
}

func newBench(t *testing.T) bench {
	t.Parallel()
	b := bench{product.NewHome(t), t}
	b.Env = append(b.Env, "GORACE=atexit_sleep_ms=0") // the server is this binary, which would linger for a second at each end
	b.Write("snapshots/book.yaml", strings.Replace(plantedSnapshot, "%s", strings.ReplaceAll(plantedTools, "\n", ""), 1), 0o644)
	return b
}

// fuzz runs the command against the planted server with some bugs, and wants an exit status.
func (b bench) fuzz(status int, args string, bugs ...string) (stdout, stderr string) {
	b.t.Helper()
	self, err := os.Executable()
	if err != nil {
		b.t.Fatal(err)
	}
	var out, log bytes.Buffer
	cmd := b.Command(slices.Concat([]string{"fuzz"}, strings.Fields(args), []string{"--", self, "serve"}, bugs)...)
	cmd.Stdout, cmd.Stderr = &out, &log
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != status {
		b.t.Fatalf("fuzz %s exits %d, want %d\n%s%s", args, cmd.ProcessState.ExitCode(), status, &out, &log)
	}
	return out.String(), log.String()
}

func (b bench) want(report, query, want string) {
	b.t.Helper()
	if got := gjson.Get(report, query+"|@ugly").Raw; got != want {
		b.t.Errorf("%s is %s, want %s\n%s", query, got, want, report)
	}
}

func TestAPlantedCrashIsShrunkAndItsCaseRunsAgain(t *testing.T) {
	b := newBench(t)
	report, _ := b.fuzz(1, "snapshots --yes --json --seed 1 --count 90", "crash")
	b.want(report, "findings.#.[kind,name,before,sent,stderr,reproduced]", `[["crash","add",["open"],"{\"rows\":[{\"share\":0}]}",["division by zero"],true]]`)
	saved := gjson.Get(report, "findings.0.case").Str
	if out, _ := b.fuzz(1, saved, "crash"); !strings.Contains(out, "division by zero") || !strings.Contains(out, "sightglass fuzz ") {
		t.Errorf("the case gives:\n%s", out)
	}
	b.fuzz(0, saved)
	if again, _ := b.fuzz(1, "snapshots --yes --json --seed 1 --count 90", "crash"); again != report {
		t.Errorf("one seed gives two runs:\n%s\n%s", report, again)
	}
	if traces := b.Traces(); len(traces) > 0 {
		t.Errorf("fuzzing left sessions behind: %v", traces)
	}
}

func TestAPlantedHangIsShrunkAndItsCaseRunsAgain(t *testing.T) {
	b := newBench(t)
	report, _ := b.fuzz(1, "snapshots --yes --json --read-only --seed 1 --count 16 --timeout 1s", "hang")
	b.want(report, "findings.#.[kind,name,before,mutation,reproduced]", `[["hang","find",[],"limit is -1",true]]`)
	saved := gjson.Get(report, "findings.0.case").Str
	b.fuzz(1, saved+" --timeout 1s", "hang")
	b.fuzz(0, saved)
}

func TestOtherFaultsAreEachFoundOnce(t *testing.T) {
	b := newBench(t)
	report, _ := b.fuzz(1, "snapshots --yes --json --seed 2 --count 200 --out found", "banner", "line", "lax", "output", "stray")
	b.want(report, "findings.#.[kind,mutation]", `[["crash","the request's line is cut short"],["invalid-reply","nothing is changed"],`+
		`["invalid-reply","query is \"\""],["invalid-reply","note is text of 201 characters"],["accepted-invalid-input","limit is 101"]]`)
	report, _ = b.fuzz(1, "found --json", "banner", "lax")
	b.want(report, "[findings.#,fixed.#]", "[2,3]")
}

func TestACaseKeepsTheMutatedCallThatDidTheHarm(t *testing.T) {
	b := newBench(t)
	report, _ := b.fuzz(1, "snapshots --yes --json --seed 1 --count 30 --whole-lines", "poison", "line")
	b.want(report, "findings.#.[name,before,mutation]", `[["add",["open"],"nothing is changed"]]`)
	b.fuzz(1, gjson.Get(report, "findings.0.case").Str, "poison")
}

func TestAWellBehavedServerGivesNoFinding(t *testing.T) {
	b := newBench(t)
	if out, _ := b.fuzz(0, "snapshots/book.yaml --yes --seed 3 --count 300"); out != "No findings in 300 mutations, with seed 3.\n" {
		t.Errorf("the report is %q", out)
	}
	if _, err := os.Stat(b.Path(".sightglass-fuzz")); err == nil {
		t.Error("there is a folder of cases")
	}
}

func TestToolsThatChangeThingsNeedConsent(t *testing.T) {
	b := newBench(t)
	if out, log := b.fuzz(2, "snapshots", "crash"); out != "" || !strings.Contains(log, "--yes") {
		t.Errorf("without consent it prints:\n%s%s", out, log)
	}
	b.fuzz(0, "snapshots --read-only --count 100", "crash")
}

func TestASessionsSecretStaysAVariable(t *testing.T) {
	b := newBench(t)
	session := tracetest.New("planted").
		Client(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"find","arguments":{"query":"a","limit":5,"key":"[REDACTED]"}}}`).
		Server(`{"jsonrpc":"2.0","id":1,"result":{"content":[]}}`).End(0).Bytes()
	b.Write("session.jsonl", string(session), 0o644)
	if _, log := b.fuzz(2, "session.jsonl --yes", "key"); !strings.Contains(log, "SECRET_KEY") {
		t.Errorf("with no value for the secret it says %q", log)
	}
	b.Env = append(b.Env, "SECRET_KEY=hunter2-hunter2")
	report, _ := b.fuzz(1, "session.jsonl --yes --json --seed 1 --count 20", "key")
	saved := gjson.Get(report, "findings.0.case").Str
	text, _ := os.ReadFile(b.Path(saved))
	if strings.Contains(report+string(text), "hunter2") || !strings.Contains(string(text), "${SECRET_KEY}") {
		t.Errorf("the report and the case are:\n%s%s", report, text)
	}
	b.fuzz(1, saved, "key")
}
