// Package lazy puts off work that would otherwise be done as a package is
// initialised. The proxy links every package, so each server's start would pay for it.
package lazy

import (
	"regexp"
	"sync"
)

// A Pattern is a regular expression that is compiled on first use.
type Pattern struct {
	expression string
	once       sync.Once
	compiled   *regexp.Regexp
}

// Regexp is simple enough for the compiler to work out, so a variable that holds its result costs nothing at the start.
func Regexp(expression string) *Pattern { return &Pattern{expression: expression} }

// Get panics if the expression is wrong.
func (p *Pattern) Get() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.expression) })
	return p.compiled
}
