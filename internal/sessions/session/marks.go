package session

import "fmt"

// Warnings returns the marks that suggest trouble.
func (c *Call) Warnings() (marks []string) {
	if c.Retry {
		marks = append(marks, "retry")
	}
	if c.Late {
		marks = append(marks, "late answer")
	}
	return marks
}

// Marks are the words, beside its verdict, that set a call apart.
func (c *Call) Marks() []string {
	marks := c.Warnings()
	if c.Rounds > 1 {
		marks = append(marks, fmt.Sprintf("%d rounds", c.Rounds))
	}
	if c.Task != "" {
		marks = append(marks, "task")
	}
	if c.Progress > 0 {
		marks = append(marks, fmt.Sprintf("%d progress", c.Progress))
	}
	return marks
}
