package lint

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/definitions"
)

// A Setup is what other sessions say of a session's entry and its client. The zero value is nothing, as for someone else's trace.
type Setup struct {
	Watched bool   // the entry has a listing that is trusted
	Fault   string // why Changes may be incomplete
	Changes []Unaccepted
	Others  []OtherServer // that the client has at the same time
}

// Unaccepted is a change of the entry's definitions. Its spot has no row unless this session has the listing.
type Unaccepted struct {
	*definitions.Change
	At Spot
}

// An OtherServer has the tools of its newest listing.
type OtherServer struct {
	Name  string
	Tools []string
}

// Equal reports whether a session would be judged alike under both.
func (s Setup) Equal(other Setup) bool {
	sameChange := func(a, b Unaccepted) bool { return a.ID == b.ID && a.At.Row == b.At.Row }
	sameServer := func(a, b OtherServer) bool { return a.Name == b.Name && slices.Equal(a.Tools, b.Tools) }
	return s.Watched == other.Watched && s.Fault == other.Fault &&
		slices.EqualFunc(s.Changes, other.Changes, sameChange) && slices.EqualFunc(s.Others, other.Others, sameServer)
}

// others returns none if the session is judged for another client than its own.
func others(p *Pass) []OtherServer {
	if p.Client() != p.Session.Header.Client {
		return nil
	}
	return p.checker.Setup.Others
}

var toolNameShared = Rule{
	ID: "tool-name-shared", Severity: Warning, Fault: SetupFault, Remedy: HideTool, Traits: Circumstantial,
	Summary: "Another server of the same client has a tool of the same name.",
	Why:     "The model can mistake one for the other, and a client that does not add the server's name sends every call to one of them.",
	Fix:     "Hide the tool on one of the servers.",
	Except:  "Only recorded servers that the client has at the same time count, by their newest listings.",
	Source:  toolsSpec,
	Needs:   Needs{Evidence: "There is no tool listing, or no other server of the client has been recorded."},
	Watch: func(p *Pass) {
		if len(others(p)) == 0 {
			return
		}
		onTool(p, func(m *Message, t *tool) {
			var servers []string
			for _, other := range others(p) {
				if slices.Contains(other.Tools, t.name) && !hasMarker(t.name) {
					servers = append(servers, quoteName(other.Name))
				}
			}
			if servers != nil {
				p.Report(t.hit(m, "is also a tool of "+phrase.List(servers), t.name))
			}
		})
	},
}

var toolInvisibleText = Rule{
	ID: "tool-invisible-text", Severity: Warning, Fault: ServerFault, Remedy: HideTool,
	Summary: "A tool's definition, or the server's instructions, has invisible characters or a terminal's escape codes.",
	Why:     "The model reads what you cannot see, so such characters can carry instructions or hide them from you.",
	Fix:     "Take them out. If you did not write the server, read what they spell before you trust it.",
	Except:  "Line breaks and tabs pass. So do the joiners, selectors and marks of direction that an emoji or a script needs.",
	Source:  "https://www.unicode.org/reports/tr31/#Default_Ignorables https://www.unicode.org/reports/tr51/",
	Needs:   Needs{Evidence: "Neither a tool listing nor instructions were recorded."},
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			if path, shown := firstInvisible(t.Result, 0); shown != "" {
				p.Report(t.hit(m, "has invisible or escape characters", strings.TrimSuffix(path, ".")+": "+shown))
			}
		})
		p.OnResponse(func(m *Message) {
			if text := m.Result.Get("instructions"); text.Str != "" {
				p.Checked()
				if _, shown := firstInvisible(text, 0); shown != "" {
					p.Report(Hit{At: AtMessage(m), Message: "The server's instructions have invisible or escape characters.", Evidence: shown})
				}
			}
		}, mcp.Initialize, mcp.Discover)
	},
}

// firstInvisible returns the path of the first text or key that has such characters, and the part of it where they start.
func firstInvisible(value gjson.Result, depth int) (path, shown string) {
	const deepest = 200 // each level reads all that is below it again
	if value.Type != gjson.JSON || depth > deepest {
		if revealed := definitions.Reveal(value.Str); revealed != value.Str {
			shown = excerptFrom(revealed, value.Str)
		}
		return "", shown
	}
	for key, member := range value.All() {
		if _, shown = firstInvisible(key, depth+1); shown == "" {
			path, shown = firstInvisible(member, depth+1)
		}
		if shown != "" {
			return definitions.Reveal(key.String()) + "." + path, shown
		}
	}
	return "", ""
}

// excerptFrom returns a little of text, from just before where it parts from other.
func excerptFrom(text, other string) string {
	const lead, length = 30, 120
	same := 0
	for same < min(len(text), len(other)) && text[same] == other[same] {
		same++
	}
	if same > lead {
		text = "…" + strings.ToValidUTF8(text[same-lead:], "")
	}
	return keep(text, length)
}
