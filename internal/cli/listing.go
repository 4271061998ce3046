package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

// A listing prints rows or lines of timelines, for calls and for tail.
type listing struct {
	*invocation
	filterText                    string
	threshold                     threshold
	merged, raw, stderr, payloads bool

	mode   timeline.Mode
	slow   time.Duration
	filter filter.Filter
	emit   func(value any) // prints JSON
	// settledOnly has a follower print each call once, and nothing about the session.
	settledOnly bool
}

func (l *listing) register(cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&l.filterText, "filter", "", "show only what matches these `terms`, as in 'is:failed tool:search took:>2s'")
	flags.BoolVar(&l.merged, "merged", false, mergedHelp)
	flags.BoolVar(&l.raw, "raw", false, "show every message and line as it was recorded, in place of calls")
	flags.BoolVar(&l.stderr, "stderr", false, "show the server's stderr, in place of calls")
	l.threshold.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("raw", "stderr")
	return l.reports(cmd)
}

// prepare follows the parsing of the flags.
func (l *listing) prepare() (err error) {
	switch l.mode = timeline.Calls; {
	case l.raw:
		l.mode = timeline.Messages
	case l.stderr:
		l.mode = timeline.Stderr
	}
	l.slow = cmp.Or(time.Duration(l.threshold), l.viewerSettings().Slow)
	if l.filter, err = filter.Parse(l.filterText, l.slow); err != nil {
		return fmt.Errorf("--filter: %w", err)
	}
	return nil
}

func (l *listing) view(all timelines) *timeline.View {
	v := timeline.NewView(all, l.mode, l.filter)
	if !l.filter.Empty() {
		defer l.startProgress("Searching").stop()
	}
	v.Update(time.Time{})
	return v
}

// noteNothing says why a view is empty.
func (l *listing) noteNothing(v *timeline.View) {
	switch _, all := v.Progress(); {
	case l.json || len(v.Matches()) > 0:
	case all > 0:
		l.note("Nothing matches the filter.")
	default:
		l.note("%s has no %s.", v.Sources[0].Header.Name, l.mode)
	}
}

// print prints the item of the listing's mode with that index.
func (l *listing) print(t *timeline.Timeline, index int) {
	switch {
	case l.mode != timeline.Calls && l.json:
		l.emit(newLineJSON(t, t.Line(l.mode, index)))
	case l.mode != timeline.Calls:
		l.printLine(t, t.Line(l.mode, index))
	case !l.json:
		l.printCall(t, t.Call(index))
	case t.Rows()[index].Kind == session.KindCall:
		l.emit(l.newCallJSON(t, t.Call(index)))
	}
}

// lead starts a line with its time, and in a merged listing its server.
func (l *listing) lead(t *timeline.Timeline, at time.Time, rest ...span) []span {
	spans := []span{paint(dim, at.Local().Format("15:04:05.000 "))}
	if l.merged {
		spans = append(spans, paint(cyan, padRight(t.Header.Name, 12)+" "))
	}
	return append(spans, rest...)
}

// under is the indent of what is printed below a call.
const under = "               "

func (l *listing) printCall(t *timeline.Timeline, c *session.Call) {
	glyph, tint, marks, slow := "✓", green, c.Marks(), filter.Slow(c.Method, t.Lasted(c), l.slow)
	failed := c.Status == session.Failed || c.Unanswered
	switch {
	case failed:
		glyph, tint = "✗", red
	case c.Status == session.Blocked:
		glyph, tint = "⊘", cyan
	case c.Kind != session.KindCall || c.Status == session.Cancelled:
		glyph, tint = "!", yellow
	case c.Status == session.Pending:
		glyph, tint = "…", dim
	case slow:
		tint = yellow
	}
	title, took, summary := c.Title(), "", paint(dim, jsonrpc.Clip(c.Summary(), 160))
	if c.From == trace.Server && c.Kind == session.KindCall {
		title = "← " + title
	}
	if !c.End.IsZero() {
		took = phrase.Duration(c.Took())
	}
	if c.Status != session.OK {
		summary = paint(tint, strings.TrimSuffix(c.Verdict()+": "+c.Summary(), ": "))
	}
	if slow {
		marks = append(marks, "slow")
	}
	marked := ""
	for _, mark := range marks {
		marked += "[" + strings.ToUpper(mark) + "] "
	}
	l.out.line(l.lead(t, c.Start, paint(tint, glyph+" "+padRight(title, 28)), plain(fmt.Sprintf(" %7s  ", took)), paint(yellow, marked), summary)...)
	switch arguments := session.PreviewArguments(c.Arguments); {
	case l.payloads && c.Kind == session.KindCall:
		l.printPayloads(t, c)
	case arguments != "" && (failed || c.Status == session.Blocked || c.Status == session.Cancelled && c.Note != ""):
		l.out.line(paint(dim, under+"arguments: "), plain(arguments))
	}
}

func (l *listing) printPayloads(t *timeline.Timeline, c *session.Call) {
	var removals readable.Removals
	for i, part := range c.Parts {
		record, m := t.Part(part)
		switch removals.Add(&record); i {
		case 0:
			l.printBlocks("arguments", readable.OrAbsent(record, readable.Arguments(m)))
		case c.Outcome:
			l.printBlocks("result", readable.OrAbsent(record, readable.Result(m)))
		default:
			l.out.line(paint(dim, under+"+"+phrase.Duration(max(record.Time.Sub(c.Start), 0))+" "), plain(readable.Step(m)))
		}
	}
	for _, line := range t.StderrDuring(c.Index) {
		l.out.line(paint(dim, under+"stderr: "), plain(t.Text(int(line))))
	}
	if note := removals.Note(); note != "" {
		l.out.line(paint(dim, under+note))
	}
}

func (l *listing) printBlocks(title string, blocks []readable.Block) {
	for _, b := range blocks {
		heading := title
		if b.Label != "" {
			heading += " (" + b.Label + ")"
		}
		if b.Kind == readable.Image || b.Kind == readable.Audio {
			l.out.line(paint(dim, under+heading))
			continue
		}
		l.out.line(paint(dim, under+heading+":"))
		l.out.indented(under+"  ", "", b.Text)
	}
}

func (l *listing) printLine(t *timeline.Timeline, index int) {
	line := t.Lines()[index]
	r := t.Record(line.Place())
	what, text := string(r.Type), cmp.Or(r.Message, r.Text)
	switch {
	case r.Type == trace.Message && r.Injected:
		what = "proxy"
	case r.Type == trace.Message:
		what = string(r.From)
	case r.Ending != nil:
		text = "The server " + r.Ending.String()
	case r.Type == trace.Gap || r.Type == trace.Damaged:
		text = t.Call(max(line.Row(), 0)).Error
	}
	marks := ""
	if r.Payload != trace.Whole {
		marks = "[" + strings.ToUpper(string(r.Payload)) + "] "
	}
	if r.Blocked {
		marks += "[BLOCKED] "
	}
	l.out.line(l.lead(t, time.UnixMicro(line.Time), paint(dim, padRight(what, 7)+" "), paint(yellow, marks), plain(text))...)
}
