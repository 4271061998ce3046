package app

import (
	"context"
	"slices"
	"strings"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/playback/replay"
)

// resent is one call as its replay recorded it.
type resent struct {
	Item item `json:"item"`
	// Changes are those of its outcome, or nil if there is no recorded call to set beside it.
	Changes *diff.Changes `json:"changes"`
}

// answerOf returns nil if the step was never sent.
func (ui *replayDialog) answerOf(ctx context.Context, plan *actions.ReplayPlan, outcome replay.Outcome) (*resent, error) {
	live, err := plan.Answer(outcome)
	if live == nil {
		return nil, err
	}
	answer := &resent{Item: item{Session: outcome.Path, Index: live.Row}}
	if plan.Chosen[0].Row < 0 {
		return answer, nil
	}
	c, err := ui.caller().Compare(ctx, actions.CompareRequest{Before: plan.Session, After: outcome.Path}, nil)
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
