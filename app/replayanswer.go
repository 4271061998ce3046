package app

import (
	"context"
	"slices"
	"strings"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/replay"
	"sightglass/internal/sessions/timeline"
)

// resent is one call as its replay recorded it.
type resent struct {
	Item item `json:"item"`
	// Changes are those of its outcome, or nil if there is no recorded call to set beside it.
	Changes *diff.Changes `json:"changes"`
}

// answerOf returns nil if the step was never sent.
func answerOf(ctx context.Context, original string, step *replay.Step, outcome replay.Outcome) (*resent, error) {
	if outcome.Path == "" {
		return nil, nil
	}
	t, err := timeline.Open(outcome.Path)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if err := t.ReadAll(); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(t.Rows(), func(r *timeline.Row) bool { return r.From == trace.Client && r.Method == step.Method })
	if at < 0 {
		return nil, nil
	}
	answer := &resent{Item: item{Session: outcome.Path, Index: at}}
	if step.Row < 0 {
		return answer, nil
	}
	c, err := diff.Compare(ctx, original, outcome.Path, diff.Options{Rules: diff.Rules{Handles: outcome.Handles}, Rows: map[int]bool{step.Row: true}})
	if err != nil {
		return answer, err
	}
	defer c.Close()
	for row := range c.Len() {
		if d := c.Call(row); d.Before != nil && d.After != nil {
			// The arguments are as the user made them, or hold what was redacted.
			ofArguments := func(c diff.Change) bool { return strings.HasPrefix(c.Path, "arguments") }
			for _, list := range []*[]diff.Change{&d.Changes.Changes, &d.Ignored, &d.NotCompared} {
				*list = slices.DeleteFunc(*list, ofArguments)
			}
			answer.Changes = &d.Changes
		}
	}
	return answer, nil
}
