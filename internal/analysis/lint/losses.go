package lint

import (
	"fmt"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

// losses knows where records are missing, so that no rule reads an absence as a fault.
type losses struct {
	seq     int64 // of the newest record
	unsure  bool  // a damaged line has hidden how far the numbers went
	latest  int64 // the number after the newest hole; 0 if there is none
	skipped int64 // numbers missing before the newest record, with no gap to explain them
}

func trackLosses(p *Pass) *losses {
	l := &losses{}
	p.OnRecord(func(r *trace.Record) {
		l.skipped = 0
		switch {
		case r.Type == trace.Damaged:
			l.unsure, l.latest = true, l.seq+1
			return
		case r.Type == trace.Gap:
			l.latest = r.Seq + 1
		case r.Seq > l.seq+1 && !l.unsure:
			l.latest, l.skipped = r.Seq, r.Seq-l.seq-1
		}
		l.seq, l.unsure = r.Seq, r.Seq == 0
	})
	return l
}

// excuse skips the rule, and reports true, if records are missing after that number.
func (l *losses) excuse(p *Pass, since int64) bool {
	if l.latest > since {
		p.Skip("Records are missing from the trace.")
	}
	return l.latest > since
}

var truncatedLog = Rule{
	ID: "truncated-log", Severity: Warning, Fault: SetupFault, Traits: Circumstantial,
	Summary: "The trace has lost records, a damaged line, a jump in its numbering or a torn last line, or another tool marked it as incomplete.",
	Why:     "Whatever happened in the missing part cannot be checked.",
	Fix:     "Make sure that the disk has room and that nothing edits the file, then record again.",
	Except:  "The last line of a live session may be incomplete. A trace that only lacks its ending passes, since clients kill the proxy.",
	Source:  "docs/reference/trace-format.md",
	Watch: func(p *Pass) {
		p.Checked()
		lost := Shared(p, trackLosses)
		p.OnRecord(func(r *trace.Record) {
			if lost.skipped > 0 {
				p.Report(Hit{
					At: AtRecord(r), Message: "Lines are missing from the trace.",
					Evidence: fmt.Sprintf("%s missing before record %d", phrase.Count(lost.skipped, "record"), r.Seq),
				})
			}
		})
		p.OnSettled(func(c *session.Call) {
			switch c.Kind {
			case session.KindGap:
				p.Report(Hit{At: AtCall(c), Message: "The proxy could not write some records.", Evidence: c.Error})
			case session.KindDamaged:
				p.Report(Hit{At: Spot{lost.seq + 1, c.Index, c.Start}, Message: "The trace has damaged lines.", Evidence: c.Error})
			}
		}, "")
		p.OnEnd(func() {
			if why := p.Session.Header.Incomplete; why != "" {
				p.Report(Hit{
					At: Spot{lost.seq, -1, p.Session.Last}, Message: "The tool that recorded this marked it as incomplete.", Evidence: why,
					Fix: "Fix the cause that the recording tool gave, then record again.",
				})
			}
			if p.Session.Torn() {
				p.Report(Hit{At: Spot{lost.seq + 1, -1, p.Session.Last}, Message: "The trace stops in the middle of a line.", Evidence: "The last line is cut short"})
			}
		})
	},
}
