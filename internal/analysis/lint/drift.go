package lint

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/session"
)

var toolDefinitionDrift = Rule{
	ID: "tool-definition-drift", Severity: Warning, Fault: ServerFault, Traits: Restating,
	Summary: "The tools differ from the baseline's or, without a baseline, from an earlier listing when no change was announced.",
	Why:     "What you approved is no longer what the model reads. A changed description can carry new instructions.",
	Fix:     "Read the change. If it is meant, take a new baseline; a server that changes its tools should send notifications/tools/list_changed.",
	Except: "Only complete listings are compared. Order, hidden tools and hints that are spelt out at their defaults do not count. " +
		"A server may rightly list other tools to another account.",
	Source: toolsSpec,
	Needs:  Needs{Evidence: "There is no baseline, and no earlier complete listing to compare with."},
	Watch: func(p *Pass) {
		baseline := readBaseline(p)
		if p.Options.Baseline != "" && baseline == nil {
			p.Skip("The baseline has no complete tool listing.")
			return
		}
		tracker := Shared(p, trackTools)
		onToolPage(p, func(m *Message, page *toolPage) {
			switch {
			case page.complete == nil:
			case baseline != nil:
				compareListings(p, m, baseline, page.complete, "since the baseline")
			case page.previous == nil:
			case tracker.outdated(page.previous):
				if p.Checked(); p.Session.Lost+p.Session.Damaged > 0 {
					p.Skip("Word of a change may be among the records that were lost.")
				}
			default:
				compareListings(p, m, page.previous, page.complete, "since the last listing, unannounced")
			}
		})
		p.OnEnd(func() {
			if tracker.latest == nil {
				p.Skip(noCompleteListing)
			}
		})
	},
}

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

func compareListings(p *Pass, m *Message, before, after *listing, since string) {
	p.Checked()
	names := slices.AppendSeq(slices.Collect(maps.Keys(before.tools)), maps.Keys(after.tools))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var h Hit
		switch old, now := before.tools[name], after.tools[name]; {
		case old == now, before.hidden[name], after.hidden[name]:
			continue
		case hasMarker(name):
			p.Skip(nameRedacted)
			continue
		case now == nil:
			h = old.hit(m, "has gone "+since, "it was "+old.Raw)
		case old == nil:
			h = now.hit(m, "is new "+since, now.Raw)
			h.Remedy = HideTool
		default:
			members, evidence := changedMembers(p, old, now)
			if members == nil {
				continue
			}
			h = now.hit(m, "has changed its "+phrase.List(members)+" "+since, evidence)
			h.Remedy = HideTool
		}
		p.Report(h)
	}
}

// changedMembers names what differs between two definitions, and shows the first difference.
func changedMembers(p *Pass, old, now *tool) (members []string, evidence string) {
	before, after := normalDefinition(old), normalDefinition(now)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, member := range slices.Sorted(maps.Keys(all)) {
		was, is := before[member], after[member]
		switch {
		case was == is && !hasMarker(is):
		case was == is, hasMarker(was) != hasMarker(is):
			p.Skip("Part of a definition was redacted.")
		default:
			if members = append(members, member); evidence == "" {
				evidence = member + ": " + excerptFrom(was, is) + " became " + excerptFrom(is, was)
			}
		}
	}
	return members, evidence
}

// excerptFrom returns a little of text, from just before where it parts from other.
func excerptFrom(text, other string) string {
	const lead, length = 30, 120
	if text == "" {
		return "nothing"
	}
	same := 0
	for same < min(len(text), len(other)) && text[same] == other[same] {
		same++
	}
	if same > lead {
		text = "…" + strings.ToValidUTF8(text[same-lead:], "")
	}
	return keep(text, length)
}

// normalDefinition returns each member of a definition as JSON that is equal when the meaning is.
func normalDefinition(t *tool) map[string]string {
	definition := map[string]any{}
	_ = json.Unmarshal([]byte(t.Raw), &definition) // only a number out of range fails, and the rest is still read
	hints := map[string]any{"readOnlyHint": false, "idempotentHint": false, "destructiveHint": true, "openWorldHint": true}
	given, _ := definition["annotations"].(map[string]any)
	maps.Copy(hints, given)
	definition["annotations"] = hints
	members := map[string]string{}
	for name, value := range definition {
		sortSchemaSets(value)
		text, _ := json.Marshal(value) // what was decoded encodes
		members[name] = string(text)
	}
	return members
}

// sortSchemaSets orders the lists whose order means nothing.
func sortSchemaSets(value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			sortSchemaSets(element)
		}
	case map[string]any:
		for name, member := range value {
			if set, ok := member.([]any); ok && (name == "required" || name == "enum" || name == "type") {
				slices.SortFunc(set, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			} else {
				sortSchemaSets(member)
			}
		}
	}
}
