package app

import (
	"cmp"
	"slices"
	"strings"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/session"
)

// The list of a comparison has what differs beyond the calls, and then the
// calls. An entry's index counts through both.

const notCounted = "not counted"

type compareRow struct {
	Index  int       `json:"index"`
	Kind   diff.Kind `json:"kind"`
	Title  string    `json:"title"`
	Before string    `json:"before"`
	After  string    `json:"after"`
	Tag    string    `json:"tag"`
	Worse  bool      `json:"worse"` // an error is new
	// Folded is how many unchanged calls the row stands for, or 0.
	Folded int `json:"folded"`
}

type compareDetail struct {
	Row     compareRow     `json:"row"`
	Breaks  []string       `json:"breaks"`
	Note    string         `json:"note"`
	Before  *diff.CallSide `json:"before"`
	After   *diff.CallSide `json:"after"`
	Changes diff.Changes   `json:"changes"`
}

func listBeyondCalls(c *actions.Comparison) []compareDetail {
	const harmless = "This is shown, but it does not make the sessions different."
	var all []compareDetail
	add := func(row compareRow, counts bool, detail compareDetail) {
		if row.Index = len(all); !counts {
			row.Tag, detail.Note = notCounted, strings.TrimSpace(detail.Note+" "+harmless)
		}
		detail.Row = row
		all = append(all, detail)
	}
	for _, d := range c.Definitions {
		row := compareRow{Kind: d.Kind, Title: d.Type + " " + d.Name, After: strings.Join(d.Breaks, "; ")}
		if len(d.Breaks) > 0 {
			row.Tag = "breaking"
		} else if d.Kind == diff.Changed {
			row.After = phrase.Count(len(d.Changes), "change") + " to its definition"
		}
		add(row, true, compareDetail{Breaks: d.Breaks, Changes: diff.Changes{Changes: d.Changes}})
	}
	for _, f := range c.Findings {
		row := compareRow{Kind: f.Kind, Title: string(f.Severity) + " " + f.Rule, After: f.Message, Worse: f.Kind == diff.Added}
		if f.Kind == diff.Removed {
			row.Before, row.After = f.Message, ""
		}
		add(row, f.Counts, compareDetail{Note: f.Message})
	}
	for _, f := range c.Facts {
		change := diff.Change{Path: f.Name, Kind: diff.Changed, Before: f.Before, After: f.After}
		add(compareRow{Kind: diff.Changed, Title: f.Name, Before: f.Before, After: f.After}, f.Counts, compareDetail{Changes: diff.Changes{Changes: []diff.Change{change}}})
	}
	if len(c.Ignored) > 0 {
		row := compareRow{Kind: diff.Unchanged, Title: "definitions", After: phrase.Count(len(c.Ignored), "field") + " ignored"}
		add(row, false, compareDetail{Changes: diff.Changes{Ignored: c.Ignored}})
	}
	return all
}

func (c *comparison) detail(index int) compareDetail {
	if index < len(c.beyond) {
		return c.beyond[index]
	}
	d := c.Call(index - len(c.beyond))
	describe := func(s *diff.CallSide) string {
		if s == nil {
			return ""
		} else if s.Status != session.OK {
			return strings.TrimSuffix(string(s.Status)+" · "+s.Arguments, " · ")
		}
		return s.Arguments
	}
	row := compareRow{Index: index, Kind: d.Kind, Title: cmp.Or(d.Name, d.Method), Before: describe(d.Before), After: describe(d.After)}
	row.Worse = d.Kind != diff.Unchanged && d.After != nil && d.After.Status != session.OK
	switch {
	case len(d.Changes.Changes) > 0:
		row.Tag = phrase.Count(len(d.Changes.Changes)+d.More, "change")
	case len(d.NotCompared) > 0:
		row.Tag = "not all compared"
	case len(d.Ignored) > 0:
		row.Tag = phrase.Count(len(d.Ignored), "field") + " ignored"
	}
	return compareDetail{Row: row, Before: d.Before, After: d.After, Changes: d.Changes}
}

type compareLine struct{ index, folded int32 }

func (c *comparison) unchanged(index int) bool {
	return index >= len(c.beyond) && c.KindAt(index-len(c.beyond)) == diff.Unchanged
}

// counts reports whether an entry makes the sessions different.
func (c *comparison) counts(index int) bool {
	return !c.unchanged(index) && (index >= len(c.beyond) || c.beyond[index].Row.Tag != notCounted)
}

// fold returns the list in which each run of unchanged calls is one line, unless it begins at one of unfolded.
func (c *comparison) fold(unfolded []int) []compareLine {
	const shortest = 3
	if c.lines != nil && slices.Equal(unfolded, c.unfolded) {
		return c.lines
	}
	c.unfolded, c.lines = unfolded, []compareLine{}
	for start, end, total := 0, 0, len(c.beyond)+c.Len(); start < total; start = end {
		for end = start + 1; end < total && c.unchanged(start) && c.unchanged(end); {
			end++
		}
		if end-start >= shortest && !slices.Contains(unfolded, start) {
			c.lines = append(c.lines, compareLine{int32(start), int32(end - start)})
			continue
		}
		for i := start; i < end; i++ {
			c.lines = append(c.lines, compareLine{index: int32(i)})
		}
	}
	return c.lines
}

type compareView struct {
	compareQuery
	Unfolded []int `json:"unfolded"`
}

type compareRowQuery struct {
	compareView
	From  int `json:"from"`
	Count int `json:"count"`
}

type comparePage struct {
	Total int          `json:"total"`
	From  int          `json:"from"`
	Rows  []compareRow `json:"rows"`
}

func (ui *compareScreen) listCompareRows(q compareRowQuery) (comparePage, error) {
	return withComparison(ui, q.compareQuery, func(c *comparison) comparePage {
		lines := c.fold(q.Unfolded)
		page := comparePage{Total: len(lines), From: min(max(q.From, 0), len(lines))}
		for _, line := range lines[page.From:min(page.From+min(max(q.Count, 0), maxPage), len(lines))] {
			page.Rows = append(page.Rows, c.row(line))
		}
		return page
	})
}

func (c *comparison) row(line compareLine) compareRow {
	if line.folded > 0 {
		return compareRow{Index: int(line.index), Kind: diff.Unchanged, Title: phrase.Count(int(line.folded), "unchanged call"), Folded: int(line.folded)}
	}
	return c.detail(int(line.index)).Row
}

type compareStep struct {
	compareView
	From int `json:"from"` // an index; -1 for before the first
	By   int `json:"by"`
	// Changes makes it step over what is unchanged, and go round at the ends.
	Changes bool `json:"changes"`
}

type compareStop struct {
	Row   *compareRow `json:"row"`
	Place int         `json:"place"`
}

func (ui *compareScreen) stepComparison(s compareStep) (compareStop, error) {
	return withComparison(ui, s.compareQuery, func(c *comparison) compareStop {
		lines := c.fold(s.Unfolded)
		place, exact := slices.BinarySearchFunc(lines, s.From, func(l compareLine, index int) int { return int(l.index) - index })
		if !exact && s.By > 0 {
			place--
		}
		for range lines {
			if !s.Changes {
				place = min(max(place+s.By, 0), len(lines)-1)
			} else if place = ((place+s.By)%len(lines) + len(lines)) % len(lines); !c.counts(int(lines[place].index)) {
				continue
			}
			return compareStop{new(c.row(lines[place])), place}
		}
		return compareStop{}
	})
}

type compareItem struct {
	compareQuery
	Index int `json:"index"`
}

func (ui *compareScreen) describeCompared(q compareItem) (compareDetail, error) {
	return withComparison(ui, q.compareQuery, func(c *comparison) compareDetail {
		if q.Index < 0 || q.Index >= len(c.beyond)+c.Len() {
			return compareDetail{}
		}
		return c.detail(q.Index)
	})
}
