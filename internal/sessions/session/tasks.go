package session

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/mcp"
)

// taskOf returns the call whose task a request is about, or nil.
func (p *Pairer) taskOf(s *Sighting) *Call {
	if !mcp.IsAboutTask(s.Method) {
		return nil
	}
	return p.tasks[taskKey(s.Record.From, s.text(s.layout.params.task))]
}

func (p *Pairer) beginTask(c *Call, task gjson.Result, s *Sighting) {
	c.Task = strings.Clone(task.Get("taskId").Str)
	p.tasks[taskKey(c.From, c.Task)] = c
	p.taskStatus(c, task, s)
}

// polled takes the response to a request about c's task.
func (p *Pairer) polled(c *Call, method string, s *Sighting) {
	switch {
	case method == mcp.GetTaskResult:
		if c.Status != Cancelled {
			failedBefore := c.Status == Failed
			if isError := s.Result.Get("isError").Bool(); !failedBefore || isError || s.Error.Exists() {
				p.judge(c, s.Result, s.Error, isError, s)
			}
		}
		p.settle(c)
	case s.Error.Exists():
		// A task that the server has lost will never end. A refused cancel changes nothing.
		if method == mcp.GetTask && c.Status == Pending {
			p.judge(c, s.Result, s.Error, false, s)
		}
	case method == mcp.CancelTask && !s.Result.Get("status").Exists():
		// From 2026-07-28 this is only an acknowledgement; a later poll can overrule it.
		if c.Status == Pending {
			p.conclude(c, Cancelled, s.Record.Time)
		}
	default:
		p.taskStatus(c, s.Result, s)
	}
}

// taskStatus applies a task's state. Before 2026-07-28 the result comes
// separately, from tasks/result, so a task without one does not settle its call.
func (p *Pairer) taskStatus(c *Call, task gjson.Result, s *Sighting) {
	status := task.Get("status").Str
	if status != "completed" && status != "failed" && status != "cancelled" {
		return
	}
	result, failure := task.Get("result"), task.Get("error")
	switch {
	case status == "cancelled":
		p.conclude(c, Cancelled, s.Record.Time)
	case status == "completed" || failure.Exists() || result.Get("isError").Bool():
		p.judge(c, result, failure, result.Get("isError").Bool(), s)
	default:
		p.conclude(c, Failed, s.Record.Time)
		c.Failure, c.Outcome = TaskError, len(c.Parts)-1
		c.Error = keep(cmp.Or(task.Get("statusMessage").Str, "The task failed and gave no reason"), maxError)
	}
	if result.Exists() || failure.Exists() {
		p.settle(c)
	}
}
