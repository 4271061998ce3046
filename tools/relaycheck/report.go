//go:build unix

package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"
)

// A metric holds one sample per session.
type metric struct {
	Name    string    `json:"name"`
	Median  float64   `json:"median"`
	Ratio   float64   `json:"ratio,omitempty"`
	Samples []float64 `json:"samples"`
}

func (t *target) metric(name string) *metric {
	for _, m := range t.Metrics {
		if m.Name == name {
			return m
		}
	}
	return nil
}

func (t *target) addSample(name string, value float64) {
	m := t.metric(name)
	if m == nil {
		m = &metric{Name: name}
		t.Metrics = append(t.Metrics, m)
	}
	m.Samples = append(m.Samples, value)
}

// quantile uses the nearest-rank method.
func quantile(values []float64, q float64) float64 {
	rank := int(math.Ceil(q * float64(len(values))))
	return slices.Sorted(slices.Values(values))[max(rank-1, 0)]
}

func (r *benchRun) summarize() {
	for _, t := range r.Targets {
		for _, m := range t.Metrics {
			m.Median = quantile(m.Samples, 0.5)
		}
	}
	baseline := r.target(r.Baseline)
	for _, t := range r.Targets {
		for _, m := range t.Metrics {
			if base := baseline.metric(m.Name); base != nil && base.Median > 0 && t != baseline {
				m.Ratio = m.Median / base.Median
			}
		}
	}
}

func (r *benchRun) print(w io.Writer) error {
	fmt.Fprintf(w, "Medians of %d rounds, with the ratio to %s. %d CPUs, load %s before and %s after.\n",
		r.Sizes.Rounds, r.Baseline, r.CPUs, r.LoadBefore, r.LoadAfter)
	fmt.Fprintf(w, "Each round: %d starts, %d small calls, %d calls with a 1 MiB result, a flood of %d calls.\n\n",
		r.Sizes.Starts, r.Sizes.Small, r.Sizes.Large, r.Sizes.Flood)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(label string, cell func(*target) any) {
		fmt.Fprint(table, label)
		for _, t := range r.Targets {
			fmt.Fprint(table, "\t", cell(t))
		}
		fmt.Fprintln(table)
	}
	row("", func(t *target) any { return t.Name })
	fullest := slices.MaxFunc(r.Targets, func(a, b *target) int { return len(a.Metrics) - len(b.Metrics) })
	for _, m := range fullest.Metrics {
		row(m.Name, func(t *target) any { return t.metric(m.Name).cell() })
	}
	row("total sessions", func(t *target) any { return t.Sessions })
	row("total messages to server", func(t *target) any { return t.ToServer })
	row("total messages to client", func(t *target) any { return t.ToClient })
	return table.Flush()
}

func (m *metric) cell() string {
	if m == nil {
		return "-"
	}
	text := fmt.Sprintf("%.1f", m.Median)
	if m.Median >= 100 {
		text = fmt.Sprintf("%.0f", m.Median)
	}
	if m.Ratio > 0 {
		text += fmt.Sprintf(" (%.3gx)", m.Ratio)
	}
	return text
}
