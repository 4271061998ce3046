package lint

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/session"
)

// DriftRule is the id of the rule about changed definitions.
const DriftRule = "tool-definition-drift"

const nothingToCompare = "There is no baseline, and no earlier complete listing to compare with."

var toolDefinitionDrift = Rule{
	ID: DriftRule, Severity: Warning, Fault: ServerFault, Traits: Restating,
	Summary: "The server's tools or instructions have changed. This is an error until you accept the change. " +
		"It is a warning if the tools differ from those of a baseline, or if they change unannounced in a trace from another machine.",
	Why: "What you approved is no longer what the model reads. A changed description can carry new instructions.",
	Fix: "If you expected the change, accept it or take a new baseline. A server that changes its tools should send notifications/tools/list_changed.",
	Except: "Only complete listings are compared. Order, hidden tools, redaction and hints that are spelt out at their defaults do not count. " +
		"Note that a server may list different tools for different accounts.",
	Source: toolsSpec,
	Needs:  Needs{Evidence: nothingToCompare},
	Watch: func(p *Pass) {
		onDifference(p, func(d definitions.Difference, h Hit, since string) {
			if h.Message = d.Sentence() + " " + since + "."; d.Kind != definitions.Removed {
				h.Remedy = HideTool
			}
			if watched(p) {
				h.Severity = Error
			}
			p.Report(h)
		})
	},
}

var toolRiskLowered = Rule{
	ID: "tool-risk-lowered", Severity: Warning, Fault: ServerFault, Traits: Restating, Remedy: HideTool,
	Summary: "A tool's annotations now claim that it is safer than before: it is now read-only, not destructive, idempotent, or closed to the outside world.",
	Why:     "A client may call such a tool without asking you.",
	Fix:     "Make sure that the tool has really become safer before you accept the change.",
	Except:  "It compares the same listings as " + DriftRule + ".",
	Source:  toolsSpec,
	Needs:   Needs{Evidence: nothingToCompare},
	Watch: func(p *Pass) {
		onDifference(p, func(d definitions.Difference, h Hit, _ string) {
			if len(d.LessRisk) > 0 {
				h.Message, h.Fix = "The tool "+quoteName(d.Tool)+" now claims to be safer than before: "+phrase.List(d.LessRisk)+".", ""
				p.Report(h)
			}
		})
	},
}

// AcceptAdvice says how to accept the changes of a server.
func AcceptAdvice(server string) string {
	return "If you expected this change, accept it in the window or with `" + launch.Hint("tools", server, "--accept") + "`."
}

// watched reports whether the session is compared with what the user has accepted for its entry.
func watched(p *Pass) bool { return p.Options.Baseline == "" && p.checker.Setup.Watched }

// onDifference sets a hook for each definition that is not as it is trusted. It gets a Hit that lacks its message, and since when it differs.
func onDifference(p *Pass, run func(d definitions.Difference, h Hit, since string)) {
	if setup := p.checker.Setup; watched(p) {
		if p.Checked(); setup.Fault != "" {
			p.Skip("The accepted definitions cannot be relied on: " + setup.Fault + ".")
		}
		for _, change := range setup.Changes {
			for _, d := range change.Differences {
				h := differenceHit(d, change.At)
				h.Fix = AcceptAdvice(p.Session.Header.Name)
				run(d, h, "since the definitions were first seen or last accepted")
			}
		}
		return
	}
	onTwoListings(p, func(m *Message, before, after *listing, since string) {
		var c definitions.Comparer
		for _, d := range c.Compare(before.definitions(), after.definitions()) {
			run(d, differenceHit(d, AtMessage(m)), since)
		}
		if p.Checked(); c.Assumed {
			p.Skip("Part of a definition was redacted.")
		}
	})
}

func differenceHit(d definitions.Difference, at Spot) Hit {
	var edits []string
	for _, e := range d.Edits {
		edits = append(edits, e.String())
	}
	return Hit{At: at, Tool: d.Tool, Evidence: strings.Join(edits, "; ")}
}

// onTwoListings sets a hook for each listing that should equal the baseline, or without one the listing before it.
func onTwoListings(p *Pass, run func(m *Message, before, after *listing, since string)) {
	baseline := Shared(p, func(p *Pass) *baselineListing { return &baselineListing{readBaseline(p)} }).listing
	if p.Options.Baseline != "" && baseline == nil {
		p.Skip("The baseline has no complete tool listing.")
		return
	}
	tracker := Shared(p, trackTools)
	onToolPage(p, func(m *Message, page *toolPage) {
		switch {
		case page.complete == nil:
		case baseline != nil:
			run(m, baseline, page.complete, "since the baseline")
		case page.previous == nil:
		case tracker.outdated(page.previous):
			if p.Checked(); p.Session.Lost+p.Session.Damaged > 0 {
				p.Skip("The announcement of a change may be among the records that were lost.")
			}
		default:
			run(m, page.previous, page.complete, "since the last listing, and the server did not announce it")
		}
	})
	p.OnEnd(func() {
		if tracker.latest == nil {
			p.Skip(noCompleteListing)
		}
	})
}

func (l *listing) definitions() *definitions.Listing {
	plain := &definitions.Listing{Hidden: slices.Collect(maps.Keys(l.hidden))}
	for _, t := range l.tools {
		plain.Tools = append(plain.Tools, &definitions.Tool{Name: t.name, Raw: t.Raw})
	}
	return plain
}

// baselineListing is read once for the rules that need it.
type baselineListing struct{ *listing }

// readBaseline returns the last complete listing in Options.Baseline, or nil.
func readBaseline(p *Pass) *listing {
	if p.Options.Baseline == "" {
		return nil
	}
	s, err := session.Open(p.Options.Baseline, session.Observer{})
	if err != nil {
		p.Fail(fmt.Errorf("cannot use the baseline: %w", err))
		return nil
	}
	defer s.Close()
	c := &Checker{Stream: s, trackers: map[reflect.Type]any{}}
	tracker := trackTools(c.newPass(&Rule{}))
	s.Observer = session.Observer{Record: c.record, Message: c.message, Settled: c.settled}
	if err := s.ReadAll(); err != nil {
		p.Fail(fmt.Errorf("cannot use the baseline: %w", err))
	}
	return tracker.latest
}
