package cli

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/stats"
)

type groupJSON struct {
	Name       string  `json:"name,omitempty"`
	Calls      int     `json:"calls"`
	Failed     int     `json:"failed"`
	Unanswered int     `json:"unanswered"`
	Slow       int     `json:"slow"`
	Blocked    int     `json:"blocked"`
	Average    float64 `json:"averageMs"`
	Median     float64 `json:"medianMs"`
	P95        float64 `json:"p95Ms"`
	Longest    float64 `json:"longestMs"`
	Output     int64   `json:"outputBytes"`
}

func newGroupJSON(g *stats.Group) groupJSON {
	return groupJSON{
		g.Name, g.Calls, g.Failed, g.Unanswered, g.Slow, g.Blocked,
		session.Milliseconds(g.Average), session.Milliseconds(g.Median), session.Milliseconds(g.P95), session.Milliseconds(g.Longest), g.Output,
	}
}

type statsJSON struct {
	Messages int64 `json:"messages"`
	groupJSON
	Lost     int64       `json:"lost"`
	Damaged  int64       `json:"damaged"`
	Span     float64     `json:"spanMs"`
	Thinking float64     `json:"thinkingMs"`
	Tokens   int64       `json:"estimatedTokens"`
	Cost     float64     `json:"estimatedCost"`
	Price    float64     `json:"price"`
	Methods  []groupJSON `json:"methods"`
	Tools    []groupJSON `json:"tools"`

	NotCaptured []trace.Aspect `json:"notCaptured,omitempty"` // what another tool did not record, which leaves some figures at 0
}

func statsCommand(in *invocation) *cobra.Command {
	var merged bool
	var slow threshold
	cmd := in.reports(&cobra.Command{
		Use:   "stats [SESSION]",
		Short: "Count calls, time and tokens by method and tool; exit 1 if a call failed",
		Long: "Count calls, time and tokens by method and tool. It exits 1 if a call ended in a JSON-RPC error, a\n" +
			"tool's isError or a crash. A blocked call and a declined server/discover probe do not count as failures.\n\n" + sessionHelp,
		Example: "  sightglass stats notes\n  sightglass stats --merged --json | jq .estimatedTokens",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			settings := in.viewerSettings()
			all, err := in.readTimelines(args, merged)
			if err != nil {
				return err
			}
			defer all.close()
			s := stats.Of(all, cmp.Or(time.Duration(slow), settings.Slow))
			if j := newStatsJSON(all, s, settings.Price); in.json {
				err = in.out.json(j)
			} else {
				in.printStats(all, s, j)
			}
			if in.noteEndings(all); err == nil && s.Failed > 0 {
				return exitFailed
			}
			return err
		},
	})
	cmd.Flags().BoolVar(&merged, "merged", false, mergedHelp)
	slow.register(cmd)
	return cmd
}

func newStatsJSON(all timelines, s *stats.Stats, price float64) statsJSON {
	j := statsJSON{
		groupJSON: newGroupJSON(&s.Group), Span: session.Milliseconds(s.Span), Thinking: session.Milliseconds(s.Thinking),
		Tokens: s.Tokens, Cost: s.Cost(price), Price: price, Methods: []groupJSON{}, Tools: []groupJSON{},
	}
	for _, t := range all {
		j.Messages, j.Lost, j.Damaged = j.Messages+t.Messages, j.Lost+t.Lost, j.Damaged+t.Damaged
		j.NotCaptured = append(j.NotCaptured, t.Header.NotCaptured...)
	}
	for _, g := range s.ByMethod {
		j.Methods = append(j.Methods, newGroupJSON(g))
	}
	for _, g := range s.ByTool {
		j.Tools = append(j.Tools, newGroupJSON(g))
	}
	return j
}

func (in *invocation) printStats(all timelines, s *stats.Stats, j statsJSON) {
	var rows [][]span
	add := func(label string, tint colour, text string) {
		rows = append(rows, []span{paint(dim, label), paint(tint, text)})
	}
	for _, t := range all {
		add("Session", bold, t.Header.Name+" "+t.Header.ID)
	}
	add("Messages", "", humanize.Comma(j.Messages))
	add("Calls", "", humanize.Comma(int64(s.Calls)))
	add("Failed", failures(int64(s.Failed)).colour, humanize.Comma(int64(s.Failed)))
	for _, count := range []struct {
		label string
		n     int64
	}{{"Unanswered", int64(s.Unanswered)}, {"Slow", int64(s.Slow)}, {"Blocked", int64(s.Blocked)}, {"Lost", j.Lost}} {
		if count.n > 0 {
			add(count.label, yellow, humanize.Comma(count.n))
		}
	}
	timed, sized := !slices.Contains(j.NotCaptured, trace.NoTimes), !slices.Contains(j.NotCaptured, trace.NoPayloads)
	add("Duration", "", ifCaptured(timed, phrase.Duration(s.Average)+" on average, "+phrase.Duration(s.P95)+" at p95"))
	add("Span", "", phrase.Duration(s.Span))
	add("Thinking", "", ifCaptured(timed, phrase.Duration(s.Thinking)+" between calls"))
	add("Output", "", ifCaptured(sized, phrase.Size(s.Output)))
	add("Tokens", "", ifCaptured(sized, humanize.Comma(s.Tokens)+" (estimated)"))
	add("Cost", "", ifCaptured(sized, fmt.Sprintf("$%.4f (estimated, at $%g for a million tokens)", j.Cost, j.Price)))
	in.out.table(nil, rows)
	in.printGroups("METHOD", s.ByMethod, timed, sized)
	in.printGroups("TOOL", s.ByTool, timed, sized)
}

func ifCaptured(captured bool, text string) string {
	if !captured {
		return "not captured"
	}
	return text
}

func (in *invocation) printGroups(heading string, groups []*stats.Group, timed, sized bool) {
	took := func(d time.Duration) span { return plain(ifCaptured(timed, phrase.Duration(d))) }
	var rows [][]span
	for _, g := range groups {
		rows = append(rows, []span{
			paint(bold, g.Name), plain(fmt.Sprint(g.Calls)), failures(int64(g.Failed)), took(g.Average), took(g.Median),
			took(g.P95), took(g.Longest), plain(ifCaptured(sized, phrase.Size(g.Output))),
		})
	}
	if len(rows) > 0 {
		in.out.line()
		in.out.table([]string{heading, "CALLS", "FAILED", "AVERAGE", "MEDIAN", "P95", "LONGEST", "OUTPUT"}, rows)
	}
}

// failures is a table's cell, which is blank for none.
func failures(n int64) span {
	if n == 0 {
		return plain("")
	}
	return paint(red, fmt.Sprint(n))
}
