package actions

import (
	"testing"

	"sightglass/internal/analysis/diff"
)

func TestAReplayThatCrashesAsItsRecordingDidFailsWithoutDiffering(t *testing.T) {
	c := &Comparison{Comparison: &diff.Comparison{}, Replay: ReplayReport{Failure: "The server exited with status 3."}}
	if !c.Different() || c.Verdict() != diff.ReplayFailed {
		t.Errorf("the verdict is %q", c.Verdict())
	}
	if c.Summary.Changed++; c.Verdict() != diff.Differ {
		t.Errorf("with a changed call, the verdict is %q", c.Verdict())
	}
}
