//go:build unix

package main

import (
	"io"
	"testing"
)

func TestOnlyLastingGrowthFails(t *testing.T) {
	for name, each := range map[string]struct {
		memory     []float64
		goroutines float64
		flat       bool
	}{
		"warming up":         {[]float64{5, 10, 20, 20, 20, 21, 20, 21}, 12, true},
		"leaking memory":     {[]float64{5, 10, 15, 20, 25, 30, 35, 40}, 12, false},
		"leaking goroutines": {[]float64{20}, 40, false},
	} {
		short, long := &samples{}, &samples{}
		short.add(measure{"proxy", goroutines}, 10)
		long.add(measure{"proxy", goroutines}, each.goroutines)
		for _, value := range each.memory {
			long.add(measure{"proxy", memory}, value)
		}
		if got := report(io.Discard, short, long); got != each.flat {
			t.Errorf("%s: flat is %v", name, got)
		}
	}
}
