package report

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/lint"
)

func TestResultsPointAtTheirRuleAndLine(t *testing.T) {
	dir := t.TempDir()
	report := lint.Report{
		Findings: []lint.Finding{{Rule: "orphan-response", Severity: lint.Info, Count: 2, Evidence: []lint.Evidence{{Seq: 4}}}},
		Skipped:  []lint.Skip{{Rule: "http-failure", Reason: "No."}},
	}
	var out strings.Builder
	if err := json.NewEncoder(&out).Encode(SARIF(dir, Session{"notes", filepath.Join(dir, "my traces", "a.jsonl"), report}, Session{"notes", "", report})); err != nil {
		t.Fatal(err)
	}
	run := gjson.Get(out.String(), "runs.0")
	for path, want := range map[string]string{
		"tool.driver.rules." + run.Get("results.0.ruleIndex").Raw + ".id": "orphan-response",
		"results.0.level": "note",
		"results.0.locations.0.physicalLocation.artifactLocation.uri": "my%20traces/a.jsonl",
		"results.0.locations.0.physicalLocation.region.startLine":     "5",
		"results.1.partialFingerprints":                               run.Get("results.0.partialFingerprints").Raw,
		"invocations.0.toolExecutionNotifications.#":                  "1",
	} {
		if got := run.Get(path).String(); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	if got := int(run.Get("tool.driver.rules.#").Int()); got != len(lint.Rules) {
		t.Errorf("there are %d descriptors for %d rules", got, len(lint.Rules))
	}
}
