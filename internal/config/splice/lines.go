package splice

import (
	"slices"
	"strings"
	"sync"
)

// LineFinder returns Text.Line for a caller that asks about many places. It reads the text once, when it is first called.
func (t Text) LineFinder() func(i int) int {
	starts := sync.OnceValue(func() (starts []int) {
		at := 0
		for line := range strings.SplitAfterSeq(string(t), "\n") {
			starts, at = append(starts, at), at+len(line)
		}
		return starts
	})
	return func(i int) int {
		line, _ := slices.BinarySearch(starts(), i+1)
		return line
	}
}
