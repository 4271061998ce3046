package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/settings"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/usage"
)

// overviewOrders give what a row is sorted by, the largest first.
var overviewOrders = map[string]func(f *usage.Figures, tokens int64) float64{
	"calls":  func(f *usage.Figures, _ int64) float64 { return float64(f.Calls) },
	"failed": func(f *usage.Figures, _ int64) float64 { return float64(f.Failed) / float64(max(f.Calls, 1)) },
	"p50":    func(f *usage.Figures, _ int64) float64 { return f.Median },
	"p95":    func(f *usage.Figures, _ int64) float64 { return f.P95 },
	"size":   func(f *usage.Figures, _ int64) float64 { return float64(f.Output) / float64(max(f.Calls, 1)) },
	"last":   func(f *usage.Figures, _ int64) float64 { return float64(f.LastUsed.UnixMilli()) },
	"tokens": func(_ *usage.Figures, tokens int64) float64 { return float64(tokens) },
}

func overviewCommand(in *invocation) *cobra.Command {
	var since, order string
	var verbose bool
	orders := strings.Join(slices.Sorted(maps.Keys(overviewOrders)), ", ")
	cmd := in.reports(&cobra.Command{
		Use:   "overview [NAME...]",
		Short: "Show how each server and tool was used, across all sessions of a period",
		Long: "Sum up the tool calls that your clients made, with a row for each entry. Give a NAME to see each tool of that entry.\n" +
			"It points out tools that are never called, fail often or return too much, and definitions that have changed.",
		Example: "  sightglass overview\n  sightglass overview notes --since 30d --sort p95",
		RunE: func(_ *cobra.Command, names []string) error {
			period, err := settings.ParseAge(since)
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			by := overviewOrders[order]
			if by == nil {
				return fmt.Errorf("cannot sort by %q: use one of %s", order, orders)
			}
			survey, err := in.survey()
			if err != nil {
				return err
			}
			defer survey.Close()
			o := survey.Overview(period, time.Now(), names...)
			for _, name := range names {
				if !slices.ContainsFunc(o.Entries, func(e actions.EntryUse) bool { return strings.EqualFold(e.Name, name) }) {
					return fmt.Errorf("no server named %q had a session in the period: `sightglass overview` lists those that did", name)
				}
			}
			slices.SortStableFunc(o.Entries, func(a, b actions.EntryUse) int {
				return cmp.Compare(by(&b.Figures, b.Tokens), by(&a.Figures, a.Tokens))
			})
			for _, e := range o.Entries {
				slices.SortStableFunc(e.Tools, func(a, b actions.ToolUse) int { return cmp.Compare(by(&b.Figures, b.Tokens), by(&a.Figures, a.Tokens)) })
			}
			if in.json {
				err = in.out.json(o.Entries)
			} else {
				in.printOverview(o, verbose || len(names) > 0)
			}
			for _, warning := range o.Warnings {
				in.warn("%s", warning)
			}
			return err
		},
	})
	in.bindSelection(cmd.Flags())
	cmd.Flags().StringVar(&since, "since", "7d", "how far back to look: an `age` such as 24h or 30d")
	cmd.Flags().StringVar(&order, "sort", "calls", "the `column` to sort by: "+orders)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "list the tools of every entry")
	return cmd
}

// survey reads what is new in the folder of sessions. The caller closes the result.
func (in *invocation) survey() (*actions.Survey, error) {
	caller, err := in.caller()
	if err != nil {
		return nil, err
	}
	budget.lists(caller.Library().Dir)
	defer in.startProgress("Reading sessions").stop()
	return caller.ReadSurvey()
}

func (in *invocation) printOverview(o actions.Overview, withTools bool) {
	in.out.line(plain(o.Covers))
	if len(o.Entries) == 0 {
		in.note("To record a server, run `sightglass wrap NAME` and restart its client. Replays, mocks, imports and the demo do not count.")
		return
	}
	var rows [][]span
	var advice []string
	for _, e := range o.Entries {
		remarks := strings.Join(e.Remarks(), ", ")
		if e.Changed {
			advice = append(advice, "The definitions of "+e.Of.Label()+" have changed. `sightglass failures` shows how.")
		}
		if twin := func(other actions.EntryUse) bool {
			return other.Of != e.Of && other.Name == e.Name && other.ClientName == e.ClientName
		}; slices.ContainsFunc(o.Entries, twin) {
			e.ClientName += " (" + cmp.Or(e.Project, e.Config, e.Of.Folder) + ")"
		}
		lead := []span{paint(bold, e.Name), plain(e.ClientName), plain(humanize.Comma(int64(e.Sessions)))}
		rows = append(rows, slices.Concat(lead, figureCells(e.Figures, e.Tokens), []span{paint(yellow, remarks)}))
		for _, tool := range e.Tools {
			if withTools {
				lead := []span{plain("  " + tool.Name), {}, {}}
				rows = append(rows, slices.Concat(lead, figureCells(tool.Figures, tool.Tokens), []span{paint(yellow, strings.Join(tool.InWords(), ", "))}))
			}
		}
		if at := slices.IndexFunc(e.Tools, func(t actions.ToolUse) bool { return len(t.Remarks) > 0 && !t.Hidden }); at >= 0 && withTools {
			words := []string{"hide", e.Name, e.Tools[at].Name}
			if e.Client != "" {
				words = append(words, "--client", e.Client)
			}
			advice = append(advice, "To hide a tool: "+launch.Hint(words...))
		}
	}
	in.out.line()
	in.out.table([]string{"SERVER", "CLIENT", "SESSIONS", "CALLS", "FAILED", "P50", "P95", "RESULT", "LAST USE", "TOKENS", "BY DAY", ""}, rows)
	in.out.line()
	if !withTools {
		advice = append(advice, "`sightglass overview NAME` lists an entry's tools.")
	}
	const legend = "RESULT is the average size of a result. TOKENS is the estimated size of the tool definitions."
	for _, line := range slices.Concat([]string{legend}, o.Notes, advice) {
		in.out.line(paint(dim, line))
	}
}

func figureCells(f usage.Figures, tokens int64) []span {
	cells := []span{plain(humanize.Comma(int64(f.Calls))), {}, {}, {}, {}, {}, {}, paint(cyan, sparkline(f.Days))}
	took := func(ms float64) span { return plain(phrase.Duration(time.Duration(ms * float64(time.Millisecond)))) }
	if f.Failed > 0 {
		cells[1] = paint(red, fmt.Sprintf("%.3g%%", max(100*float64(f.Failed)/float64(f.Calls), 0.001)))
	}
	if f.P95 > 0 {
		cells[2], cells[3] = took(f.Median), took(f.P95)
	}
	if f.Calls > 0 {
		cells[4], cells[5] = plain(phrase.Size(f.Output/int64(f.Calls))), plain(phrase.Ago(f.LastUsed))
	}
	if tokens > 0 {
		cells[6] = plain(humanize.Comma(tokens))
	}
	return cells
}

// sparkline has a column for each day, or in a long period for several.
func sparkline(days []usage.Day) string {
	const widest = 16
	bars := []rune("·▁▂▃▄▅▆▇█")
	var sums []int
	for some := range slices.Chunk(days, (len(days)+widest-1)/widest) {
		sums = append(sums, 0)
		for _, day := range some {
			sums[len(sums)-1] += day.Calls
		}
	}
	var line strings.Builder
	most, steps := max(slices.Max(sums), 1), len(bars)-1
	for _, sum := range sums {
		line.WriteRune(bars[(sum*steps+most-1)/most])
	}
	return line.String()
}
