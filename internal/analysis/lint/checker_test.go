package lint

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

func findingsOf(r Report, rule string) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Rule != rule })
}

func TestALiveReportGrowsAndEarlierOnesStay(t *testing.T) {
	b := legacySession().Stray("one")
	path, sync, stop := b.Live(t, t.TempDir())
	rows := 0
	c, err := Open(path, Options{}, session.Observer{Settled: func(*session.Call) { rows++ }})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	read := func() Report {
		if err := c.ReadAll(); err != nil {
			t.Fatal(err)
		}
		return c.Report()
	}
	first := read()
	b.Stray("two").Client(searchCall(1))
	sync()
	second := read()
	stop()
	last := read()

	if f := first.Findings; len(f) != 1 || f[0].Count != 1 || !slices.Equal(f[0].Evidence, []Evidence{{4, 1, "one"}}) {
		t.Errorf("the first report is %+v", f)
	}
	if f := second.Findings; len(f) != 1 || f[0].Count != 2 || f[0].Remedy != DivertStdout {
		t.Errorf("the second report is %+v", f)
	}
	if len(findingsOf(last, "unanswered-request")) != 1 || last.Findings[0].Severity != Error || rows != 4 {
		t.Errorf("after %d rows, the last report is %+v", rows, last.Findings)
	}
	if got := len(last.Ran) + len(last.Skipped); got != len(Rules) {
		t.Errorf("%d rules ran or were skipped, of %d", got, len(Rules))
	}
}

func TestFindingsAndEvidenceAreBounded(t *testing.T) {
	const calls = maxGroups + 50
	b := legacySession()
	for i := range calls {
		b.Client(request("null", fmt.Sprint("method", i), `{"text":"`+strings.Repeat("x", 2*maxText)+`"}`))
	}
	found := findingsOf(fixture{trace: b}.report(t), "invalid-request-id")
	if len(found) != maxGroups+1 {
		t.Fatalf("there are %d findings", len(found))
	}
	if rest := found[maxGroups]; rest.Count != 50 || len(rest.Evidence) != maxEvidence || len(found[0].Evidence[0].Text) > maxText+len("…") {
		t.Errorf("the first is %+v, and the rest are %+v", found[0], rest)
	}
}

func TestAnEditedTraceIsNoticed(t *testing.T) {
	whole := legacySession().Stderr("a").Stderr("b").EndWith(stdinClosed()).Bytes()
	lines := bytes.SplitAfter(whole, []byte("\n"))
	for want, data := range map[string][]byte{
		"Lines are missing":    bytes.Join(slices.Delete(lines, 4, 5), nil),
		"the middle of a line": whole[:len(whole)-10],
	} {
		c, err := Read(bytes.NewReader(data), "edited", Options{})
		if err == nil {
			err = c.ReadAll()
		}
		if err != nil {
			t.Fatal(err)
		}
		if f := c.Report().Findings; len(f) != 1 || f[0].Rule != "truncated-log" || !strings.Contains(f[0].Message, want) {
			t.Errorf("the findings are %+v, want %q", f, want)
		}
	}
}

func TestAMisspeltRuleIsRefused(t *testing.T) {
	_, err := Read(bytes.NewReader(legacySession().Bytes()), "trace", Options{Off: []string{"server-crashd"}})
	if err == nil || !strings.Contains(err.Error(), "server-crashed") {
		t.Errorf("the error is %v", err)
	}
}

func TestSpentIDsMergeIntoOneRun(t *testing.T) {
	const ids = 300
	var spent spentIDs
	at, added := scope{asker: trace.Client}, map[int]bool{}
	for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(ids) {
		spent.add(at, gjson.Parse(strconv.Itoa(n)))
		added[n] = true
		for other := -1; other <= ids; other++ {
			if got := spent.has(at, gjson.Parse(strconv.Itoa(other))); got != added[other] {
				t.Fatalf("after %d, has(%d) is %t", n, other, got)
			}
		}
	}
	if r, _ := spent.scopes.get(at); len(r.runs) != 1 {
		t.Errorf("the runs are %v", r.runs)
	}
}

func TestRecentCacheForgetsOnlyTheOldest(t *testing.T) {
	var l recentCache[int, int]
	for i := range 3 * recentSize {
		l.set(i, i)
	}
	_, first := l.get(0)
	if _, recent := l.get(2*recentSize - 1); first || !recent {
		t.Errorf("it holds the first: %t; a recent one: %t", first, recent)
	}
}

func TestSpentStringIDsAreToldApart(t *testing.T) {
	var spent spentIDs
	ids := []string{`"call-1"`, `"call-01"`, `"other-1"`, `"1"`, `1`, `"call-"`, `"call-99999999999999999999"`}
	for n := range 2 * maxRuns {
		ids = append(ids, fmt.Sprintf(`"call-%d"`, 10+2*n))
	}
	for _, id := range ids {
		if spent.has(scope{}, gjson.Parse(id)) {
			t.Errorf("%s is spent before its use", id)
		}
		spent.add(scope{}, gjson.Parse(id))
	}
	for _, id := range ids {
		if !spent.has(scope{}, gjson.Parse(id)) {
			t.Errorf("%s is forgotten", id)
		}
	}
}
