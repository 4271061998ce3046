package doctor

import (
	"cmp"
	"slices"
	"strings"
)

// Brief returns the problem for a reader who has already been shown how the server ended, and its stderr.
func (p Problem) Brief() Problem {
	p.Message = cmp.Or(p.brief, p.Message)
	return p
}

// Output returns the heading and the lines of stderr to show under the problems, without what they have quoted.
// It returns no lines if they have quoted all of them.
func (r Report) Output() (heading string, stderr []string) {
	quoted := func(text string) bool {
		return slices.ContainsFunc(r.Problems, func(p Problem) bool { return strings.Contains(p.Message, text) })
	}
	if len(r.Stderr) == 0 || len(r.Stderr) == 1 && quoted(": "+strings.TrimSpace(r.Stderr[0])) {
		return "", nil
	}
	if quoted(r.Ending) {
		return "The server's last lines on stderr", r.Stderr
	}
	return r.Ending + " Its last lines on stderr", r.Stderr
}
