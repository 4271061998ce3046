// Package lazy puts off work that would otherwise be done as a package is
// initialised. The proxy links every package, so each server's start would pay for it.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression on first use. It panics then if the expression is wrong.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
