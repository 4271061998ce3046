package app

import (
	"os"
	"path/filepath"
	"testing"

	"sightglass/internal/actions"
	"sightglass/internal/testkit/tracetest"
)

func TestThePageReadsAndReplacesOnlyRulesFiles(t *testing.T) {
	v := newViewer(t)
	dir := v.app.workspace.UserHome
	v.expect("openRules", filePath{v.write(filepath.Join(dir, "id_rsa"), []byte("private"))}, "not a rules file")

	path := v.write(filepath.Join(dir, "rules.yaml"), []byte("max_steps: 1\n"))
	v.expect("saveRules", rulesSaving{rulesFile: rulesFile{path, "new"}}, "a file of that name exists")
	opened := replyOf[rulesFile](v, "openRules", filePath{path})
	// Having been opened once does not make it the place for other rules.
	v.expect("saveRules", rulesSaving{rulesFile: rulesFile{path, "new"}}, "a file of that name exists")
	v.expect("saveRules", rulesSaving{rulesFile{path, opened.Text}, opened}, `"text":"max_steps: 1\n"`)
	v.write(path, []byte("max_steps: 2\n"))
	v.expect("saveRules", rulesSaving{rulesFile{path, "new"}, opened}, "changed after it was read")
	if text, _ := os.ReadFile(path); string(text) != "max_steps: 2\n" {
		t.Errorf("the other program's edit became %q", text)
	}
}

func TestJudgingRoutesRefuseASessionThatWasNeverOpened(t *testing.T) {
	v := newViewer(t)
	outside := calling(tracetest.New("notes"), 1, "sync").End(0).Write(t, t.TempDir())
	for route, request := range map[string]any{
		"problems":   sessionRef{outside},
		"draftRules": sessionRef{outside},
		"lastGood":   sessionRef{outside},
		"runRules":   assertion{rulesFile{Text: "max_steps: 1"}, outside},
		"compare":    compareQuery{CompareRequest: actions.CompareRequest{Before: outside, After: outside}},
	} {
		v.expect(route, request, errNoSession.Error())
	}
}

func TestAComparisonFoldsWhatIsUnchangedAndStepsOverIt(t *testing.T) {
	v := newViewer(t)
	record := func(id string, tools ...string) string {
		b := tracetest.New("notes").ID(id)
		for _, tool := range tools {
			calling(b, 1, tool).Server(`{"jsonrpc":"2.0","id":1,"result":{"content":[]}}`)
		}
		return b.End(0).Write(t, v.dir)
	}
	q := compareQuery{CompareRequest: actions.CompareRequest{Before: record("aa", "gone", "a", "b", "c", "d"), After: record("bb", "a", "b", "c", "d", "fresh")}}
	v.expect("sessions", sessionQuery{}, `"total":2`)
	for replyOf[compareSummary](v, "compare", q).Running {
	}
	v.expect("compareRows", compareRowQuery{compareView{q, nil}, 0, 50}, `"total":3`, "4 unchanged calls")
	v.expect("compareRows", compareRowQuery{compareView{q, []int{1}}, 0, 50}, `"total":6`)
	v.expect("compareStep", compareStep{compareView{q, nil}, 0, 1, true}, `"title":"fresh"`, `"place":2`)
	v.expect("compareStep", compareStep{compareView{q, nil}, 5, 1, true}, `"title":"gone"`)
	v.expect("compareStep", compareStep{compareView{q, nil}, -1, -1, true}, `"title":"fresh"`)
}
