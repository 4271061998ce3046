package assert

import (
	"strconv"

	"sightglass/internal/base/phrase"
)

// maxSteps passes if there are at most that many tool calls.
var maxSteps = kind{"max_steps", "10", func(value *node) ([]Rule, error) {
	most, err := value.count()
	return one(strconv.Itoa(most), func() check {
		steps, over := 0, noRow
		return check{
			asked: func(r *request) {
				if steps++; steps == most+1 {
					over = r.Index
				}
			},
			verdict: func(e *evidence) Result {
				if steps > most {
					return fail(over, phrase.Count(steps, "tool call"))
				}
				return e.unlessMissing(pass(noRow, phrase.Count(steps, "tool call")))
			},
		}
	}), err
}}

// minSteps passes if there are at least that many tool calls.
var minSteps = kind{"min_steps", "1", func(value *node) ([]Rule, error) {
	least, err := value.count()
	return one(strconv.Itoa(least), func() check {
		return check{verdict: func(e *evidence) Result {
			if e.steps >= least {
				return pass(noRow, phrase.Count(e.steps, "tool call"))
			}
			return e.unlessMissing(fail(noRow, phrase.Count(e.steps, "tool call")))
		}}
	}), err
}}
