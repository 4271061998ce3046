package assert

import (
	"fmt"
)

// toolCalled passes if the tool was called. Given a list, each tool must have been called. A blocked or cancelled call counts.
var toolCalled = kind{"tool_called", "search", eachTool(func(e *evidence, tool string) Result {
	count, row, saw := e.calls(tool)
	if count > 0 {
		return pass(row, saw)
	}
	return e.unlessMisnamed(tool, fail(noRow, saw+e.instead()))
})}

// toolNotCalled passes if the tool was never called. Given a list, none of the tools may have been called.
var toolNotCalled = kind{"tool_not_called", "delete_note", eachTool(func(e *evidence, tool string) Result {
	count, row, saw := e.calls(tool)
	if count > 0 {
		return fail(row, saw)
	}
	return e.unlessMisnamed(tool, pass(noRow, saw))
})}

// eachTool makes a rule of each tool in a list.
func eachTool(verdict func(*evidence, string) Result) func(*node) ([]Rule, error) {
	return func(value *node) ([]Rule, error) {
		tools, err := value.tools()
		var rules []Rule
		for _, tool := range tools {
			rules = append(rules, Rule{quote(tool.text), tool.line, func() check {
				return check{verdict: func(e *evidence) Result { return verdict(e, tool.text) }}
			}})
		}
		return rules, err
	}
}

// toolCalledTimes passes if the tool was called exactly that often. A call with several rounds, or a task, is one call.
var toolCalledTimes = kind{"tool_called_times", "{tool: search, times: 2}", func(value *node) ([]Rule, error) {
	tool, other, err := value.toolAnd("times")
	if err != nil {
		return nil, err
	}
	times, err := other.count()
	verdict := func(e *evidence) Result {
		count, row, saw := e.calls(tool)
		switch {
		case count > times:
			return fail(row, saw)
		case count < times:
			return e.unlessMisnamed(tool, fail(row, saw))
		}
		return e.unlessMisnamed(tool, pass(row, saw))
	}
	return one(fmt.Sprintf("{tool: %s, times: %d}", quote(tool), times), func() check { return check{verdict: verdict} }), err
}}

func one(text string, begin func() check) []Rule { return []Rule{{Text: text, begin: begin}} }
