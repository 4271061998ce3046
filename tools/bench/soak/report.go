//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"text/tabwriter"
)

// A quantity is flat if it rises by no more than a tenth, plus its slack.
type quantity struct {
	name  string
	slack float64
}

var (
	memory      = quantity{"memory, MiB", 4}
	descriptors = quantity{"descriptors", 3}
	goroutines  = quantity{"goroutines", 6}
	heap        = quantity{"heap, MiB", 2}
	nodes       = quantity{"nodes", 500}
	listeners   = quantity{"listeners", 100}
)

// indexed is the MiB that the back end may keep for each call, in its index of a live session.
const indexed = 1.0 / 1024

type measure struct {
	of string
	quantity
}

// samples is what one run measured, in the order of time.
type samples struct {
	mu     sync.Mutex
	series map[measure][]float64
	counts map[string]int
}

func (s *samples) add(m measure, value float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.series == nil {
		s.series = map[measure][]float64{}
	}
	s.series[m] = append(s.series[m], value)
}

func (s *samples) count(what string, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	s.counts[what] += n
}

// quarters returns the median of each quarter of a series.
func quarters(series []float64) (medians [4]float64) {
	for i := range medians {
		from := len(series) * i / 4
		part := slices.Sorted(slices.Values(series[from:max(from+1, len(series)*(i+1)/4)]))
		medians[i] = part[len(part)/2]
	}
	return medians
}

// report compares the last quarter with the second, since caches fill in the first.
// Goroutines are compared with those at the end of the short run.
func report(w io.Writer, short, long *samples) (flat bool) {
	for _, what := range slices.Sorted(maps.Keys(long.counts)) {
		fmt.Fprintln(w, long.counts[what], what)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "\nOf\tMeasure\tEarly\tLate\tVerdict\tBy quarter")
	flat = true
	for _, m := range slices.SortedFunc(maps.Keys(long.series), func(a, b measure) int {
		return cmp.Or(cmp.Compare(a.of, b.of), cmp.Compare(a.name, b.name))
	}) {
		medians := quarters(long.series[m])
		early, late, course := medians[1], medians[3], fmt.Sprintf("%.1f", medians)
		if m.quantity == goroutines {
			early, course = short.series[m][0], ""
		}
		verdict, allowed := "flat", early*1.1+m.slack
		if m == (measure{"back end", memory}) {
			allowed += float64(long.counts["calls"]) / 2 * indexed
		}
		if late > allowed {
			verdict, flat = "GREW", false
		}
		fmt.Fprintf(table, "%s\t%s\t%.1f\t%.1f\t%s\t%s\n", m.of, m.name, early, late, verdict, course)
	}
	return flat
}
