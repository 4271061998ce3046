package mcpserver

import (
	"context"
	"encoding/json"
	"errors"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/sessions/session"
)

var getProblems = tool[problemsInput]{
	name: "get_problems", title: "Get problems", run: (*server).getProblems,
	description: "Check one session for protocol violations, tool schemas that clients reject, " +
		"stray output and other faults that do not show up as failed calls. " +
		"Each finding says whose fault it is and how to fix it. The worst come first.",
}

type problemsInput struct {
	choice
	IncludePayloads bool `json:"include_payloads,omitempty" jsonschema:"Also give each finding's evidence, which may quote arguments and results."`
	paging
}

type problemsReply struct {
	about
	Errors   int               `json:"errors"`
	Warnings int               `json:"warnings"`
	Total    int               `json:"total"`
	Findings []json.RawMessage `json:"findings"`
	Next     string            `json:"next_cursor,omitempty"`
	Skipped  []string          `json:"skipped_rules,omitempty"` // on the first page
}

type findingItem struct {
	Rule     string        `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Fault    lint.Fault    `json:"fault"`
	Tool     string        `json:"tool,omitempty"`
	Clients  []string      `json:"clients,omitempty"`
	Message  string        `json:"message"`
	Why      string        `json:"why"`
	Fix      string        `json:"fix"`
	Count    int           `json:"count"`
	Rows     []int         `json:"rows,omitempty"`
	Evidence []string      `json:"evidence,omitempty"`
}

func (s *server) getProblems(ctx context.Context, in problemsInput) (any, error) {
	p, err := in.open("get_problems")
	if err != nil {
		return nil, err
	}
	path, err := s.find(in.choice, p)
	if err != nil {
		return nil, err
	}
	survey, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	checker, err := lint.Open(path, lint.Options{Setup: survey.SetupOf}, session.Observer{})
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	for more := true; more; {
		if more, err = checker.Advance(recordsAtOnce); err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
	}
	report := checker.Report()
	for i := p.from.Index; i < len(report.Findings); i++ {
		if !p.add(findingOf(report.Findings[i], in.IncludePayloads), cursor{Index: i}) {
			break
		}
	}
	reply := problemsReply{describe(checker.Stream), report.Count(lint.Error), report.Count(lint.Warning), len(report.Findings), p.items, p.next, nil}
	if report.NoTraffic {
		reply.Notices = append(reply.Notices, report.Notes[0])
	}
	if in.Cursor == "" {
		for _, skip := range report.Skipped {
			reply.Skipped = append(reply.Skipped, skip.Rule)
		}
	}
	return reply, nil
}

func findingOf(f lint.Finding, withPayloads bool) findingItem {
	item := findingItem{
		Rule: f.Rule, Severity: f.Severity, Fault: f.Fault, Tool: clip(f.Tool, maxName), Clients: f.Clients,
		Message: findingText(f.Rule, f.Message, withPayloads), Why: clip(f.Why, maxText), Fix: clip(f.Fix, maxText), Count: f.Count,
	}
	for _, e := range f.Evidence {
		if e.Row >= 0 {
			item.Rows = append(item.Rows, e.Row)
		}
		if withPayloads && e.Text != "" {
			item.Evidence = append(item.Evidence, clip(e.Text, maxText))
		}
	}
	return item
}

// findingText gives a rule's summary in the place of words that may quote a payload.
func findingText(ruleID, message string, withPayloads bool) string {
	if ruleID != "" && !withPayloads {
		if rule, err := lint.Find(ruleID); err == nil && rule.Needs.Payloads {
			return rule.Summary
		}
	}
	return clip(message, maxText)
}
