package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
)

// This file prints a comparison, for every command that makes one.

var kindMarks = map[diff.Kind]span{
	diff.Added: paint(green, "+ "), diff.Removed: paint(red, "- "), diff.Changed: paint(yellow, "~ "), diff.Unchanged: plain("  "),
}

func (c *console) comparison(d *actions.Comparison, cause diff.Cause, all, showIgnored bool) {
	if cause.Text != "" {
		if c.line(paint(bold, cause.Text)); len(cause.Stderr) > 0 {
			c.line(paint(dim, "Its last lines on stderr:"))
			c.indented("  ", dim, strings.Join(cause.Stderr, "\n"))
		}
		c.line()
	}
	describe := func(h trace.Header) string { return h.Name + "  " + h.ID + "  " + h.Time.Local().Format(time.DateTime) }
	before, after := d.Headers()
	c.line(paint(dim, "--- "+describe(before)))
	c.line(paint(dim, "+++ "+describe(after)))
	c.differences(d.Comparison, all, showIgnored)
	c.verdict(d, showIgnored)
	if d.Replay.Failure != "" {
		c.serverFailure(d.Replay.Failure, d.Replay.Stderr)
	}
}

func (c *console) differences(d *diff.Comparison, all, showIgnored bool) {
	c.beyondCalls(d)
	c.changes(diff.Changes{Ignored: d.Ignored}, showIgnored)

	folded := 0
	unfold := func() {
		if folded > 0 {
			c.line(paint(dim, "  … "+phrase.Count(folded, "unchanged call")))
		}
		folded = 0
	}
	for row := range d.Len() {
		if ignored, notCompared := d.Hides(row); d.KindAt(row) == diff.Unchanged && !all && !notCompared && (!ignored || !showIgnored) {
			folded++
			continue
		}
		unfold()
		call := d.Call(row)
		c.line(kindMarks[call.Kind], paint(bold, call.Name), paint(dim, "  "+cmp.Or(call.After, call.Before).Arguments))
		c.changes(call.Changes, showIgnored)
	}
	unfold()
}

func (c *console) beyondCalls(d *diff.Comparison) {
	for _, def := range d.Definitions {
		c.line(kindMarks[def.Kind], plain(def.Type+" "), paint(bold, def.Name))
		for _, clause := range def.Breaks {
			c.line(paint(red, "    breaking: "), plain(clause))
		}
		c.changes(diff.Changes{Changes: def.Changes}, false)
	}
	aside := func(counts bool) span {
		if counts {
			return span{}
		}
		return paint(dim, "  (not counted)")
	}
	for _, f := range d.Findings {
		c.line(kindMarks[f.Kind], plain(string(f.Severity)+" "), paint(bold, f.Rule), plain("  "+f.Message), aside(f.Counts))
	}
	for _, f := range d.Facts {
		kind := diff.Unchanged
		if f.Counts {
			kind = diff.Changed
		}
		c.line(kindMarks[kind], plain(f.Name+": "+cmp.Or(f.Before, "none")+" → "+cmp.Or(f.After, "none")), aside(f.Counts))
	}
}

func (c *console) changes(all diff.Changes, showIgnored bool) {
	for _, change := range all.Changes {
		switch at := plain("    " + change.Path + ": "); {
		case change.Lines != nil:
			c.line(at)
			for _, line := range change.Lines {
				c.textLine(line)
			}
		case change.Kind == diff.Added:
			c.line(at, paint(green, "+ "+change.After))
		case change.Kind == diff.Removed:
			c.line(at, paint(red, "- "+change.Before))
		default:
			c.line(at, paint(red, change.Before), plain(" → "), paint(green, change.After))
		}
	}
	if all.More > 0 {
		c.line(paint(dim, "    … and "+phrase.Count(all.More, "more change")))
	}
	for _, change := range all.NotCompared {
		c.line(paint(dim, "    "+change.Path+": not compared ("+change.Reason+")"))
	}
	for _, change := range all.Ignored {
		if showIgnored {
			c.line(paint(dim, fmt.Sprintf("    %s: %s → %s (ignored: %s)", change.Path, cmp.Or(change.Before, "none"), cmp.Or(change.After, "none"), change.Reason)))
		}
	}
}

// textLine brackets the changed words where there is no colour to mark them, as git does.
func (c *console) textLine(line diff.TextLine) {
	spans := []span{plain("      "), kindMarks[line.Kind]}
	for _, word := range line.Words {
		switch {
		case !word.Changed:
			spans = append(spans, plain(word.Text))
		case c.coloured():
			spans = append(spans, paint(kindMarks[line.Kind].colour+";"+bold, word.Text))
		case line.Kind == diff.Added:
			spans = append(spans, plain("{+"+word.Text+"+}"))
		default:
			spans = append(spans, plain("[-"+word.Text+"-]"))
		}
	}
	c.line(spans...)
}

func (c *console) verdict(d *actions.Comparison, showIgnored bool) {
	s, notes := d.Summary, slices.Concat(d.Notes, d.Replay.Notes)
	c.line()
	for _, note := range notes {
		c.line(paint(yellow, note))
	}
	verdict := paint(green, d.Verdict()+" ")
	switch d.Verdict() {
	case diff.Differ, diff.ReplayFailed:
		verdict.colour = red
	case diff.SameAsFarAsKnown:
		verdict.colour = yellow
	}
	text := fmt.Sprintf("Calls: %d added, %d removed, %d changed, %d unchanged.", s.Added, s.Removed, s.Changed, s.Unchanged)
	if s.NotCompared > 0 {
		text += " " + phrase.Count(s.NotCompared, "field") + " not compared."
	}
	if s.Ignored > 0 {
		text += " " + phrase.Count(s.Ignored, "field") + " ignored"
		if !showIgnored {
			text += "; --show-ignored lists them"
		}
		text += "."
	}
	c.line(verdict, plain(text))
}

// comparisonHeadJSON is all of a comparison but its calls.
type comparisonHeadJSON struct {
	Different   bool               `json:"different"`
	Verdict     string             `json:"verdict"`
	Cause       string             `json:"cause,omitempty"`  // the likeliest cause, with --last-good
	Stderr      []string           `json:"stderr,omitempty"` // the last lines before a crash
	Before      comparedJSON       `json:"before"`
	After       comparedJSON       `json:"after"`
	Summary     diff.Summary       `json:"summary"`
	Definitions []diff.Definition  `json:"definitions"` // the tools, prompts and resources that differ
	Facts       []diff.Fact        `json:"facts"`       // what differs in versions, capabilities and the launch
	Findings    []diff.FindingDiff `json:"findings"`    // the findings that are new or gone
	Notes       []string           `json:"notes"`
	Ignored     []diff.Change      `json:"ignoredInDefinitions"`
}

type comparedJSON struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// comparisonJSON streams the calls, of which there can be millions.
func (c *console) comparisonJSON(d *actions.Comparison, cause diff.Cause) {
	fmt.Fprint(c.w, "{")
	c.comparisonMembers(d, cause)
}

// comparisonMembers ends an object that has been opened.
func (c *console) comparisonMembers(d *actions.Comparison, cause diff.Cause) {
	before, after := d.Headers()
	head := encodeJSON(comparisonHeadJSON{
		d.Different(), d.Verdict(), cause.Text, cause.Stderr, comparedJSON{before.ID, before.Name}, comparedJSON{after.ID, after.Name}, d.Summary,
		append([]diff.Definition{}, d.Definitions...), append([]diff.Fact{}, d.Facts...), append([]diff.FindingDiff{}, d.Findings...),
		append([]string{}, slices.Concat(d.Notes, d.Replay.Notes)...),
		append([]diff.Change{}, d.Ignored...),
	}, "")
	fmt.Fprint(c.w, strings.TrimSuffix(head[1:], "\n}"), ",\n  \"calls\": ")
	calls := jsonList{to: c}
	for row := range d.Len() {
		calls.add(d.Call(row))
	}
	calls.close()
	fmt.Fprintln(c.w, "}")
}
