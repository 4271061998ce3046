package assert

import (
	"strings"
)

// toolOrder passes if the tools were called in that order, with any other calls between them.
var toolOrder = kind{"tool_order", "[search, read_note]", func(value *node) ([]Rule, error) {
	nodes, err := value.tools()
	var tools []string
	for _, tool := range nodes {
		tools = append(tools, tool.text)
	}
	return one(quoteList(tools), func() check {
		found, row := 0, noRow
		return check{
			asked: func(r *request) {
				if found < len(tools) && r.Name == tools[found] {
					found, row = found+1, r.Index
				}
			},
			verdict: func(e *evidence) Result {
				saw := "saw " + strings.Join(tools[:found], ", then ")
				switch found {
				case len(tools):
					return pass(row, saw)
				case 0:
					return e.unlessMisnamed(tools[0], fail(noRow, tools[0]+" was not called"+e.instead()))
				}
				return e.unlessMisnamed(tools[found], fail(row, saw+", and no "+tools[found]+" after that"))
			},
		}
	}), err
}}
