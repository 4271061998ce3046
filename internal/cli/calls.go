package cli

import (
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

func callsCommand(in *invocation) *cobra.Command {
	l, steps := &listing{invocation: in}, uint(0)
	cmd := l.register(&cobra.Command{
		Use:   "calls [SESSION]",
		Short: "List a session's calls, with the real error of each that failed",
		Long: "List a session's calls in the order they were made, with the pauses between them. A call with the tool\n" +
			"and arguments of an earlier one is marked RETRY.\n\n" + sessionHelp,
		Example: "  sightglass calls notes --filter is:failed --verbose\n  sightglass calls --merged --step-threshold 20 --latency-threshold 500\n" +
			"  sightglass calls --json | jq '.[] | select(.retry)'",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := l.prepare(); err != nil {
				return err
			}
			all, err := in.readTimelines(args, l.merged)
			if err != nil {
				return err
			}
			defer all.close()
			l.printAll(all)
			if made := toolCalls(all); cmd.Flags().Changed("step-threshold") && made > int(steps) {
				in.warn("The session has %s, more than the step threshold of %d.", phrase.Count(made, "tool call"), steps)
			}
			in.noteEndings(all)
			return nil
		},
	})
	cmd.Flags().BoolVarP(&l.payloads, "verbose", "v", false, "also print each call's arguments, result and stderr")
	cmd.Flags().UintVar(&steps, "step-threshold", 0, "warn if there are more tool calls than this `number`")
	return cmd
}

func (l *listing) printAll(all timelines) {
	v, list := l.view(all), jsonList{to: l.out}
	if l.emit = list.add; l.json {
		defer list.close()
	}
	// A pause means something only between neighbours.
	var axis *timeline.Axis
	if l.mode == timeline.Calls && l.filter.Empty() && !l.json {
		axis = timeline.NewAxis(timeline.InOrder(all), timeline.Now(all))
	}
	for i, ref := range v.Matches() {
		if axis != nil && i > 0 && v.Time(ref) != v.Time(v.Matches()[i-1]) {
			if idle := axis.IdleBefore(v.Time(ref)); idle > 0 {
				l.out.line(paint(dim, under+phrase.Duration(time.Duration(idle)*time.Microsecond)+" idle"))
			}
		}
		l.print(all[ref.Source], int(ref.Index))
	}
	l.noteNothing(v)
}

func toolCalls(all timelines) (n int) {
	for r := range timeline.InOrder(all) {
		if r.Kind == session.KindCall && r.Method == mcp.CallTool {
			n++
		}
	}
	return n
}
