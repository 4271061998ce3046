// Package assert judges a session by a user's own rules, in one pass over its trace.
package assert

import (
	"sightglass/internal/sessions/session"
)

// Status is how a rule fared.
type Status string

// The statuses. A rule is Skipped when the trace lacks what would decide it.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Rule is one assertion of a rules file. It can be run any number of times.
type Rule struct {
	Text string // as it would be written on one line
	Line int

	begin func() check
}

// A Result is what became of one rule.
type Result struct {
	Rule   string `json:"rule"`
	Line   int    `json:"line"`
	Status Status `json:"status"`
	Saw    string `json:"saw"`
	Row    int    `json:"row"` // the position of the deciding call in the session, from 0, or -1
}

const noRow = -1

// A kind is what can stand before a rule's colon.
type kind struct {
	name, example string
	// parse returns the rules that a value means, with only the value in their Text.
	parse func(value *node) ([]Rule, error)
}

var kinds = []kind{
	toolCalled, toolNotCalled, toolOrder, toolCalledTimes, toolCalledWith,
	maxSteps, minSteps, noErrors, noRetries, maxLatency,
}

// A check follows one rule through one session. Only verdict is required.
type check struct {
	asked   func(*request)      // each tool call, in the order they were made
	ended   func(*session.Call) // each row, as it stands at last
	verdict func(*evidence) Result
}

// An Opener opens a session with the given observer.
type Opener func(session.Observer) (*session.Stream, error)

func file(path string) Opener {
	return func(o session.Observer) (*session.Stream, error) { return session.Open(path, o) }
}

// Run returns a result for each rule, in order. A live session is judged as it stands.
func Run(path string, rules []Rule) ([]Result, error) { return RunOn(file(path), rules) }

// RunOn is Run for a session that need not be a file.
func RunOn(open Opener, rules []Rule) ([]Result, error) {
	checks := make([]check, len(rules))
	for i, rule := range rules {
		checks[i] = rule.begin()
	}
	e, err := gather(open, checks)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(rules))
	for i, rule := range rules {
		results[i] = checks[i].verdict(e)
		results[i].Rule, results[i].Line = rule.Text, rule.Line
	}
	return results, nil
}

func pass(row int, saw string) Result { return Result{Status: Passed, Saw: saw, Row: row} }
func fail(row int, saw string) Result { return Result{Status: Failed, Saw: saw, Row: row} }
func skip(row int, saw string) Result { return Result{Status: Skipped, Saw: saw, Row: row} }
